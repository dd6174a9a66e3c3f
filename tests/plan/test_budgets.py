"""A thinking budget is fitted under the output cap."""

import pytest
from support import CHAT, GEMINI, added, at, send

from llm_effort import (
    ABSENT,
    EffortTier,
    explain_request,
)


@pytest.mark.parametrize(
    ("cap", "tier", "budget", "sent"),
    [
        (43691, "max", 32768, "max"),
        (43690, "max", 32767, "max"),
        (16000, "max", 12000, "high"),
        (4096.0, "high", 3072, "medium"),
        (1366, "max", 1024, "low"),
        (1365, "max", ABSENT, "False"),
        (0, "low", ABSENT, "False"),
        (None, "high", 16384, "high"),
    ],
)
def test_a_budget_leaves_a_quarter_of_the_cap(cap, tier, budget, sent):
    result = explain_request({**CHAT, "max_tokens": cap}, "claude-haiku-4-5", tier)
    assert (at(result.body, "thinking.budget_tokens"), str(result.tier)) == (budget, sent)
    assert result.body["max_tokens"] == cap
    assert bool(result.notes) == (sent != tier)


def test_budgets_under_other_caps():
    def gemini(model, cap):
        body = {**GEMINI, "generationConfig": {"max_output_tokens": cap}}
        return at(send(body, model, "max"), "generationConfig.thinking_config.thinking_budget")

    assert gemini("gemini-2.5-pro", 1000) == 750
    assert gemini("gemini-2.5-pro", 100) == 128
    assert gemini("gemini-2.5-flash-lite", 600) == 0
    small = {**CHAT, "max_tokens": 1000}
    off = added(small, "claude-haiku-4-5", "low", provider="openrouter")
    assert off == {"reasoning": {"effort": "none"}}
    result = explain_request({**CHAT, "max_tokens": 2000}, "claude-opus-4-5", "high")
    assert (result.tier, result.body["thinking"]["budget_tokens"]) == (EffortTier.HIGH, 1500)
