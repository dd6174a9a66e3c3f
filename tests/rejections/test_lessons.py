"""What each kind of error teaches, seen in the next request, and when it teaches nothing."""

import json

import pytest
from support import CHAT, GEMINI, MESSAGES, TOOLS, USER, added, budget, config, flat, level

from llm_effort import Registry, capabilities_for, recover

BUILTIN = Registry.builtin()
URL = "https://llm.example/v1"
ADAPTIVE, ON, OFF = ({"thinking": {"type": kind}} for kind in ("adaptive", "enabled", "disabled"))
WANTS_ADAPTIVE = '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".'
WANTS_BUDGET = "adaptive thinking is not supported on this model"
NO_LEVEL = "Thinking level is not supported for this model."
OVER_CAP = "`max_tokens` must be greater than `thinking.budget_tokens`."
WHILE_THINKING = "`temperature` may only be set to 1 when thinking is enabled."
NEEDS_REASONING = "Missing `reasoning_content` field in the assistant message at message index 1."
REFUSES_REASONING = "messages.1: property 'reasoning_content' is unsupported"
TWO_EFFORTS = 'Only one of "reasoning.effort" and "reasoning.max_tokens" can be specified'
NO_THINKING_BLOCK = (
    "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`."
)
BESIDE_OFF = "Invalid combination of reasoning_effort and thinking type: high + disabled"
CALLING = {"role": "assistant", "content": "", "tool_calls": [{"id": "1"}]}


def in_range(least, most):
    return f"The thinking budget is invalid. Please choose a value between {least} and {most}."


def listed(*words):
    return f"Unsupported value. Supported values are: {', '.join(map(repr, words))}."


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "base", "before", "error", "after", "tier", "later"),
    [
        ("acme", "anthropic", MESSAGES, budget(9000), WANTS_ADAPTIVE, ADAPTIVE | level("high"), "xhigh", ADAPTIVE | level("high")),
        ("acme", URL, MESSAGES | {"system": ""}, budget(2000), WANTS_ADAPTIVE, ADAPTIVE | level("low"), "max", ADAPTIVE | level("max")),
        ("claude-opus-4-6", "anthropic", MESSAGES, budget(2000), WANTS_ADAPTIVE, ADAPTIVE | level("low"), "medium", ADAPTIVE | level("medium")),
        ("acme", "anthropic", MESSAGES, ADAPTIVE | level("high"), WANTS_BUDGET, budget(16384), "max", budget(32768)),
        ("acme", "anthropic", MESSAGES, ADAPTIVE | level("high"), WANTS_BUDGET, budget(16384), False, OFF),
        ("acme", "google", GEMINI, config(thinkingLevel="LOW"), NO_LEVEL, config(thinkingBudget=2048), "max", config(thinkingBudget=16384)),
        ("gemini-2.5-pro", "google", GEMINI, config(thinkingBudget=32768), in_range(512, 24576), config(thinkingBudget=24576), "max", config(thinkingBudget=24576)),
        ("gemini-2.5-flash", "vertex", GEMINI, config(thinkingBudget=0), in_range(512, 24576), config(thinkingBudget=512), False, config(thinkingBudget=512)),
        ("gemini-2.5-flash", "vertex", GEMINI, config(thinkingBudget=1), in_range(512, 24576), config(thinkingBudget=512), False, config(thinkingBudget=0)),
        ("gemini-2.5-flash", "vertex", GEMINI, config(thinkingBudget=-1), in_range(512, 24576), config(thinkingBudget=16384), "minimal", config(thinkingBudget=512)),
        ("gemini-2.5-flash", "vertex", GEMINI, config(thinkingBudget=-1), in_range(512, 9000), config(thinkingBudget=9000), "max", config(thinkingBudget=9000)),
        ("claude-haiku-4-5", "openrouter", CHAT, {"reasoning": {"max_tokens": 9}}, "thinking.budget_tokens: Input should be greater than or equal to 1024", {"reasoning": {"max_tokens": 1024}}, "low", {"reasoning": {"effort": "low"}}),
        ("acme", "openai", CHAT, flat("none"), listed("low", "high"), flat("low"), False, flat("low")),
        ("gpt-5.5", "openai", CHAT, flat("max"), listed("none", "low"), flat("low"), False, flat("none")),
        ("gpt-5.5", "openai", CHAT, flat("max"), listed("low", "high"), flat("high"), False, flat("low")),
        ("gpt-5", "openai", CHAT, flat("minimal"), listed("low", "high"), flat("low"), False, flat("low")),
        ("acme", "groq", CHAT, flat("low"), "`reasoning_effort` must be one of `none` or `default`", flat("default"), "high", flat("default")),
    ],
)
def test_the_next_translation_is_right_the_first_time(model, provider, base, before, error, after, tier, later):
    recovery = recover(base | before, model, error, provider=provider)
    assert recovery.body == base | after
    assert added(base, model, tier, provider=provider, registry=recovery.registry) == later


