"""With no tier, a request that works is left alone, and any other is mended."""

import pytest
from support import CHAT, GEMINI, MESSAGES, TOOLS, USER, config, level, send

from llm_effort import (
    EffortTier,
    explain_request,
    translate_request,
)


@pytest.mark.parametrize(
    ("fields", "requested"),
    [
        ({"reasoning": {"effort": "High"}, "reasoning_effort": "low"}, "high"),
        ({"reasoning": "xhigh"}, "xhigh"),
        ({"reasoning_effort": EffortTier.MAX}, "max"),
        ({"reasoning_effort": "minimal"}, "low"),
        ({"thinking": {"type": "adaptive"}, "output_config": {"effort": "max"}}, "max"),
        ({"thinking": {"type": "disabled"}, "output_config": {"effort": "high"}}, "False"),
        ({"thinking": {"type": "between_tools"}}, "False"),
        ({"thinking": {"budget_tokens": 2048}}, "low"),
        ({"thinking": {"budget_tokens": 2049}}, "medium"),
        ({"thinking_budget": 8193}, "high"),
        ({"reasoning": {"max_tokens": 99999}}, "high"),
        ({"thinking_budget": 0}, "False"),
        ({"enable_thinking": False}, "False"),
        ({"disable_reasoning": True}, "False"),
        ({"reasoning_effort": "none"}, "False"),
        ({"think": "medium"}, "medium"),
        ({"think": 4000}, "medium"),
        ({"enable_thinking": 0}, "False"),
        ({"disable_reasoning": 1}, "False"),
        ({"generation_config": {"thinking_config": {"thinking_level": "HIGH"}}}, "high"),
        (
            {"additionalModelRequestFields": {"reasoningConfig": {"maxReasoningEffort": "low"}}},
            "low",
        ),
    ],
)
def test_none_takes_what_the_body_asks_for(fields, requested):
    result = explain_request({**CHAT, **fields}, "gpt-5.5", None, api="openai-chat")
    assert str(result.requested) == requested
    word = {"False": "none", "max": "xhigh"}.get(requested, requested)
    assert result.body == {**CHAT, "reasoning_effort": word}


@pytest.mark.parametrize("budget", [2048, 8192, 16384, 24576, 32768])
def test_none_reads_a_budget_by_the_models_own_buckets(budget):
    body = {**MESSAGES, "thinking": {"type": "enabled", "budget_tokens": budget}}
    assert translate_request(body, "claude-haiku-4-5", None) == body


@pytest.mark.parametrize("model", ["gemini-3.6-flash", "gemini-2.5-pro", "gemma-4-31b-it"])
def test_none_keeps_a_models_least_effort(model):
    least = send(GEMINI, model, False)
    assert send(least, model, None) == least


def test_none_reads_the_smallest_budget_and_a_models_own_spelling():
    assert explain_request({"thinking_budget": 1}, "o3", None).requested is EffortTier.LOW
    assert explain_request({"think": "max"}, "qwen3.8:27b", None).requested is EffortTier.XHIGH
    assert explain_request({"think": "low"}, "qwen3.8:27b", None).requested is EffortTier.LOW


def thinking(kind, **more):
    return {"thinking": {"type": kind, **more}}


HAIKU, OPUS = "claude-haiku-4-5", "claude-opus-5-6"
FORCED = {"tools": TOOLS, "tool_choice": "required"}


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "body"),
    [
        (HAIKU, None, {**MESSAGES, **thinking("enabled", budget_tokens=2500)}),
        (HAIKU, None, {**MESSAGES, "temperature": 0.2}),
        (HAIKU, None, {**MESSAGES, "temperature": 1, **thinking("enabled", budget_tokens=1024)}),
        (HAIKU, None, {**CHAT, "max_tokens": 2000, "betas": ["interleaved-thinking-2025-05-14"], **thinking("enabled", budget_tokens=9000)}),
        (HAIKU, "openrouter", {**CHAT, "max_tokens": 1200, "reasoning": {"max_tokens": 1024}}),
        ("claude-sonnet-4-6", None, {**MESSAGES, **level("low"), "temperature": 0}),
        ("claude-sonnet-4-6", None, {**MESSAGES, **thinking("enabled", budget_tokens=3000)}),
        ("claude-opus-5", None, {**MESSAGES, **thinking("disabled"), **level("high")}),
        ("gemini-2.5-flash", None, {**GEMINI, **config(thinkingBudget=100)}),
        ("gemini-2.5-pro", None, {**GEMINI, **config(thinkingBudget=-1)}),
        ("gemini-3.1-pro-preview", None, {**GEMINI, **config(thinkingBudget=500)}),
        ("gemini-3.1-pro-preview", None, {**GEMINI, **config(thinking_level="low")}),
        ("qwen3.7-max", None, {**CHAT, "enable_thinking": True, "thinking_budget": 500}),
        ("deepseek-flash", None, {**CHAT, "reasoning_effort": "medium", "temperature": 0}),
        ("gpt-5.4", None, {**CHAT, "tools": TOOLS, "temperature": 0}),
        ("gpt-5.5", None, {**CHAT, "tools": TOOLS, "temperature": 1}),
        ("gpt-5.5", "openrouter", {**CHAT, "reasoning_effort": "max", "temperature": 0}),
        ("qwen/qwen3-32b", "groq", {**CHAT, "reasoning_effort": "default"}),
        ("glm-5.3", "https://api.z.ai/api/anthropic", {**MESSAGES, **thinking("adaptive"), **level("max")}),
        ("glm-4.7", "https://api.z.ai/api/anthropic", {**MESSAGES, **thinking("enabled", budget_tokens=31999)}),
        ("llama3.1:8b", "ollama", {**CHAT, "think": False}),
        ("acme", None, {**CHAT, "reasoning_effort": "ultra", "thinking": {"new": 1}}),
    ],
)
def test_a_request_that_works_comes_back_equal(model, provider, body):
    result = explain_request(body, model, None, provider=provider, strict=True)
    assert (result.body, result.changes) == (body, ())
    assert result.body is not body


