"""A wish to see the reasoning becomes each endpoint's own spelling, and switches nothing on."""

import pytest
from support import BODIES, CHAT, GEMINI, MESSAGES, RESPONSES, added, at, config, send

from llm_effort import ABSENT, ArgumentError, explain_request, recover

SUMMARY = {"reasoning": {"summary": "auto"}}
WISHES = [
    SUMMARY,
    {"reasoning": {"generate_summary": "concise"}},
    {"thinking": {"display": "summarized"}},
    {"include_reasoning": True},
    {"reasoning_format": "parsed"},
    {"reasoning": {"exclude": False}},
]
# fmt: off
ENDPOINTS = [
    ("gpt-5.5", "openai", "openai-responses", "reasoning.summary", "auto"),
    ("claude-opus-5", "anthropic", "anthropic-messages", "thinking.display", "summarized"),
    ("claude-haiku-4-5", "bedrock", "bedrock-converse", "additionalModelRequestFields.thinking.display", "summarized"),
    ("gemini-3.8-flash", "google", "gemini", "generationConfig.thinkingConfig.includeThoughts", True),
    ("gemini-3.8-flash", "google", "gemini-interactions", "generation_config.thinking_summaries", "auto"),
    ("gemini-3.8-flash", "google", "openai-chat", "extra_body.google.thinking_config.include_thoughts", True),
    ("gpt-oss-120b", "groq", "openai-chat", "include_reasoning", True),
    ("openai/gpt-5.5", "vercel", "openai-chat", "reasoning.summary", "auto"),
]
# fmt: on


@pytest.mark.parametrize(("model", "provider", "api", "path", "value"), ENDPOINTS)
def test_each_endpoint_gets_its_own_spelling(model, provider, api, path, value):
    where = {"provider": provider, "api": api}
    assert at(send(BODIES[api], model, "high", **where), path) is ABSENT
    for wish in WISHES:
        body = send(BODIES[api] | wish, model, "high", **where)
        assert at(body, path) == value or str(next(iter(wish.values()))).strip("{}") in str(body)
        assert send(body, model, "high", **where) == send(body, model, None, **where) == body
    assert at(send(BODIES[api] | SUMMARY, model, "high", **where), path) == value


def test_geminis_spelling_travels_and_keeps_the_callers_style():
    body = RESPONSES | config(includeThoughts=True)
    assert send(body, "gpt-5.5", None, api="openai-responses") == RESPONSES | SUMMARY
    snake = GEMINI | SUMMARY | {"generation_config": {"max_output_tokens": 9000}}
    assert at(send(snake, "gemini-3.8-flash", None), "generation_config.thinking_config") == {
        "include_thoughts": True
    }


def test_a_claude_that_thinks_by_default_gets_the_type_that_display_needs():
    assert added(MESSAGES | SUMMARY, "claude-opus-5-6", None) == {
        "thinking": {"type": "adaptive", "display": "summarized"}
    }


@pytest.mark.parametrize(
    ("model", "body", "tier", "why"),
    [
        ("claude-opus-4-7", MESSAGES, None, "the model will not reason"),
        ("claude-opus-5", MESSAGES, False, "the model will not reason"),
        ("gemini-2.5-flash-lite", GEMINI, None, "the model will not reason"),
        ("gpt-4o", RESPONSES, "high", "the model will not reason"),
        ("gpt-5.5", CHAT, "high", "this endpoint has no field for it"),
        ("claude-opus-9", MESSAGES, None, "this endpoint has no field for it"),
        ("acme", GEMINI, None, "this endpoint has no field for it"),
    ],
)
def test_where_it_cannot_be_carried_the_change_says_so(model, body, tier, why):
    result = explain_request(body | SUMMARY, model, tier)
    assert result.body == send(body, model, tier)
    assert result.changes[-1].reason == f"the wish to see the reasoning cannot be carried, as {why}"


def test_a_wish_to_hide_it_adds_nothing_and_beats_a_stale_wish():
    hidden = RESPONSES | {"thinking": {"display": "omitted"}}
    assert send(hidden, "gpt-5.5", None, api="openai-responses") == RESPONSES
    body = MESSAGES | SUMMARY | {"thinking": {"type": "adaptive", "display": "omitted"}}
    assert send(body, "claude-opus-5", None)["thinking"]["display"] == "omitted"


def test_an_unknown_server_is_sent_no_field_that_it_may_lack():
    body = CHAT | config(includeThoughts=True)
    assert send(body, "o3", None, provider="https://llm.example/v1/", api="openai-chat") == CHAT


def test_a_refused_kind_of_summary_gives_way_to_another():
    error = "Unsupported value: 'auto' is not supported with this model. Supported values are: 'detailed'."
    assert recover(RESPONSES | SUMMARY, "o3", error).body["reasoning"] == {"summary": "detailed"}


def test_a_refused_display_gives_way_and_a_carried_wish_has_its_own_reason():
    body = MESSAGES | {"thinking": {"type": "adaptive", "display": "titles"}}
    error = "thinking.adaptive.display: Input should be 'summarized' or 'omitted'"
    assert recover(body, "claude-opus-5", error).body["thinking"]["display"] == "summarized"
    changes = explain_request(MESSAGES | SUMMARY, "claude-opus-5", "low").changes
    assert {c.path: c.reason for c in changes}[
        "thinking.display"
    ] == "the request asks to see the reasoning"


@pytest.mark.parametrize("key", ["body", "params", "request", "modelInput"])
def test_a_batchs_line_gets_no_effort_on_its_envelope(key):
    with pytest.raises(ArgumentError, match=f"translate what is in its '{key}'"):
        explain_request({"custom_id": "1", key: CHAT}, "o3", "high")
    assert added(CHAT | {key: 1}, "o3", "high") == {"reasoning_effort": "high"}