@pytest.mark.parametrize(
    ("model", "provider", "base", "before", "error", "after"),
    [
        ("acme", "anthropic", CHAT | {"max_tokens": 2000}, budget(2000), OVER_CAP, budget(1500)),
        ("acme", "anthropic", CHAT | {"max_tokens": 1025}, budget(2000), OVER_CAP, budget(1024)),
        ("acme", "anthropic", CHAT | {"max_tokens": 1024}, budget(2000), OVER_CAP, OFF),
        ("acme", URL, CHAT | {"max_tokens": 1000}, {"thinking_budget": 2000}, OVER_CAP, {"thinking_budget": 750}),
        ("claude-opus-5", URL, CHAT | {"max_tokens": 5000}, flat("xhigh"), OVER_CAP, flat("high")),
        ("claude-opus-5", URL, CHAT | {"max_tokens": 1000}, flat("low"), OVER_CAP, flat("none")),
        ("acme", URL, CHAT, {"reasoning": {"effort": "low", "max_tokens": 2000, "enabled": True}}, TWO_EFFORTS, {"reasoning": {"effort": "low", "enabled": True}}),
        ("acme", URL, CHAT, {"reasoning": {"effort": "low"}, **budget(2000)}, TWO_EFFORTS, {"reasoning": {"effort": "low"}}),
        ("acme", URL, CHAT, {"reasoning": {"effort": "low"}, "chat_template_kwargs": {"thinking_budget": 9, "a": 1}}, TWO_EFFORTS, {"reasoning": {"effort": "low"}, "chat_template_kwargs": {"a": 1}}),
        ("acme", "volcengine", CHAT, flat("high"), BESIDE_OFF, flat("high") | ON),
        ("acme", URL, CHAT, flat("high"), BESIDE_OFF, {}),
        ("acme", URL, CHAT, {"enable_thinking": True}, "Unknown parameter: reasoning", {}),
        ("acme", URL, CHAT, {"temperature": 0.5, "top_p": 0.5}, "Unsupported parameter: generation.temperature", {"top_p": 0.5}),
        ("acme", "bedrock", CHAT, {"additionalModelRequestFields": {"reasoning_effort": "low", "a": 1}}, "Unknown parameter: reasoning_effort", {"additionalModelRequestFields": {"a": 1}}),
    ],
)
def test_the_request_to_send_next(model, provider, base, before, error, after):
    recovery = recover(base | before, model, error, provider=provider, api=None if provider != URL else "openai-chat")
    assert recovery.body == base | after
    assert all(change.reason for change in recovery.changes)


@pytest.mark.parametrize(
    ("provider", "body", "error"),
    [
        ("anthropic", MESSAGES, WANTS_BUDGET),
        ("anthropic", MESSAGES | budget(2000), WANTS_BUDGET),
        ("anthropic", MESSAGES | ADAPTIVE, WANTS_ADAPTIVE),
        ("anthropic", MESSAGES | budget(2000), OVER_CAP),
        ("anthropic", MESSAGES, NO_THINKING_BLOCK),
        ("google", GEMINI | config(thinkingBudget=512), in_range(512, 9000)),
        ("google", GEMINI | config(thinkingBudget=9000), in_range(512, 9000)),
        ("google", GEMINI | config(thinkingBudget=9), in_range(9000, 512)),
        ("openai", CHAT, TWO_EFFORTS),
        ("volcengine", CHAT | flat("high") | ON, BESIDE_OFF),
        ("openai", CHAT | flat("low"), TWO_EFFORTS),
        ("openai", CHAT | flat("low"), "Unknown parameter: output_config"),
        ("openai", CHAT | flat("low"), "reasoning_effort: the model supports max 16,384"),
        ("openai", CHAT | {"top_p": 1}, "Unsupported parameter: tools.0.function.top_p"),
        ("ollama", CHAT | {"options": {}}, "Invalid `signature` in `thinking` block"),
    ],
)
def test_an_error_about_what_the_request_did_not_hold_teaches_nothing(provider, body, error):
    assert recover(body, "acme", error, provider=provider) is None


@pytest.mark.parametrize(
    ("error", "tiers"),
    [
        # A host's whole schema only rules levels out, where a model's own list replaces them.
        ("Invalid value: 'max'. Supported values are: 'low', 'medium', 'high', and 'xhigh'.", "low medium high"),
        ("reasoning_effort: Input should be 'low', 'medium', 'high' or 'xhigh'", "low medium high"),
        (listed("none", "minimal", "low", "medium", "high", "xhigh"), "low medium high"),
        ("Invalid value: 'max' for this model. Supported values are: 'low', 'high', and 'xhigh'.", "low high xhigh"),
        (listed("minimal", "low", "medium", "high", "xhigh"), "low medium high xhigh"),
        (json.dumps(json.dumps("Supported values are:\n‘low’ and ‘xhigh’.")), "low xhigh"),  # noqa: RUF001
    ],
)
def test_a_schema_is_not_taken_for_the_models_levels(error, tiers):
    caps = capabilities_for("o3", registry=BUILTIN.with_rejection("o3", error))
    assert " ".join(map(str, caps.tiers)) == tiers
