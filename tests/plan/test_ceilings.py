"""No request leaves above the lowest ceiling that matches its model."""

import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CHAT, GEMINI, MESSAGES, TIERS, USER, at, send

from llm_effort import (
    NoValidRequestError,
    Registry,
    StrictError,
    capabilities_for,
    explain_request,
    testing,
)

BUILTIN = Registry.builtin()
LOW = BUILTIN.with_model("*", ceiling="low")
EFFORT, BUDGET = "output_config.effort", "generationConfig.thinkingConfig.thinkingBudget"
DYNAMIC = {**GEMINI, "generationConfig": {"thinkingConfig": {"thinkingBudget": -1}}}
UPDATE = {"type": "configuration_update", "reasoning": {"effort": "max"}}


def falling_back(**entry):
    return {**MESSAGES, "fallbacks": [{"model": "claude-opus-5", **entry}, {"model": 5}]}


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "body", "path", "value"),
    [
        ("kimi-k3", None, CHAT, "reasoning_effort", "low"),
        ("claude-opus-4-7", None, {**MESSAGES, "thinking": {"type": "adaptive"}}, EFFORT, "low"),
        ("claude-haiku-4-5", None, {**MESSAGES, "thinking": {"type": "enabled", "budget_tokens": 9000}}, "thinking.budget_tokens", 2048),
        ("gemini-2.5-pro", None, DYNAMIC, BUDGET, 2048),
        ("gemini-2.5-pro", None, GEMINI, BUDGET, 2048),
        ("qwen3.7-max", None, CHAT, "thinking_budget", 2048),
        ("gpt-6-sol", None, {"input": [UPDATE, USER]}, "input.0.reasoning.effort", "low"),
        ("claude-opus-5-6", None, falling_back(output_config={"effort": "max"}), f"fallbacks.0.{EFFORT}", "low"),
        ("claude-opus-5-6", None, falling_back(output_config=None), f"fallbacks.0.{EFFORT}", "low"),
        ("claude-opus-5-6", None, falling_back(model="claude-haiku-4-5", thinking={"budget_tokens": 9000}), "fallbacks.0.thinking.budget_tokens", 2048),
        ("claude-opus-5", "openrouter", {**CHAT, "verbosity": "max"}, "verbosity", "low"),
        ("acme", None, {**CHAT, "reasoning_effort": "max"}, "reasoning_effort", "low"),
        ("acme", None, {**CHAT, "reasoning_effort": "ultra"}, "reasoning_effort", "low"),
    ],
)
def test_what_a_ceiling_covers(model, provider, body, path, value):
    assert at(send(body, model, None, provider=provider, registry=LOW), path) == value
# fmt: on


def test_a_ceiling_switches_nothing_on_and_raises_nothing():
    assert send(MESSAGES, "claude-opus-4-7", None, registry=LOW) == MESSAGES
    assert send(CHAT, "gpt-5.5", None, registry=BUILTIN.with_model("*", ceiling="high")) == CHAT
    assert (
        send(falling_back(), "claude-opus-5-6", "low", registry=LOW)["fallbacks"]
        == (falling_back()["fallbacks"])
    )


def test_a_fallbacks_budget_is_lowered_where_the_format_has_no_level():
    body = {
        **MESSAGES,
        "fallbacks": [{"model": "claude-sonnet-4-5", "thinking": {"budget_tokens": 9000}}],
    }
    out = send(body, "claude-haiku-4-5", None, api="openai-chat", registry=LOW)
    assert out["fallbacks"] == [{"model": "claude-sonnet-4-5", "thinking": {"budget_tokens": 2048}}]


def test_a_gateways_other_models_lower_the_whole_request():
    registry = BUILTIN.with_model("claude-*", ceiling="medium")
    body = {**CHAT, "models": ["anthropic/claude-opus-5", None]}
    out = send(body, "gpt-5.5", "max", provider="openrouter", registry=registry)
    assert out["reasoning"] == {"effort": "medium"}


@pytest.mark.parametrize(
    ("model", "why"),
    [("gpt-5-pro", "lowest tier is high"), ("glm-4.7", "nothing here limits"), ("acme", "nothing")],
)
@pytest.mark.parametrize("tier", ["max", None])
def test_a_ceiling_that_cannot_be_kept_is_never_silent(model, why, tier):
    with pytest.raises(StrictError, match=f"your ceiling of low cannot be kept, as .*{why}"):
        explain_request({}, model, tier, registry=LOW, strict=True)


def test_a_message_names_the_true_cause():
    registry = BUILTIN.with_model("*", ceiling="high")
    assert (
        "max → high on this model" in explain_request({}, "o3", "max", registry=registry).notes[0]
    )
    assert "under your ceiling" in explain_request({}, "gpt-5.5", "max", registry=registry).notes[0]


SPELLINGS = [
    *("claude-opus-4-7", "claude-opus-4.7", "anthropic/claude-4.7-opus-20260416"),
    *("us.anthropic.claude-opus-4-7-v1:0", "Claude-Opus-4p7@default", "claude-opus-4.7:nitro"),
]
PATTERNS = ["*", "claude-*", "claude-opus-*", "claude-opus-4-*", "claude-opus-4.7", "anthropic/*"]


@given(
    st.sampled_from(SPELLINGS),
    st.lists(st.tuples(st.sampled_from(PATTERNS), testing.tiers()), min_size=1, max_size=3),
    st.booleans(),
)
def test_the_lowest_matching_ceiling_holds_under_any_spelling(model, rows, taught):
    registry = BUILTIN
    for pattern, ceiling in rows:
        registry = registry.with_model(pattern, ceiling=ceiling)
    if taught:
        registry = registry.with_rejection(model, "Supported levels: low, max.")
    lowest = min(ceiling for _, ceiling in rows)
    assert capabilities_for(model, registry=registry).ceiling is lowest
    assert explain_request({}, model, "max", registry=registry).tier <= lowest


def efforts_in(node):
    """Every level and budget in a body, as (key, value)."""
    for key, value in node.items():
        if isinstance(value, dict) and not key.startswith("x_"):
            yield from efforts_in(value)
        elif any(word in key.lower() for word in ("effort", "level", "budget", "think", "config")):
            yield key, value


@settings(max_examples=settings().max_examples * 5)
@given(some.calls(), testing.settings(), st.sampled_from(TIERS[:4]))
def test_no_body_leaves_above_the_ceiling_without_a_note(call, tier, ceiling):
    body, model, where = call
    try:
        result = explain_request(
            body, model, tier, registry=BUILTIN.with_model("*", ceiling=ceiling), **where
        )
    except NoValidRequestError:
        return
    if result.tier is False or any("cannot be kept" in note for note in result.notes):
        return
    if not capabilities_for(model, **where).reasons:
        return
    most = {"low": 2048, "medium": 8192, "high": 24576, "xhigh": 24576}[ceiling]
    above = TIERS[TIERS.index(ceiling) + 1 :]
    spelled = capabilities_for(model, **where).spellings.get(ceiling)
    for key, value in efforts_in(result.body):
        assert str(value).lower() not in above or value == spelled
        assert "budget" not in key.lower() or 0 <= value <= most
