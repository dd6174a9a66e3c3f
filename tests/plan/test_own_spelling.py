"""Where the table lacks facts, the caller's own fields show what the host reads."""

import pytest
from support import CHAT, MESSAGES, TIERS, send

from llm_effort import Registry, explain_request

LOCAL = {"provider": "http://127.0.0.1:8080/v1"}


def variables(**values):
    return {"chat_template_kwargs": values}


# fmt: off
@pytest.mark.parametrize(
    ("model", "before", "tier", "after"),
    [
        ("Qwen3.5-4B", variables(enable_thinking=False), False, variables(enable_thinking=False)),
        ("Qwen3.5-4B", variables(enable_thinking=True), False, variables(enable_thinking=False)),
        ("Qwen3.5-4B", variables(enable_thinking=False, mine=1), "high", variables(enable_thinking=True, mine=1)),
        ("glm-4.7", {"thinking": {"type": "disabled"}}, "high", {"thinking": {"type": "enabled"}}),
        ("glm-5.3", {"thinking": {"type": "disabled"}}, "max", {"thinking": {"type": "enabled"}, "reasoning_effort": "max"}),
        ("Qwen3.8-27B", variables(reasoning_effort="low"), "high", variables(reasoning_effort="medium")),
        ("acme", {"think": "LOW"}, "max", {"think": "MAX"}),
        ("acme", {"reasoning_effort": "low"}, False, {"reasoning_effort": "none"}),
        ("acme", {"reasoning": {"effort": "low", "exclude": True}}, "high", {"reasoning": {"effort": "high", "exclude": True}}),
        ("acme", {"disable_reasoning": True}, "low", {"disable_reasoning": False}),
        ("acme", {"thinking_budget": 9, "max_tokens": 4000}, "high", {"thinking_budget": 3000, "max_tokens": 4000}),
        ("acme", {"enable_thinking": True, "thinking_budget": 9}, False, {"enable_thinking": False}),
        ("acme", {"thinking_token_budget": 9}, False, {"reasoning_effort": "none"}),
        ("claude-opus-6", {"reasoning_effort": "high"}, False, {"reasoning_effort": "low"}),
        ("acme", {"thinking_budget": 9, "reasoning_budget": 9}, "low", {"reasoning_budget": 2048}),
        ("acme", {"additionalModelRequestFields": {"reasoning_effort": "low"}}, "low", {}),
        ("gpt-4o", {"reasoning_effort": "low"}, "low", {}),
        ("gpt-4o", {"enable_thinking": True}, "low", {}),
    ],
)
def test_the_callers_fields_are_kept_and_set_to_the_tier(model, before, tier, after):
    assert send({**CHAT, **before}, model, tier, api="openai-chat", **LOCAL) == {**CHAT, **after}
# fmt: on


def test_an_unknown_model_on_a_known_host_keeps_its_shape():
    body = {**MESSAGES, "thinking": {"type": "enabled", "budget_tokens": 1024}}
    out = send(body, "acme", "high", provider="anthropic")
    assert out["thinking"] == {"type": "enabled", "budget_tokens": 16384}
    off = {**MESSAGES, "thinking": {"type": "disabled"}}
    assert send(off, "acme", "high", provider="anthropic")["thinking"] == {"type": "adaptive"}


def test_an_open_models_switch_on_an_unknown_url_is_never_a_silent_guess():
    assert "pass provider=" in explain_request(CHAT, "Qwen3.5-4B", False, **LOCAL).notes[0]
    own = {**CHAT, **variables(enable_thinking=True)}
    assert explain_request(own, "Qwen3.5-4B", False, **LOCAL).notes == ()
    assert explain_request(CHAT, "Qwen3.5-4B", False, provider="llama.cpp").notes == ()
    assert explain_request(CHAT, "gpt-5.5", False, **LOCAL).notes == ()


def test_the_callers_level_goes_where_the_model_is_known_to_take_none():
    registry = Registry.builtin().with_model("glm-4.7", lacks=TIERS)
    body = {**CHAT, "think": "low", "enable_thinking": False}
    out = send(body, "glm-4.7", "high", registry=registry, **LOCAL)
    assert out == {**CHAT, "enable_thinking": True}


def test_the_least_level_leaves_no_switch_behind_without_its_budget():
    body = CHAT | {"thinking": {"type": "enabled", "budget_tokens": 3000}}
    out = send(body, "claude-opus-5-6", False, provider="nebius", api="openai-chat")
    assert out == CHAT | {"reasoning_effort": "low"}