# fmt: on


def test_a_later_list_cannot_bring_back_what_an_earlier_one_ruled_out():
    first = recover(CHAT | flat("max"), "acme", listed("low", "high"), provider=URL)
    error = listed("none", "low", "medium", "max")
    second = recover(first.body, "acme", error, provider=URL, registry=first.registry)
    assert second.body == CHAT | flat("low")
    for tier in ("max", False):
        assert added(CHAT, "acme", tier, provider=URL, registry=second.registry) == flat("low")


@pytest.mark.parametrize(("fields", "kept_with_off"), [(ADAPTIVE, True), ({}, False)])
def test_sampling_is_refused_always_if_the_model_thought_unasked(fields, kept_with_off):
    body = {**MESSAGES, "temperature": 0.5}
    registry = recover(body | fields, "acme", WHILE_THINKING, provider="anthropic").registry
    assert capabilities_for("acme", provider="anthropic", registry=registry).refuses == {
        "thinking" if kept_with_off else "always": ("temperature",)
    }


def test_a_refused_parameter_loses_only_its_own_exceptions():
    row = {"tiers": ["low"], "refuses": {"always": ["seed", "n"]}, "allows": {"top_p": 1, "n": 1}}
    row |= {"pins": {"top_p": 1, "top_k": 1}, "tolerates": ["top_p", "stop"]}
    where = {"provider": "openai", "registry": BUILTIN.with_model("acme", **row)}
    recovery = recover({**CHAT, "top_p": 1}, "acme", "Unsupported parameter: top_p", **where)
    caps = capabilities_for("acme", provider="openai", registry=recovery.registry)
    assert caps.refuses == {"always": ("seed", "n", "top_p")}
    assert (caps.allows, caps.pins, caps.tolerates) == ({"n": (1,)}, {"top_k": 1}, ("stop",))


@pytest.mark.parametrize(
    ("provider", "reply", "error", "history"),
    [
        ("groq", CALLING, NEEDS_REASONING, "space-calls"),
        (
            "deepseek",
            {**CALLING, "reasoning_content": "Hm"},
            REFUSES_REASONING,
            "strip-reasoning-content",
        ),
        (
            "moonshot",
            {**CALLING, "reasoning_content": "Hm"},
            REFUSES_REASONING,
            "strip-reasoning-content",
        ),
    ],
)
def test_a_repair_takes_the_place_of_its_opposite_only_once(provider, reply, error, history):
    body = {"messages": [USER, reply, USER], "tools": TOOLS}
    recovery = recover(body, "glm-4.7", error, provider=provider)
    where = {"provider": provider, "registry": recovery.registry}
    assert capabilities_for("glm-4.7", **where).history == (history,)
    opposite = REFUSES_REASONING if error == NEEDS_REASONING else NEEDS_REASONING
    assert recover(recovery.body, "glm-4.7", opposite, **where) is None


def test_an_sdks_exception_is_read_from_its_parsed_body():
    error = RuntimeError("400")
    error.body = {"error": {"message": listed("low")}}
    assert recover(CHAT | flat("max"), "acme", error).body == CHAT | flat("low")
    undecodable = b"\xff" + listed("low").encode()
    assert recover(CHAT | flat("max"), "acme", undecodable).body == CHAT | flat("low")


def test_a_lesson_about_a_kind_of_server_holds_on_each_of_them():
    registry = BUILTIN.with_rejection("acme", listed("low"), provider="ollama")
    where = {"provider": "http://gpu.example:11434/v1", "registry": registry}
    assert added(CHAT, "ACME", "max", **where) == flat("low")
    assert added({"input": "Hi"}, "acme", "max", **where) == {"reasoning": {"effort": "low"}}


def test_a_switch_is_added_beside_a_level_only_once():
    body, where = CHAT | flat("high"), {"provider": "volcengine"}
    registry = recover(body, "acme", BESIDE_OFF, **where).registry
    assert recover(body, "acme", BESIDE_OFF, registry=registry, **where).body == CHAT


def test_nothing_is_left_to_try_where_no_effort_makes_the_request_valid():
    body = {"max_tokens": 1000, "messages": [USER, {"role": "assistant", "content": "The"}]}
    assert recover(body | budget(2000), "claude-opus-4-6", OVER_CAP) is None


def test_nothing_is_left_to_try_where_only_off_would_fit_and_the_model_cannot_stop():
    body = {**CHAT, "max_tokens": 1000, **flat("low")}
    assert recover(body, "claude-opus-5-6", OVER_CAP, provider=URL, api="openai-chat") is None
