"""What a translation reports beside the body: the tier in force, the notes and the reasons."""

import pytest
from support import CHAT, GEMINI, MESSAGES, TOOLS, USER, budget, config, flat, nested, update

from llm_effort import EffortWarning, Registry, explain_request, translate_request

BUILTIN = Registry.builtin()
LOCAL = "http://127.0.0.1:8080/v1"
HAIKU, OPUS, SOL = "claude-haiku-4-5", "claude-opus-5", "gpt-6-sol"
CHOOSE = "; choose another effort or model"
RAISE = "; for more, raise the ceiling"
UNLIMITED = "your ceiling of low cannot be kept, as nothing here limits how much it thinks; use another model"
SWITCH_ONLY = f"high → on: this model has only an on/off switch{CHOOSE}"
REPLY = {"role": "assistant", "content": "51"}


def unknown(done):
    return (
        f"it is an unknown model, so {done}; describe it with"
        " registry.with_model('acme', like=...) or registry.with_model('acme', tiers=[...])"
    )


def account(base, fields, model, tier, provider, ceiling=None):
    """The result's fields beyond `base`, the name of its tier, and its notes."""
    registry = BUILTIN.with_model("*", ceiling=ceiling) if ceiling else BUILTIN
    result = explain_request({**base, **fields}, model, tier, provider=provider, registry=registry)
    rest = {key: value for key, value in result.body.items() if key not in base}
    return rest, str(result.tier), [*result.notes]


ON, OFF = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}
ADAPTIVE = {"thinking": {"type": "adaptive"}}
FORCED = {**CHAT, "tools": TOOLS, "tool_choice": "required"}


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "base", "fields", "tier"),
    [
        ("gpt-5.5", None, CHAT, flat("high"), "high"),
        ("gpt-5.5", None, CHAT, flat("none"), "False"),
        ("gpt-5.5", None, CHAT, {}, "None"),
        ("gpt-5", None, CHAT, flat("minimal"), "low"),
        ("gpt-5.9", None, CHAT, flat("minimal"), "low"),
        ("gpt-5.5", None, CHAT, flat("ultra"), "None"),
        ("gpt-5.5", "azure", CHAT, {**flat("none"), "temperature": 0}, "False"),
        ("acme", None, CHAT, flat("HIGH"), "high"),
        ("acme", None, CHAT, flat("auto"), "None"),
        (HAIKU, None, MESSAGES, budget(1024), "low"),
        (HAIKU, None, MESSAGES, budget(9000), "high"),
        (HAIKU, None, MESSAGES, OFF, "False"),
        (HAIKU, "openrouter", CHAT, {"reasoning": {"max_tokens": 1}}, "low"),
        ("gemini-2.5-pro", None, GEMINI, config(thinkingBudget=32768), "max"),
        ("gemini-2.5-flash", "vertex", GEMINI, config(thinkingBudget=0), "False"),
        ("glm-4.7", None, CHAT, ON, "None"),
        ("glm-4.7", "vllm", CHAT, flat("low"), "low"),
        ("glm-4.7", "openrouter", CHAT, nested("low"), "low"),
        ("glm-5.3", LOCAL, CHAT, ADAPTIVE, "None"),
        ("qwen3.8-27b", "ollama", CHAT, {"think": "max"}, "xhigh"),
        ("gpt-5.4", None, {**CHAT, "tools": TOOLS}, {}, "None"),
    ],
)
def test_with_no_tier_a_working_request_reports_its_own_effort(model, provider, base, fields, tier):
    assert account(base, fields, model, None, provider) == (fields, tier, [])


