"""Anthropic's Messages API, as Anthropic, the clouds and compatible hosts serve it."""

from .._body.edits import Edit, Tree
from .._body.nodes import Body, as_list, as_mapping, find, first_item, item_starts_with
from .._body.outline import Question
from .api import Api, EffortTurn, Repair, Threads, Turn
from .conditions import USUAL_QUESTIONS, Given, constant, is_set
from .replies import Event, ReplyReader, Tally, kind_of, parts_of
from .turns import (
    EMPTIED,
    PADDED,
    UNREADABLE,
    UNSIGNED,
    each_reply,
    prefill_question,
    without_blocks,
)

BETA_HEADER = "anthropic-beta"
_VERSION_HEADER = "anthropic-version"
CONDITION_HEADERS = (BETA_HEADER, _VERSION_HEADER)
BINDING_BETA = "thinking-binding-controls-2026-08-01"
# From this `anthropic-version` on, sampling parameters are refused for every model.
_STRICT_VERSION = "2026-10-21"
_THINKING_BLOCKS = ("thinking", "redacted_thinking")
_PAUSING_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use", "compaction")
_OWN_BLOCKS = ("tool_use", "tool_result", "image", *_THINKING_BLOCKS)
# Besides ping, these are from the anthropic package's stream helper, and repeat the deltas.
_OTHER_EVENTS = ("ping", "text", "thinking", "signature", "input_json", "citation")
# A body with one of these resumes or compacts a reply, so it may end on the assistant's turn.
_RESUMING = (("compaction",), ("resumption", "token"), ("fallback_credit_token",))

SYSTEM_MESSAGE = EffortTurn(
    name="system-message",
    blank={"role": "system", "content": []},
    effort=("output_config", "effort"),
    beta="mid-conversation-output-config-2026-07-01",
    may_be_adjacent=True,
    unless=("thread-without-turns",),
)
# OpenRouter's form for Chat. It is here because the two share the key `messages`.
CHAT_UPDATE = EffortTurn(
    name="configuration-update",
    blank={"role": "system", "content": ""},
    effort=("configuration_update", "reasoning", "effort"),
    may_be_off=True,
    unless=("managed-context",),
)


def is_strict_version(version: object) -> bool:
    """Whether an API version, with or without a cloud's prefix, refuses all sampling."""
    return isinstance(version, str) and version[-len(_STRICT_VERSION) :] >= _STRICT_VERSION


def interleaves(betas: object) -> bool:
    """Whether a list of betas lets a budget exceed the output cap."""
    return any(item_starts_with(beta, "interleaved-thinking") for beta in as_list(betas))


def betas_in(headers: Body) -> list[str]:
    """The betas that some headers ask for. Their names must be in lower case."""
    listed = headers.get(BETA_HEADER)
    return listed.replace(",", " ").split() if isinstance(listed, str) else []


def conditions_in_headers(headers: Body) -> Given:
    """The conditions that hold for a request with these headers, whatever its body."""
    given: Given = ()
    if is_strict_version(headers.get(_VERSION_HEADER)):
        given += (("versioned", True),)
    if BETA_HEADER in headers and interleaves(betas_in(headers)):
        given += (("interleaved", True),)
    return given


def looks_like_messages(body: Body) -> bool | None:
    """Tell Messages from Chat by the outer turns and the first tool. None if they do not tell."""
    turns = body.get("messages")
    if type(turns) is not list:
        turns = as_list(turns)
    if turns:
        first, last = turns[0], turns[-1]
        if type(first) is not dict or type(last) is not dict:
            first, last = as_mapping(first), as_mapping(last)
        content = last.get("content")
        if type(content) is not str and first_item(content).get("type") in _OWN_BLOCKS:
            return True
        # Messages has no system prompt among its turns, but an effort turn may stand first.
        if first.get("role") in ("system", "developer") and "output_config" not in first:
            return False
        if last.get("role") == "tool":
            return False
    if "tools" not in body:
        return None
    tool = first_item(body["tools"])
    return "input_schema" in tool or (False if "function" in tool else None)


def _block_types(turn: Turn) -> list[object]:
    return [find(block, ("type",)) for block in as_list(turn.get("content"))]


def _is_unsigned(block: Turn) -> bool:
    return block.get("type") == "thinking" and not block.get("signature")


_drop_unsigned = without_blocks(_is_unsigned, UNSIGNED)
drop_thinking = without_blocks(lambda block: block.get("type") in _THINKING_BLOCKS, UNREADABLE)


