import json
from pathlib import Path

import pytest

from llm_effort import EffortError, EffortTier, Registry, command

SETTINGS = {"theme": "dark", "model": {"name": "mine", "reasoningEffort": "max"}}


def test_a_tier_is_saved_as_asked_and_other_keys_stay():
    reply = command.run(" Extra High ", SETTINGS, "o3")
    assert reply.settings == {
        "theme": "dark",
        "model": {"name": "mine", "reasoningEffort": "xhigh"},
    }
    assert reply.message == "Reasoning effort set to xhigh (xhigh → high on this model)."
    assert reply.options == ()
    assert SETTINGS["model"]["reasoningEffort"] == "max"
    assert command.run(EffortTier.LOW, {}, "o3") == command.Reply(
        {"model": {"reasoningEffort": "low"}}, "Reasoning effort set to low."
    )


@pytest.mark.parametrize("argument", ["", "  ", None])
def test_no_argument_offers_the_choices(argument):
    reply = command.run(argument, SETTINGS, "gpt-5.5")
    assert reply.settings == SETTINGS
    assert [option.current for option in reply.options] == [False] * 4 + [True, False, False]
    assert reply.options[4] == command.Option(
        EffortTier.MAX, EffortTier.XHIGH, "max → xhigh on this model", current=True
    )
    assert reply.message.splitlines() == [
        "Reasoning effort for gpt-5.5:",
        *("  low", "  medium", "  high", "  xhigh", "* max → xhigh on this model"),
        *("  off", "  default effort (medium)"),
        "Set one with /effort <tier>.",
    ]


@pytest.mark.parametrize("argument", ["turbo", 3])
def test_a_bad_tier_changes_nothing(argument):
    message = (
        f"Unknown effort {argument!r}. Choose from low, medium, high, xhigh, max, off, default."
    )
    assert command.run(argument, SETTINGS, "o3") == command.Reply(SETTINGS, message)


@pytest.mark.parametrize(
    ("model", "where", "label"),
    [
        ("claude-opus-5", {}, "max"),
        ("gpt-6-sol", {"api": "openai-responses"}, "max"),
        ("gpt-6-sol", {"provider": "vercel"}, "max → xhigh on this model"),
        ("qwen3.7-max", {}, "max → on: this model has only an on/off switch"),
        ("gpt-4o", {}, "max has no effect: this model does not reason"),
        (
            "claude-opus-5",
            {"api": "openai-chat"},
            "max has no effect: this model has no working effort control here",
        ),
        ("acme", {}, "max has no effect: this model is unknown"),
        ("acme", {"provider": "openrouter"}, "max, a guess"),
        ("gemini-5", {}, "max → high on this model, a guess"),
        (
            "o3",
            {"registry": Registry().with_model("*", ceiling="low")},
            "max → low under your ceiling",
        ),
    ],
)
def test_every_function_tells_the_same_truth(model, where, label):
    assert command.options(model, **where)[4].label == label
    assert command.status(SETTINGS, model, **where) == f"{model} · {label}"
    assert label in command.run("max", {}, model, **where).message


@pytest.mark.parametrize(
    ("prefix", "names"),
    [
        ("", "low medium high xhigh max off default"),
        ("o", "off"),
        (" M", "medium max"),
        ("x-h", "xhigh"),
        ("z", ""),
    ],
)
def test_complete(prefix, names):
    assert command.complete(prefix) == names.split()


def test_a_tier_at_the_ceiling_is_not_blamed_on_it():
    registry = Registry().with_model("o3", ceiling="xhigh")
    assert command.options("o3", registry=registry)[3].label == "xhigh → high on this model"


def test_the_saved_tier():
    assert command.saved_tier(SETTINGS) is EffortTier.MAX
    assert command.saved_tier({"model": {"reasoningEffort": "High"}}) is EffortTier.HIGH
    for settings in (
        {},
        {"model": None},
        {"model": "gpt-5.5"},
        {"model": {"reasoningEffort": None}},
    ):
        assert command.saved_tier(settings) is None
        assert command.status(settings, "o3") == "o3 · default effort (medium)"


