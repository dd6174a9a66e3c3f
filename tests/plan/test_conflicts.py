"""Where the body and the effort cannot both stand."""

from enum import StrEnum

import pytest
from support import CHAT, CONVERSE, GEMINI, MESSAGES, RESPONSES, TOOLS, USER, added, at, send

from llm_effort import NoValidRequestError, Registry, explain_request

Choice = StrEnum("Choice", ["REQUIRED"])
NAMED = {"type": "function", "function": {"name": "calc"}}
REQUIRED = {"type": "allowed_tools", "allowed_tools": {"mode": "required"}}
PREFILL = {"messages": [USER, {"role": "assistant", "content": "{"}]}
PAUSED = {"messages": [USER, {"role": "assistant", "content": [{"type": "server_tool_use"}]}]}
UNSIGNED = {"role": "assistant", "content": [{"type": "thinking", "thinking": "x"}]}


@pytest.mark.parametrize(
    ("model", "fields", "tier", "note"),
    [
        ("claude-haiku-4-5", {"tool_choice": {"type": "any"}}, "False", "a forced tool_choice"),
        ("claude-haiku-4-5", {"tool_choice": {"type": "auto"}}, "low", ""),
        ("claude-opus-4-7", {"tool_choice": {"type": "any"}}, "low", ""),
        ("claude-haiku-4-5", PREFILL, "False", "end the conversation with a user turn"),
        ("claude-opus-5", PAUSED, "low", ""),
        ("claude-opus-5", {"messages": [USER, UNSIGNED]}, "low", ""),
        ("claude-opus-5", {"messages": []}, "low", ""),
        (
            "claude-haiku-4-5",
            {**CONVERSE, "inferenceConfig": {}, "toolConfig": {"toolChoice": {"any": {}}}},
            "False",
            "forced",
        ),
        (
            "claude-haiku-4-5",
            {**CONVERSE, "inferenceConfig": {}, "toolConfig": {"toolChoice": {"tool": {}}}},
            "False",
            "forced",
        ),
        ("deepseek-flash", {"tool_choice": NAMED}, "False", 'set tool_choice to "auto"'),
        ("deepseek-flash", {"tool_choice": REQUIRED}, "False", "forced"),
        ("deepseek-flash", {"tool_choice": Choice.REQUIRED}, "False", "forced"),
        ("claude-opus-5", {**PREFILL, "compaction": {}}, "low", ""),
        ("claude-opus-5", {**PREFILL, "resumption": {"token": "x"}}, "low", ""),
        ("claude-opus-5", {**PREFILL, "fallback_credit_token": "x"}, "low", ""),
        ("deepseek-flash", {"tool_choice": "any"}, "False", "forced"),
        ("deepseek-flash", {"tool_choice": {"type": "custom"}}, "False", "forced"),
        ("deepseek-flash", {"tool_choice": {"mode": "required"}}, "False", "forced"),
        ("deepseek-flash", {"tool_choice": "none"}, "low", ""),
        ("kimi-k2.6", {"tool_choice": NAMED}, "False", "names a tool"),
        ("kimi-k3", {"tool_choice": "required"}, "low", ""),
        ("gpt-5.4", {"tools": TOOLS}, "False", 'api="openai-responses"'),
        ("gpt-5.4", {"functions": TOOLS}, "False", "tools on this API"),
        ("gpt-5.4", {"tools": []}, "low", ""),
        ("gpt-5.2", {"tools": TOOLS}, "low", ""),
        ("qwen3-32b", {}, "False", "does not stream"),
        ("qwen3-32b", {"stream": True}, "None", "on/off switch"),
        ("qwen3.8-max", {"max_completion_tokens": 4097}, "low", ""),
        (
            "qwen3.8-max",
            {"max_completion_tokens": 4096},
            "False",
            "raise or remove max_completion_tokens",
        ),
    ],
)
def test_the_body_wins(model, fields, tier, note):
    result = explain_request({**CHAT, **fields}, model, "low")
    assert str(result.tier) == tier
    assert len(result.notes) == bool(note)
    assert note in "".join(result.notes)


@pytest.mark.parametrize("tier", ["low", False])
@pytest.mark.parametrize(
    ("model", "body", "way_out"),
    [
        ("gpt-6-astra", {**CHAT, "tools": TOOLS}, "Responses API"),
        ("gpt-5.5-pro", CHAT, "Responses API"),
        ("claude-sonnet-5-5", {**MESSAGES, "tool_choice": {"type": "any"}}, '"auto"'),
        ("claude-sonnet-4-6", PREFILL, "with a user turn"),
        ("gemini-3.8-flash", {"contents": [*GEMINI["contents"], {"role": "model"}]}, "user turn"),
        ("kimi-k3", {**CHAT, "tool_choice": NAMED}, '"auto"'),
        ("kimi-k2.6", {**CHAT, "tool_choice": "required"}, '"auto"'),
        ("qwq-plus", {**CHAT, "tool_choice": "required"}, '"auto"'),
    ],
)
def test_no_valid_request_raises_with_the_way_out(model, body, way_out, tier):
    with pytest.raises(NoValidRequestError, match=f"^{model} on .* at every effort; .*{way_out}"):
        explain_request(body, model, tier)


def test_a_host_that_may_rewrite_the_request_gets_it():
    body = {**CHAT, "tools": TOOLS}
    assert added(body, "gpt-6-astra", "low", provider="openrouter") == {
        "reasoning": {"effort": "low"}
    }
    assert added(body, "gpt-6-astra", "low", provider="https://llm.example") == {
        "reasoning_effort": "low"
    }