@pytest.mark.parametrize(
    ("model", "provider", "base", "before", "after", "tier", "note"),
    [
        ("o3", None, CHAT, flat("max"), flat("high"), "high", f"max → high on this model{CHOOSE}"),
        ("o3", None, CHAT, flat("minimal"), flat("low"), "low", f"minimal → low on this model{CHOOSE}"),
        ("o3", None, CHAT, flat("HIGH"), flat("high"), "high", None),
        ("o3", None, CHAT, flat("med"), flat("medium"), "medium", None),
        ("acme", "groq", CHAT, flat("max"), flat("high"), "high", f"max → high on this model{CHOOSE}"),
        ("qwen3.8-27b", "ollama", CHAT, {"think": "MAX"}, {"think": "max"}, "xhigh", None),
        (HAIKU, None, MESSAGES, budget(5), budget(1024), "low", None),
        (HAIKU, None, MESSAGES, ADAPTIVE | {"output_config": {"effort": "high"}}, budget(16384), "high", None),
        ("glm-4.7", None, CHAT, ON | {"enable_thinking": False}, ON, "None", None),
        ("glm-5.2", None, CHAT, flat("high") | {"enable_thinking": False}, flat("high"), "high", None),
        ("deepseek-flash", None, FORCED, flat("high"), OFF, "False", 'reasoning is off, as the model cannot reason given a forced tool_choice; to keep it, set tool_choice to "auto" and ask for the tool in the prompt'),
    ],
)
def test_with_no_tier_a_mended_request_says_what_it_lost(model, provider, base, before, after, tier, note):
    fields, in_force, notes = account(base, before, model, None, provider)
    assert (fields, in_force, notes[-1:]) == (after, tier, [note] if note else [])


@pytest.mark.parametrize(
    ("model", "provider", "base", "before", "after", "tier", "note"),
    [
        ("o3", None, CHAT, flat("low"), flat("low"), "low", None),
        ("o3", None, CHAT, flat("high"), flat("low"), "low", f"high → low under your ceiling{RAISE}"),
        ("o3", None, CHAT, flat("ultra"), flat("low"), "low", None),
        ("gpt-5", None, CHAT, flat("minimal"), flat("minimal"), "low", None),
        ("gpt-5.5", None, CHAT, flat("none"), flat("none"), "False", None),
        ("gpt-4o", None, CHAT, {}, {}, "None", None),
        ("gpt-5.5-pro", None, {"input": "Hi"}, nested("medium"), nested("medium"), "medium", "your ceiling of low cannot be kept, as the model's lowest tier is medium"),
        ("mistral-small-latest", "openrouter", CHAT, nested("low"), nested("low"), "high", "your ceiling of low cannot be kept, as the model's lowest tier is high"),
        (HAIKU, None, MESSAGES, budget(2048), budget(2048), "low", None),
        (HAIKU, None, MESSAGES, budget(9000), budget(2048), "low", f"high → low under your ceiling{RAISE}"),
        ("gemini-2.5-pro", None, GEMINI, config(thinkingBudget=-1), config(thinkingBudget=2048), "low", None),
        ("gemini-3.8-flash", None, GEMINI, config(thinkingBudget=500), config(thinkingBudget=500), "low", None),
        ("qwen3.7-max", None, CHAT, {"thinking_budget": 500}, {"thinking_budget": 500}, "low", None),
        ("gpt-5.5", LOCAL, CHAT, {"thinking_budget": 500}, {"thinking_budget": 500}, "low", None),
        ("acme", None, CHAT, flat("max"), flat("low"), "low", f"max → low under your ceiling{RAISE}"),
        ("acme", None, CHAT, {"thinking_budget": 500}, {"thinking_budget": 500}, "low", None),
        ("acme", None, CHAT, {}, {}, "None", UNLIMITED),
        ("acme", "openrouter", CHAT, {}, {}, "None", UNLIMITED),
        ("acme", "openrouter", CHAT, {"reasoning": {"enabled": True}}, nested("low"), "low", unknown("the tier is sent as it is")),
        ("glm-4.7", None, CHAT, ON, ON, "None", UNLIMITED),
        ("glm-4.7", "openrouter", CHAT, {}, nested("low"), "None", SWITCH_ONLY.replace("high", "low")),
        ("qwen/qwen3-32b", "groq", CHAT, flat("default"), flat("default"), "None", UNLIMITED),
    ],
)
def test_with_no_tier_under_a_ceiling_of_low(model, provider, base, before, after, tier, note):
    fields, in_force, notes = account(base, before, model, None, provider, "low")
    assert (fields, in_force, notes[-1:]) == (after, tier, [note] if note else [])


