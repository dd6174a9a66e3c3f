"""Users' own rows, and how they merge with the table's."""

from typing import get_args

import pytest
import strategies as some
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, MESSAGES, added

from llm_effort import (
    ApiName,
    EffortError,
    HostFields,
    Registry,
    RowFields,
    capabilities_for,
    explain_request,
    register_model,
)
from llm_effort._apis import APIS
from llm_effort._core.capabilities import FACT_TYPES
from llm_effort._registry.providers import PROVIDER_TYPES
from llm_effort._registry.rows import ROW_TYPES

BUILTIN = Registry.builtin()


def tier_sent(model, tier="max", **where):
    return str(explain_request({}, model, tier, **where).tier)


def test_one_row_gives_a_switch_only_model_tiers():
    assert added(CHAT, "qwen3.7-max", "max") == {"enable_thinking": True}
    register_model("qwen3.7-max", tiers=["low", "high"])
    assert added(CHAT, "qwen3.7-max", "max") == {
        "enable_thinking": True,
        "reasoning_effort": "high",
    }
    assert added(CHAT, "qwen3.7-max", False) == {"enable_thinking": False}
    assert tier_sent("qwen3.7-max", registry=BUILTIN) == "None"
    assert tier_sent("qwen3.7-max", registry=Registry.default()) == "high"


@pytest.mark.parametrize(
    ("fields", "at_max", "at_off"),
    [
        (
            {"provider": "openai", "tiers": ["low", "max"]},
            {"reasoning_effort": "max"},
            {"reasoning_effort": "low"},
        ),
        ({"provider": "openai"}, {"reasoning_effort": "high"}, {"reasoning_effort": "low"}),
        (
            {"tiers": ["high"], "off": True},
            {"reasoning_effort": "high"},
            {"reasoning_effort": "none"},
        ),
        ({"provider": "dashscope"}, {"enable_thinking": True}, {"enable_thinking": False}),
        ({"provider": "openai", "reasons": False}, {}, {}),
        (
            {"like": "gpt-4o", "tiers": ["low"]},
            {"reasoning_effort": "low"},
            {"reasoning_effort": "low"},
        ),
        (
            {"provider": "anthropic", "budgets": {"low": 2000, "max": 9000}},
            {"thinking": {"type": "enabled", "budget_tokens": 9000}},
            {"thinking": {"type": "enabled", "budget_tokens": 1024}},
        ),
    ],
)
def test_a_new_model(fields, at_max, at_off):
    register_model("acme-*", **fields)
    assert added(CHAT, "ACME-1", "max") == at_max
    assert added(CHAT, "acme", False) == at_off
    assert not capabilities_for("acmes").known


def test_like_takes_the_whole_row():
    register_model("my-deployment", like="gpt-6-sol")
    assert capabilities_for("my-deployment") == capabilities_for("gpt-6-sol")
    register_model("gpt-*", ceiling="medium")
    assert tier_sent("my-deployment") == "medium"


@pytest.mark.parametrize(
    "model",
    [
        "claude-opus-5",
        "claude-opus-6",
        "us.anthropic.claude-haiku-4-5-v1:0",
        "anthropic/Claude-Opus-4.7:free",
        "claude-mine",
        "claude-opus-4-8",
    ],
)
def test_a_ceiling_holds_for_every_spelling_and_under_narrower_rows(model):
    register_model("claude-mine", like="gpt-6-sol")
    register_model("claude-*", ceiling="high", on={"vercel": {"ceiling": "low"}})
    register_model("claude-opus-4.8", tiers=["low", "high", "max"])
    assert tier_sent(model) == "high"
    assert tier_sent(model, provider="vercel") == "low"
    assert capabilities_for(model).guess == (model == "claude-opus-6")


def test_a_ceiling_alone_does_not_make_a_model_known():
    register_model("*", ceiling="low")
    assert added(CHAT, "acme", "max") == {}
    assert added(CHAT, "acme", "max", provider="openrouter") == {"reasoning": {"effort": "low"}}
    assert added(CHAT, "glm-4.7", "max", provider="openrouter") == {"reasoning": {"effort": "low"}}


