"""Each way in which a request could pass a ceiling is lowered or reported."""

import pytest
from support import CHAT, GEMINI, MESSAGES, RESPONSES, USER, budget, config, flat, nested, send

from llm_effort import (
    ArgumentError,
    Registry,
    StrictError,
    effort_turns,
    explain_request,
    recover,
    translate_kwargs,
    translate_request,
)


def codes(body, model, tier=None, ceiling="low", **where):
    return [
        note.code for note in explain_request(body, model, tier, ceiling=ceiling, **where).notes
    ]


@pytest.mark.filterwarnings("ignore:.*under your ceiling")
def test_every_function_takes_a_ceiling_for_one_call():
    assert translate_request(CHAT, "o3", "high", ceiling="medium") == CHAT | flat("medium")
    assert translate_kwargs(CHAT, "o3", "high", ceiling="low") == CHAT | flat("low")
    assert translate_request(CHAT, "o3", "high") == CHAT | flat("high")
    turns = effort_turns({"input": [USER]}, "gpt-6-sol", "max", ceiling="medium")
    assert turns[0]["reasoning"] == {"effort": "medium"}
    error = "Unsupported value: 'max'. Supported values are: 'low', 'medium' and 'high'."
    assert recover(CHAT | flat("max"), "acme", error, ceiling="low").body == CHAT | flat("low")


def test_the_lower_of_a_calls_ceiling_and_a_rows_holds():
    registry = Registry.builtin().with_model("o3", ceiling="medium")
    sent = [send({}, "o3", "max", ceiling=c, registry=registry) for c in ("low", "high")]
    assert sent == [flat("low"), flat("medium")]
    with pytest.raises(ArgumentError, match="ceiling: 'off' is not an effort tier"):
        translate_request({}, "o3", "low", ceiling="off")


def test_a_recovery_reports_a_ceiling_that_it_cannot_keep():
    error = "Unsupported value: 'low'. Supported values are: 'medium' and 'high'."
    result = recover(CHAT | flat("low"), "gpt-5.5", error, ceiling="low").translation
    assert (result.body, result.notes[-1].code) == (CHAT | flat("medium"), "over-ceiling")


@pytest.mark.parametrize(
    "fallbacks",
    [{"fallbacks": ["gpt-5.5"]}, {"fallbacks": [{"o3": ["gpt-5.5"]}]}, {"models": ["gpt-5.5"]}],
)
def test_plain_fallback_ids_bring_their_ceilings(fallbacks):
    registry = Registry.builtin().with_model("gpt-5.5", ceiling="low")
    where = {"provider": "litellm", "api": "openai-chat"}
    assert (
        send(CHAT | fallbacks, "o3", "high", registry=registry, **where)["reasoning_effort"]
        == "low"
    )
    # This model gets no effort, so the other would run at its default of medium.
    assert codes(CHAT | fallbacks, "gpt-4o", **where) == ["over-ceiling"]
    assert codes(CHAT | fallbacks, "gpt-5.1", False, **where) == []


def test_a_fallback_whose_lowest_tier_is_above_the_ceiling_is_reported():
    body = CHAT | {"models": ["openai/gpt-4o", "openai/gpt-5.5-pro"]}
    assert codes(body, "openai/o3", "low", provider="openrouter") == ["over-ceiling"]


@pytest.mark.parametrize("model", ["openai/o3-mini-high", "anthropic/claude-opus-4.7-high"])
def test_an_id_with_its_level_built_in(model):
    assert "over-ceiling" in codes(CHAT, model, "low", provider="openrouter")
    assert send(CHAT, model, None, ceiling="low", provider="openrouter") == CHAT
    assert codes(CHAT, model, "high", "high", provider="openrouter") == []


def test_a_last_word_that_is_no_built_in_level():
    assert send(RESPONSES, "gpt-5.1-codex-max", "low") == RESPONSES | nested("low")
    assert send(CHAT, "sakana/fugu-max", "high", provider="openrouter") == CHAT | nested("high")
    assert send(CHAT, "gpt-5-high", "low", provider="azure") == CHAT | flat("low")
    registry = Registry.builtin()
    assert send(CHAT, "mistral-medium-latest", "high", registry=registry) == CHAT | flat("high")


