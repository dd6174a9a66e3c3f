"""OpenAI's Responses API, whose history is a flat list of items."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from .._body.edits import Edit, Tree
from .._body.nodes import ABSENT, Body, as_list, as_mapping, find
from .._body.outline import Question
from .api import Api, EffortTurn, Repair, Turn, Turns
from .conditions import USUAL_QUESTIONS
from .replies import Event, ReplyReader, Tally, kind_of, parts_of
from .turns import PADDED, UNREADABLE, role_of

_CALLS = ("function_call", "custom_tool_call")
_BETWEEN_SUMMARIES = "\n\n"
_UNSTORED = Edit(ABSENT, "with store false, the host cannot find reasoning by its id")
_FOREIGN = Edit(ABSENT, "the host refuses another model's reasoning text")
_ORPHANED = Edit(ABSENT, "the id ties this item to reasoning that was removed")


def _mending_reasoning(mend: Callable[[Turn], Tree | Edit | None]) -> Callable[[Turns], Tree]:
    """A repair that mends each reasoning item.

    The host refuses a reply whose id points to reasoning that is gone, so where an item is
    dropped, the ids of the reply that follows it go too.
    """

    def repair(turns: Turns) -> Tree:
        edits: Tree = {}
        orphaned = False
        for position, turn in enumerate(turns):
            item = turn if type(turn) is dict else as_mapping(turn)
            kind = item.get("type")
            if kind == "reasoning":
                if edit := mend(item):
                    edits[position] = edit
                orphaned = isinstance(edit, Edit)
            elif orphaned:
                orphaned = item.get("role") == "assistant" or kind in _CALLS
                if orphaned and "id" in item:
                    edits[position] = {"id": _ORPHANED}
        return edits

    return repair


def _drop_unstored(item: Turn) -> Edit | None:
    return None if item.get("encrypted_content") else _UNSTORED


def _drop_text(item: Turn) -> Tree | Edit | None:
    if not item.get("content"):
        return None
    return {"content": _FOREIGN} if item.get("encrypted_content") else _FOREIGN


def _is_the_models(item: object) -> bool:
    return find(item, ("role",)) == "assistant" or find(item, ("type",)) in ("reasoning", *_CALLS)


def _lead_with_reasoning(items: Turns) -> Tree | Edit:
    """Have each of the model's steps since the last user turn start with a reasoning item."""
    start = len(items)
    while start and role_of(items, start - 1) != "user":
        start -= 1
    mended: list[Any] = []
    for is_a_step, run in groupby(items[start:], _is_the_models):
        step = [*run]
        if is_a_step:
            step.sort(key=lambda item: find(item, ("type",)) != "reasoning")
        if is_a_step and find(step[0], ("type",)) != "reasoning":
            # Empty text is refused, and the model starts to copy a filler that never changes.
            text = {"type": "reasoning_text", "text": f"Step {start + len(mended)}."}
            step.insert(0, {"type": "reasoning", "summary": [], "content": [text]})
        mended += step
    return {} if mended == [*items[start:]] else Edit([*items[:start], *mended], PADDED)


def _manages_context(body: Body) -> bool:
    """Whether the host may itself rewrite or fork the history, which would lose effort turns."""
    edits = as_list(body.get("context_management"))
    return bool(
        find(body, ("reasoning", "mode")) == "pro"
        or body.get("truncation") == "auto"
        or find(body, ("multi_agent", "enabled"))
        or any(find(edit, ("type",)) == "compaction" for edit in edits)
    )


def _is_reply(event: Event) -> bool:
    is_whole = isinstance(event.get("output"), list | tuple) or event.get("object") == "response"
    return is_whole or kind_of(event).startswith("response.") or kind_of(event) == "keepalive"


def _read_reply(event: Event, tally: Tally) -> None:
    kind = kind_of(event)
    if kind in ("response.reasoning_summary_text.delta", "response.reasoning_text.delta"):
        tally.think(event.get("delta"))
    elif kind in ("response.output_text.delta", "response.refusal.delta"):
        tally.say(event.get("delta"))
    elif kind == "response.reasoning_summary_part.added" and event.get("summary_index"):
        tally.think(_BETWEEN_SUMMARIES)
    elif kind == "response.output_item.done":
        _read_items([as_mapping(event.get("item"))], tally, is_repeated=True)
    elif "response" in event or not kind:
        response = as_mapping(event.get("response", event))
        if response.get("output"):  # It holds every item once more.
            tally.repeated.clear()
        _read_items(parts_of(response.get("output")), tally, is_repeated="response" in event)
        if response.get("status") in ("in_progress", "queued"):
            tally.may_have_reasoned |= "response" not in event  # A background one is not done.
        else:
            tally.stop_for(find(response, ("incomplete_details", "reason")) or "done")
        tally.count(
            find(response, ("usage", "output_tokens_details", "reasoning_tokens")),
            find(response, ("usage", "input_tokens_details", "cached_tokens")),
        )


def _read_items(items: list[Event], tally: Tally, is_repeated: bool) -> None:
    for item in items:
        parts = parts_of(item.get("content"))
        if kind_of(item) == "reasoning":
            tally.may_have_reasoned = True  # Without text or a count, the item alone proves little.
            text = "".join(_texts(parts)) or _BETWEEN_SUMMARIES.join(
                _texts(parts_of(item.get("summary")))
            )
            (tally.repeated.append if is_repeated else tally.think)(text)
        elif kind_of(item) != "message":
            tally.answer(kind_of(item).endswith(("_call", "_request")))
        elif not is_repeated:
            tally.say("".join(_texts(parts)))
        elif not tally.texts:
            tally.answer("".join(_texts(parts)).strip())


def _texts(parts: list[Event]) -> list[str]:
    texts = (part.get("text") or part.get("refusal") for part in parts)
    return [text for text in texts if isinstance(text, str)]


RESPONSES = Api(
    name="openai-responses",
    reply=ReplyReader(_is_reply, _read_reply, ("max_output_tokens",)),
    home="compatible",
    turns="input",
    marks=(
        *("model", "input", "instructions", "max_output_tokens", "conversation", "text"),
        "truncation",
    ),
    telltales=("input", "previous_response_id"),
    endpoints=("*/responses",),
    base_paths=("*/openai*", "*/responses/*"),
    cap_paths=("max_output_tokens",),
    sampling={"logprobs": ("logprobs", "include[message.output_text.logprobs]")},
    extensible=True,
    foreign=("reasoning_effort",),
    conditions={
        **USUAL_QUESTIONS,
        "managed-context": Question(
            ("reasoning", "truncation", "multi_agent", "context_management"), _manages_context
        ),
    },
    repairs={
        "drop-unstored": Repair(_mending_reasoning(_drop_unstored), "unstored"),
        "lead-with-reasoning": Repair(_lead_with_reasoning, "thinking+tools"),
        "drop-reasoning-text": Repair(_mending_reasoning(_drop_text)),
    },
    forget_reasoning=_mending_reasoning(lambda item: UNREADABLE),
    effort_turns=(
        EffortTurn(
            name="configuration-update",
            blank={"type": "configuration_update"},
            effort=("reasoning", "effort"),
            instead=("reasoning", "experimental", "persistent"),
            may_be_off=True,
            unless=("managed-context",),
            unseen_after=("previous_response_id", "conversation"),
        ),
    ),
    awaits_tool=lambda item: item.get("type") in _CALLS,
    sdk_keywords=("reasoning",),
    sdk_lacks=("top_k",),
)
