"""How rows, hosts' entries and guesses are laid over each other."""

import pytest
from support import CHAT, MESSAGES, TOOLS, USER, added, at, send

from llm_effort import ABSENT, EffortTier, Registry, capabilities_for, explain_request

BUILTIN = Registry.builtin()
REPLY = {"role": "assistant", "content": "51"}


def names(tiers):
    return " ".join(map(str, tiers))


@pytest.mark.parametrize(
    "entry",
    [
        {"apis": {"openai-chat": {"ceiling": "low"}}},
        {"defaults": {"ceiling": "low", "tiers": ["low", "high"]}},
        {"models": [{"pattern": "acme", "on": {"corp/openai-chat": {"ceiling": "low"}}}]},
    ],
)
def test_an_entry_can_set_a_ceiling(entry):
    registry = BUILTIN.with_provider("corp", like="openrouter", **entry)
    assert capabilities_for("acme", provider="corp", registry=registry).ceiling is EffortTier.LOW


def test_a_ceiling_for_one_api_holds_only_there():
    registry = BUILTIN.with_model("o3", on={"openai-responses": {"ceiling": "low"}})
    assert added({"input": "Hi"}, "o3", "high", registry=registry) == {
        "reasoning": {"effort": "low"}
    }
    assert added(CHAT, "o3", "high", registry=registry) == {"reasoning_effort": "high"}


def test_a_row_for_one_api_describes_the_model_only_there():
    registry = BUILTIN.with_model("acme", on={"openai-responses": {"tiers": ["low"]}})
    assert capabilities_for("acme", api="openai-responses", registry=registry).known
    assert not capabilities_for("acme", api="openai-chat", registry=registry).known


def test_a_ceiling_outlives_the_like_that_replaces_its_row():
    registry = BUILTIN.with_model("b*", ceiling="low").with_model("base", like="gpt-5.5")
    registry = registry.with_model("mine", like="base")
    assert added(CHAT, "mine", "high", registry=registry) == {"reasoning_effort": "low"}


@pytest.mark.parametrize(
    ("pattern", "model"),
    [
        ("claude-4.7-opus*", "claude-opus-4-7"),
        ("claude-opus-4.7*", "anthropic/claude-4.7-opus-20260416"),
        ("claude-opus-4-*", "claude-opus-4.7"),
        ("glm-5p*", "glm-5.3"),
        ("anthropic/*", "claude-opus-4-7"),
        ("anthropic.*", "claude-opus-4-7"),
        ("x-ai/*", "grok-4.5"),
    ],
)
def test_a_ceiling_matches_another_hosts_spelling(pattern, model):
    registry = BUILTIN.with_model(pattern, ceiling="low")
    assert capabilities_for(model, registry=registry).ceiling is EffortTier.LOW
    assert capabilities_for("o3", registry=registry).ceiling is None


def test_a_ceiling_matches_the_id_inside_a_deployments_name():
    registry = BUILTIN.with_model("o3-*", ceiling="low")
    result = explain_request(CHAT, "custom-o3-mini", "high", provider="azure", registry=registry)
    assert result.tier is EffortTier.LOW
    assert result.notes[0].startswith("its name holds a known id, so its row is a guess")


def test_a_row_starts_from_its_own_providers_defaults():
    registry = BUILTIN.with_model("acme", provider="deepseek")
    assert names(capabilities_for("acme", provider="azure", registry=registry).tiers) == "high max"


def test_the_later_of_two_equal_patterns_wins():
    registry = BUILTIN.with_model("acme-?", tiers=["low"]).with_model("?cme-1", tiers=["high"])
    assert names(capabilities_for("acme-1", registry=registry).tiers) == "high"
    registry = registry.with_model("acme-?", tiers=["low"])
    assert names(capabilities_for("acme-1", registry=registry).tiers) == "low"


def test_a_hosts_refusal_beats_the_makers_tolerance():
    rules = {"openai-chat": {"refuses": {"always": ["top_p"]}}}
    registry = BUILTIN.with_provider("corp", apis=rules)
    body = {**CHAT, "temperature": 0, "top_p": 0.5}
    out = send(body, "deepseek-flash", None, provider="corp", registry=registry)
    assert out == {**CHAT, "temperature": 0}


def test_a_host_that_forwards_takes_the_makers_cap():
    body = {**CHAT, "max_completion_tokens": 9000}
    assert send(body, "deepseek-flash", None, provider="opencode") == {**CHAT, "max_tokens": 9000}


def test_an_unknown_model_gets_only_the_repairs_that_need_no_reasoning():
    body = {"messages": [USER, {**REPLY, "reasoning_content": "Hm"}, USER]}
    assert send(body, "acme", None, provider="groq") == {"messages": [USER, REPLY, USER]}
    body = {"messages": [USER, REPLY, USER], "tools": TOOLS}
    assert send(body, "acme", None, provider="deepseek") == body


def test_an_unknown_model_keeps_the_callers_effort_turns():
    update = {"type": "configuration_update", "reasoning": {"effort": "low"}}
    assert at(send({"input": [update, USER]}, "acme", None), "input") == [update, USER]


def test_an_open_model_at_a_host_with_no_facts_on_it_keeps_the_callers_switch():
    body = {**CHAT, "chat_template_kwargs": {"enable_thinking": True}}
    out = send(body, "qwen3-32b", False, provider="azure")
    assert out == {**CHAT, "chat_template_kwargs": {"enable_thinking": False}}
    assert at(send(body, "gpt-5.5", False, provider="azure"), "chat_template_kwargs") is ABSENT
    assert at(send(body, "qwen3-32b", False, provider="groq"), "chat_template_kwargs") is ABSENT


def test_a_guess_takes_no_default_and_no_certain_refusal_from_its_predecessor():
    caps = capabilities_for("claude-opus-7")
    assert (caps.default, caps.never, caps.off, caps.off_by_default) == (None, (), False, False)
    assert capabilities_for("gpt-5.9").off_by_default is False


def test_doubts_add_up():
    notes = explain_request(MESSAGES, "anthropic/claude-opus-7", "low").notes
    assert [note[:18] for note in notes][-2:] == ["an author/model id", "it is newer than t"]
