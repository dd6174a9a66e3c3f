"""One answer in each API's shape, whole and as a stream: it thinks "Hm, 3x17" and says "51".

The shapes follow the SDKs' types. Where an API counts them, 7 tokens are reasoning and 5 cached.
"""

from urllib.parse import urlsplit

THOUGHT, PIECES = "Hm, 3x17", ["Hm, ", "3x17"]

_CHAT = {"id": "c1", "created": 1, "model": "m"}
_CHAT_USAGE = {"prompt_tokens": 9, "completion_tokens": 8, "total_tokens": 17, "completion_tokens_details": {"reasoning_tokens": 7}, "prompt_tokens_details": {"cached_tokens": 5}}  # fmt: skip


def _chunk(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {**_CHAT, "object": "chat.completion.chunk", "choices": [choice]}


# fmt: off
_REASONING = {"id": "rs_1", "type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]}
_TEXT = {"id": "m1", "type": "message", "role": "assistant", "status": "completed", "content": [{"type": "output_text", "text": "51", "annotations": []}]}
_RESPONSE = {
    "id": "r1", "object": "response", "created_at": 1, "model": "m", "status": "completed", "output": [_REASONING, _TEXT],
    "parallel_tool_calls": True, "tool_choice": "auto", "tools": [],
    "usage": {"input_tokens": 9, "output_tokens": 8, "total_tokens": 17, "input_tokens_details": {"cached_tokens": 5, "cache_write_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 7}},
}
_CLAUDE_USAGE = {"input_tokens": 4, "output_tokens": 8, "cache_read_input_tokens": 5, "output_tokens_details": {"thinking_tokens": 7}}
_MESSAGE = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn", "usage": _CLAUDE_USAGE}
_GEMINI_END = {"usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 1, "thoughtsTokenCount": 7, "cachedContentTokenCount": 5}}
_INTERACTION = {"id": "i1", "status": "completed", "model": "m", "usage": {"total_thought_tokens": 7, "total_cached_tokens": 5}}
_CONVERSE_END = {"usage": {"inputTokens": 4, "outputTokens": 8, "totalTokens": 17, "cacheReadInputTokens": 5}, "metrics": {"latencyMs": 1}}
_COHERE_END = {"finish_reason": "COMPLETE", "usage": {"cached_tokens": 5}}


def _gemini(*parts, **end):
    return {"candidates": [{"content": {"role": "model", "parts": [*parts]}, **end}]}


WHOLE = {
    "openai-chat": {**_CHAT, "object": "chat.completion", "usage": _CHAT_USAGE, "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "51", "reasoning_content": THOUGHT}}]},
    "openai-responses": _RESPONSE,
    "anthropic-messages": {**_MESSAGE, "content": [{"type": "thinking", "thinking": THOUGHT, "signature": "s"}, {"type": "text", "text": "51"}]},
    "bedrock-converse": {"output": {"message": {"role": "assistant", "content": [{"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": "s"}}}, {"text": "51"}]}}, "stopReason": "end_turn", **_CONVERSE_END},
    "gemini": {**_gemini({"text": THOUGHT, "thought": True}, {"text": "51"}, finishReason="STOP"), **_GEMINI_END},
    "gemini-interactions": {**_INTERACTION, "steps": [{"type": "thought", "signature": "s", "summary": [{"type": "text", "text": THOUGHT}]}, {"type": "model_output", "content": [{"type": "text", "text": "51"}]}]},
    "ollama": {"model": "m", "message": {"role": "assistant", "content": "51", "thinking": THOUGHT}, "done": True, "done_reason": "stop"},
    "cohere": {"id": "c1", "message": {"role": "assistant", "content": [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": "51"}]}, **_COHERE_END},
}
STREAMS = {
    "openai-chat": [*(_chunk({"role": "assistant", "reasoning_content": piece}) for piece in PIECES), _chunk({"content": "51"}, "stop"), {**_chunk({}), "choices": [], "usage": _CHAT_USAGE}],
    "openai-responses": [
        {"type": "response.created", "response": {**_RESPONSE, "status": "in_progress", "output": [], "usage": None}},
        {"type": "response.output_item.added", "output_index": 0, "item": {**_REASONING, "summary": []}},
        *({"type": "response.reasoning_summary_text.delta", "item_id": "rs_1", "output_index": 0, "summary_index": 0, "delta": piece} for piece in PIECES),
        {"type": "response.output_item.done", "output_index": 0, "item": _REASONING},
        {"type": "response.output_text.delta", "item_id": "m1", "output_index": 1, "content_index": 0, "delta": "51"},
        {"type": "response.completed", "response": _RESPONSE},
    ],
    "anthropic-messages": [
        {"type": "message_start", "message": {**_MESSAGE, "content": [], "stop_reason": None, "usage": {"input_tokens": 4, "output_tokens": 1, "cache_read_input_tokens": 5}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": "", "signature": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": piece}} for piece in PIECES),
        {"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "s"}},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": "51"}},
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 8, "output_tokens_details": {"thinking_tokens": 7}}},
        {"type": "message_stop"},
    ],
    "bedrock-converse": [
        {"messageStart": {"role": "assistant"}},
        *({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"reasoningContent": {"text": piece}}}} for piece in PIECES),
        {"contentBlockStop": {"contentBlockIndex": 0}},
        {"contentBlockDelta": {"contentBlockIndex": 1, "delta": {"text": "51"}}},
        {"contentBlockStop": {"contentBlockIndex": 1}},
        {"messageStop": {"stopReason": "end_turn"}},
        {"metadata": _CONVERSE_END},
    ],
    "gemini": [*(_gemini({"text": piece, "thought": True}) for piece in PIECES), {**_gemini({"text": "51"}, finishReason="STOP"), **_GEMINI_END}],
    "gemini-interactions": [
        {"event_type": "step.start", "index": 0, "step": {"type": "thought"}},
        *({"event_type": "step.delta", "index": 0, "delta": {"type": "thought_summary", "content": {"type": "text", "text": piece}}} for piece in PIECES),
        {"event_type": "step.start", "index": 1, "step": {"type": "model_output"}},
        {"event_type": "step.delta", "index": 1, "delta": {"type": "text", "text": "51"}},
        {"event_type": "interaction.completed", "interaction": _INTERACTION},
    ],
    "ollama": [*({"message": {"role": "assistant", "content": "", "thinking": piece}, "done": False} for piece in PIECES), {"message": {"role": "assistant", "content": "51"}, "done": True, "done_reason": "stop"}],
    "cohere": [
        {"type": "message-start", "id": "c1", "delta": {"message": {"role": "assistant"}}},
        *({"type": "content-delta", "index": 0, "delta": {"message": {"content": {"thinking": piece}}}} for piece in PIECES),
        {"type": "content-delta", "index": 1, "delta": {"message": {"content": {"text": "51"}}}},
        {"type": "message-end", "delta": _COHERE_END},
    ],
}
_PATHS = {
    "/responses": "openai-responses", "/messages": "anthropic-messages", "predict": "anthropic-messages", "/invoke": "anthropic-messages",
    "/converse": "bedrock-converse", "generatecontent": "gemini", "/interactions": "gemini-interactions", "/api/chat": "ollama", "/v2/chat": "cohere",
}
# fmt: on


def to(request):
    """The reply for a request's path, as a list of events if it streams."""
    path = urlsplit(request.path).path.lower()
    if path.endswith("response-stream"):
        return []
    api = next((api for part, api in _PATHS.items() if part in path), "openai-chat")
    streams = "stream" in path or b'"stream":true' in request.content.replace(b" ", b"")
    return (STREAMS if streams else WHOLE)[api]
