"""The checks that users run on their own rows."""

import hypothesis
import pytest
from attrs import evolve
from support import CHAT

from llm_effort import EffortTier, Registry, capabilities_for, explain_request, testing
from llm_effort._base.notes import Code, Note
from llm_effort.testing import checks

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
    faults = checks._ladder_faults(ladder, capabilities_for("o3"), 900)
    assert [*faults] == ["low buys less than high under a cap of 900"]


def test_one_request_can_be_checked():
    assert testing.check_request(CHAT, "o3", "max").body == {**CHAT, "reasoning_effort": "high"}
    assert testing.check_request(CHAT, "o3-pro", "max") is None
    assert testing.plain_body("gemini", cap=9)["generationConfig"] == {"maxOutputTokens": 9}


def test_the_check_is_for_the_given_host_and_api():
    on = {"corp/openai-responses": {"tiers": ["low"], "format": "none", "off": True}}
    registry = BUILTIN.with_provider("corp").with_model("acme", on=on)
    with pytest.raises(AssertionError) as caught:
        testing.check_model("acme", provider="corp", api="openai-responses", registry=registry)
    assert str(caught.value) == (
        "acme on corp (openai-responses): its tiers never reach the body, as the format has no"
        " field for them or lacks them; it says that reasoning can be off, but the format has no"
        " way to send off"
    )


def test_every_setting_is_tried_on_both_sides_of_each_boundary(monkeypatch):
    tried = set()

    def record(body, model, tier, **where):
        tried.add((body.get("max_tokens"), str(tier)))
        assert where["provider"] == "anthropic"

    monkeypatch.setattr(checks, "check_request", record)
    row = {"budgets": {"low": 3000}, "needs_room": {"low": 70000}}
    testing.check_model("acme", provider="anthropic", registry=BUILTIN.with_model("acme", **row))
    # The host's minimum and the row's budget, the caps that leave them a quarter, and the room.
    caps = [size + step for size in (1024, 1365, 3000, 4000, 70000) for step in (-1, 0, 1)]
    assert tried >= {(cap, tier) for cap in caps for tier in ("None", "False", "minimal", "max")}


def with_budget(tokens):
    return {"body": {"max_tokens": 2000, "thinking": {"budget_tokens": tokens}}}


@pytest.mark.parametrize(
    ("wrong", "fault"),
    [
        ({"body": {}}, "an unrelated key was changed"),
        ({"tier": EffortTier.HIGH}, "the effort is above the ceiling, and no note says so"),
        (
            {
                "tier": EffortTier.HIGH,
                "notes": (Note(Code.OVER_CEILING, "your ceiling cannot be kept"),),
            },
            None,
        ),
        (with_budget(1023), "the budget is under the minimum, or not under the output cap"),
        (with_budget(2000), "the budget is under the minimum, or not under the output cap"),
        (with_budget(1024), None),
        (with_budget(1999), None),
    ],
)
def test_a_wrong_translation_is_caught(wrong, fault, monkeypatch):
    """The library gives no such result, so a stand-in for it does."""
    model, body = "claude-haiku-4-5", {"mine": 1} if wrong.get("body") == {} else {}
    registry = BUILTIN.with_model(model, ceiling="low")
    result = evolve(explain_request(body, model, "low"), **wrong)
    monkeypatch.setattr(checks, "explain_request", lambda *args, **where: result)
    if fault is None:
        assert testing.check_request(body, model, "low", registry=registry) is result
    else:
        with pytest.raises(AssertionError, match=f"at low: {fault}\n"):
            testing.check_request(body, model, "low", registry=registry)


def drawn(strategy):
    values = []

    @hypothesis.settings(max_examples=60, derandomize=True)
    @hypothesis.given(strategy)
    def draw(value):
        values.append(value)

    draw()
    return values


def test_the_strategies_draw_what_they_say():
    tiers = {"low", "medium", "high", "xhigh", "max"}
    assert {*map(str, drawn(testing.tiers()))} == tiers
    assert {*map(str, drawn(testing.settings()))} == {*tiers, "False", "minimal", "None"}
    assert all(capabilities_for(model).known for model in drawn(testing.models()))
    for where in drawn(testing.endpoints()):
        assert capabilities_for("o3", **where).provider == where["provider"]
    for field in ("tiers", "aliases", "ceiling"):
        assert {bool(getattr(caps, field)) for caps in drawn(testing.capabilities())} == {
            True,
            False,
        }


def test_the_bodies_are_of_their_api_and_vary_in_their_effort_and_cap():
    assert testing.plain_body() == CHAT
    assert all(body["messages"] == CHAT["messages"] for body in drawn(testing.bodies()))
    bodies = drawn(testing.bodies("gemini"))
    assert all("contents" in body and None not in body.values() for body in bodies)
    configs = [body.get("generationConfig", {}) for body in bodies]
    for key in ("thinkingConfig", "maxOutputTokens"):
        assert {bool(config.get(key)) for config in configs} == {True, False}
    assert any("reasoning_effort" in body for body in bodies)
