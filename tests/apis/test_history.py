from collections.abc import Mapping
from types import MappingProxyType

import pytest
from support import CALL, TOOLS, USER, send

from llm_effort import explain_request, translate_request

PLACEHOLDER = "skip_thought_signature_validator"
TEXT = {"type": "text", "text": "51"}
USE = {"type": "tool_use", "id": "1", "name": "calc", "input": {}}
SIGNED = {"type": "thinking", "thinking": "", "signature": "sig"}
BLANK = {"type": "thinking", "thinking": "", "signature": ""}
REDACTED = {"type": "redacted_thinking", "data": "x"}
RC = "reasoning_content"
GONE = None


def reply(content="51", **fields):
    return {"role": "assistant", "content": content, **fields}


def calling(*calls, **fields):
    return reply(None, tool_calls=[*calls] or [CALL], **fields)


def signed_call(signature):
    return {**CALL, "extra_content": {"google": {"thought_signature": signature}}}


def thought(**text):
    return {"reasoningContent": {"reasoningText": {"text": "x", **text}}}


MESSAGES = {"api": "anthropic-messages"}
GROQ = {"provider": "groq"}
CLAUDE_ON_BEDROCK = "us.anthropic.claude-opus-5"
HIDDEN = {"reasoningContent": {"redactedContent": "x"}}


@pytest.mark.parametrize(
    ("model", "where", "before", "after"),
    [
        (
            "claude-opus-5",
            MESSAGES,
            reply([BLANK, SIGNED, REDACTED, TEXT]),
            reply([SIGNED, REDACTED, TEXT]),
        ),
        ("claude-opus-5", MESSAGES, reply([BLANK]), GONE),
        ("claude-opus-5", MESSAGES, reply([BLANK, {"type": "text", "text": ""}]), GONE),
        ("claude-opus-5", MESSAGES, reply([SIGNED]), ...),
        ("claude-opus-5", MESSAGES, reply(), ...),
        (CLAUDE_ON_BEDROCK, {}, reply([thought(), {"text": "51"}]), reply([{"text": "51"}])),
        (CLAUDE_ON_BEDROCK, {}, reply([thought(signature="sig"), HIDDEN]), ...),
        ("deepseek-flash", MESSAGES, reply([USE]), reply([BLANK, USE])),
        ("deepseek-flash", MESSAGES, reply([SIGNED, USE]), ...),
        ("deepseek-flash", MESSAGES, reply([TEXT]), ...),
        ("deepseek-flash", {}, reply(), ...),
        ("kimi-k2.6", {}, calling(), calling(**{RC: " "})),
        ("kimi-k2.6", {}, calling(**{RC: ""}), calling(**{RC: " "})),
        ("kimi-k2.6", {}, calling(**{RC: "why"}), ...),
        ("kimi-k2.6", {}, reply(), ...),
        ("kimi-k3", {}, reply(**{RC: None}), reply(**{RC: " "})),
        ("mimo-v2.6-pro", {}, calling(), calling(**{RC: ""})),
        ("mimo-v2.6-pro", {}, calling(**{RC: ""}), ...),
        ("gpt-oss-120b", GROQ, reply(reasoning="a", **{RC: "b"}), reply(reasoning="a")),
        ("gpt-oss-120b", GROQ, reply("", **{RC: "b"}), GONE),
        ("gpt-oss-120b", GROQ, reply(""), ...),
        ("gpt-oss-120b", GROQ, reply(None, refusal="no", **{RC: "b"}), reply(None, refusal="no")),
        ("gpt-oss-120b", GROQ, calling(signed_call(PLACEHOLDER), **{RC: ""}), calling()),
        ("gpt-oss-120b", GROQ, calling(signed_call("sig")), ...),
        ("mistral-large-4", {}, reply(reasoning="a", **{RC: "b"}), reply()),
        ("gpt-5.5", {}, reply(**{RC: "b"}), ...),
        ("gemini-3.8-flash", {}, calling(CALL, CALL), calling(signed_call(PLACEHOLDER), CALL)),
        ("gemini-3.8-flash", {}, calling(signed_call("sig"), CALL), ...),
        ("gemini-3.8-flash", {}, reply(), ...),
    ],
)
def test_a_turn_is_repaired_only_where_the_host_refuses_it(model, where, before, after):
    body = {"messages": [USER, before, USER]}
    turns = send(body, model, "high", **where)["messages"]
    if after is ...:
        assert turns is body["messages"]
    else:
        assert turns == ([USER, USER] if after is GONE else [USER, after, USER])
        assert turns[0] is USER


