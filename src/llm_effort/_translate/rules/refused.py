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


def refused(draft: Draft) -> None:
    """Remove the refused fields and sampling parameters, and name those that will be missed."""
    missed = set()
    for removal in refused_in(_modes(draft), draft.caps):
        for found in draft.outline.at(removal.path):
            if not _applies(removal, found, draft):
                continue
            if found.value == SOME_ITEMS:
                draft.repairs.append(ListRepair(found.path, partial(_other_items, removal)))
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
    if removal.word and str(found.value) != removal.word:
        return False
    return not (draft.effort.is_own and _passes(removal, found, draft))


def _passes(removal: Removal, found: Found, draft: Draft) -> bool:
    """Whether the host is known to let this value pass."""
    request, name = draft.request, removal.parameter
    if found.value is None or (name and request.find("tolerated", "parameter", name)):
        return True
    if not name or removal.when or not isinstance(found.value, int | float):
        return False
    ranges = (each.values for each in request.find("allowed", "parameter", name))
    return any(least <= found.value <= most for least, most in ranges)


def _other_items(removal: Removal, items: Turns) -> Edit:
    word = removal.path.partition("[")[2].rstrip("]")
    return Edit([item for item in items if not item_starts_with(item, word)], removal.reason)