@pytest.mark.parametrize(
    ("model", "provider", "before", "setting", "after", "tier", "notes"),
    [
        ("acme", LOCAL, flat("low"), "max", flat("max"), "max", [unknown("its effort is not checked")]),
        ("acme", LOCAL, flat("low"), False, flat("none"), "False", [unknown("its effort is not checked")]),
        ("acme", LOCAL, {"think": "low"}, False, {"think": False}, "False", [unknown("its effort is not checked")]),
        ("acme", LOCAL, {"thinking_budget": 9}, "low", {"thinking_budget": 2048}, "low", [unknown("its effort is not checked")]),
        ("acme", LOCAL, {"enable_thinking": False}, "low", {"enable_thinking": True}, "None", [unknown("its effort is not checked")]),
        ("acme", LOCAL, {"reasoning_format": "raw"}, "low", {"reasoning_format": "raw"}, "None", [unknown("no effort is sent")]),
        ("acme", LOCAL, ADAPTIVE, "low", ADAPTIVE, "None", [unknown("its effort is not checked")]),
        ("acme", "openrouter", {}, "low", nested("low"), "low", [unknown("the tier is sent as it is")]),
        ("acme", "openrouter", {}, False, nested("low"), "low", [unknown("the tier is sent as it is"), f"off → its least effort (low): this model may not be able to stop{CHOOSE}"]),
        ("o3", LOCAL, {"think": "low"}, "max", {"think": "high"}, "high", [f"max → high on this model{CHOOSE}"]),
        ("o3", LOCAL, {"thinking_budget": 9}, "max", {"thinking_budget": 16384}, "high", [f"max → high on this model{CHOOSE}"]),
        ("gpt-5", LOCAL, {"think": "high"}, False, {"think": "minimal"}, "low", [f"off → its least effort (minimal): this model cannot stop{CHOOSE}"]),
        ("glm-4.7", LOCAL, {"think": "low"}, "max", {"think": "high"}, "high", []),
        ("glm-4.7", LOCAL, OFF, "high", ON, "None", [SWITCH_ONLY]),
        ("glm-5.2", LOCAL, {}, "high", flat("high"), "high", []),
        ("gpt-oss-120b", "nebius", nested("low"), "high", nested("high") | flat("high"), "high", []),
        ("gpt-5.5", "litellm", {"think": "low"}, "high", {"think": "high", **flat("high")}, "high", []),
        ("gpt-5.5", "litellm", {"think": "low"}, False, {"think": False, **flat("none")}, "False", []),
        ("gpt-5.9", LOCAL, {"enable_thinking": True}, False, {"enable_thinking": False}, "False", None),
        ("gpt-7", LOCAL, flat("none"), False, flat("none"), "False", None),
        (HAIKU, "litellm", {"thinking": {"type": "disabled", "budget_tokens": 9}, "max_tokens": 2000}, "low", {**budget(1500), "max_tokens": 2000}, "low", None),
    ],
)
def test_the_callers_own_fields_report_the_tier_that_they_get(model, provider, before, setting, after, tier, notes):
    fields, in_force, said = account({"messages": [{"role": "system"}]}, before, model, setting, provider)
    assert (fields, in_force) == (after, tier)
    assert notes is None or said == notes


@pytest.mark.parametrize(
    ("model", "provider", "fields", "tier", "ceiling", "reason"),
    [
        ("o3", None, flat("max"), None, None, "the nearest that this model takes"),
        ("o3", None, flat("max"), None, "max", "the nearest that this model takes"),
        ("o3", None, flat("max"), None, "low", "the nearest that this model takes under your ceiling"),
        ("acme", LOCAL, {"think": "low"}, "high", None, "effort high"),
        ("acme", LOCAL, {"think": "low"}, False, None, "reasoning off"),
        ("qwen3.8-27b", "ollama", {"think": "low", "options": {}}, "xhigh", None, "effort xhigh"),
        (SOL, None, {"input": [update("max")], **nested("low")}, None, "low", "the nearest effort allowed here"),
        (OPUS, "openrouter", {"verbosity": "max", **nested("low")}, "low", "low", "it sets the effort, and was above your ceiling"),
    ],
)
def test_a_changes_reason(model, provider, fields, tier, ceiling, reason):
    registry = BUILTIN.with_model("*", ceiling=ceiling)
    result = explain_request(fields, model, tier, provider=provider, registry=registry)
    assert [change.reason for change in result.changes] == [reason]


