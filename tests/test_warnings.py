"""What is warned of, and how warnings obey the program's filters."""

import linecache
import warnings

import pytest
from support import CHAT, RESPONSES, USER

from llm_effort import (
    EffortWarning,
    StrictError,
    explain_request,
    translate_kwargs,
    translate_request,
)


@pytest.mark.parametrize(
    ("fields", "model", "tier", "message"),
    [
        ({}, "gpt-5.5", "max", "^gpt-5.5 at effort max: max → xhigh on this model"),
        ({}, "gpt-4o", "low", "does not reason"),
        ({}, "qwen3.7-max", "low", "only an on/off switch"),
        ({}, "kimi-k2.7-code", False, "off has no effect: .* no working effort control"),
        ({}, "gpt-5", False, r"off → its least effort \(minimal\): this model cannot stop"),
        ({}, "gpt-7", "low", "guess"),
        ({}, "acme", "low", "unknown model"),
        ({"stop": ["x"], "logprobs": True}, "gpt-5.5", "low", "refuses logprobs and stop"),
        ({"max_tokens": 300}, "gpt-5.5", "low", "leaves an empty answer; raise max_tokens"),
        ({"n": 2}, "kimi-k3", "low", "refuses n, and the removal changes what comes back"),
        ({"stop": "x"}, "gpt-5.5", "max", r"max → xhigh .*\. Also, the model refuses stop"),
    ],
)
def test_warns_and_strict_raises(fields, model, tier, message):
    body = {**CHAT, **fields}
    with pytest.warns(EffortWarning, match=message) as caught:
        translate_request(body, model, tier)
    assert len(caught) == 1
    for function in (translate_request, explain_request):
        with pytest.raises(StrictError, match=message):
            function(body, model, tier, strict=True)


@pytest.mark.parametrize(
    ("fields", "model", "tier"),
    [
        ({"temperature": 0, "stop": None, "logprobs": False}, "gpt-5.5", "high"),
        ({"n": 1}, "kimi-k3", "low"),
        ({}, "gpt-4o", False),
        ({}, "qwen3.7-max", False),
    ],
)
def test_no_warning_when_the_request_is_met(fields, model, tier):
    assert translate_request({**CHAT, **fields}, model, tier, strict=True)["messages"] == [USER]


@pytest.mark.parametrize(("action", "shown"), [("default", 3), ("always", 5), ("ignore", 0)])
def test_a_line_warns_once_for_each_model_and_tier_and_obeys_filters(action, shown):
    calls = [(CHAT, "o3", "max"), (CHAT, "o3", "max"), (RESPONSES, "o3", "max")]
    calls += [(CHAT, "o3", "xhigh"), (CHAT, "o1", "max")]
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings(action, category=EffortWarning)
        for call in calls:
            translate_request(*call)
    assert len(caught) == shown


@pytest.mark.parametrize("function", [translate_request, translate_kwargs])
def test_a_warning_points_at_the_calling_line(function):
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", module=__name__)
        function(CHAT, "o3", "max")
    [warning] = caught
    assert 'function(CHAT, "o3", "max")' in linecache.getline(warning.filename, warning.lineno)


@pytest.mark.parametrize("first", ["ignore", "default"])
def test_a_silent_warning_comes_back_when_the_filters_change(first):
    with warnings.catch_warnings(record=True):
        warnings.simplefilter(first)
        translate_request(CHAT, "o3", "max")
        with warnings.catch_warnings(record=True) as caught:
            translate_request(CHAT, "o3", "max")
        assert len(caught) == (first == "default")
        translate_request(CHAT, "o3", "max")
        warnings.simplefilter("error")
        with pytest.raises(EffortWarning):
            translate_request(CHAT, "o3", "max")


def test_a_warning_ignored_for_one_calling_line_still_shows_for_another():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.filterwarnings("ignore", module="quiet")
        exec(
            "call(CHAT, 'o3', 'max')",
            {"__name__": "quiet", "call": translate_request, "CHAT": CHAT},
        )
        assert caught == []
        translate_request(CHAT, "o3", "max")
    assert len(caught) == 1


def test_an_error_filter_for_one_module_holds_after_another_has_shown_the_text():
    def call_from(module):
        exec("call({}, 'o3', 'max')", {"__name__": module, "call": translate_request})

    with warnings.catch_warnings(record=True):
        warnings.simplefilter("default")
        warnings.filterwarnings("error", module="billing")
        call_from("chat")
        with pytest.raises(EffortWarning):
            call_from("billing")
