"""The whole text of what users read: errors, notes and the reasons for changes."""

import pytest
from support import CHAT, MESSAGES

from llm_effort import (
    EffortError,
    Registry,
    capabilities_for,
    explain_request,
    to_reasoning_effort,
    translate_kwargs,
    translate_request,
)

BUILTIN = Registry.builtin()


# fmt: off
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: translate_request(5, "o3", "low"), "the body must be a mapping, not 5"),
        (lambda: translate_request({}, 5, "low"), "model must be a string, not 5"),
        (lambda: translate_request({}, "o3", "low", provider="x" * 9000), "provider is 9,000 characters long; the limit is 8,192"),
        (lambda: translate_request({}, "o3", "low", provider="http://a b/"), "provider is not a valid URL; use a base URL or one of openai, anthropic, "),
        (lambda: translate_request({"contents": []}, "o3", "low", provider="openai"), "openai does not serve gemini, which this request is for; pass api= as one of openai-chat, openai-responses, or another provider="),
        (lambda: translate_kwargs({"extra_body": 5}, "o3", "low"), "extra_body must be a mapping, not 5"),
        (lambda: to_reasoning_effort(None, capabilities_for("o3")), "a mapper needs a tier or False; without one, use translate_request"),
        (lambda: BUILTIN.with_catalog(5), "the catalog must be parsed JSON or an SDK's model list, not 5"),
        (lambda: BUILTIN.with_catalog({"a": 1}), "the catalog is not from Anthropic's Models API, OpenRouter's model list, models.dev or LiteLLM's /model/info"),
        (lambda: BUILTIN.with_rejection("o3", "x" * 100_001), "the message is 100,001 characters long; the limit is 100,000"),
        (lambda: BUILTIN.with_model("a", like="b"), "row 'a': like: 'b' is not a model in the table; use an id such as those in docs/models.md, or give tiers"),
        (lambda: BUILTIN.with_model("a", pins={"top_p": "x"}), "row 'a': pins: it must be a number, not 'x'"),
        (lambda: BUILTIN.with_model("a", tolerates=["x"]), "row 'a': tolerates: 'x' is not one of sampling, any-level, "),
        (lambda: BUILTIN.with_model("a", rejects=[5]), """row 'a': rejects: it must be a dotted path such as "reasoning.effort", not 5"""),
        (lambda: BUILTIN.with_provider("a b"), "provider: a name is up to 64 letters, digits, dots and dashes; a URL goes in urls"),
        (lambda: BUILTIN.with_provider("a", urls=["x" * 9000]), "provider 'a': urls: each is 9,000 characters long; the limit is 8,192"),
        (lambda: BUILTIN.with_provider("a", models=5), "provider 'a': models: it must be a list of rows, not 5"),
        (lambda: BUILTIN.with_provider("a", format={"on": 5}), "provider 'a': format: on: it must be a table of paths and values, not 5"),
        (lambda: BUILTIN.with_provider("a", format={"on": {"b": [1]}}), "provider 'a': format: on: the value of b must be a string, a number, true or false, not [1]"),
    ],
)
def test_an_error(call, message):
    """A message that ends in a space goes on to list many names."""
    with pytest.raises(EffortError) as caught:
        call()
    assert str(caught.value)[: len(message) if message.endswith(" ") else None] == message


@pytest.mark.parametrize(
    ("model", "body", "tier", "path", "reason"),
    [
        ("gpt-5", CHAT, False, "reasoning_effort", "the model's least effort"),
        ("glm-4.7", CHAT, "low", "thinking.type", "reasoning on"),
        ("gpt-5.3-codex-spark", {"input": "Hi", "reasoning": {"summary": "auto"}}, "low", "reasoning.summary", "refused by this model"),
        ("claude-opus-5", {**MESSAGES, "context_management": {"edits": [{"type": "clear_thinking_1"}]}}, False, "context_management", "refused with reasoning off"),
    ],
)
def test_a_reason(model, body, tier, path, reason):
    assert {c.path: c.reason for c in explain_request(body, model, tier).changes}[path] == reason
# fmt: on


def test_a_registry_and_a_change_print_briefly():
    registry = BUILTIN.with_model("a", off=True).with_provider("b")
    assert repr(registry) == "<Registry: 1 own rows, 0 listed, 1 own hosts, 0 lessons>"
    assert repr(explain_request(CHAT, "o3", "low").changes) == (
        "(Change(path='reasoning_effort', before=ABSENT, after='low', reason='effort low'),)"
    )
