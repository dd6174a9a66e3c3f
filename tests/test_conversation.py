"""One growing, tool-using conversation, switched among models, hosts and tiers.

The agent keeps the conversation in each API's shape, and reuses each translated body as it
stands, so that whatever one host needed is there when the next is called.
"""

import pytest
import strategies as some
from acceptance import CHAT, CONVERSE, ENDPOINTS, GEMINI, MESSAGES, RESPONSES, faults
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from support import CALL, TIERS, TOOLS, USER, send

TURNS = {
    CHAT: "messages",
    MESSAGES: "messages",
    CONVERSE: "messages",
    RESPONSES: "input",
    GEMINI: "contents",
}


def exchange(kind, reasoning):
    """A reply and the turn that answers it, for each API. It is text, a call, or cut short."""
    call, text = kind == "call", kind == "text"
    signature = {"signature": "SIGNED"} if reasoning == "signed" else {}

    def parts(thought, says, calls):
        return [thought] * bool(reasoning) + [says] * text + [calls] * call

    thought = {"reasoning_content": "why"} if reasoning else {}
    chat = {
        "content": "51" if text else None,
        **thought,
        **({"tool_calls": [CALL]} if call else {}),
    }
    blocks = parts(
        {"type": "thinking", "thinking": "why", **signature},
        {"type": "text", "text": "51"},
        {"type": "tool_use", "id": "1", "name": "calc", "input": {}},
    )
    converse = parts(
        {"reasoningContent": {"reasoningText": {"text": "why", **signature}}},
        {"text": "51"},
        {"toolUse": {"toolUseId": "1", "name": "calc", "input": {}}},
    )
    items = parts(
        {"type": "reasoning", "id": "rs", **({"encrypted_content": "SIGNED"} if signature else {})},
        {"role": "assistant", "content": "51"},
        {"type": "function_call", "id": "fc", "call_id": "1"},
    )
    gemini = parts(
        {"text": "why", "thought": True},
        {"text": "51"},
        {"functionCall": {"name": "calc"}, **({"thoughtSignature": "SIGNED"} if signature else {})},
    )
    answer = {"role": "tool", "tool_call_id": "call_1", "content": "51"} if call else USER
    return {
        CHAT: [{"role": "assistant", **chat}, answer] if text or call else [],
        MESSAGES: [{"role": "assistant", "content": blocks}, USER] if blocks else [],
        CONVERSE: [{"role": "assistant", "content": converse}, USER] if converse else [],
        RESPONSES: [*items, USER],
        GEMINI: [{"role": "model", "parts": gemini}, {"role": "user"}] if gemini else [],
    }


class Conversation(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.bodies = {api: {key: [USER], "tools": TOOLS} for api, key in TURNS.items()}

    @rule(
        kind=st.sampled_from(["text", "call", "cut"]),
        reasoning=st.sampled_from(["", "bare", "signed"]),
    )
    def grow(self, kind, reasoning):
        for api, turns in exchange(kind, reasoning).items():
            body, key = self.bodies[api], TURNS[api]
            self.bodies[api] = {**body, key: [*body[key], *turns]}

    @rule(
        endpoint=st.sampled_from(ENDPOINTS),
        tier=some.efforts,
        cap=st.sampled_from([500, 4096, 64000]),
        forced=st.booleans(),
    )
    def ask(self, endpoint, tier, cap, forced):
        model, provider, api = endpoint[:3]
        body = dict(self.bodies[api])
        old_cap = "max_completion_tokens" if "max_completion_tokens" in body else "max_tokens"
        body |= {
            CHAT: {
                old_cap: cap,
                "temperature": 0.5,
                "tool_choice": "required" if forced else "auto",
            },
            MESSAGES: {
                "max_tokens": cap,
                "temperature": 0.5,
                "tool_choice": {"type": "any" if forced else "auto"},
            },
            CONVERSE: {"inferenceConfig": {"maxTokens": cap, "temperature": 0.5}},
            RESPONSES: {"max_output_tokens": cap, "temperature": 0.5, "store": False},
            GEMINI: {
                "generationConfig": {**body.get("generationConfig", {}), "maxOutputTokens": cap}
            },
        }[api]
        out = send(body, model, tier, provider=provider, api=api)
        assert faults(endpoint, out) == []
        assert out["tools"] is TOOLS
        assert out.get("tool_choice") == body.get("tool_choice")
        for kept in ("SIGNED", "'51'"):
            assert str(out).count(kept) == str(body).count(kept)
        self.bodies[api] = out


TestConversation = Conversation.TestCase


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda e: f"{e.provider} {e.model}")
def test_each_endpoint_accepts_a_conversation_at_each_setting(endpoint):
    conversation = Conversation()
    conversation.grow("call", "bare")
    for tier in (*TIERS, False):
        conversation.ask(endpoint, tier, cap=64000, forced=False)


def test_the_acceptance_check_refuses_an_untranslated_request():
    body = {"messages": [USER], "temperature": 1, "max_tokens": 9, "thinking": {"type": "enabled"}}
    assert faults(ENDPOINTS[1], body) == ["thinking.type=enabled", "new_cap", "cold"]
