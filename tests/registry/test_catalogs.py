"""The model lists that providers publish."""

import pytest
import strategies as some
from anthropic.pagination import SyncPage
from anthropic.types import ModelInfo
from hypothesis import given
from hypothesis import strategies as st
from support import CHAT, GEMINI, MESSAGES, added, at, send

from llm_effort import ABSENT, EffortError, Registry, capabilities_for, explain_request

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


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (claude("claude-opus-6", "low high", "adaptive disabled"), "low high off"),
        (claude("claude-opus-6", "low max", "adaptive", xhigh=None), "low max"),
        (claude("claude-opus-5", "low max", "adaptive", xhigh=None), "low xhigh max"),
        (claude("claude-haiku-6", "", "enabled disabled"), f"{ALL} off budget"),
        (claude("claude-haiku-6", "", "disabled"), "never"),
        (claude("claude-haiku-4-5", "low", "adaptive enabled disabled"), "low off"),
        ({"id": "claude-opus-5", "capabilities": None}, f"{ALL} off"),
        ({"id": "claude-opus-6", "capabilities": {"effort": {}, "thinking": None}}, f"{ALL} guess"),
    ],
)
def test_anthropics_models_api(entry, expected):
    typed = ModelInfo.construct(**entry)
    page = SyncPage.construct(data=[typed], has_more=True)
    for data in ({"data": [entry], "has_more": False}, [typed], page, entry):
        assert summary(entry["id"], BUILTIN.with_catalog(data)) == expected


def test_the_models_api_gives_the_form_of_off_and_of_a_budget():
    registry = BUILTIN.with_catalog(
        [
            claude("claude-sonnet-6", ALL, "adaptive between_tools"),
            claude("claude-haiku-6", "low high", "enabled disabled"),
            claude("claude-opus-4-5", "low medium high", "enabled disabled"),
        ]
    )
    off = added(MESSAGES, "claude-sonnet-6", False, registry=registry)
    assert off == {"thinking": {"type": "between_tools"}}
    assert added(MESSAGES, "claude-haiku-6", "max", registry=registry) == {
        "thinking": {"type": "enabled", "budget_tokens": 16384},
        "output_config": {"effort": "high"},
    }
    assert not capabilities_for("us.anthropic.claude-opus-4-5", registry=registry).with_level


@pytest.mark.parametrize(
    ("model", "reasoning", "expected"),
    [
        ("acme/x1", {"mandatory": True, "supported_efforts": ["high", None, "low"]}, "low high"),
        ("openai/gpt-7", {"mandatory": False, "supported_efforts": ["max", "low"]}, "low max off"),
        ("openai/gpt-5.1", {"mandatory": True, "supported_efforts": None}, "low medium high"),
        ("openai/gpt-5.1", {"supported_efforts": []}, "low medium high off"),
        ("openai/gpt-5.1", None, "low medium high off"),
    ],
)
def test_openrouters_list_speaks_for_openrouter_alone(model, reasoning, expected):
    registry = BUILTIN.with_catalog({"data": [{"id": model, "reasoning": reasoning}]})
    assert summary(f"{model}:nitro", registry, provider="openrouter") == expected
    assert summary(model, registry, provider="openai") == summary(model, provider="openai")


def options(*listed):
    return {"reasoning": True, "reasoning_options": [*listed]}


def effort(*values):
    return {"type": "effort", "values": [*values]}


TOGGLE = {"type": "toggle"}