def test_deepseek_is_padded_only_while_it_thinks_with_tools():
    body = {"messages": [USER, reply(), USER], "tools": TOOLS}
    assert send(body, "deepseek-flash", "low")["messages"][1] == reply(**{RC: ""})
    assert send(body, "deepseek-flash", False)["messages"] is body["messages"]
    forced = {**body, "tool_choice": "required"}
    assert send(forced, "deepseek-flash", "low")["messages"] is body["messages"]


@pytest.mark.parametrize(
    ("call", "signature"),
    [("functionCall", "thoughtSignature"), ("function_call", "thought_signature")],
)
def test_gemini_marks_the_first_call_of_a_turn(call, signature):
    def translated(model, first):
        parts = [{"text": "x"}, first, {call: {}}]
        body = {"contents": [{"role": "model", "parts": parts}, {"role": "user", "parts": []}]}
        out = send(body, model, "low")["contents"][0]["parts"]
        assert (out[0], out[2]) == (parts[0], parts[2])
        return out[1]

    assert translated("gemini-4-neon", {call: {}}) == {call: {}, signature: PLACEHOLDER}
    assert translated("gemini-4-neon", {call: {}, signature: "sig"})[signature] == "sig"
    empty = {call: {}, "thought_signature": None}
    assert translated("gemini-4-neon", empty) == {call: {}, "thought_signature": PLACEHOLDER}
    assert translated("gemini-2.5-pro", {call: {}}) == {call: {}}


def test_unstored_reasoning_goes_with_the_ids_that_point_to_it():
    bare = {"type": "reasoning", "id": "rs_1"}
    encrypted = {"type": "reasoning", "id": "rs_2", "encrypted_content": "x"}
    call = {"type": "function_call", "call_id": "1"}
    output = {"type": "function_call_output", "id": "out_1"}
    later = [output, {**call, "id": "fc_2"}, encrypted, {**call, "id": "fc_3"}]
    items = [USER, bare, reply(id="msg_1"), {**call, "id": "fc_1"}, *later]
    out = send({"input": items, "store": False}, "gpt-5.5", "low")
    assert out["input"] == [USER, reply(), call, *later]
    assert send({"input": items, "store": True}, "gpt-5.5", "low")["input"] is items
    assert send({"input": items}, "gpt-5.5", "low")["input"] is items


@pytest.mark.parametrize("junk", [None, 5, "text", [], [5], {"role": "assistant"}])
def test_a_history_of_the_wrong_shape_is_left_for_the_host_to_judge(junk):
    turn = {"role": "assistant", "content": junk, "parts": junk, "tool_calls": junk}
    for model, where in [
        ("claude-opus-5", MESSAGES),
        ("gemini-3-flash", {}),
        ("gpt-oss-20b", GROQ),
    ]:
        for turns in (junk, [junk, turn, USER]):
            out = send({"messages": turns}, model, "low", **where)
            assert out["messages"] is turns


def test_tuples_are_lists():
    body = {"messages": (reply((BLANK, TEXT)), USER)}
    assert translate_request(body, "claude-opus-5", "low")["messages"] == [reply([TEXT]), USER]
    body = {"contents": ({"role": "model", "parts": ({"functionCall": {}},)}, USER)}
    out = translate_request(body, "gemini-4-neon", "low")
    assert out["contents"][0]["parts"] == [{"functionCall": {}, "thoughtSignature": PLACEHOLDER}]


