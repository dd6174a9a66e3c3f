"""What an error teaches without its request."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, added

from llm_effort import EffortError, Registry, capabilities_for

BUILTIN = Registry.builtin()
ALL = "low medium high xhigh max"


def summary(model, registry=None, **where):
    caps = capabilities_for(model, registry=registry, **where)
    flags = {
        "off": caps.off,
        "budget": caps.budgets,
        "guess": caps.guess,
        "unknown": not caps.known,
    }
    flags["never"] = not caps.reasons
    return " ".join([*map(str, caps.tiers), *(name for name, on in flags.items() if on)])


def claude(model, levels="", types="", **effort):
    def flags(names, on):
        return {name: {"supported": name in on.split()} for name in names.split()}

    return {
        "id": model,
        "capabilities": {
            "effort": {"supported": bool(levels), **flags(ALL, levels), **effort},
            "thinking": {
                "supported": types != "disabled",
                "types": flags("adaptive enabled disabled between_tools", types),
            },
        },
    }


def effort(*values):
    return {"type": "effort", "values": [*values]}


# Real wordings, each under the public report that quotes it.
REJECTIONS = [
    # github.com/ding113/claude-code-hub/issues/541
    (
        "openai",
        "Unsupported value: 'high' is not supported with the 'gpt-5.2-codex' model."
        " Supported values are: 'medium'.",
        "medium",
    ),
    # github.com/NousResearch/hermes-agent/pull/11189
    (
        "anthropic",
        "This model does not support effort level 'xhigh'.\n"
        " Supported levels: high, low, max, medium.",
        "low medium high max",
    ),
    # github.com/architects-toolkit/SmartHopper/issues/647
    (
        "mistral",
        '{"object":"error","message":"reasoning_effort=\'medium\' is not supported for this model.'
        " Must be one of (<ReasoningEffort.none: 'none'>, <ReasoningEffort.high: 'high'>)\","
        '"type":"invalid_request_invalid_args","param":null}',
        "high off",
    ),
    # github.com/Alishahryar1/free-claude-code/issues/1348
    ("groq", '{"message":"`reasoning_effort` must be one of `none` or `default`"}', "off"),
    # github.com/NousResearch/hermes-agent/pull/97286
    (
        "zai",
        "1210: This model always engages in thinking and cannot be disabled;"
        " please use low, high, or max",
        "low high max",
    ),
    # The Qwen3.8 chat template's own error, as vLLM and llama.cpp relay it.
    (
        "vllm",
        "Unexpected reasoning effort high. Supported types are xhigh (default), medium, and low.",
        "low medium xhigh off",
    ),
]
# Model-written variations.
REJECTIONS += [
    (
        "vllm",
        "reasoning_effort: Input should be 'low', 'medium' or 'high', input: 'max'",
        "low medium high off",
    ),
    (
        "xai",
        r'{"raw":"effort \"max\" is invalid.\nValid values:\n\"LOW\", \u0027HIGH\u0027"}',
        "low high",
    ),
    (
        "ollama",
        'invalid think value: "xhigh" (must be "high", "low", true, or false)',
        "low high off",
    ),
    ("openai", "Supported values are: low and high. Max is for other models.", "low high"),
    ("openai", "Supported reasoning efforts for this model: low, high (got max)", "low high"),
    ("openai", "'max' is not one of ['low', 'high'] - 'reasoning.effort'", "low high"),
    ("openai", "effort must be in ['low', 'high']", "low high"),
    ("openai", "This model supports only low or high effort", "low high"),
    ("openai", "max refused; supported_efforts: [high, low]", "low high"),
    ("openai", "verbosity aside, effort must be low or high", "low high"),
    ("openai", "reasoning effort must be one of low, high, not max", "low high"),
]


@pytest.mark.parametrize(("provider", "message", "expected"), REJECTIONS)
def test_a_rejection_teaches_the_levels_once(provider, message, expected):
    learned = BUILTIN.with_rejection("acme-1", RuntimeError(message), provider=provider)
    assert summary("acme-1", learned, provider=provider) == expected
    assert summary("acme-1", learned, provider="azure") == "unknown"
    assert "unknown" in summary("acme-1-mini", learned, provider=provider)
    assert learned.with_rejection("acme-1", message, provider=provider) is learned


@pytest.mark.parametrize(
    ("model", "message", "off"),
    [
        ("gpt-5.5", "Supported values are: 'low', 'high'.", {"reasoning_effort": "low"}),
        ("gpt-5.5", "Supported values are: 'minimal', 'high'.", {"reasoning_effort": "minimal"}),
        ("gpt-5", "Supported values are: 'low', 'medium', 'high'.", {"reasoning_effort": "low"}),
        ("gpt-7", "Supported values are: 'none', 'high'.", {"reasoning_effort": "none"}),
        ("claude-opus-5", "Supported levels: high, low.", {"thinking": {"type": "disabled"}}),
        ("glm-5.2", REJECTIONS[4][1], {"thinking": {"type": "enabled"}, "reasoning_effort": "low"}),
    ],
)
def test_a_rejection_teaches_off_only_where_it_speaks_of_it(model, message, off):
    assert added(CHAT, model, False, registry=BUILTIN.with_rejection(model, message)) == off


def test_a_rejection_beats_own_tiers_keeps_the_ceiling_and_may_name_an_api():
    own = BUILTIN.with_model("gpt-6-sol", tiers=["medium"], ceiling="high")
    message = "Supported values are: 'low', 'xhigh'."
    learned = own.with_rejection("gpt-6-sol", message, api="openai-responses")
    assert summary("gpt-6-sol", learned) == "medium off"
    assert added({"input": ""}, "gpt-6-sol", "max", registry=learned) == {
        "reasoning": {"effort": "low"}
    }


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Rate limit reached: demand is high, and your max is low.",
        "Unsupported value: 'high' is not supported with this model.",
        "Unsupported values: 'xhigh', 'max'",
        "This model no longer supports 'xhigh' effort",
        "effort must be 'high' or lower",
        "effort must be 'medium' or higher",
        "effort must be 'medium' or above",
        "output_config.effort 'xhigh' is not supported when thinking is disabled."
        " Use effort 'high' or below",
        "effort must be 'high' or below when thinking is disabled",
        "Unsupported value: 'low'. Supported values are: 'medium'.', 'param': 'text.verbosity'",
        "Invalid value: 'x'. Supported values are: 'low', 'auto', and 'high'.",
        "Invalid tool_choice. Supported values are: 'none', 'auto', and 'required'.",
        "thinking.type must be one of 'enabled', 'disabled'",
        "max_tokens must be greater than thinking.budget_tokens",
        "reasoning tokens: expected max_tokens above 1024",
        "Reasoning is on, so tool_choice must be one of 'none' or 'auto'",
        "To use function tools, use /v1/responses or reasoning_effort must be 'none'.",
    ],
)
def test_any_other_message_returns_the_same_registry(message):
    assert BUILTIN.with_rejection("gpt-5.5", message) is BUILTIN


@given(
    st.text()
    | st.lists(st.sampled_from(["effort", "one of", "low", "none", "'", ". "])).map(" ".join)
)
def test_any_message_teaches_at_most_once(message):
    learned = BUILTIN.with_rejection("gpt-5.5", message)
    assert learned.with_rejection("gpt-5.5", message) is learned


@pytest.mark.parametrize(
    ("message", "error"),
    [("x" * 100_001, "limit is 100,000"), (None, "a string")],
    ids=["long", "none"],
)
def test_a_message_is_text_of_a_sane_length(message, error):
    with pytest.raises(EffortError, match=error):
        BUILTIN.with_rejection("gpt-5.5", message)


def test_a_rejection_holds_on_each_of_the_providers_apis():
    learned = BUILTIN.with_rejection("gpt-5.5", "Supported values are: 'none', 'low'.")
    assert summary("gpt-5.5", learned, api="openai-responses") == "low off"
    groq = BUILTIN.with_rejection("gpt-oss-20b", REJECTIONS[3][1], provider="groq")
    assert summary("gpt-oss-20b", groq, provider="groq") == "off"


def test_a_hosts_schema_rules_levels_out_and_adds_none():
    schema = "'reasoning_effort' must be one of: 'none', 'minimal', 'low', 'medium', 'high'"
    assert summary("qwen3.8-max", BUILTIN.with_rejection("qwen3.8-max", schema)) == "low medium off"
    assert BUILTIN.with_rejection("o3", schema) is BUILTIN
    assert BUILTIN.with_rejection("acme-1", f"{schema}, 'xhigh', 'max'") is BUILTIN


def test_the_id_is_never_a_glob():
    learned = BUILTIN.with_rejection("gpt-*", "Supported values are: 'low'.", provider="openai")
    assert summary("gpt-5.5", learned) == "low medium high xhigh off"


def test_each_unknown_host_is_its_own_place():
    learned = BUILTIN.with_rejection("o3", "Supported values: 'low'.", provider="http://a.example")
    assert summary("o3", learned, provider="http://a.example/v1") == "low"
    assert summary("o3", learned, provider="http://b.example") == "low medium high"
    assert summary("o3", learned, provider="http://a.example:81") == "low medium high"
