"""No more is given up than the request forces, and each note is true and has a remedy."""

import pytest
from support import CHAT, MESSAGES, TOOLS, added, flat, nested, send

from llm_effort import Registry, capabilities_for, explain_request

WITH_TOOLS = CHAT | {"tools": TOOLS}


@pytest.mark.parametrize(
    ("model", "tier", "ceiling", "fields"),
    [
        ("gpt-5.5", "high", None, {}),
        ("gpt-5.5", "medium", None, {}),
        ("gpt-5.5", "low", None, flat("none")),
        ("gpt-5.5", "high", "low", flat("none")),
        ("gpt-5.4", "high", None, flat("none")),
        ("gpt-5.6-sol", "high", None, flat("none")),
    ],
)
@pytest.mark.parametrize("provider", ["openai", "https://llm.example/v1/"])
def test_a_model_that_refuses_only_the_field_keeps_its_default(
    provider, model, tier, ceiling, fields
):
    assert added(WITH_TOOLS, model, tier, ceiling=ceiling, provider=provider) == fields


def test_the_note_names_that_default():
    result = explain_request(WITH_TOOLS | flat("high"), "gpt-5.5", None)
    assert (result.body, result.tier) == (WITH_TOOLS, None)
    assert "so it runs at its default of medium" in result.notes[0]


def test_claude_keeps_a_top_p_that_it_accepts():
    kept = [
        send(MESSAGES | {"top_p": p}, "claude-haiku-4-5", "low").get("top_p") for p in (0.95, 0.9)
    ]
    assert kept == [0.95, None]


def test_gemini_on_a_gateway_reasons_under_a_small_cap():
    body = CHAT | {"max_tokens": 500}
    assert added(body, "google/gemini-2.5-flash-lite", "low", provider="openrouter") == nested(
        "low"
    )


def test_sampling_that_is_only_left_out_goes_only_beside_our_effort():
    body = CHAT | {"temperature": 0.5}
    assert explain_request(body, "glm-5.3", "low").changes[-1].reason == (
        "left out beside an effort of ours, though the host would let it pass"
    )
    assert send(body, "deepseek-r1", "high", provider="groq") == body


@pytest.mark.parametrize(
    ("model", "tier", "cap", "warns"),
    [
        ("gpt-5.5", "xhigh", 4096, True),
        ("gpt-5.5", "xhigh", 4097, False),
        ("gpt-5.5", "high", 1024, False),
        ("o1-mini", "low", 50, True),
        ("gpt-4o", "low", 50, False),
    ],
)
def test_the_warning_of_an_empty_answer(model, tier, cap, warns):
    notes = explain_request(CHAT | {"max_tokens": cap}, model, tier).notes
    assert ("small-cap" in [note.code for note in notes]) is warns


def test_a_note_names_an_inherited_lacks_and_its_remedy_works():
    row = {"like": "gpt-5.5", "tiers": ["low", "xhigh", "max"]}
    result = explain_request(CHAT, "mine", "max", registry=Registry().with_model("mine", **row))
    assert result.notes == (
        "max → xhigh on this model; its row has max, but `lacks` rules that out on openai"
        " (openai-chat); use another API or host, or give the row lacks=[]",
    )
    lifted = Registry().with_model("mine", lacks=[], **row)
    assert added(CHAT, "mine", "max", registry=lifted) == flat("max")


@pytest.mark.parametrize("model", ["acme", "gpt-9"])
def test_a_note_names_the_function_that_reaches_this_calls_registry(model):
    assert "register_model(" in explain_request(CHAT, model, "low").notes[0]
    assert (
        "registry.with_model(" in explain_request(CHAT, model, "low", registry=Registry()).notes[0]
    )


@pytest.mark.parametrize(
    ("model", "guess"),
    [
        ("claude-saga-1", True),
        ("claude-saga", True),
        ("claude-opus-latest", False),
        ("claude", False),
    ],
)
def test_a_line_that_the_table_lacks_is_a_guess(model, guess):
    assert capabilities_for(model).guess is guess
