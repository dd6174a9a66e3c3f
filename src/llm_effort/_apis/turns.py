"""What the APIs' modules share for reading and repairing a list of turns."""

from collections.abc import Callable
from typing import Any

from .._body.edits import Edit, Tree
from .._body.nodes import ABSENT, Body, as_list, as_mapping, find
from .._body.outline import Question
from .api import EffortTurn, Turn, Turns

MODEL_ROLES = ("assistant", "model")
EMPTIED = Edit(ABSENT, "the turn held nothing but reasoning that the host refuses")
UNREADABLE = Edit(ABSENT, "the host cannot read this reasoning")
UNSIGNED = Edit(ABSENT, "the host refuses reasoning that has no signature")
PADDED = "the host refuses this turn without its reasoning"


def each_reply(
    mend: Callable[[Turn], Tree | Edit | None], *, blocks_only: bool = False
) -> Callable[[Turns], Tree]:
    """Make a repair of a whole conversation from one that mends a turn that the model wrote.

    With `blocks_only`, it is known to leave alone a turn whose content is a string.
    """

    def edits(turns: Turns) -> Tree:
        found, position = {}, 0  # For a short history, `enumerate` would cost as much as the loop.
        for turn in turns if not blocks_only or _has_blocks(turns) else ():
            fields = turn if type(turn) is dict else as_mapping(turn)
            if fields.get("role") in MODEL_ROLES and (edit := mend(fields)):
                found[position] = edit
            position += 1  # noqa: SIM113
        return found

    return edits


def _has_blocks(turns: Turns) -> bool:
    try:
        for turn in turns:
            if turn["content"].__class__ is not str:
                return True
    except TypeError, LookupError:  # It is an SDK's object, or it lacks content.
        return True
    return False


def without_blocks(unwanted: Callable[[Turn], bool], edit: Edit) -> Callable[[Turn], Any]:
    """Mend a turn by dropping some of its content blocks, or the turn if nothing else is in it."""

    def mend(turn: Turn) -> Tree | Edit | None:
        blocks = as_list(turn.get("content"))
        dropped = {}
        for position, block in enumerate(blocks):
            if unwanted(block if type(block) is dict else as_mapping(block)):
                dropped[position] = edit
        if not dropped:
            return None
        rest = (block for position, block in enumerate(blocks) if position not in dropped)
        return {"content": dropped} if any(find(b, ("text",)) != "" for b in rest) else EMPTIED

    return mend


def role_of(turns: Turns, position: int) -> object:
    """The role of the turn at a position, or None if there is no such turn."""
    return find(turns[position], ("role",)) if 0 <= position < len(turns) else None


def prefill_question(key: str, is_prefill: Callable[[Turn, Body], bool]) -> Question:
    """Whether the last turn is the model's own, and one that `is_prefill` counts."""

    def ask(body: Body) -> bool:
        turns = body.get(key)
        if type(turns) is not list:
            turns = as_list(turns)
        if not turns:
            return False
        last = turns[-1] if type(turns[-1]) is dict else as_mapping(turns[-1])
        return last.get("role") in MODEL_ROLES and is_prefill(last, body)

    return Question((key,), ask)


def holds_instead(turn: object, kind: EffortTurn) -> bool:
    """Whether an effort turn sets something that rules an effort out."""
    return bool(kind.instead and find(turn, kind.instead))


def find_effort_turns(turns: Turns, kinds: tuple[EffortTurn, ...]) -> dict[int, EffortTurn]:
    """The positions of a conversation's effort turns, each with its kind."""
    key, mark = next(iter(kinds[0].blank.items()))
    found = {}
    for position, turn in enumerate(turns):
        fields = turn if type(turn) is dict else as_mapping(turn)
        if fields.get(key) == mark:
            for kind in kinds:
                if find(fields, kind.effort) is not None or holds_instead(fields, kind):
                    found[position] = kind
    return found
