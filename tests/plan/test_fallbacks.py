"""A ceiling also holds for each entry of Anthropic's `fallbacks`."""

import pytest
from support import MESSAGES, level, send

from llm_effort import Registry

OPUS, HAIKU = "claude-opus-5", "claude-haiku-4-5"


def bare_budget(tokens):
    return {"thinking": {"budget_tokens": tokens}}


# fmt: off
@pytest.mark.parametrize(
    ("ceiling", "tier", "model", "before", "after"),
    [
        ("medium", "low", OPUS, level("max"), level("medium")),
        ("medium", "low", OPUS, level("Low"), level("Low")),
        ("medium", "low", OPUS, level("ultra"), level("medium")),
        ("xhigh", "low", OPUS, level("max"), level("xhigh")),
        ("xhigh", "low", "claude-sonnet-4-6", level("max"), level("high")),
        ("xhigh", "low", "acme", level("max"), level("xhigh")),
        ("max", "low", OPUS, level("ultra"), level("ultra")),
        # An entry without a level takes the request's. With a null, it takes its model's default.
        ("medium", "low", OPUS, {}, {}),
        ("medium", "max", OPUS, {}, level("medium")),
        ("medium", "low", OPUS, level(None), level("medium")),
        ("medium", "low", OPUS, {"output_config": None}, level("medium")),
        ("medium", "low", OPUS, {"output_config": {"format": {}}}, {"output_config": {"format": {}}}),
        ("high", "low", OPUS, level(None), level(None)),
        ("medium", False, OPUS, {}, level("medium")),
        # Where the default is not known, a ceiling buys no more than high.
        ("xhigh", "low", "acme", {}, level("high")),
        ("low", "low", "acme", {}, level("low")),
        # A model that takes only a budget gets no level.
        ("low", "max", HAIKU, {}, {}),
        ("low", "max", HAIKU, bare_budget(2048), bare_budget(2048)),
        ("low", "max", HAIKU, bare_budget(2049), bare_budget(2048)),
        ("low", "max", "claude-opus-4-5", {}, level("low")),
        ("low", "max", "claude-3-haiku", {}, {}),
        ("low", "max", " ", level("max"), level("max")),
    ],
)
def test_an_entry_is_lowered_only_as_far_as_its_ceiling_needs(ceiling, tier, model, before, after):
    registry = Registry.builtin().with_model(model.strip() or "*", ceiling=ceiling)
    body = {**MESSAGES, "fallbacks": [{"model": model, **before}]}
    out = send(body, "claude-opus-4-7", tier, registry=registry)
    assert out["fallbacks"] == [{"model": model, **after}]
# fmt: on
