"""The facts that each kind of error leaves in the registry, as `capabilities_for` shows them."""

import pytest
from support import CHAT, GEMINI, MESSAGES, budget, config, flat, level

from llm_effort import Registry, capabilities_for, recover

URL = "https://llm.example/v1"
ADAPTIVE, OFF = ({"thinking": {"type": kind}} for kind in ("adaptive", "disabled"))
WANTS_ADAPTIVE = '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".'
WANTS_BUDGET = "adaptive thinking is not supported on this model"
BESIDE_OFF = "Invalid combination of reasoning_effort and thinking type: high + disabled"
ROWS = (
    Registry.builtin()
    .with_model("tolerant", like="claude-opus-5", tolerates=["budget", "level", "top_k"])
    .with_model("small", like="gemini-2.5-flash", tolerates=["small-budget", "top_k"])
)


def plain(value):
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return {str(k): v for k, v in value.items()} if hasattr(value, "items") else value


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "body", "error", "facts"),
    [
        ("acme", "anthropic", MESSAGES | budget(9000), WANTS_ADAPTIVE, {"tiers": "low medium high max", "budgets": {}, "rejects": "thinking.type=enabled thinking.budget_tokens"}),
        ("claude-haiku-4-5", "anthropic", MESSAGES | budget(9000), WANTS_ADAPTIVE, {"tiers": "low medium high max", "budgets": {}}),
        ("tolerant", "anthropic", MESSAGES | budget(9000), WANTS_ADAPTIVE, {"tiers": "low medium high xhigh max", "tolerates": "level top_k"}),
        ("tolerant", "anthropic", MESSAGES | ADAPTIVE | level("high"), WANTS_BUDGET, {"tolerates": "budget top_k", "off": True}),
        ("acme", URL, MESSAGES | {"system": ""} | ADAPTIVE, WANTS_BUDGET, {"tiers": "low medium high xhigh max", "format": "anthropic", "off": True}),
        ("small", "google", GEMINI | config(thinkingBudget=1), "The thinking budget is invalid. Please choose a value between 512 and 9000.", {"min_budget": 512, "max_budget": 9000, "tolerates": "top_k"}),
        ("gemini-2.5-pro", "google", GEMINI | config(thinkingBudget=30000), "The thinking budget is invalid. Please choose a value between 0 and 9000.", {"min_budget": 128, "max_budget": 9000}),
        ("gpt-5", "openai", CHAT | flat("minimal"), "Unsupported value: 'reasoning_effort' does not support 'minimal' with this model.", {"least": "", "tiers": "low medium high"}),
        ("tolerant", "anthropic", MESSAGES | ADAPTIVE | level("high"), "This model does not support the effort parameter.", {"tiers": ""}),
        ("acme", URL, CHAT | flat("high") | OFF, BESIDE_OFF, {"off_refuses": "high"}),
        ("acme", "openai", CHAT | {"max_tokens": 9000}, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", {"cap": "max_completion_tokens"}),
    ],
)
def test_what_an_error_teaches(model, provider, body, error, facts):
    recovery = recover(body, model, error, provider=provider, registry=ROWS)
    where = {"provider": provider, "api": recovery.translation.api, "registry": recovery.registry}
    caps = capabilities_for(model, **where)
    assert {name: plain(getattr(caps, name)) for name in facts} == facts
# fmt: on


@pytest.mark.parametrize(
    "error",
    [
        "reasoning\\u005feffort: Input should be 'low', 'medium' or 'high'",
        "reasoning_effort: Input should be\\n'low',\\t'medium' (default) or 'high'",
        {"detail": [{"loc": ["body", "reasoning_effort"], "msg": "Input should be 'low', 'medium' or 'high'"}]},
    ],
)  # fmt: skip
def test_escapes_and_nesting_hide_no_list(error):
    assert recover(CHAT | flat("max"), "acme", error, provider=URL).body == CHAT | flat("high")
