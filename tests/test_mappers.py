"""The three mappers and the patches that they make."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import at

from llm_effort import (
    ABSENT,
    ArgumentError,
    Capabilities,
    EffortTier,
    capabilities_for,
    clamp,
    testing,
    to_anthropic_thinking,
    to_gemini_thinking,
    to_reasoning_effort,
)

THINKING_CONFIG = "generationConfig.thinkingConfig"


def test_the_mappers_on_capabilities_built_by_hand():
    levels = Capabilities(tiers=["low", "high"], refuses={"thinking": ["temperature"]})
    budgets = Capabilities(budgets={"low": 2000, "high": 8000}, min_budget=1024, off=True)
    body = {"temperature": 1, "max_tokens": 4000}
    assert to_reasoning_effort("max", levels).apply(body) == {
        "max_tokens": 4000,
        "reasoning_effort": "high",
    }
    assert to_anthropic_thinking("medium", levels).apply({"thinking": {"display": "x"}}) == {
        "thinking": {"type": "adaptive", "display": "x"},
        "output_config": {"effort": "low"},
    }
    assert to_anthropic_thinking("high", budgets).apply(body) == {
        **body,
        "thinking": {"type": "enabled", "budget_tokens": 3000},
    }
    assert to_gemini_thinking("low", levels).writes == {f"{THINKING_CONFIG}.thinkingLevel": "LOW"}
    assert to_gemini_thinking(False, budgets).writes == {f"{THINKING_CONFIG}.thinkingBudget": 0}
    assert to_reasoning_effort("low", Capabilities()).apply({"think": True}) == {}
    nested = Capabilities(tiers=["low"], format="nested", spellings={"low": "minimal"})
    assert to_reasoning_effort("max", nested).apply({}) == {"reasoning": {"effort": "minimal"}}


def test_one_patch_fits_each_body_that_it_is_applied_to():
    patch = to_anthropic_thinking("high", capabilities_for("claude-haiku-4-5"))
    bodies = [patch.apply({"max_tokens": cap}) for cap in (4000, 8000, 4000, 100)]
    assert [at(body, "thinking.budget_tokens") for body in bodies] == [3000, 6000, 3000, ABSENT]


def test_the_mappers_use_a_models_own_format_of_their_style():
    qwen, claude = capabilities_for("qwen3.7-max"), capabilities_for("claude-opus-5")
    assert to_reasoning_effort("low", qwen).apply({}) == {"enable_thinking": True}
    assert to_reasoning_effort("max", claude).apply({}) == {"reasoning_effort": "max"}
    assert to_reasoning_effort("max", claude).tier is EffortTier.MAX


def test_refusals_with_reasoning_off_and_a_least_budget():
    caps = Capabilities(tiers=["low"], off=True, refuses={"off": ["seed"]})
    assert to_reasoning_effort(False, caps).apply({"seed": 1}) == {"reasoning_effort": "none"}
    assert to_reasoning_effort("low", caps).apply({"seed": 1})["seed"] == 1
    caps = Capabilities(budgets={"low": 900}, min_budget=500, least=600)
    assert [*to_gemini_thinking(False, caps).writes.values()] == [600]
    capped = Capabilities(tiers=["low"], refuses={"thinking+temperature": ["top_p"]})
    out = to_reasoning_effort("low", capped).apply({"temperature": 1, "top_p": 1})
    assert out == {"temperature": 1, "reasoning_effort": "low"}


MAPPERS = {
    to_reasoning_effort: "reasoning_effort",
    to_anthropic_thinking: "output_config.effort",
    to_gemini_thinking: f"{THINKING_CONFIG}.thinkingLevel",
}


@given(st.sampled_from([*MAPPERS]), testing.tiers(), testing.capabilities(), testing.bodies())
def test_a_mapper_writes_the_clamped_tier_and_no_other_effort(mapper, tier, caps, body):
    patch = mapper(tier, caps)
    out = patch.apply(body)
    assert patch.tier is clamp(tier, caps)
    assert str(at(out, MAPPERS[mapper])).lower() == str(patch.tier or ABSENT).lower()
    assert at(out, "reasoning.effort") is ABSENT
    assert not {"think", "enable_thinking", "thinking_budget"} & out.keys()
    assert out["messages"] is body["messages"]
    assert patch.apply(out) == out


def test_a_patch_lists_what_it_removes():
    caps = capabilities_for("gpt-5.5", api="openai-responses")
    paths = {removal.path for removal in to_reasoning_effort("low", caps).removals}
    assert paths >= {"thinking", "reasoning_effort", "temperature"}
    assert paths.isdisjoint({"reasoning", "reasoning.effort", "reasoning.summary"})
    assert "reasoning" in [
        r.path for r in to_reasoning_effort("low", capabilities_for("gpt-4o")).removals
    ]


def test_every_rule_holds_in_a_patch():
    patch = to_anthropic_thinking("high", capabilities_for("claude-haiku-4-5"))
    body = {"max_completion_tokens": 9000, "tool_choice": {"type": "any"}}
    assert patch.apply(body) == {
        "max_tokens": 9000,
        "tool_choice": {"type": "any"},
        "thinking": {"type": "disabled"},
    }


def test_capabilities_say_how_well_a_model_is_known():
    made = [
        Capabilities(),
        Capabilities(guess=True),
        Capabilities(known=False),
        Capabilities(known=True),
    ]
    assert [(c.known, c.guess) for c in made] == [
        (True, False),
        (True, True),
        (False, False),
        (True, False),
    ]


def test_a_patch_prints_in_a_few_lines():
    assert repr(to_anthropic_thinking("max", capabilities_for("claude-opus-5"))) == (
        "Patch(tier=<EffortTier.MAX: 'max'>,"
        " writes={'thinking.type': 'adaptive', 'output_config.effort': 'max'})"
    )
    assert repr(Capabilities(off=True)) == "Capabilities(off=True)"


def test_a_mapper_needs_a_tier_and_capabilities():
    with pytest.raises(ArgumentError, match="a mapper needs a tier or False"):
        to_reasoning_effort(None, Capabilities())
    with pytest.raises(ArgumentError, match="capabilities must be a Capabilities"):
        to_reasoning_effort("low", "gpt-5.5")
