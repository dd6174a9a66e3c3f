"""With no tier, no effort rises, and the reported tier is the one in the body."""

import pytest
import strategies as some
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import CHAT, MESSAGES, RESPONSES, TIERS, budget, level, send

from llm_effort import EffortTier, capabilities_for, explain_request, testing

RANKS = {word: rank for rank, word in enumerate(["none", "minimal", *TIERS])}
WORDS, SIZES = st.sampled_from([*RANKS]), st.sampled_from([0, 100, 1024, 3000, 20000])
# Several at once, so that they contradict each other.
FIELDS = st.fixed_dictionaries(
    {},
    optional={
        "reasoning_effort": WORDS,
        "thinking_budget": SIZES,
        "enable_thinking": st.booleans(),
        "thinking": SIZES.map(lambda size: budget(size)["thinking"]),
        "output_config": st.sampled_from(TIERS).map(lambda word: {"effort": word}),
        "generation_config": WORDS.map(lambda word: {"thinking_level": word}),
    },
)
LITELLM = {"provider": "litellm", "api": "openai-chat"}
INTERACTIONS = {"provider": "google", "api": "gemini-interactions"}


def leaves(node, path=""):
    for key, value in node.items():
        if isinstance(value, dict) and not key.startswith("x_"):
            yield from leaves(value, f"{path}{key}.")
        else:
            yield path + key, value


def budgets(body):
    return {path: value for path, value in leaves(body) if "budget" in path.lower()}


def levels(body):
    words = {p: str(v).lower() for p, v in leaves(body) if p.lower().endswith(("effort", "level"))}
    return {path: RANKS[word] for path, word in words.items() if word in RANKS}


@settings(max_examples=settings().max_examples * 5)
@given(some.calls(), FIELDS, st.none() | testing.tiers())
@example((CHAT, "o3", LITELLM), {"thinking_budget": 0}, "low")
@example((MESSAGES, "claude-opus-4-5", {}), {**budget(3000), "reasoning": {"effort": "high"}}, None)
@example((RESPONSES, "gemini-2.5-flash", INTERACTIONS), {"generation_config": {"thinking_level": "minimal"}}, "low")  # fmt: skip
def test_nothing_rises_further_than_the_model_demands(call, fields, ceiling):
    base, model, where = call
    body = base | fields
    result = explain_request(body, model, None, ceiling=ceiling, **where)
    caps = capabilities_for(model, provider=result.provider, api=result.api)
    given_sizes, sizes = budgets(body).values(), budgets(result.body).values()
    if given_sizes and min(given_sizes) >= 0:
        assert max(sizes, default=0) <= max(*given_sizes, caps.min_budget, 1024)

    for path, rank in levels(result.body).items():
        was = levels(body).get(path, rank)
        if rank > was and rank > max(levels(body).values()) and not given_sizes:
            word = [*RANKS][was]
            assert word not in (*caps.tolerates, *map(str, caps.tiers)) or word == "none" or "reasoning" in body or "think" in body  # fmt: skip

    named = {rank for rank in levels(result.body).values() if rank > 1}
    if isinstance(result.tier, EffortTier) and named and not (sizes or caps.tolerates):
        assert RANKS[result.tier.value] in named or caps.spellings or len(levels(result.body)) > 1


@pytest.mark.parametrize("ceiling", [None, "low"])
def test_an_accepted_minimal_stays(ceiling):
    body = {**RESPONSES, "generation_config": {"thinking_level": "minimal"}}
    assert send(body, "gemini-2.5-flash", None, ceiling=ceiling, **INTERACTIONS) == body


@pytest.mark.parametrize("cap", [{}, {"max_completion_tokens": 9000}])
def test_a_refused_budget_of_0_beside_on_does_not_become_the_hosts_default(cap):
    body = {**CHAT, **cap, "enable_thinking": True, "thinking_budget": 0}
    assert send(body, "qwen3.7-max", None, provider="dashscope") == body | {"thinking_budget": 128}


def test_a_budget_beside_a_level_keeps_its_size():
    body = {**MESSAGES, **budget(3000), "reasoning": {"effort": "high"}}
    assert send(body, "claude-opus-4-5", None) == {**MESSAGES, **budget(3000), **level("high")}


def test_a_budget_of_0_becomes_the_least_that_a_model_has():
    body, where = {**CHAT, "thinking_budget": 0}, {"ceiling": "low", **LITELLM}
    assert send(body, "o3", None, **where) == {**CHAT, "reasoning_effort": "low"}
    assert send(body, "gpt-5.5", None, **where) == body


def test_a_budget_that_the_cap_has_cut_reports_its_new_tier():
    result = explain_request(
        {**MESSAGES, "max_tokens": 2000, **budget(20000)}, "claude-haiku-4-5", None
    )
    assert (result.body["thinking"]["budget_tokens"], result.tier) == (1500, EffortTier.LOW)
