"""The arguments and the results of translate_request and explain_request."""

import json
from collections import defaultdict
from enum import IntEnum, StrEnum
from types import MappingProxyType

import pytest
from support import CHAT, GEMINI, MESSAGES, RESPONSES, USER, added, send

from llm_effort import (
    ABSENT,
    ArgumentError,
    Change,
    EffortError,
    EffortTier,
    NoValidRequestError,
    Registry,
    StrictError,
    explain_request,
    translate_kwargs,
    translate_request,
)


def test_reasoning_false_means_off_whatever_the_tier():
    body = {**RESPONSES, "reasoning": False}
    assert translate_request(body, "gpt-5.5", "max")["reasoning"] == {"effort": "none"}
    assert send({**CHAT, "reasoning": False}, "glm-5.2", "max") == {
        **CHAT,
        "thinking": {"type": "disabled"},
    }


def test_untouched_parts_are_shared_and_results_are_not():
    body = {**MESSAGES, "model": "mine", "output_config": {"format": {}}}
    first = translate_request(body, "claude-haiku-4-5", "low")
    assert first["messages"] is body["messages"]
    assert first["output_config"] is body["output_config"]
    assert first["model"] == "mine"
    first["thinking"]["budget_tokens"] = 1
    assert translate_request(body, "claude-haiku-4-5", "low")["thinking"]["budget_tokens"] == 2048


@pytest.mark.parametrize("read_only", [MappingProxyType, frozendict])
def test_read_only_mappings_are_ordinary_input(read_only):
    reasoning = read_only({"summary": "auto"})
    out = translate_request(read_only({**RESPONSES, "reasoning": reasoning}), "o3", "low")
    assert out == {**RESPONSES, "reasoning": {"summary": "auto", "effort": "low"}}


@pytest.mark.parametrize(
    ("body", "model", "tier", "message"),
    [
        (["messages"], "gpt-5.5", "low", "the body must be a mapping"),
        (None, "gpt-5.5", "low", "the body must be a mapping, not None"),
        (CHAT, "gpt-5.5", 0, "0 is not an effort tier"),
        ({**CHAT, "max_tokens": "many"}, "claude-haiku-4-5", "low", "max_tokens must be a number"),
        ({**CHAT, "max_tokens": True}, "claude-haiku-4-5", "low", "max_tokens must be a number"),
        (
            {**CHAT, "output_config": 5},
            "claude-opus-5",
            "low",
            "output_config must be an object, not 5",
        ),
        (
            {**CHAT, "reasoning": {"effort": "hgh"}},
            "o3",
            None,
            r"reasoning\.effort must be an effort",
        ),
    ],
)
def test_bad_input_names_its_cause(body, model, tier, message):
    for warm in ("low", False):  # A cached plan must not hide the fault.
        translate_request(CHAT, "gpt-5.5", warm)
    with pytest.raises(EffortError, match=message):
        translate_request(body, model, tier)


def test_the_account_of_a_translation():
    result = explain_request(
        {**CHAT, "temperature": 1, "reasoning_effort": "low"}, "gpt-5.5", "max"
    )
    assert (result.requested, result.tier) == (EffortTier.MAX, EffortTier.XHIGH)
    assert result.changes == (
        Change("reasoning_effort", "low", "xhigh", "effort xhigh"),
        Change("temperature", 1, ABSENT, "refused while reasoning"),
    )
    assert str(result).splitlines() == [
        "gpt-5.5 (openai, openai-chat): max → xhigh",
        "  set reasoning_effort = 'xhigh' (was 'low'): effort xhigh",
        "  removed temperature: refused while reasoning",
        "  note: max → xhigh on this model; choose another effort or model",
    ]
    assert str(explain_request(CHAT, "o3", None)) == (
        "o3 (openai, openai-chat): no effort asked for\n  nothing changed"
    )


@pytest.mark.parametrize("function", [translate_request, translate_kwargs])
def test_provider_api_and_registry_are_obeyed(function):
    registry = Registry.builtin().with_model("acme", tiers=["low"])
    where = {"provider": "azure", "api": "openai-responses", "registry": registry}
    assert function({}, "acme", "low", **where) == {"reasoning": {"effort": "low"}}
    assert function({}, "gpt-oss-20b", "low", provider="ollama") == {"think": "low"}


@pytest.mark.parametrize(
    ("model", "tier"),
    [("gpt-5", "low"), ("gemini-2.5-pro", "low"), ("gpt-4o", "False"), ("kimi-k2.7-code", "None")],
)
def test_the_tier_reported_for_off(model, tier):
    body = GEMINI if model.startswith("gemini") else CHAT
    assert str(explain_request(body, model, False).tier) == tier


