"""What `read_response` makes of each API's responses and streams."""

import pytest
import strategies as some
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from replies import STREAMS, THOUGHT, WHOLE
from sdks import SDKS
from support import USER

from llm_effort import ArgumentError, Outcome, read_response

COUNTS = {"bedrock-converse": (None, 5), "ollama": (None, None), "cohere": (None, 5)}


def expected(api):
    return Outcome(THOUGHT, *COUNTS.get(api, (7, 5)), reasoned=True, cut_off=False, answered=True)


@pytest.mark.parametrize("api", WHOLE)
def test_a_response_and_its_stream_read_the_same(api):
    named = "openai-chat" if api == "cohere" else api
    assert read_response(WHOLE[api]) == read_response(STREAMS[api], api=named) == expected(api)
    assert "".join(read_response([event]).reasoning for event in STREAMS[api]) == THOUGHT


APIS_OF = {"gemini": "gemini", "interactions": "gemini-interactions", "converse": "bedrock-converse", "mistral": "openai-chat", "chat": "openai-chat", "groq": "openai-chat", "responses": "openai-responses", "messages": "anthropic-messages", "cohere": "cohere", "ollama": "ollama"}  # fmt: skip


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("name", APIS_OF)
def test_an_sdks_objects_read_as_their_json(name, stream, server):
    if name == "mistral":  # Its types drop reasoning_content, as it has a form of its own.
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}
        message = {"role": "assistant", "content": [thinking, {"type": "text", "text": "51"}]}
        choice = {"index": 0, "finish_reason": "stop", "delta" if stream else "message": message}
        reply = WHOLE["openai-chat"] | {"choices": [choice]}
        server.answer = lambda request: (200, [reply] if stream else reply)
    sdk = SDKS[name]
    assert read_response(sdk.ask(sdk.client(server.url), stream)) == expected(APIS_OF[name])


def test_the_events_of_the_sdks_stream_helpers(server):
    with SDKS["chat"].client(server.url) as client, client.chat.completions.stream(model="m", messages=[USER]) as events:  # fmt: skip
        chat = [*events]
    with SDKS["messages"].client(server.url) as client, client.messages.stream(model="m", max_tokens=9, messages=[USER]) as events:  # fmt: skip
        messages = [*events]
    for events in (chat, messages):
        assert read_response(events) == expected("openai-chat")
        assert "".join(read_response([event]).reasoning for event in events) == THOUGHT


def chat(finish="stop", usage=None, **message):
    return {"choices": [{"finish_reason": finish, "message": message}], "usage": usage}


def deltas(*pieces):
    return [{"choices": [{"delta": {"content": piece}}]} for piece in pieces]


def counted(tokens):
    return {"completion_tokens_details": {"reasoning_tokens": tokens}}


def answers(*output, **more):
    return {"object": "response", "status": "completed", "output": [*output], **more}


def summary(*texts):
    return {
        "type": "reasoning",
        "summary": [{"type": "summary_text", "text": text} for text in texts],
    }


SAID = {"type": "message", "content": [{"type": "output_text", "text": "51"}]}
DONE = {"type": "response.output_item.done", "item": summary("a")}