@pytest.mark.parametrize(
    ("host", "model", "entry", "expected"),
    [
        ("openai", "gpt-7", options(effort("none", "low", "high")), "low high off"),
        ("openai", "gpt-5.5", options(effort("low", "high")), "low medium high xhigh off"),
        ("openai", "o3", options(effort("none", "xhigh")), "low medium high xhigh off"),
        ("openai", "gpt-5.1", options(), "low medium high off"),
        ("openai", "gpt-5.1", {}, "low medium high off"),
        ("openai", "acme-1", {"reasoning": False}, "never"),
        ("deepseek", "deepseek-flash", options(effort("high", "max")), "low high max off"),
        ("deepseek", "deepseek-v4-pro", options(TOGGLE, effort("high", "max")), "low high max off"),
        ("alibaba", "acme-1", options(TOGGLE, {"type": "budget_tokens"}), "off"),
        ("zai", "acme-1", options(effort("high")), "high"),
        ("zai", "glm-6", options(TOGGLE, effort("high")), "high off"),
        ("google", "gemini-2.5-flash", options(TOGGLE), "low medium high budget"),
        ("google", "acme-1", options({"type": "budget_tokens", "min": -1}), f"{ALL} budget"),
        ("google", "gemini-2.6-pro", options(effort("low", "high")), "low high"),
        (
            "google",
            "gemini-2.6-pro",
            options(effort("low"), {"type": "budget_tokens"}),
            "low budget",
        ),
        ("google", "gemma-4-31b-it", options(effort("minimal", "high")), "low high"),
        ("zai", "glm-5.3", options(TOGGLE), "low high max off"),
        ("openai", "acme-1", options(effort("none")), "off"),
        ("elsewhere", "acme-1", options(effort("low")), "unknown"),
    ],
)
def test_models_dev(host, model, entry, expected):
    assert summary(model, BUILTIN.with_catalog({host: {"models": {model: entry}}})) == expected


def test_models_dev_gives_a_budgets_range():
    entry = options({"type": "budget_tokens", "min": 4000, "max": 9000})
    registry = BUILTIN.with_catalog({"google": {"models": {"acme-1": entry}}})
    path = "generationConfig.thinkingConfig.thinkingBudget"
    budgets = [at(send(GEMINI, "acme-1", t, registry=registry), path) for t in ALL.split()]
    assert budgets == [4000, 8192, 9000, 9000, 9000]


def test_own_rows_beat_a_catalog_in_either_order():
    data = [claude("claude-opus-6", ALL, "adaptive"), claude("claude-opus-7", ALL, "adaptive")]

    def own(registry):
        return registry.with_model("claude-*", ceiling="high").with_model("*-7", tiers=["low"])

    for registry in (own(BUILTIN).with_catalog(data), own(BUILTIN.with_catalog(data))):
        results = [
            explain_request({}, f"claude-opus-{n}", "max", registry=registry) for n in (6, 7)
        ]
        assert [str(result.tier) for result in results] == ["high", "low"]


@pytest.mark.parametrize("data", [None, {}, [], {"data": None}, [None, {"id": 5}, {"id": "\t"}]])
def test_an_empty_catalog_changes_nothing(data):
    assert BUILTIN.with_catalog(data) is BUILTIN


@pytest.mark.parametrize("data", ['{"data": []}', 5, {"error": {"message": "no key"}}])
def test_what_is_no_catalog_is_refused(data):
    with pytest.raises(EffortError, match=r"^the catalog (must be parsed JSON|is not from)"):
        BUILTIN.with_catalog(data)


KEYS = [
    "type",
    "values",
    "min",
    "max",
    "low",
    "effort",
    "thinking",
    "types",
    "adaptive",
    "supported",
]
KEYS += ["mandatory", "supported_efforts", "enabled", "disabled"]
junk = some.json_with(KEYS, ["effort", "toggle", "budget_tokens", "low", "none"])


@given(some.models | st.text(), junk, junk)
def test_any_catalog_entry_is_read_or_passed_over(model, a, b):
    entry = {"reasoning": a, "reasoning_options": b}
    for data in (
        [{"id": model, "capabilities": a}, {"id": model, **entry}],
        {"google": {"models": {model: entry}}, "openai": b},
    ):
        assert capabilities_for("o3", registry=BUILTIN.with_catalog(data)).known


@pytest.mark.parametrize(
    ("model", "between_tools", "off"),
    [
        ("claude-sonnet-5-5", None, True),
        ("claude-sonnet-5-5", {"supported": False}, False),
        ("claude-opus-5", None, False),
    ],
)
def test_a_catalog_that_is_silent_on_between_tools_does_not_erase_it(model, between_tools, off):
    types = {"disabled": {"supported": False}, "between_tools": between_tools}
    registry = BUILTIN.with_catalog([{"id": model, "capabilities": {"thinking": {"types": types}}}])
    assert capabilities_for(model, registry=registry).off is off


def test_a_catalogs_budget_model_obeys_the_budget_rules_on_bedrock_too():
    registry = BUILTIN.with_catalog([claude("claude-haiku-6", "", "enabled disabled")])

    def thinking(body):
        return send(body, "claude-haiku-6", "max", registry=registry)["thinking"]

    assert thinking({**MESSAGES, "max_tokens": 1366})["budget_tokens"] == 1024
    assert thinking({**MESSAGES, "tool_choice": {"type": "any"}}) == {"type": "disabled"}
    assert summary("us.anthropic.claude-haiku-6", registry) == f"{ALL} off budget"


