"""Reads and edits effort turns: the history items that change the effort in mid-conversation."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from .._apis import APIS
from .._apis.api import EffortTurn, Turns
from .._apis.turns import MODEL_ROLES, find_effort_turns, holds_instead, role_of
from .._base.tiers import MINIMAL, TIERS, Setting, setting_name, squeezed, tier_of_setting
from .._body.edits import Edit, Tree, nest
from .._body.nodes import ABSENT, Body, as_list, as_mapping, dotted, find
from .._body.outline import Question, summarise
from .._core.capabilities import Capabilities
from .._core.formats import EffortField
from .own_fields import meaning
from .request import Request

_OFF = "none"
_SHORT = 8  # Up to this many turns, a plain loop is the quickest.
_LEVEL = EffortField("", "level", off=_OFF)
_REFUSED = Edit(ABSENT, "this request cannot carry an effort turn")
_ADJACENT = Edit(ABSENT, "the host refuses two effort turns in a row, and the later one holds")


class HeldEffort(NamedTuple):
    """What an outline keeps of a history's effort turns."""

    first: Any
    last: Any
    opens: bool  # The first stands before any reply, so it has governed the whole conversation.
    has_native: bool  # Some are of this API's kind, and not left from another's.


@lru_cache(maxsize=64)
def held_effort_question(api: str, words: frozenset[str]) -> Question:
    """The question that finds a body's `HeldEffort`. It answers None if there are no such turns."""
    key, kinds = APIS[api].turns, APIS[api].effort_turns
    native, other = kinds[0].effort[0], kinds[-1].effort[0]
    size = len(kinds[0].blank)

    def ask(body: Body) -> HeldEffort | None:
        turns = body.get(key)
        if type(turns) is not list:
            turns = as_list(turns)
        if len(turns) > _SHORT and _are_small(turns, size):
            return None
        for turn in turns:
            if type(turn) is not dict:
                turn = as_mapping(turn)
            if len(turn) > size and (native in turn or other in turn):
                return _held_effort(turns, kinds, words)
        return None

    return Question((key,), ask)


def _are_small(turns: Turns, size: int) -> bool:
    """Most histories have no turn with enough keys, which `len` shows with no loop of ours."""
    try:
        return max(map(len, turns)) <= size
    except TypeError:  # An SDK's object has no length.
        return False


def _held_effort(
    turns: Turns, kinds: tuple[EffortTurn, ...], words: frozenset[str]
) -> HeldEffort | None:
    found = find_effort_turns(turns, kinds)
    if not found:
        return None
    native = [position for position, kind in found.items() if kind is kinds[0]]
    first, last = (native or [*found])[0], (native or [*found])[-1]
    held = [
        None if holds_instead(turn, kind) else summarise(find(turn, kind.effort), "", words)
        for turn, kind in ((turns[at], found[at]) for at in (first, last))
    ]
    opens = not any(role_of(turns, position) in MODEL_ROLES for position in range(first))
    return HeldEffort(held[0], held[1], opens, bool(native))


def setting_in(word: Any, caps: Capabilities) -> Setting | None:
    """The effort that an effort turn's word names."""
    means = meaning(word, _LEVEL, caps)
    return None if means is True else means


def takes_effort_turns(request: Request) -> bool:
    """Whether this endpoint, with the rest of this body, accepts its API's effort turns."""
    caps = request.caps
    return not request.find("refused", "effort-turns") and any(
        kind.name in caps.outranked_by and request.conditions.isdisjoint(kind.unless)
        for kind in caps.shape.effort_turns[:1]
    )


def turn_word(setting: Setting | None, request: Request) -> str | None:
    """The word that an effort turn should hold for a setting, or None to leave it as it is."""
    caps = request.caps
    if setting is None:
        setting = request.ceiling
    if setting is False and request.may_stop and caps.shape.effort_turns[0].may_be_off:
        return _OFF
    is_checked = caps.known or request.find("refused", "level", MINIMAL)
    if setting is None or (setting == MINIMAL and not is_checked):
        return None
    level = request.level_for(setting)
    return level[1] if level else setting_name(tier_of_setting(setting))


def clamping(request: Request) -> Callable[[Turns], Tree]:
    """The repair that clamps each effort turn where it stands."""
    caps = request.caps
    words = [_OFF, MINIMAL, *(tier.value for tier in TIERS), *caps.spellings.values()]
    clamped = {squeezed(word): turn_word(setting_in(word, caps), request) for word in words}
    return partial(_clamp_each, caps.shape.effort_turns, clamped, turn_word(None, request))


def _clamp_each(
    kinds: tuple[EffortTurn, ...],
    clamped: Mapping[str, str | None],
    for_unknown_words: str | None,
    turns: Turns,
) -> Tree:
    found = find_effort_turns(turns, kinds)
    edits: Tree = {}
    for position, kind in found.items():
        word = find(turns[position], kind.effort)
        if kind is not kinds[0]:
            edits[position] = _without_effort(turns[position], kind, _REFUSED)
        elif found.get(position + 1) is kind and not kind.may_be_adjacent:
            edits[position] = _without_effort(turns[position], kind, _ADJACENT)
        elif holds_instead(turns[position], kind):
            if found_edits := _one_of_the_two(turns[position], kind, for_unknown_words):
                edits[position] = found_edits
        else:
            new = clamped.get(squeezed(str(word)), for_unknown_words)
            if new is not None and new != word:
                edits[position] = nest(kind.effort, Edit(new, "the nearest effort allowed here"))
    return edits


def _one_of_the_two(turn: object, kind: EffortTurn, ceiling_word: str | None) -> Tree:
    """What stands in place of an effort has no limit, so it stays only if there is no ceiling."""
    if ceiling_word:
        level = Edit({kind.effort[-1]: ceiling_word}, "nothing else keeps it under your ceiling")
        return nest(kind.effort[:-1], level)
    has_both = find(turn, kind.effort) is not None
    reason = f"{dotted(kind.instead)} forbids an effort"
    return nest(kind.effort, Edit(ABSENT, reason)) if has_both else {}


def dropping(caps: Capabilities) -> Callable[[Turns], Tree]:
    """The repair that leaves every effort turn out."""

    def repair(turns: Turns) -> Tree:
        found = find_effort_turns(turns, caps.shape.effort_turns)
        return {at: _without_effort(turns[at], kind, _REFUSED) for at, kind in found.items()}

    return repair


def _without_effort(turn: object, kind: EffortTurn, edit: Edit) -> Tree | Edit:
    """Drop a turn, or only its effort if it also carries text or tools."""
    mark = next(iter(kind.blank))
    rest = (v for key, v in as_mapping(turn).items() if key not in (mark, "id", kind.effort[0]))
    return {kind.effort[0]: edit} if any(rest) else edit