@pytest.mark.parametrize(("cap", "word"), [(16384, "low"), (16385, "medium"), (262145, "xhigh")])
def test_qwen_levels_stay_under_max_completion_tokens(cap, word):
    body = {**CHAT, "max_completion_tokens": cap}
    assert send(body, "qwen3.8-max", "max")["reasoning_effort"] == word


@pytest.mark.parametrize(("cap", "budget"), [(8000, 6000), (100000, 32768)])
def test_a_qwen_hybrid_gets_a_budget_under_max_completion_tokens(cap, budget):
    out = added({**CHAT, "max_completion_tokens": cap}, "qwen3.7-max", "low")
    assert out == {"enable_thinking": True, "thinking_budget": budget}
    assert added({**CHAT, "max_tokens": cap}, "qwen3.7-max", "low") == {"enable_thinking": True}


@pytest.mark.parametrize(("cap", "word"), [(None, "high"), (1, "medium"), (10**15, "medium")])
def test_nova_takes_high_only_with_no_cap(cap, word):
    out = send(
        {**CONVERSE, "inferenceConfig": {"maxTokens": cap}}, "amazon.nova-2-lite-v1:0", "max"
    )
    assert at(out, "additionalModelRequestFields.reasoningConfig.maxReasoningEffort") == word


OLD, NEW = "max_tokens", "max_completion_tokens"


@pytest.mark.parametrize(
    ("model", "where", "before", "after"),
    [
        ("gpt-5.5", {}, {OLD: 9}, {NEW: 9}),
        ("gpt-5.5", {}, {NEW: 9}, {NEW: 9}),
        ("gpt-5.5", {}, {OLD: 9, NEW: 20}, {NEW: 9}),
        ("gpt-5.5", {}, {OLD: None, NEW: 20}, {NEW: 20}),
        ("gpt-5.5", {}, {OLD: None, NEW: None}, {NEW: None}),
        ("gpt-5.5", {}, {OLD: -1, NEW: 100}, {NEW: 100}),
        ("gpt-4o", {}, {OLD: 9}, {OLD: 9}),
        ("gpt-5.5", {"provider": "openrouter"}, {OLD: 9}, {OLD: 9}),
        ("gpt-oss-120b", {"provider": "together"}, {NEW: 9}, {OLD: 9}),
        ("gpt-oss-120b", {"provider": "fireworks"}, {NEW: 9}, {NEW: 9}),
        ("gpt-oss-120b", {"provider": "fireworks"}, {OLD: 9, NEW: 20}, {OLD: 9}),
        ("claude-opus-5", {"api": "anthropic-messages"}, {NEW: 9}, {OLD: 9}),
    ],
)
def test_the_cap_moves_to_the_field_that_the_host_reads(model, where, before, after):
    out = send({**CHAT, **before}, model, "low", **where)
    assert {key: out[key] for key in (OLD, NEW) if key in out} == after


def test_a_cap_that_moves_still_bounds_the_budget():
    out = send({**CHAT, NEW: 4000}, "claude-haiku-4-5", "high", api="anthropic-messages")
    assert (out[OLD], out["thinking"]["budget_tokens"]) == (4000, 3000)


def test_azure_has_no_minimal_beside_parallel_tool_calls():
    assert added(CHAT, "gpt-5", False, provider="azure") == {"reasoning_effort": "minimal"}
    body = {**CHAT, "parallel_tool_calls": True}
    assert added(body, "gpt-5", False, provider="azure") == {"reasoning_effort": "low"}


def test_persistent_reasoning_takes_no_effort():
    persistent = {"experimental": {"persistent": {"deadline": "24h"}}}
    body = {**RESPONSES, "reasoning": {**persistent, "effort": "low"}, "temperature": 1}
    result = explain_request(body, "gpt-6-sol", "high")
    assert (result.body, result.tier) == ({**RESPONSES, "reasoning": persistent}, None)
    assert "reasoning.experimental.persistent forbids one" in result.notes[0]


@pytest.mark.parametrize(
    ("model", "provider", "body", "rival"),
    [
        ("claude-opus-5", "openrouter", {**CHAT, "verbosity": None}, ""),
        ("claude-opus-5", "openrouter", CHAT, ""),
        ("claude-opus-5", "openrouter", {**CHAT, "verbosity": "low"}, "verbosity"),
        ("claude-opus-5", "openrouter", {**CHAT, "verbosity": "high"}, ""),
        ("gpt-5.5", "openrouter", {**CHAT, "verbosity": "low"}, ""),
    ],
)
def test_what_outranks_the_effort_is_reported_and_kept(model, provider, body, rival):
    result = explain_request(body, model, "high", provider=provider)
    assert [rival in note and "outranks" in note for note in result.notes] == [True] * bool(rival)
    assert all(result.body[key] is body[key] for key in body)


def test_off_is_no_conflict_and_a_small_cap_names_its_field():
    assert explain_request({**CHAT, "tools": TOOLS}, "gpt-5.5", False).notes == ()
    assert explain_request({**CHAT, OLD: 4000}, "claude-haiku-4-5", "max").notes == (
        "max → medium to fit the output cap; for more, raise or remove max_tokens",
    )


def test_a_guess_that_may_not_stop_keeps_its_effort_beside_a_conflict():
    registry = Registry.builtin().with_model("claude-opus-7", forbids=["forced-tool"])
    body = {**MESSAGES, "tool_choice": {"type": "any"}}
    assert send(body, "claude-opus-7", "high", registry=registry)["output_config"] == {
        "effort": "high"
    }