@pytest.mark.parametrize(
    ("model", "turns", "before", "setting", "after", "tier"),
    [
        # With no tier, the first turn goes to the top only if it has governed every reply.
        (SOL, [update("high"), USER, REPLY, update("low"), USER], {}, None, nested("high"), "low"),
        (SOL, [USER, REPLY, update("low"), USER], {}, None, {}, "low"),
        (SOL, [update("high"), USER], nested("low"), None, nested("low"), "high"),
        (SOL, [update("auto"), USER], {}, None, {}, "None"),
        (SOL, [update("high"), USER], {**nested("none"), "top_p": 0.5}, "high", nested("none"), "high"),
        (SOL, [update("minimal"), USER], nested("low"), None, nested("low"), "low"),
    ],
)
def test_the_effort_beside_effort_turns(model, turns, before, setting, after, tier):
    assert account({"input": turns}, before, model, setting, None) == (after, tier, [])


@pytest.mark.parametrize(
    ("model", "fields", "setting", "ceiling", "note"),
    [
        (SOL, {"input": [update("high"), USER]}, "low", None, "the history's last effort turn holds it at high; to change it, append what effort_turns returns before the next user turn"),
        (SOL, {"input": [update("max"), USER]}, None, "low", f"max → low under your ceiling{RAISE}"),
        (HAIKU, {"max_tokens": 1000}, "low", None, "low → off to fit the output cap; for more, raise or remove max_tokens"),
        (HAIKU, {"max_tokens": 2000, "max_completion_tokens": 3000}, "high", None, "high → low to fit the output cap; for more, raise or remove max_completion_tokens or max_tokens"),
        (HAIKU, {"max_tokens": 1000}, "minimal", None, "minimal → off to fit the output cap; for more, raise or remove max_tokens"),
        ("gemini-2.5-flash", {"generationConfig": {"maxOutputTokens": 900}}, "low", None, None),
        ("gpt-5", {"max_tokens": 100}, "minimal", None, None),
        ("gpt-5.5", {"max_tokens": 100}, False, None, None),
        ("gpt-5.5", {"max_tokens": 0}, "low", None, None),
        ("gpt-5.5", {"max_tokens": 1}, "low", None, "under an output cap this small, reasoning often leaves an empty answer; raise max_tokens"),
        ("qwen3.7-max", {}, "high", "low", SWITCH_ONLY),
        (f"openrouter/anthropic/{OPUS}", {"verbosity": {}}, "low", None, "verbosity sets another effort and outranks this one; remove it"),
        ("z-ai/glm-4.7:nitro", {}, "high", "low", SWITCH_ONLY),
    ],
)
def test_the_one_note_of_a_tier(model, fields, setting, ceiling, note):
    assert account({}, fields, model, setting, None, ceiling)[2] == ([note] if note else [])
# fmt: on


def test_with_no_tier_a_warning_names_the_bodys_own_effort():
    with pytest.warns(EffortWarning, match="^o3 at effort max: max → high on this model"):
        translate_request(flat("max"), "o3", None)


def test_an_open_model_at_an_unknown_url_is_doubted_only_where_it_needs_a_switch():
    for model, setting in [("glm-5.2", False), ("glm-4.7", "low")]:
        notes = account(CHAT, {}, model, setting, LOCAL)[2]
        assert notes[-1].startswith("servers differ in how they switch")
    assert account(CHAT, {}, "glm-5.2", "high", LOCAL)[2] == []
