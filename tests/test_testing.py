"""The checks that users run on their own rows."""

import pytest
from support import CHAT

from llm_effort import Registry, capabilities_for, explain_request, testing
from llm_effort.testing.checks import _ladder_faults

BUILTIN = Registry.builtin()


@pytest.mark.parametrize(
    ("model", "provider"),
    [
        ("claude-haiku-4-5", None),
        ("claude-opus-5-6", "bedrock"),
        ("gemini-2.5-pro", None),
        ("gpt-4o", None),
        ("gpt-5.5-pro", None),
        ("qwen3.7-max", None),
        ("qwen3.8-max", None),
        ("deepseek-flash", "openrouter"),
    ],
)
def test_a_built_in_row_passes(model, provider):
    assert testing.check_model(model, provider=provider) is None


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"ceiling": "low"}, "no row describes this model"),
        ({"provider": "bedrock", "tiers": ["low"]}, "its tiers never reach the body"),
        (
            {"tiers": ["low", "high"], "spellings": {"high": "low"}},
            "its tiers never reach the body",
        ),
        ({"tiers": ["low"], "format": "anthropic-effort-only", "off": True}, "no way to send off"),
        (
            {"provider": "anthropic", "budgets": {"low": 500}},
            "low is 500, under the minimum of 1024",
        ),
        ({"provider": "anthropic", "budgets": {"low": 2000}, "least": 9}, "least is 9, under"),
        (
            {"tiers": ["low"], "pins": {"top_p": 0.5}, "refuses": {"always": ["top_p"]}},
            "with no tier, the result is not left as it is",
        ),
    ],
)
def test_a_rows_fault_is_named(fields, fault):
    with pytest.raises(AssertionError, match=f"^acme on .*({fault})"):
        testing.check_model("acme", registry=BUILTIN.with_model("acme", **fields))


def test_a_ladder_that_falls_is_a_fault():
    """No row that passes the schema gives one, so this ladder is put in the wrong order."""
    ladder = [explain_request(CHAT, "o3", tier) for tier in ("high", "low")]
    faults = _ladder_faults(ladder, capabilities_for("o3"), 900)
    assert [*faults] == ["low buys less than high under a cap of 900"]


def test_one_request_can_be_checked():
    assert testing.check_request(CHAT, "o3", "max").body == {**CHAT, "reasoning_effort": "high"}
    assert testing.check_request(CHAT, "o3-pro", "max") is None
    assert testing.plain_body("gemini", cap=9)["generationConfig"] == {"maxOutputTokens": 9}