def test_the_more_specific_pattern_wins_and_then_the_later():
    rows = [("acme-big", "max"), ("acme-big*", "xhigh"), ("acme-b*", "high"), ("*", "low")]
    for order in (rows, rows[::-1]):
        registry = BUILTIN
        for pattern, tier in order:
            registry = registry.with_model(pattern, tiers=[tier])
        models = ["acme-big", "acme-bigger", "acme-b", "gpt-5.5"]
        assert [tier_sent(m, registry=registry) for m in models] == ["max", "xhigh", "high", "low"]
    assert tier_sent("x", registry=registry.with_model("*", tiers=["medium"])) == "medium"


def test_a_snapshot_follows_its_base_unless_it_has_a_row():
    register_model("gpt-5.4", tiers=["medium"])
    register_model("gpt-5.4-2026-03-05", tiers=["low"])
    models = ["gpt-5.4-2026-01-01", "gpt-5.4-2026-03-05", "gpt-5.4-mini"]
    assert [tier_sent(model) for model in models] == ["medium", "low", "xhigh"]


def test_a_bedrock_revision_is_the_same_model_and_a_new_version_is_not():
    register_model("acme", tiers=["low"])
    known = [capabilities_for(m).known for m in ("org.acme-v1", "org.acme-v2:0", "acme-v2")]
    assert known == [True, True, False]


def test_a_rows_provider_yields_only_to_a_hosts_own_spelling():
    register_model(["acme-*", "acme:*"], provider="vllm", tiers=["low"])
    hosts = [capabilities_for(m).provider for m in ("acme:7b", "org/acme-1", "us.org.acme-1")]
    assert hosts == ["vllm", "vllm", "bedrock"]


def test_likes_may_overlap_but_not_run_on():
    register_model("gpt-*", like="gpt-5.1")
    assert tier_sent("gpt-6-sol") == "high"
    register_model("link0", provider="openai")
    for number in range(32):
        register_model(f"link{number + 1}", like=f"link{number}")
    assert tier_sent("link32") == "high"
    with pytest.raises(EffortError, match="longer than 32"):
        register_model("link33", like="link32")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tiers": ["hgih"]}, "tiers: 'hgih' is not an effort tier; use one of low, medium, high"),
        ({"tiers": "low"}, "tiers: it must be a list, not 'low'"),
        ({"teirs": []}, "unknown field 'teirs'; use pattern, provider, like, tiers, ceiling"),
        ({"provider": "acme"}, "provider: 'acme' is not one of openai, "),
        (
            {"provider": "https://me:secret@a.example"},
            "provider: it must be a provider's name, not a URL; see",
        ),
        ({"allows": {"top_p": "all"}}, "allows: it must be a number"),
        ({"rejects": ["a b"]}, "rejects: it must be a dotted path"),
        ({"family": "mine"}, r"family: there is no \[families.mine\] above it"),
        ({"off": "no"}, "off: it must be true or false, not 'no'"),
        ({"min_budget": 0}, "min_budget: it must be a whole number above 0"),
        ({"aliases": ["low"]}, "aliases: it must be a table"),
        ({"format": "x"}, "format: 'x' is not one of none, flat"),
        ({"refuses": {"thinking+x": []}}, "refuses: 'x' is not one of thinking, off"),
        ({"refuses": {"off": ["temp"]}}, "refuses: 'temp' is not one of temperature, top_p"),
        ({"on": {"acme": {}}}, "on: 'acme' is not one of openai"),
        ({"on": {"groq/chat": {}}}, "on: api: 'chat' is not one of openai-chat"),
        ({"on": {"groq": {"tiers": [1]}}}, "on: tiers: 1 is not an effort tier"),
        ({"on": {"groq": 1}}, "on: it must be a table"),
        ({"budgets": {"low": 9, "high": 1}}, "budgets: a higher tier may not have a smaller"),
        ({"tiers": ["low", "high"], "aliases": {"medium": "max"}}, "aliases: .* are low, high"),
        ({"tiers": ["low", "high"], "aliases": {"low": "high"}}, "aliases: low = high must"),
        ({"like": "gtp-5"}, "like: 'gtp-5' is not a model in the table"),
        ({"like": "acme-1"}, "like: 'acme-1' is not a model in the table"),
    ],
)
def test_a_bad_row_names_itself_the_field_and_what_is_valid(fields, message):
    with pytest.raises(EffortError, match=rf"^row 'acme-\*': {message}"):
        register_model("acme-*", **fields)
    assert Registry.default() == BUILTIN