# fmt: off
@pytest.mark.parametrize(
    ("response", "fields"),
    [
        (chat(content="51"), {"reasoned": None, "answered": True, "reasoning": "", "cached_tokens": None}),
        (chat(content="51", usage=counted(0)), {"reasoned": False, "reasoning_tokens": 0}),
        (chat(content="51", usage=counted(0), reasoning="a"), {"reasoned": True, "reasoning_tokens": None}),
        (chat("length", content="", usage=counted(9)), {"reasoned": True, "cut_off": True, "answered": False}),
        (chat(content=" ", reasoning_content=""), {"reasoned": None, "answered": False}),
        (chat(tool_calls=[{}]), {"answered": True}),
        (chat(content={"a": 1}), {"answered": True}),
        (chat(content=[{"type": "image_url"}]), {"answered": True}),
        (chat(reasoning="a", reasoning_details=[{"text": "a"}]), {"reasoning": "a"}),
        (chat(reasoning_details=[{"summary": "a"}, {"text": "b"}]), {"reasoning": "ab"}),
        (chat(reasoning_details=[{"data": "x"}]), {"reasoned": True}),
        (chat(reasoning_details=[{"data": "x", "format": "google-gemini-v1"}]), {"reasoned": None}),
        (chat(thinking_blocks=[{"thinking": "a"}]), {"reasoning": "a"}),
        (chat(extra_content={"google": {"thought": True}}), {"reasoned": True}),
        (chat(usage={"reasoning_tokens": 3, "prompt_cache_hit_tokens": 2}), {"reasoning_tokens": 3, "cached_tokens": 2}),
        (chat() | {"timings": {"cache_n": 4}}, {"cached_tokens": 4}),
        ([{"choices": [], "x_groq": {"usage": counted(3)}}], {"reasoning_tokens": 3}),
        ({"choices": [{"message": {"content": "51"}, "delta": {"content": ""}}]}, {"answered": True}),
        ([{"choices": [{"index": 1, "delta": {"reasoning": "a"}}]}], {"reasoning": ""}),
        # Tags.
        (deltas("\n<th", "ink>a", "b</thi", "nk>51"), {"reasoning": "ab", "answered": True}),
        (deltas("<think>a"), {"reasoning": "a", "answered": False}),
        (deltas("<reasoning>a</reasoning>", "<reasoning>b</reasoning>"), {"reasoning": "ab", "answered": False}),
        (chat(content="a</think>51"), {"reasoning": "a", "answered": True}),
        (chat(content="<think>\n</think>51"), {"reasoned": None}),
        (chat(content="Write <think>a</think>."), {"reasoning": ""}),
        (chat(content="End with </think>", reasoning="a"), {"reasoning": "a", "answered": True}),
        (chat(content="<thinking>a</thinking>"), {"reasoning": "", "answered": True}),
        # Responses.
        (answers(SAID), {"reasoned": False, "answered": True}),
        (answers(summary(), {"type": "function_call"}), {"reasoned": None, "answered": True}),
        (answers(summary("a", "b")), {"reasoning": "a\n\nb", "answered": False}),
        (answers(status="incomplete", incomplete_details={"reason": "max_output_tokens"}), {"cut_off": True}),
        (answers(status="queued"), {"reasoned": None}),
        ([DONE, {"type": "response.completed", "response": answers(summary("a"), SAID)}], {"reasoning": "a", "answered": True}),
        ([DONE, {"type": "response.completed", "response": answers()}], {"reasoning": "a"}),
        ([{"type": "response.reasoning_summary_part.added", "summary_index": 1}], {"reasoning": "\n\n", "reasoned": None}),
        # The others.
        ({"type": "message", "content": [{"type": "thinking", "thinking": "", "signature": "s"}], "stop_reason": "max_tokens"}, {"reasoned": True, "cut_off": True, "answered": False}),
        ({"type": "message", "content": [{"type": "redacted_thinking"}, {"type": "tool_use"}]}, {"reasoned": True, "answered": True}),
        ({"type": "message", "content": []}, {"reasoned": False}),
        ([{"type": "ping"}], {"reasoned": None}),
        ({"candidates": [{"finishReason": 2}]}, {"cut_off": True, "answered": False, "reasoned": False}),
        ({"candidates": [{"content": {"parts": [{"functionCall": {"name": "a"}, "thoughtSignature": "s"}]}}]}, {"reasoned": False, "answered": True}),
        ([{"candidates": [{"index": 1, "finishReason": "MAX_TOKENS"}]}], {"cut_off": False}),
        ({"status": "incomplete", "steps": [{"type": "function_call"}]}, {"cut_off": True, "answered": True}),
        ([{"event_type": "interaction.created", "interaction": {"status": "in_progress"}, "metadata": {"usage": {}}}], {"reasoned": None}),
        ({"stopReason": "max_tokens", "output": {"message": {"content": [{"reasoningContent": {"redactedContent": b"x"}}]}}}, {"reasoned": True, "cut_off": True, "answered": False}),
        ([{"contentBlockStart": {"start": {"toolUse": {}}}}], {"answered": True}),
        ({"done": True, "done_reason": "length", "thinking": "a", "response": ""}, {"reasoning": "a", "cut_off": True, "answered": False}),
        ({"message": {"tool_calls": [{}]}, "finish_reason": "MAX_TOKENS"}, {"cut_off": True, "answered": True, "reasoned": False}),
    ],
)
def test_a_trap(response, fields):
    outcome = read_response(response)
    assert {name: getattr(outcome, name) for name in fields} == fields