@pytest.mark.parametrize(
    ("model", "provider", "base", "before", "after"),
    [
        (OPUS, None, MESSAGES, {"temperature": 0.5}, {}),
        (OPUS, None, MESSAGES, thinking("disabled"), thinking("adaptive") | level("low")),
        (OPUS, None, MESSAGES, thinking("enabled"), thinking("adaptive")),
        (OPUS, None, MESSAGES, level("X-High"), level("xhigh")),
        ("claude-sonnet-5-5", None, MESSAGES, thinking("disabled", display="x"), thinking("between_tools")),
        ("claude-opus-5", None, MESSAGES, thinking("disabled") | level("max"), thinking("disabled")),
        (HAIKU, None, MESSAGES, thinking("adaptive"), thinking("enabled", budget_tokens=2048)),
        (HAIKU, None, MESSAGES, level("high"), {}),
        (HAIKU, None, MESSAGES, {"thinking_budget": -1}, thinking("enabled", budget_tokens=2048)),
        (HAIKU, None, MESSAGES, thinking("enabled", budget_tokens=5), thinking("enabled", budget_tokens=1024)),
        (HAIKU, None, MESSAGES, thinking("enabled", budget_tokens=64000), thinking("enabled", budget_tokens=48000)),
        (HAIKU, None, {**CHAT, "max_tokens": 1024}, thinking("enabled", budget_tokens=1024), thinking("disabled")),
        (HAIKU, None, MESSAGES, {"reasoning": {"max_tokens": 2500}}, thinking("enabled", budget_tokens=2500)),
        ("deepseek-flash", None, {**CHAT, **FORCED}, {}, thinking("disabled")),
        ("gemini-2.5-pro", None, GEMINI, config(thinkingBudget=99999), config(thinkingBudget=32768)),
        ("gemini-3.8-flash", None, GEMINI, config(thinkingLevel="LOW", thinkingBudget=9), config(thinkingLevel="LOW")),
        ("gpt-5.5", None, CHAT, {"max_tokens": 9, "think": True}, {"max_completion_tokens": 9}),
        ("gpt-5.5", None, CHAT, {"reasoning_effort": "auto"}, {}),
        ("gpt-oss-20b", "groq", CHAT, thinking("enabled"), {}),
        ("MiniMax-M2.7", None, CHAT, {"think": True}, {}),
        (HAIKU, None, {**CHAT, "max_tokens": 1000}, thinking("enabled", budget_tokens=5), thinking("disabled")),
        ("gpt-4o", None, CHAT, {"reasoning_effort": "none"}, {}),
        ("glm-4.7", None, CHAT, {"enable_thinking": True}, thinking("enabled")),
        ("qwen3.7-max", None, {**CHAT, "max_completion_tokens": 8000}, {}, {"enable_thinking": True, "thinking_budget": 6000}),
        ("qwen3.8-max", None, {**CHAT, "max_completion_tokens": 8000}, {}, {"enable_thinking": True, "reasoning_effort": "low"}),
    ],
)
def test_any_other_gets_the_smallest_change_that_makes_it_work(model, provider, base, before, after):
    assert send({**base, **before}, model, None, provider=provider) == {**base, **after}
# fmt: on


def test_the_history_is_repaired_though_no_effort_is_named():
    body = {"messages": [USER, {"role": "assistant", "content": "1", "reasoning_content": "x"}]}
    assert "reasoning_content" not in str(send(body, "gpt-oss-20b", None, provider="groq"))


def test_a_conflict_is_a_warning_and_never_an_error():
    body = {**MESSAGES, "tool_choice": {"type": "any"}}
    result = explain_request(body, OPUS, None)
    assert result.body == body
    assert "refuses a forced tool_choice at every effort" in result.notes[0]
