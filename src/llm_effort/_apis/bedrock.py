"""Amazon Bedrock's Converse API. InvokeModel takes each maker's own body instead."""

from collections.abc import Callable

from .._body.edits import Edit, Tree
from .._body.nodes import ABSENT, as_list, find, split
from .._body.outline import Question
from .anthropic import BINDING_BETA, interleaves
from .api import Api, Repair, Turn, Turns
from .conditions import forced_tool_questions, is_set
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


CONVERSE = Api(
    name="bedrock-converse",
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