def test_each_change_gives_its_own_reason():
    body = {**MESSAGES, "temperature": 1, "top_p": 1, "think": True, "thinking": {"display": "x"}}
    assert sorted(map(str, explain_request(body, "claude-haiku-4-5", False).changes)) == [
        "removed think: left from another effort, model or host",
        "removed thinking.display: reasoning off",
        "removed top_p: refused by this model, given a temperature",
        "set thinking.type = 'disabled': reasoning off",
    ]
    assert repr(ABSENT) == "ABSENT"


def test_a_switch_only_model_gets_no_more_than_its_tier_as_the_word_for_on():
    assert added(CHAT, "glm-4.7", "low", provider="vercel") == {"reasoning": {"effort": "low"}}


@pytest.mark.parametrize(
    ("text", "word"),
    [("off", "none"), (" None", "none"), ("minimal", "low"), ("default", "high"), ("AUTO", "high")],
)
def test_a_tier_may_be_the_text_of_an_environment_variable(text, word):
    assert send({**CHAT, "reasoning_effort": "high"}, "gpt-5.5", text)["reasoning_effort"] == word


def test_minimal_is_the_models_least():
    assert added(CHAT, "gpt-5", "minimal") == {"reasoning_effort": "minimal"}
    assert added(MESSAGES, "claude-haiku-4-5", "minimal")["thinking"]["budget_tokens"] == 1024


def test_the_log_entry_is_json_and_holds_no_text_of_the_conversation():
    reply = {"role": "assistant", "content": "51", "reasoning_content": "my secret"}
    body = {"messages": [USER, reply, USER], "reasoning_effort": "secret", "presence_penalty": 3}
    entry = explain_request(body, "gpt-oss-20b", "low", provider="groq").as_dict()
    assert "secret" not in json.dumps(entry)
    assert [
        (c["path"], c["action"], c.get("before"), c.get("after")) for c in entry.pop("changes")
    ] == [
        ("reasoning_effort", "set", None, "low"),
        ("presence_penalty", "removed", 3, None),
        ("messages.1.reasoning_content", "removed", None, None),
    ]
    assert entry == {
        "model": "gpt-oss-20b",
        "provider": "groq",
        "api": "openai-chat",
        "guess": False,
        "requested": "low",
        "tier": "low",
        "notes": [],
        "codes": [],
        "headers": {},
    }


def test_unusual_values_are_ordinary_input():
    turn = defaultdict(list, role="assistant", content="51")
    translate_request({"messages": [USER, turn, USER]}, "kimi-k3", "low")
    assert turn == {"role": "assistant", "content": "51"}
    huge = {**MESSAGES, "max_tokens": 10**5000, "thinking": {"budget_tokens": 10**5000}}
    result = explain_request(huge, "claude-haiku-4-5", "low")
    assert "set thinking.budget_tokens = 2048 (was <a huge integer>)" in str(result)
    assert "before=<a huge integer>" in repr(result.changes)
    words = StrEnum("Word", ["HIGH"]), IntEnum("Cap", {"SMALL": 4000})
    body = {**MESSAGES, "reasoning_effort": words[0].HIGH, "max_tokens": words[1].SMALL}
    assert explain_request(body, "claude-haiku-4-5", None).body["thinking"]["budget_tokens"] == 3000


def test_errors_are_split_by_fault_under_the_usual_bases():
    assert issubclass(ArgumentError, TypeError)
    for error in (ArgumentError, StrictError, NoValidRequestError):
        assert issubclass(error, EffortError)
        assert issubclass(error, ValueError)


def test_a_log_entry_holds_settings_and_never_a_value_from_the_history():
    update = {"type": "configuration_update", "reasoning": {"effort": "max"}}
    body = {"input": [update], "reasoning": {"effort": None}, "top_p": 0.5, "think": False}
    registry = Registry.builtin().with_model("gpt-6-sol", ceiling="low")
    entry = explain_request(body, "gpt-6-sol", "low", registry=registry).as_dict()
    values = {change.pop("path"): change for change in entry["changes"]}
    assert values["input.0.reasoning.effort"] == {
        "action": "set",
        "reason": "the nearest effort allowed here",
    }
    befores = [values[path]["before"] for path in ("reasoning.effort", "top_p", "think")]
    assert befores == [None, 0.5, False]
    assert explain_request({}, "o3", "low").as_dict()["changes"][0]["action"] == "added"
    untouched = explain_request({}, "o3", None)
    assert (untouched.as_dict()["requested"], untouched.as_dict()["tier"]) == (None, None)
    assert str(explain_request({}, "o3", "low")).startswith("o3 (openai, openai-chat): low\n")