def test_a_level_above_the_ceiling_is_reported_even_with_no_switch_on():
    registry = Registry.builtin().with_model("mine", like="claude-opus-4-7", tiers=["high"])
    body = {"max_tokens": 9000, **CHAT, "output_config": {"effort": "low"}}
    assert "over-ceiling" in codes(body, "mine", None, registry=registry)


def test_pro_mode_goes_under_a_ceiling():
    body = RESPONSES | {"reasoning": {"effort": "low", "mode": "pro"}}
    assert send(body, "gpt-6-sol", None) == body
    assert send(body, "gpt-6-sol", None, ceiling="low") == RESPONSES | nested("low")
    assert codes(body, "gpt-6-sol") == ["clamped"]
    standard = RESPONSES | {"reasoning": {"effort": "low", "mode": "standard"}}
    assert send(standard, "gpt-6-sol", None, ceiling="low") == standard


@pytest.mark.parametrize(
    ("api", "fields"),
    [("ollama", {"Think": "high"}), ("openai-chat", {"reasoning": {"EFFORT": "high"}})],
)
def test_an_effort_field_in_another_case_is_reported(api, fields):
    with pytest.raises(StrictError, match="another letter case"):
        translate_request(
            CHAT | fields,
            "gpt-oss:20b",
            "low",
            provider="ollama",
            api=api,
            ceiling="low",
            strict=True,
        )


def test_geminis_level_as_a_number():
    body, model = GEMINI | config(thinkingLevel=3), "gemini-3.1-pro-preview"
    assert send(body, model, None, ceiling="low") == GEMINI | config(thinkingLevel="LOW")
    assert send(body, model, None, ceiling="high") == send(body, model, None) == body


def test_a_count_written_as_text_reads_as_that_number():
    capped = GEMINI | {"generationConfig": {"maxOutputTokens": "4000"}}
    sent = send(capped, "gemini-2.5-pro", "high")["generationConfig"]
    assert sent == {"maxOutputTokens": "4000", "thinkingConfig": {"thinkingBudget": 3000}}
    body = MESSAGES | budget("3000")
    assert send(body, "claude-haiku-4-5", None) == body
    assert send(body, "claude-haiku-4-5", None, ceiling="low") == MESSAGES | budget(2048)
    entry = {"model": "claude-haiku-4-5", **budget("9000")}
    sent = send(body | {"fallbacks": [entry]}, "claude-haiku-4-5", "low", ceiling="low")
    assert sent["fallbacks"][0]["thinking"]["budget_tokens"] == 2048


@pytest.mark.parametrize("value", ["auto", "lots", [1]])
def test_a_budget_that_is_no_number_is_the_hosts_to_judge(value):
    body = MESSAGES | budget(value)
    assert send(body, "claude-haiku-4-5", None) == body
    assert send(body, "claude-haiku-4-5", None, ceiling="low") == MESSAGES | budget(2048)


def test_a_tier_that_is_part_of_a_models_name():
    assert send(CHAT, "mistral-medium", False, provider="mistral") == CHAT | flat("none")
    assert send(CHAT, "qwen3.8-max", "low")["reasoning_effort"] == "low"


def test_a_deep_write_goes_through_a_stale_value():
    registry = Registry().with_provider("deep", format={"level": "thinking.depth.level"})
    sent = send({"thinking": True}, "acme", "low", provider="deep", registry=registry)
    assert sent == {"thinking": {"depth": {"level": "low"}}}


def test_a_cap_may_be_any_kind_of_number():
    class Count(float):
        pass

    sent = send(MESSAGES | {"max_tokens": Count(4000)}, "claude-haiku-4-5", "high")
    assert sent["thinking"]["budget_tokens"] == 3000


def test_the_callers_budget_takes_the_place_of_a_tiers_room():
    body = CHAT | {"max_completion_tokens": 3000, "thinking_budget": 1000}
    assert send(body, "qwen3.8-max", None) == body