def test_a_legacy_function_call_is_no_empty_turn():
    body = {"messages": [reply(None, function_call={"name": "calc"}, **{RC: "why"})]}
    out = send(body, "gpt-oss-20b", "low", **GROQ)
    assert out["messages"] == [reply(None, function_call={"name": "calc"})]


def test_ids_before_any_bare_reasoning_stay():
    items = [reply(id="msg_1"), USER]
    assert send({"input": items, "store": False}, "gpt-5.5", "low")["input"] is items


def test_a_reply_that_closes_a_tool_loop_keeps_its_place():
    loop = [USER, {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "1"}]
    body = {"messages": [*loop, {"role": "assistant", "reasoning_content": "why"}, USER]}
    out = send(body, "mistral-large-4", "low")
    assert out["messages"] == [*loop, {"role": "assistant", "content": "..."}, USER]


def test_converse_joins_the_user_turns_around_a_dropped_reply():
    thought = {
        "role": "assistant",
        "content": [{"reasoningContent": {"reasoningText": {"text": "x"}}}],
    }
    a, b, c = ({"role": "user", "content": [{"text": text}]} for text in "abc")
    out = send(
        {"messages": [a, thought, b, thought, c, thought]}, "us.anthropic.claude-opus-5", "low"
    )
    assert out["messages"] == [{"role": "user", "content": [{"text": text} for text in "abc"]}]


def test_another_models_reasoning_text_is_not_replayed_to_openai():
    text = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "why"}]}
    body = {"input": [USER, text, {**text, "encrypted_content": "x"}, USER]}
    kept = {"type": "reasoning", "encrypted_content": "x"}
    assert send(body, "gpt-5.5", "low")["input"] == [USER, kept, USER]
    assert send(body, "gpt-oss-20b", "low", provider="vllm")["input"] is body["input"]


def frozen(node):
    """A body as an SDK may hold it, with no plain dict or list."""
    if isinstance(node, dict):
        return MappingProxyType({key: frozen(value) for key, value in node.items()})
    return tuple(map(frozen, node)) if isinstance(node, list) else node


def thawed(node):
    if isinstance(node, Mapping):
        return {key: thawed(value) for key, value in node.items()}
    return [*map(thawed, node)] if isinstance(node, list | tuple) else node


PREFILL = {"role": "assistant", "content": "The"}
UPDATE = {"type": "configuration_update", "reasoning": {"effort": "max"}}
TOOL_RESULT = {"role": "user", "content": [{"type": "tool_result"}]}
SYSTEM = {"role": "developer", "content": "Be brief."}


# fmt: off
@pytest.mark.parametrize(
    ("model", "provider", "body", "path", "value"),
    [
        ("claude-haiku-4-5", None, {"messages": [USER, PREFILL]}, "thinking", {"type": "disabled"}),
        ("claude-opus-5", "openrouter", {"max_tokens": 9000, "messages": [USER, TOOL_RESULT]}, "output_config", {"effort": "low"}),
        ("claude-opus-5", "https://llm.example", {"max_tokens": 9000, "messages": [SYSTEM, USER]}, "reasoning_effort", "low"),
        ("o3", None, {"store": False, "input": [{"type": "reasoning", "id": "1"}, USER]}, "input", [USER]),
        ("o3", None, {"input": [UPDATE, USER]}, "input", [USER]),
    ],
)
def test_any_mappings_and_sequences_are_read_as_dicts_and_lists_are(model, provider, body, path, value):
    for given in (body, frozen(body)):
        assert thawed(explain_request(given, model, "low", provider=provider).body)[path] == value
# fmt: on


def test_turns_that_only_resemble_those_to_repair_are_left_alone():
    contents = [{"role": "model", "parts": [{"text": "51"}]}, {"role": "user", "parts": []}]
    assert explain_request({"contents": contents}, "gemini-3.8-flash", None).changes == ()
    items = [{"type": "message", "reasoning": "Hm"}]
    assert explain_request({"input": items}, "o3", None).changes == ()
