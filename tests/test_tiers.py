import operator

import pytest
from support import TIERS

from llm_effort import Capabilities, EffortError, EffortTier, clamp

LOW, MEDIUM, HIGH, XHIGH, MAX = EffortTier


def test_values_ranks_and_order():
    assert [(t.value, str(t), t.rank) for t in sorted([MAX, HIGH, LOW, XHIGH, MEDIUM])] == [
        ("low", "low", 20),
        ("medium", "medium", 30),
        ("high", "high", 40),
        ("xhigh", "xhigh", 60),
        ("max", "max", 70),
    ]
    assert MAX > XHIGH >= XHIGH > HIGH
    assert not HIGH < HIGH


@pytest.mark.parametrize("compare", [operator.lt, operator.le, operator.gt, operator.ge])
def test_never_compares_as_text(compare):
    with pytest.raises(TypeError):
        compare(HIGH, "low")


@pytest.mark.parametrize(
    ("typed", "tier"),
    [
        ("High", HIGH),
        (" x-high ", XHIGH),
        ("extra high", XHIGH),
        ("EXTRA_HIGH\n", XHIGH),
        ("med", MEDIUM),
        ("maximum", MAX),
    ],
)
def test_parses_as_people_type(typed, tier):
    assert EffortTier(typed) is tier


@pytest.mark.parametrize("bad", ["hgih", "", "minimal", 3, True, ["low"], None])
def test_a_bad_tier_lists_the_five(bad):
    with pytest.raises(EffortError, match=r"use one of low, medium, high, xhigh, max$") as caught:
        EffortTier(bad)
    assert repr(bad) in str(caught.value)
    assert isinstance(caught.value, ValueError if isinstance(bad, str) else TypeError)


@pytest.mark.parametrize("word", ["off", "None"])
def test_off_points_to_false(word):
    with pytest.raises(EffortError, match="max; to switch reasoning off, pass False"):
        EffortTier(word)


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"tiers": ["high", "low"]}, "low low high high high"),
        ({"tiers": ["medium", "xhigh"]}, "medium medium medium xhigh xhigh"),
        ({"tiers": TIERS, "ceiling": "high"}, "low medium high high high"),
        ({"tiers": ["low", "high"], "ceiling": "medium"}, "low low low low low"),
        ({"tiers": ["high", "max"], "ceiling": "low"}, "high high high high high"),
        ({"tiers": ["low", "max"], "aliases": {"high": "max"}}, "low low max max max"),
        ({"tiers": ["low", "high"], "aliases": {"medium": "high"}}, "low high high high high"),
        (
            {"tiers": ["high", "max"], "aliases": {"xhigh": "max"}, "ceiling": "xhigh"},
            "high high high high high",
        ),
        ({"tiers": ["low", "high"], "aliases": {"low": "high"}}, "low low high high high"),
        ({"tiers": TIERS, "lacks": ["xhigh"]}, "low medium high high max"),
        ({"budgets": {"low": 10, "high": 20}}, "low low high high high"),
        ({}, "None None None None None"),
    ],
)
def test_clamp(facts, expected):
    assert " ".join(str(clamp(tier, Capabilities(**facts))) for tier in TIERS) == expected


def test_capabilities_are_frozen_values():
    caps = Capabilities(tiers=["high", "low"], aliases={"medium": "high"})
    assert caps.tiers == (LOW, HIGH)
    assert {caps: 1}[Capabilities(tiers=(LOW, HIGH), aliases={MEDIUM: HIGH})] == 1
    assert repr(Capabilities(off=True, min_budget=5)) == "Capabilities(off=True, min_budget=5)"
    with pytest.raises(AttributeError):
        caps.off = True
    with pytest.raises(TypeError, match="item assignment"):
        caps.aliases[LOW] = HIGH
    with pytest.raises(EffortError, match="capabilities must be a Capabilities, not 'gpt-5'"):
        clamp("low", "gpt-5")
