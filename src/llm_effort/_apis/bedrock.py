"""Amazon Bedrock's Converse API. InvokeModel takes each maker's own body instead."""

from collections.abc import Callable

from .._body.edits import Edit, Tree
from .._body.nodes import ABSENT, Body, as_list, as_mapping, find, split
from .._body.outline import Question
from .anthropic import BINDING_BETA, MESSAGES, interleaves
from .api import Api, Repair, Turn, Turns
from .conditions import forced_tool_questions, is_set
from .openai_chat import CHAT
from .replies import Event, ReplyReader, Tally, parts_of
from .turns import (
    EMPTIED,
    UNREADABLE,
    each_reply,
    prefill_question,
    role_of,
    without_blocks,
)

_ROOT = "additionalModelRequestFields"
_BETAS = f"{_ROOT}.anthropic_beta"
_STREAMED = (("contentBlockStart", "start"), ("contentBlockDelta", "delta"))
_EVENTS = {
    "messageStart",
    "contentBlockStart",
    "contentBlockDelta",
    "contentBlockStop",
    "messageStop",
}
_JOINED = "the host refuses two user turns in a row, so they are joined"


def _is_unsigned(block: Turn) -> bool:
    text = "reasoningContent" in block and find(block, ("reasoningContent", "reasoningText"))
    return bool(text) and (not find(text, ("signature",)) or find(text, ("text",)) is None)


_drop_unsigned = without_blocks(
    _is_unsigned, Edit(ABSENT, "the host refuses reasoning that has no signature or no text")
)
_drop_reasoning = without_blocks(lambda block: "reasoningContent" in block, UNREADABLE)


def _alternating(mend: Callable[[Turn], Tree | Edit | None]) -> Callable[[Turns], Tree]:
    """Mend each reply, and join the user's turns on both sides of one that is dropped."""
    mend_each = each_reply(mend)

    def repair(turns: Turns) -> Tree:
        edits = mend_each(turns)
        joined_to: dict[int, int] = {}
        for dropped in [position for position, edit in edits.items() if edit is EMPTIED]:
            before, after = dropped - 1, dropped + 1
            if role_of(turns, before) == role_of(turns, after) == "user":
                first = joined_to[after] = joined_to.get(before, before)
                held = edits[first]["content"].value if first in edits else _blocks(turns[first])
                edits[first] = {"content": Edit([*held, *_blocks(turns[after])], _JOINED)}
                edits[after] = Edit(ABSENT, _JOINED)
        return edits

    return repair


def _blocks(turn: object) -> Turns:
    content = find(turn, ("content",))
    return [{"text": content}] if isinstance(content, str) else as_list(content)


def invoked_api(body: Body) -> Api | None:
    """The API whose body InvokeModel was given, or None for a maker's own that we cannot set."""
    if "anthropic_version" in body:
        return MESSAGES
    is_novas = "inferenceConfig" in body or "schemaVersion" in body
    return CHAT if "messages" in body and not is_novas else None


def _is_reply(event: Event) -> bool:
    is_usage = len(event) == 1 and "usage" in as_mapping(event.get("metadata"))
    return is_usage or "stopReason" in event or not _EVENTS.isdisjoint(event)


def _read_reply(event: Event, tally: Tally) -> None:
    blocks = parts_of(find(event, ("output", "message", "content")))
    blocks += (as_mapping(find(event, path)) for path in _STREAMED if path[0] in event)
    for block in blocks:
        reasoning = as_mapping(block.get("reasoningContent"))
        text = as_mapping(reasoning.get("reasoningText", reasoning))
        tally.think(text.get("text"), text.get("signature") or reasoning.get("redactedContent"))
        tally.say(block.get("text"))
        tally.answer(block.keys() - {"text", "reasoningContent"})
    tally.stop_for(as_mapping(event.get("messageStop", event)).get("stopReason"))
    usage = as_mapping(find(event.get("metadata", event), ("usage",)))
    tally.count(cached=usage.get("cacheReadInputTokens", usage.get("cacheReadInputTokenCount")))


CONVERSE = Api(
    name="bedrock-converse",
    reply=ReplyReader(_is_reply, _read_reply, ("max_tokens",)),
    home="bedrock",
    turns="messages",
    marks=("modelId", "messages", "system", "inferenceConfig", "toolConfig"),
    telltales=("modelId", "inferenceConfig", _ROOT),
    endpoints=("*/converse", "*/converse-stream"),
    cap_paths=("inferenceConfig.maxTokens",),
    sampling={
        "temperature": ("inferenceConfig.temperature",),
        "top_p": ("inferenceConfig.topP",),
        "top_k": (f"{_ROOT}.topK", f"{_ROOT}.inferenceConfig.topK"),
        "stop": ("inferenceConfig.stopSequences",),
    },
    root=_ROOT,
    extensible=True,
    effort_varies=True,
    conditions={
        **forced_tool_questions("toolConfig.toolChoice"),
        "prefill": prefill_question(
            "messages", lambda turn, _: _drop_unsigned(turn) is not EMPTIED
        ),
        "temperature": is_set("inferenceConfig.temperature"),
        "interleaved": Question((_ROOT,), lambda body: interleaves(find(body, split(_BETAS)))),
    },
    repairs={"drop-unsigned": Repair(_alternating(_drop_unsigned))},
    forget_reasoning=_alternating(_drop_reasoning),
    betas={f"{_ROOT}.thinking.block_binding": BINDING_BETA},
    beta_list=_BETAS,
)