# fmt: on


@pytest.mark.parametrize(
    "value",
    [None, "51", [], {}, [1], {"error": {"message": "No."}}, {"messages": [USER]}, iter([])],
)
def test_what_is_no_response(value):
    with pytest.raises(ArgumentError, match="is no response from a model; pass a parsed response"):
        read_response(value)


def test_a_response_from_another_api_than_the_one_named():
    with pytest.raises(ArgumentError, match="this dict is no response from gemini"):
        read_response(WHOLE["openai-chat"], api="gemini")


def paths_in(node, at=()):
    for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
        yield (*at, key)
        if isinstance(inner, dict | list):
            yield from paths_in(inner, (*at, key))


def with_value(node, path, value):
    copy = node.copy()
    copy[path[0]] = with_value(node[path[0]], path[1:], value) if path[1:] else value
    return copy


JUNK = some.json_with(
    ["type", "text", "content", "delta", "message", "usage"], ["thinking", "<think>"]
)


@settings(max_examples=settings().max_examples * 5)
@given(st.sampled_from([*WHOLE.values(), *STREAMS.values()]), st.data(), JUNK)
def test_any_damage_gives_an_outcome_or_an_argument_error(response, data, junk):
    damaged = with_value(response, data.draw(st.sampled_from([*paths_in(response)])), junk)
    try:
        outcome = read_response(damaged)
    except ArgumentError as error:
        assert "is no response" in str(error)
    else:
        assert type(outcome.reasoning) is str and type(outcome.answered) is bool
        assert outcome.reasoned or not (outcome.reasoning.strip() or outcome.reasoning_tokens)


def cut_off(node):
    """The same response or stream, stopped by the output cap."""
    words = {"stop": "length", "end_turn": "max_tokens", "STOP": "MAX_TOKENS", "COMPLETE": "MAX_TOKENS", "completed": "incomplete"}  # fmt: skip
    if isinstance(node, dict):
        reason = {"incomplete_details": {"reason": "max_output_tokens"}} if "output" in node else {}
        return {key: cut_off(value) for key, value in node.items()} | reason
    return [*map(cut_off, node)] if isinstance(node, list) else words.get(node, node)


def without(text, node):
    if isinstance(node, dict):
        return {key: without(text, value) for key, value in node.items()}
    return (
        [without(text, item) for item in node]
        if isinstance(node, list)
        else ""
        if node == text
        else node
    )


@pytest.mark.parametrize("replies", [WHOLE, STREAMS], ids=["whole", "stream"])
@pytest.mark.parametrize("api", WHOLE)
def test_a_response_that_the_cap_left_empty(api, replies):
    outcome = read_response(cut_off(without("51", replies[api])))
    assert (outcome.reasoning, outcome.cut_off, outcome.answered) == (THOUGHT, True, False)


def claude(*blocks):
    return [{"type": "content_block_start", "content_block": block} for block in blocks]


def converse(delta):
    return [{"contentBlockDelta": {"delta": delta}}]


def gemini(**part):
    return {"candidates": [{"content": {"parts": [part]}}]}


def step(key="step", **fields):
    return [{"event_type": "step.start", key: fields}]


def event(kind, **fields):
    return [{"type": f"response.{kind}", **fields}]


NOTHING = Outcome("", None, None, reasoned=None, cut_off=False, answered=False)
SAID_IT, HID_IT, NO_THOUGHT = {"answered": True}, {"reasoned": True}, {"reasoned": False}
THOUGHT_A = {"reasoning": "a", "reasoned": True}