def _is_prefill(turn: Turn, body: Body) -> bool:
    """A paused tool call is no prefill, nor is a turn that the repair will drop."""
    return not (
        any(find(body, path) is not None for path in _RESUMING)
        or any(kind in _PAUSING_BLOCKS for kind in _block_types(turn))
        or _drop_unsigned(turn) is EMPTIED
    )


def _awaits_tool(turn: Turn) -> bool:
    """Tool results are not new input, so the loop is still open after them."""
    kinds = _block_types(turn)
    return "tool_use" in kinds or (bool(kinds) and all(kind == "tool_result" for kind in kinds))


def _pad_thinking_block(turn: Turn) -> Tree | None:
    kinds = _block_types(turn)
    if "tool_use" not in kinds or "thinking" in kinds:
        return None
    empty = {"type": "thinking", "thinking": "", "signature": ""}
    return {"content": Edit([empty, *turn["content"]], PADDED)}


def _is_reply(event: Event) -> bool:
    kind = kind_of(event)
    is_whole = "content" in event and (kind == "message" or "stop_reason" in event)
    return is_whole or kind.startswith(("message_", "content_block_")) or kind in _OTHER_EVENTS


def _read_reply(event: Event, tally: Tally) -> None:
    kind = kind_of(event)
    if kind == "content_block_delta":
        _read_block(as_mapping(event.get("delta")), tally)
    elif kind == "content_block_start":
        _read_block(as_mapping(event.get("content_block")), tally)
    elif kind in ("message", "", "message_start", "message_delta"):
        message = as_mapping(event.get("message", event))
        for block in parts_of(message.get("content")):
            _read_block(block, tally)
        tally.stop_for(as_mapping(event.get("delta", message)).get("stop_reason"))
        tally.count(
            find(message, ("usage", "output_tokens_details", "thinking_tokens")),
            find(message, ("usage", "cache_read_input_tokens")),
        )


def _read_block(block: Event, tally: Tally) -> None:
    kind = kind_of(block)
    tally.think(block.get("thinking"), block.get("signature") or kind == "redacted_thinking")
    tally.say(block.get("text"))
    tally.answer(kind.endswith("tool_use") or kind == "image")


MESSAGES = Api(
    name="anthropic-messages",
    reply=ReplyReader(_is_reply, _read_reply, ("max_tokens",)),
    home="compatible",
    turns="messages",
    marks=(
        *("model", "messages", "max_tokens", "system", "stop_sequences", "tool_choice"),
        *("temperature", "anthropic_version", "anthropic_beta", "betas", "context_management"),
        *("output_format", "mcp_servers", "compaction", "resumption", "fallback_credit_token"),
    ),
    telltales=("anthropic_version",),
    requires=("max_tokens",),
    endpoints=("*/messages", "*/publishers/anthropic/*predict", "*/model/*anthropic.*/invoke*"),
    base_paths=("*/anthropic*", "*/messages/*"),
    cap_paths=("max_tokens", "max_completion_tokens"),
    cap="max_tokens",
    sampling={"stop": ("stop_sequences",)},
    extensible=True,
    conditions={
        **USUAL_QUESTIONS,
        "prefill": prefill_question("messages", _is_prefill),
        "versioned": Question(
            ("anthropic_version",), lambda body: is_strict_version(body.get("anthropic_version"))
        ),
        "interleaved": Question(
            ("betas", "anthropic_beta"),
            lambda body: interleaves(body.get("betas")) or interleaves(body.get("anthropic_beta")),
        ),
        "invoke-model": is_set("anthropic_version"),
        "no-invoke-model": Question(
            ("anthropic_version",), lambda body: body.get("anthropic_version") is None
        ),
        "thread-without-turns": constant(False),  # Only an attached client can know.
    },
    repairs={
        "drop-unsigned": Repair(each_reply(_drop_unsigned, blocks_only=True)),
        "pad-thinking-blocks": Repair(each_reply(_pad_thinking_block), "thinking"),
    },
    forget_reasoning=each_reply(drop_thinking),
    effort_turns=(SYSTEM_MESSAGE, CHAT_UPDATE),
    awaits_tool=_awaits_tool,
    threads=Threads(
        "thread", "previous_message_id", ("thinking", "output_config", "context_management")
    ),
    betas={"thinking.block_binding": BINDING_BETA},
    beta_list="anthropic_beta",
    sdk_keywords=("thinking", "output_config"),
    sdk_lacks=("temperature", "top_p", "top_k"),
)
