"""What the endpoint refuses beside the effort goes."""

from functools import partial

from ..._apis.api import Turns
from ..._base.notes import Code
from ..._body.edits import Edit
from ..._body.nodes import item_starts_with
from ..._body.outline import ALL_ITEMS, SOME_ITEMS, Found
from ..._core.formats import VISIBLE
from ..._core.removals import Removal, refused_in
from ..draft import Draft, ListRepair

_LEFT_OUT = "left out beside an effort of ours, though the host would let it pass"


def refused(draft: Draft) -> None:
    """Remove the refused fields and sampling parameters, and name those that will be missed."""
    missed = set()
    for removal in refused_in(_modes(draft), draft.caps):
        for found in draft.outline.at(removal.path):
            if not _applies(removal, found, draft):
                continue
            if _is_tolerated(removal, draft):
                removal = removal._replace(reason=_LEFT_OUT)
            if found.value == SOME_ITEMS:
                repair = partial(_other_items, removal)
                draft.repairs.append(ListRepair(removal.path, found.path, repair))
            else:
                draft.remove(found.path, removal.reason)
            name = removal.parameter
            if name in VISIBLE and found.value not in (None, "", VISIBLE[name]):
                missed.add(name)
    if missed:
        draft.note(
            Code.VISIBLE_LOSS,
            f"the model refuses {' and '.join(sorted(missed))}, and the removal changes what comes"
            " back; do without, or use another model",
        )


def _modes(draft: Draft) -> frozenset[str]:
    caps, effort = draft.caps, draft.effort
    if effort.is_own:
        return caps.modes_at(False if effort.at_most is False else effort.tier or caps.default)
    modes = caps.modes_at(effort.tier)
    if effort.tier is False and draft.in_force.tier:  # A turn has it reason under a top-level off.
        modes |= caps.modes_at(draft.in_force.tier)
    return modes


def _applies(removal: Removal, found: Found, draft: Draft) -> bool:
    if not draft.request.conditions.issuperset(removal.when):
        return False
    if "[" in removal.path and found.value not in (SOME_ITEMS, ALL_ITEMS):
        return False
    if removal.word and removal.word != ("null" if found.value is None else str(found.value)):
        return False
    effort = draft.effort
    if _is_tolerated(removal, draft):
        return bool(effort.values) and not effort.is_own
    if found.value is None:
        return not effort.is_own or bool(removal.word)
    return not _is_allowed(removal, found.value, draft)


def _is_tolerated(removal: Removal, draft: Draft) -> bool:
    name = removal.parameter
    return bool(name and draft.request.find("tolerated", "parameter", name))


def _is_allowed(removal: Removal, value: object, draft: Draft) -> bool:
    """A parameter's only value does nothing, so it stays only beside the caller's own effort."""
    if not removal.parameter or removal.when or not isinstance(value, int | float):
        return False
    ranges = (each.values for each in draft.request.find("allowed", "parameter", removal.parameter))
    return any(low <= value <= high and (low < high or draft.effort.is_own) for low, high in ranges)


def _other_items(removal: Removal, items: Turns) -> Edit:
    word = removal.path.partition("[")[2].rstrip("]")
    return Edit([item for item in items if not item_starts_with(item, word)], removal.reason)