def test_a_gateway_is_never_a_listed_models_home():
    registry = BUILTIN.with_catalog({"vercel": {"models": {"acme-1": options(effort("low"))}}})
    assert summary("acme-1", registry) == "unknown"
    assert summary("mine", registry.with_model("mine", like="acme-1"), provider="vercel") == "low"


def test_a_catalogs_id_is_never_a_glob():
    assert BUILTIN.with_catalog([{"id": "gpt-*", "reasoning": {"mandatory": True}}]) is BUILTIN


@pytest.mark.parametrize(
    ("stated", "path", "value"),
    [
        ({"default_effort": "high"}, "reasoning.effort", "low"),
        ({"default_effort": "low"}, "reasoning", ABSENT),
        ({"default_effort": "high", "default_enabled": False}, "reasoning", ABSENT),
    ],
)
def test_a_listed_default_decides_whether_a_ceiling_must_act(stated, path, value):
    listing = [{"id": "a/b", "reasoning": {"supported_efforts": ["low", "high"], **stated}}]
    registry = Registry.builtin().with_catalog(listing).with_model("*", ceiling="low")
    assert at(send(CHAT, "a/b", None, provider="openrouter", registry=registry), path) == value


def test_a_toggle_is_no_off_where_off_would_be_a_refused_budget():
    toggle = {"reasoning": True, "reasoning_options": [{"type": "toggle"}]}
    listing = {"google": {"models": {"gemma-4-31b-it": toggle, "acme": toggle}}}
    registry = Registry.builtin().with_catalog(listing)
    for model in ("gemma-4-31b-it", "acme"):
        out = send(GEMINI, model, False, provider="google", registry=registry)
        assert at(out, "generationConfig.thinkingConfig.thinkingBudget") is ABSENT


def test_a_toggle_is_off_for_a_model_that_takes_a_budget():
    options = [{"type": "toggle"}, {"type": "budget_tokens", "min": 1, "max": 1}]
    listing = {"google": {"models": {"acme": {"reasoning_options": options}}}}
    registry = Registry.builtin().with_catalog(listing)
    for tier, tokens in ((False, 0), ("max", 1)):
        out = send(GEMINI, "acme", tier, provider="google", registry=registry)
        assert out["generationConfig"] == {"thinkingConfig": {"thinkingBudget": tokens}}


@pytest.mark.parametrize(
    ("listed", "reasons"), [("a/x1", True), ("a/x1:thinking", False), ("a/other", True)]
)
def test_a_thinking_variant_does_not_take_its_siblings_lack_of_reasoning(listed, reasons):
    listing = {"openrouter": {"models": {listed: {"reasoning": False}}}}
    registry = Registry.builtin().with_catalog(listing)
    assert capabilities_for("a/x1:Thinking", registry=registry).reasons is reasons


def test_a_thinking_variant_takes_its_siblings_levels_and_a_later_catalog_keeps_them():
    registry = Registry.builtin()
    for model in ("A/x1", "a/x2"):
        registry = registry.with_catalog(
            [{"id": model, "reasoning": {"supported_efforts": ["low"]}}]
        )
    assert added(CHAT, "a/x1:thinking", "max", registry=registry) == {
        "reasoning": {"effort": "low"}
    }


def deployment(alias, model, **info):
    return {"model_name": alias, "litellm_params": {"model": model}, "model_info": info}


PROXY = BUILTIN.with_catalog(
    {
        "data": [
            deployment("fast", "anthropic/claude-haiku-4-5"),
            deployment("fast", "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0"),
            deployment("gpt-4o", "openai/gpt-5.5"),
            deployment("o3", "openai/o3"),
            deployment("team/prod", "azure/prod-eu", base_model="azure/gpt-5.5"),
            deployment("mixed", "openai/o3"),
            deployment("mixed", "openai/gpt-4o"),
            deployment("anthropic/*", "anthropic/*"),
        ]
    }
)


