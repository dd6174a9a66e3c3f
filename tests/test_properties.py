"""The rules as properties over generated capabilities, ids and bodies."""

from itertools import pairwise

import strategies as some
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from support import BODIES, TIERS, at, replay, send, unshared

from llm_effort import (
    ABSENT,
    Capabilities,
    EffortError,
    EffortTier,
    Registry,
    capabilities_for,
    clamp,
    explain_request,
    testing,
)


def sent(body, model, tier, where):
    try:
        return send(body, model, tier, **where)
    except EffortError as error:
        assert "at every effort" in str(error)
        reject()


@given(testing.capabilities())
def test_the_clamp(caps):
    results = [clamp(tier, caps) for tier in TIERS]
    if not caps.tiers:
        assert results == [None] * 5
        return
    assert results == sorted(results)
    for tier, result in zip(EffortTier, results, strict=True):
        assert result in caps.tiers
        assert clamp(result, caps) is result
        assert result <= max(caps.ceiling or EffortTier.MAX, min(caps.tiers))
        if tier in caps.tiers and tier <= (caps.ceiling or tier):
            assert result is tier


@given(testing.tiers(), st.sets(testing.tiers(), min_size=1))
def test_the_clamp_takes_the_nearest_tier_below_or_else_the_lowest(tier, tiers):
    result = clamp(tier, Capabilities(tiers=tiers))
    assert result <= tier or result is min(tiers)
    assert not any(result < other <= tier for other in tiers)


@settings(max_examples=settings().max_examples * 5)
@given(some.calls(), testing.settings(), st.none() | testing.tiers())
def test_every_translation_keeps_the_invariants(call, tier, ceiling):
    body, model, where = call
    registry = Registry.builtin().with_model("*", ceiling=ceiling) if ceiling else None
    result = testing.check_request(body, model, tier, registry=registry, **where)
    assert result is None or replay(body, result.changes) == result.body


def effort_values(node):
    """Every level, as a rank, and every budget in a body."""
    ranks = {"none": 0, "minimal": 10, "low": 20, "medium": 30, "high": 40, "xhigh": 60, "max": 70}
    found = []
    for key, value in node.items():
        if key in ("low_effort", "medium_effort"):
            continue  # It is there at some tiers only.
        if isinstance(value, dict) and not key.startswith("x_"):
            found += effort_values(value)
        elif "budget" in key.lower():
            found.append(value)
        elif key == "think" or key.lower().endswith(("effort", "level")):
            found.append(ranks.get(str(value).lower(), 0))
    return found


@given(some.calls())
def test_more_effort_never_buys_less_at_any_cap(call):
    body, model, where = call
    steps = [effort_values(sent(body, model, tier, where)) for tier in TIERS]
    for lower, higher in pairwise(steps):
        if "tools" in body and not higher:  # From its default up, a model may get no level.
            assert not any(lower)
        else:
            assert all(a <= b for a, b in zip(lower, higher, strict=True))


@given(some.models, some.efforts, some.models, some.endpoints, some.efforts)
def test_nothing_stale_is_left_on_a_makers_own_host(model, tier, earlier, host, earlier_tier):
    caps = capabilities_for(model)
    assume(caps.provider != "compatible" and host["api"] != "gemini-interactions")
    where = {"provider": caps.provider, "api": caps.api}
    body = {**BODIES[where["api"]], "stream": True}
    used = sent(body, earlier, earlier_tier, host)
    # The cap is the caller's, under either of its names.
    if "max_completion_tokens" in used:
        used["max_tokens"] = used.pop("max_completion_tokens")
    used.pop("temperature", None)  # One that the earlier host required is no reasoning setting.
    assert sent(used, model, tier, where) == sent(body, model, tier, where)


@given(
    st.sampled_from(["claude-opus-4.8", "gpt-5.4", "glm-5.3", "gemini-2.5-pro", "qwen3.8-max"]),
    st.sampled_from(["", "us.vendor.", "author/", "arn:aws:bedrock:r:0:x/", "models/", "~a/"]),
    st.sampled_from(".-p"),
    st.sampled_from(["", "-20260102", "-2026-01-02", "@default", ":free", "-v1:0", "-AWQ"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_any_spelling_finds_the_same_row(model, prefix, dot, suffix, case):
    spelled = case(prefix + model.replace(".", dot) + suffix)
    assert capabilities_for(spelled, provider="vercel") == capabilities_for(
        model, provider="vercel"
    )


KEYS = """messages input contents role content parts type signature tool_calls reasoning thinking
effort reasoning_effort reasoning_content budget_tokens output_config max_tokens tools tool_choice
max_completion_tokens generationConfig generation_config thinkingConfig maxOutputTokens store
include
inferenceConfig maxTokens additionalModelRequestFields toolConfig toolChoice functionCall google
extra_content reasoningContent reasoningText context_management edits temperature top_p stop n
verbosity stream chat_template_kwargs extra_body anthropic_version allowed_tools mode id options
experimental persistent""".split()  # noqa: SIM905
WORDS = ["assistant", "model", "system", "thinking", "tool_use", "reasoning", "required", "high"]
values = some.json_with(KEYS, WORDS)
turns = st.lists(
    st.fixed_dictionaries(
        {"role": st.sampled_from(["assistant", "model", "system"]) | values},
        optional=dict.fromkeys(["content", "parts", "tool_calls", "type", "reasoning"], values),
    ),
    max_size=3,
)


@given(
    some.calls(),
    some.efforts | st.none(),
    st.dictionaries(st.sampled_from(KEYS), values),
    turns,
    st.booleans(),
)
def test_any_json_gives_a_result_or_an_error_that_names_the_path(call, tier, junk, turns, infer):
    body, model, where = call
    history = {key: turns for key in ("messages", "input", "contents") if key in body}
    body = unshared(body | history | junk)
    try:
        result = explain_request(body, model, tier, **({} if infer else where))
    except EffortError as error:
        path = str(error).removeprefix("the body's ").partition(" must be ")[0]
        assert at(body, path) is not ABSENT or "at every effort" in str(error)
    else:
        assert replay(body, result.changes) == result.body


@given(st.text() | st.text("gptclaude-opus.:/@*[]0145 "), st.none() | st.text("htps:/.@[]a1"))
def test_any_id_and_provider_give_a_result_or_an_effort_error(model, provider):
    try:
        assert explain_request({}, model, "low", provider=provider).requested is EffortTier.LOW
    except EffortError as error:
        assert "model" in str(error) or "provider" in str(error)