# fmt: off
@pytest.mark.parametrize(
    ("response", "fields"),
    [
        *(([{"type": kind}], {}) for kind in ("refusal.done", "tool_calls.function.done", "logprobs.content.done", "keepalive", "message_stop")),
        ([{"choices": [{"text": "51"}]}], SAID_IT),
        ([{"choices": [{"delta": {}, "message": {"content": "51"}}]}], {}),
        ([{"choices": [{"message": {"content": "51"}}]}], SAID_IT),
        ({"choices": [{"delta": {"content": "51"}}]}, SAID_IT),
        (chat(content=[{"type": "text", "text": ""}]), {}),
        (chat(content=[{"type": "text", "text": "51"}]), SAID_IT),
        (chat(content=[{"type": "thinking", "thinking": "a"}]), THOUGHT_A),
        (chat(reasoning_details=[{"signature": "s"}]), HID_IT),
        (chat(usage={"cached_tokens": 1}) | {"timings": {"cache_n": 4}}, {"cached_tokens": 1}),
        (chat(usage={"cached_tokens": True, "reasoning_tokens": "3"}), {}),
        ({"content": [], "stop_reason": "max_tokens"}, {"cut_off": True, **NO_THOUGHT}),
        (claude({"type": "text", "text": ""}), {}),
        (claude({"type": "redacted_thinking"}), HID_IT),
        (claude({"type": "server_tool_use"}), SAID_IT),
        (claude({"type": "image"}), SAID_IT),
        ([{"type": "message_delta", "delta": {"stop_reason": "end_turn"}}], NO_THOUGHT),
        (converse({"reasoningContent": {"signature": "s"}}), HID_IT),
        (converse({"text": ""}), {}),
        ([{"metadata": {"usage": {"cacheReadInputTokenCount": 2}}}], {"cached_tokens": 2}),
        ([{"usageMetadata": {"thoughtsTokenCount": 2}}], {"reasoning_tokens": 2, **HID_IT}),
        ({"promptFeedback": {}}, NO_THOUGHT),
        ([gemini(thought=True, inlineData={"data": "x"})], {}),
        ([gemini(inlineData={"data": "x"})], SAID_IT),
        ({"object": "interaction", "status": "completed"}, NO_THOUGHT),
        (step(type="function_call"), SAID_IT),
        (step(type="model_output"), {}),
        (step(type="thought", summary=[{"type": "image"}]), {}),
        (step("delta", type="image"), SAID_IT),
        ([{"done": False, "response": "51"}], SAID_IT),
        ([{"done": False, "message": {"tool_calls": [{}]}}], SAID_IT),
        ([{"done": False, "message": {"images": ["x"]}}], SAID_IT),
        ([{"done": True, "message": {}}], NO_THOUGHT),
        (event("reasoning_text.delta", delta="a"), THOUGHT_A),
        (event("output_text.delta", delta="51"), SAID_IT),
        (event("refusal.delta", delta="No."), SAID_IT),
        (event("reasoning_summary_part.added", summary_index=0), {}),
        (event("output_item.done", item=summary("a")), HID_IT),
        (event("output_item.done", item=SAID), SAID_IT),
        (event("output_item.done", item={"type": "mcp_approval_request"}), SAID_IT),
        (event("output_item.done", item={"type": "compaction"}), {}),
        (event("created", response=answers(status="in_progress")), {}),
        (event("completed", response=answers()), NO_THOUGHT),
        (event("created", response=answers(status="in_progress")) + event("completed", response=answers()), NO_THOUGHT),
        (event("output_text.delta", delta="<think>a") + event("completed", response=answers(SAID)), THOUGHT_A),
        ({"output": []}, NO_THOUGHT),
        ({"object": "response", "status": "in_progress"}, {}),
        (answers({"type": "reasoning", "content": [{"text": "a"}], "summary": [{"text": "b"}]}), THOUGHT_A),
        (answers({"type": "reasoning", "content": [{"text": "a"}, {"text": "b"}]}), {"reasoning": "ab", **HID_IT}),
        (answers({"type": "message", "content": [{"refusal": "No."}]}), SAID_IT | NO_THOUGHT),
        (answers({"type": "message", "content": [{"text": "<thi"}, {"text": "nk>a"}]}), THOUGHT_A),
    ],
)
def test_one_part_shows_only_what_it_holds(response, fields):
    assert read_response(response) == evolve(NOTHING, **fields)
# fmt: on


@pytest.mark.parametrize(
    "value",
    [
        {"content": []},
        {"stop_reason": "end_turn"},
        {"message": {}},
        {"status": "ok"},
        {"steps": []},
        {"done": True},
        {"metadata": {}},
        {"choices": 1},
        {"data": {}},
    ],
)
def test_a_key_of_a_response_does_not_make_one(value):
    with pytest.raises(ArgumentError):
        read_response(value)