@pytest.mark.parametrize(
    ("model", "provider", "fields"),
    [
        ("fast", "litellm", {"thinking": {"type": "enabled", "budget_tokens": 32768}}),
        ("gpt-4o", "https://llm.example/v1/", {"reasoning_effort": "xhigh"}),
        ("gpt-4o", "openai", {}),
        ("o3", None, {"reasoning_effort": "high"}),
        ("team/prod", None, {"reasoning_effort": "xhigh"}),
    ],
)
def test_a_proxys_alias_gets_its_real_models_effort(model, provider, fields):
    assert explain_request({}, model, "max", provider=provider, registry=PROXY).body == fields


def test_an_alias_for_several_models_stays_unknown_and_ceilings_reach_the_others():
    assert not capabilities_for("mixed", provider="litellm", registry=PROXY).known
    assert capabilities_for("team/prod", registry=PROXY).provider == "litellm"
    for pattern in ("gpt-5.5", "team/*"):
        capped = PROXY.with_model(pattern, ceiling="low")
        assert str(explain_request({}, "team/prod", "max", registry=capped).tier) == "low"


@pytest.mark.parametrize(
    "entry", [{"id": "o3", "object": "model", "owned_by": "openai"}, {"model_group": "fast"}]
)
def test_a_list_that_states_nothing_is_no_catalog(entry):
    with pytest.raises(ValueError, match="LiteLLM's /model/info"):
        BUILTIN.with_catalog({"data": [entry]})


@pytest.mark.parametrize("model", ["Qwen/Qwen3.5-9B", "acme/new"])
@pytest.mark.parametrize(
    "regions", [("siliconflow", "siliconflow-cn"), ("siliconflow-cn", "siliconflow")]
)
def test_one_regions_listing_takes_no_control_from_anothers(model, regions):
    entries = [{"reasoning": False}, {"reasoning": True, "reasoning_options": [{"type": "toggle"}]}]
    data = {name: {"models": {model: entry}} for name, entry in zip(regions, entries, strict=True)}
    where = {"provider": "siliconflow", "registry": BUILTIN.with_catalog(data)}
    assert explain_request({}, model, False, **where).body == {"enable_thinking": False}


def test_a_proxys_alias_is_its_base_model_or_else_its_deployments_model():
    listed = [
        deployment("Fast", "anthropic/claude-haiku-4-5"),
        deployment("smart", "azure/prod-1", base_model="azure/gpt-5.5"),
        deployment("mixed", "openai/o3"),
        deployment("mixed", "openai/gpt-4o"),
        deployment("o3", "openai/o3"),
        deployment("gpt-5.5", "openai/o3"),
        deployment("any-*", "openai/o3"),
        deployment("empty", None),
    ]
    registry = BUILTIN.with_catalog({"data": listed})
    assert {
        alias: summary(alias, registry, provider="litellm")
        for alias in ("fast", "smart", "mixed", "any-1", "empty")
    } == {
        "fast": summary("claude-haiku-4-5", provider="litellm"),
        "smart": "low medium high xhigh off",
        **dict.fromkeys(["mixed", "any-1", "empty"], summary("acme", provider="litellm")),
    }
    homes = [capabilities_for(alias, registry=registry).provider for alias in ("smart", "o3")]
    assert homes == ["litellm", "openai"]


# fmt: off
@pytest.mark.parametrize(
    ("data", "where", "facts"),
    [
        ([{"id": "acme/one", "reasoning": {"supported_efforts": ["low"], "default_enabled": False}}], {"model": "acme/one"}, {"off_by_default": True}),
        ([claude("acme", "", "enabled")], {"model": "acme"}, {"forbids": ("forced-tool", "prefill")}),
        ([claude("acme", "low", "adaptive between_tools")], {"model": "acme"}, {"spellings": {"off": "between_tools"}, "off": True}),
        ({"google": {"models": {"acme": {"reasoning_options": [{"type": "budget_tokens", "min": 0, "max": 9000}, {"type": "toggle"}]}}}}, {"model": "acme"}, {"max_budget": 9000, "off": True}),
        ({"google": {"models": {"gemini-2.6-flash": options(effort("low"))}}}, {"model": "gemini-2.6-flash"}, {"budgets": {}}),
    ],
)
def test_the_facts_that_a_catalog_states(data, where, facts):
    caps = capabilities_for(**where, registry=BUILTIN.with_catalog(data))
    assert {name: getattr(caps, name) for name in facts} == facts
# fmt: on