def test_a_mistyped_setting_is_named_and_can_be_replaced():
    settings = {"model": {"reasoningEffort": "hgih"}}
    with pytest.raises(EffortError, match=r"model\.reasoningEffort is 'hgih'; use one of low"):
        command.saved_tier(settings)
    assert command.status(settings, "o3") == "o3 · invalid effort 'hgih'"
    assert not any(option.current for option in command.run("", settings, "o3").options)
    assert command.run("low", settings, "o3").settings == {"model": {"reasoningEffort": "low"}}


def test_bad_input_loses_nothing():
    with pytest.raises(EffortError, match='"model" must be an object, not \'gpt-5'):
        command.run("low", {"model": "gpt-5.5"}, "o3", key="model.effort")
    with pytest.raises(EffortError, match="key must be a dotted path or a sequence of keys"):
        command.saved_tier({}, key="")
    with pytest.raises(EffortError, match="settings must be a mapping"):
        command.run("", None, "o3")
    with pytest.raises(EffortError, match="prefix must be a string"):
        command.complete(None)


def test_off_is_saved_and_default_removes_the_setting():
    off = command.run("off", {"theme": "dark"}, "gpt-5.5")
    assert off.settings == {"theme": "dark", "model": {"reasoningEffort": "off"}}
    assert command.saved_tier(off.settings) is False
    assert command.status(off.settings, "gpt-5.5") == "gpt-5.5 · off"
    assert "off → its least effort (low)" in command.status(off.settings, "o3")
    assert command.run("default", off.settings, "o3") == command.Reply(
        {"theme": "dark"}, "Reasoning effort set to default effort (medium)."
    )
    assert command.run("default", SETTINGS, "o3").settings["model"] == {"name": "mine"}
    assert command.run("default", {}, "o3").settings == {}
    assert len(command.options("o3")) == 5


@pytest.mark.parametrize(
    ("model", "default", "effective"),
    [
        ("kimi-k3", " (max)", [EffortTier.LOW, EffortTier.MAX]),
        ("claude-haiku-4-5", " (off)", [False, False]),
        ("acme", "", [None, None]),
    ],
)
def test_off_and_the_default_on_each_model(model, default, effective):
    assert command.status({}, model) == f"{model} · default effort{default}"
    options = command.run("", {}, model).options[5:]
    assert [option.effective for option in options] == effective
    picked = [command.run(option.tier, SETTINGS, model).settings for option in options]
    assert [*map(command.saved_tier, picked)] == [False, None]


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ({"model": "o3"}, None, {"model": "o3", "reasoningEffort": "low"}),
        ({"model": "o3"}, "effort", {"model": "o3", "effort": "low"}),
        ({}, "agent.llm.effort", {"agent": {"llm": {"effort": "low"}}}),
        ({}, ["gpt-5.5", "effort"], {"gpt-5.5": {"effort": "low"}}),
    ],
)
def test_an_agent_says_where_the_setting_lives(before, key, after):
    assert command.run("low", before, "o3", key=key).settings == after
    assert command.saved_tier(after, key=key) is EffortTier.LOW
    assert command.status(after, "o3", key=key) == "o3 · low"
    assert command.run("default", after, "o3", key=key).settings == before


def test_a_setting_that_the_first_release_saved_still_opens():
    stored = Path(__file__).with_name("stored") / "settings-v1.json"
    assert command.saved_tier(json.loads(stored.read_bytes())) is EffortTier.XHIGH


def test_an_off_saved_beside_a_model_id_still_opens():
    stored = Path(__file__).with_name("stored") / "settings-v2.json"
    assert command.saved_tier(json.loads(stored.read_bytes())) is False


def test_only_the_picker_marks_an_option_and_default_can_be_chosen_twice():
    assert [option.current for option in command.options("o3")] == [False] * 5
    default = command.run("", {}, "o3").options[-1]
    assert default.tier == "default"
    assert command.run(default.tier, {"model": {"name": "o3"}}, "o3").settings == {
        "model": {"name": "o3"}
    }


def test_an_unknown_model_on_ollama_has_off_and_no_tiers():
    def status(word):
        return command.status({"reasoningEffort": word}, "acme", provider="ollama")

    assert status("off") == "acme · off, a guess"
    assert status("low") == "acme · low has no effect: this model is unknown"
