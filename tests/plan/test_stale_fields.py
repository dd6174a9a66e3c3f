"""Setting an effort clears other hosts' fields, and keeps everything beside them."""

import pytest
from support import CHAT, CONVERSE, GEMINI, MESSAGES, added, send

from llm_effort import Registry


@pytest.mark.parametrize(
    ("model", "provider", "before", "after"),
    [
        (
            *("claude-opus-5", None),
            {
                "thinking": {"display": "x", "keep": 1, "budget_tokens": 9},
                "output_config": {"format": 1},
            },
            {
                "thinking": {"display": "x", "type": "adaptive"},
                "output_config": {"format": 1, "effort": "low"},
            },
        ),
        (
            *("glm-5.3", None),
            {"thinking": {"clear_thinking": False, "display": "x", "new": 1}},
            {
                "thinking": {"clear_thinking": False, "type": "enabled", "new": 1},
                "reasoning_effort": "low",
            },
        ),
        (
            *("gpt-oss-120b", "cerebras"),
            {
                "reasoning": {"summary": "auto"},
                "include_reasoning": True,
                "reasoning_format": "raw",
            },
            {"reasoning_format": "raw", "reasoning_effort": "low"},
        ),
        (
            *("qwen3.7-max", None),
            {
                "output_config": {"effort": "max", "format": 1},
                "chat_template_kwargs": {"thinking": True},
            },
            {"output_config": {"format": 1}, "enable_thinking": True},
        ),
        ("kimi-k2.7-code", None, {"thinking": {"type": "enabled", "keep": "all"}}, {}),
        (
            "grok-4.20",
            "openrouter",
            {"reasoning": {"exclude": True}},
            {"reasoning": {"exclude": True}},
        ),
        ("grok-4.20", "openrouter", {"reasoning": True}, {}),
        ("gpt-4o", "openrouter", {"reasoning": {"exclude": True}, "think": None}, {}),
        ("gpt-5.5", "openrouter", {"reasoning": "max"}, {"reasoning": {"effort": "low"}}),
        ("gpt-5.5", "openrouter", {"reasoning": None}, {"reasoning": {"effort": "low"}}),
        (
            *("gemini-3.8-flash", None),
            {"extra_body": {"google": {"thinking_config": {"thinking_budget": 9}}}},
            {"reasoning_effort": "low"},
        ),
    ],
)
def test_siblings_stay_and_stale_fields_go(model, provider, before, after):
    assert send({**CHAT, **before}, model, "low", provider=provider) == {**CHAT, **after}


def test_off_on_claude_leaves_nothing_that_needs_thinking():
    edits = [{"type": "clear_thinking_20251015"}, {"type": "clear_tool_uses_20250919"}]
    body = {
        **MESSAGES,
        "thinking": {"display": "x", "new": 1},
        "context_management": {"edits": edits},
    }
    assert added(body, "claude-opus-5", False) == {
        "thinking": {"type": "disabled"},
        "context_management": {"edits": edits[1:]},
    }
    assert send(body, "claude-opus-5", "low")["context_management"] == {"edits": edits}


def test_converse_never_holds_two_efforts():
    body = {**CONVERSE, "outputConfig": {"effort": "max"}, "thinking": {"type": "adaptive"}}
    assert [*send(body, "us.anthropic.claude-opus-5", "low")] == [
        "messages",
        "additionalModelRequestFields",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {
                "generation_config": {
                    "thinking_config": {"thinking_budget": 1, "include_thoughts": True}
                }
            },
            {
                "generation_config": {
                    "thinking_config": {"thinking_level": "LOW", "include_thoughts": True}
                }
            },
        ),
        (
            {
                "generationConfig": {
                    "thinkingConfig": {"thinking_level": "HIGH", "thinkingBudget": 1}
                }
            },
            {"generationConfig": {"thinkingConfig": {"thinking_level": "LOW"}}},
        ),
        (
            {"system_instruction": "x"},
            {
                "system_instruction": "x",
                "generation_config": {"thinking_config": {"thinking_level": "LOW"}},
            },
        ),
        (
            {"generation_config": {"topP": 1, "presencePenalty": 1}},
            {"generation_config": {"topP": 1, "thinkingConfig": {"thinkingLevel": "LOW"}}},
        ),
        (
            {"generationConfig": None},
            {"generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}},
        ),
    ],
)
def test_gemini_keys_follow_the_callers_style(before, after):
    assert send({**GEMINI, **before}, "gemini-3.8-flash", "low") == {**GEMINI, **after}


def test_a_stale_field_does_not_set_geminis_key_style():
    out = send({**GEMINI, "reasoning_effort": "low"}, "gemini-3.8-flash", "low")
    assert out == {**GEMINI, "generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}


@pytest.mark.parametrize(
    ("rejects", "tier", "fields"),
    [
        ([], "low", {"mode": "budget", "tokens": 2048}),
        (["tokens"], "low", {"mode": "on", "depth": "low"}),
        (["tokens", "depth"], "low", {"mode": "on"}),
        (["tokens", "mode=on"], "low", {"depth": "low"}),
        (["mode=budget"], "low", {"tokens": 2048}),
        (["mode=on"], False, {"mode": "off"}),
        (["mode=off"], False, {"mode": "budget", "tokens": 1}),
    ],
)
def test_a_rejected_field_or_value_is_never_written(rejects, tier, fields):
    form = {"level": "depth", "budget": "tokens", "on": {"mode": "on"}, "off": {"mode": "off"}}
    form["with_budget"] = {"mode": "budget"}
    row = {"provider": "openai", "budgets": "standard", "off": True, "format": form}
    registry = Registry.builtin().with_model("acme", rejects=rejects, **row)
    assert send(CHAT, "acme", tier, registry=registry) == {**CHAT, **fields}