FIELDS = [*FACT_TYPES, "provider", "like", "on"]
WORDS = ["low", "max", "openai", "anthropic", "gemini", "gpt-5", "nova", "tools", "off", "thinking"]


@given(
    st.dictionaries(st.sampled_from(FIELDS), some.json_with(WORDS, WORDS), max_size=2),
    some.calls(),
    some.efforts,
)
def test_any_row_is_refused_clearly_or_works(fields, call, tier):
    body, model, where = call
    try:
        registry = BUILTIN.with_model("*", **fields)
        assert explain_request(body, model, tier, registry=registry, **where).model == model
    except EffortError as error:
        assert str(error).startswith("row '*': ") or "at every effort" in str(error)


def test_no_pattern_runs_away():
    registry = BUILTIN.with_model("*a" * 200 + "b", tiers=["low"])
    assert not capabilities_for("a" * 2048, registry=registry).known


def test_like_may_name_an_own_row_that_says_more_than_a_ceiling():
    registry = BUILTIN.with_model("base", tiers=["low"]).with_model("capped", ceiling="low")
    assert tier_sent("mine", registry=registry.with_model("mine", like="base")) == "low"
    with pytest.raises(EffortError, match="like: 'capped' is not a model"):
        registry.with_model("mine", like="capped")


def test_budgets_or_off_alone_describe_a_model():
    registry = BUILTIN.with_model("claude-3-haiku", budgets={"low": 2000}).with_model("a", off=True)
    assert added(MESSAGES, "claude-3-haiku", "low", registry=registry) == {
        "thinking": {"type": "enabled", "budget_tokens": 2000}
    }
    assert added(CHAT, "a", False, registry=registry) == {"reasoning_effort": "none"}


def test_a_pattern_may_hold_the_author_and_the_id_a_routing_suffix():
    register_model("acme/x1", tiers=["low"])
    register_model("org.acme-2:7b", tiers=["high"])
    assert [tier_sent(m) for m in ("Acme/X1:free", "ORG.acme-2:7b")] == ["low", "high"]


def test_a_rows_forbids_add_to_its_hosts():
    register_model("acme", provider="deepseek", forbids=["no-stream"])
    assert capabilities_for("acme").forbids == ("forced-tool", "no-stream")


def test_rows_that_differ_only_in_the_order_of_their_exceptions_stay_apart():
    exceptions = {"groq": {"tiers": ["low"]}, "groq, xai": {"tiers": ["high"]}}
    orders = (exceptions, dict(reversed(exceptions.items())))
    registries = [BUILTIN.with_model("acme", tiers=["medium"], on=on) for on in orders]
    assert [tier_sent("acme", provider="groq", registry=r) for r in registries] == ["high", "low"]
    assert registries[0] != registries[1]


def test_a_rows_tables_cannot_be_changed_afterwards():
    with pytest.raises(AttributeError, match="clear"):
        capabilities_for("claude-haiku-4-5").budgets.clear()
    assert capabilities_for("claude-haiku-4-5").budgets != {}


def test_the_typed_keywords_are_the_schemas_fields():
    assert {*RowFields.__annotations__, "pattern"} == {*ROW_TYPES}
    assert {*HostFields.__annotations__} == {*PROVIDER_TYPES}
    assert get_args(ApiName.__value__) == (*APIS,)
