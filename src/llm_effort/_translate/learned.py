"""Has whatever a lesson changes say so, by comparison with the draft that lacks the lesson."""

from functools import partial
from typing import Any

from .._apis.api import Turns
from .._base.notes import Code, Note
from .._body.edits import Edit, Tree
from .draft import Draft, ListRepair
from .effort import is_within

LEARNED = " (learned from an error)"


def mark_learned(draft: Draft, untaught: Draft) -> None:
    """Add the mark to each edit, repair and note that the tables alone would not have given."""
    for path, edit in draft.edits.items():
        if path not in untaught.edits or untaught.edits[path].value != edit.value:
            draft.edits[path] = _marked(edit)
    usual = {repair.name for repair in untaught.repairs}
    draft.repairs = [
        repair if repair.name in usual else repair._replace(edits=partial(_repair, repair))
        for repair in draft.repairs
    ]
    notes = [
        note
        if note in untaught.notes or note.code == Code.UNKNOWN_MODEL
        else Note(Code(note.code), note + LEARNED)
        for note in draft.notes
    ]
    if notes == draft.notes and untaught.effort.values and not draft.effort.values:
        notes.append(Note(Code.CLAMPED, f"no effort is sent{LEARNED}; use another model"))
    draft.notes = notes

    limit = draft.request.ceiling
    # The table knows that this model reasons, so one error is no proof that the ceiling holds.
    is_doubtful = untaught.caps.is_described and untaught.caps.reasons and not draft.caps.reasons
    if limit and is_doubtful and not is_within(untaught.caps.default, limit):
        text = f"your ceiling of {limit} may not be kept, as no effort is sent{LEARNED}"
        draft.note(Code.OVER_CEILING, f"{text}; use another model")


def _repair(repair: ListRepair, items: Turns) -> Tree | Edit | None:
    edits = repair.edits(items)
    return _marked(edits) if edits else None


def _marked(edits: Tree | Edit) -> Any:
    if isinstance(edits, Edit):
        return Edit(edits.value, edits.reason + LEARNED)
    return {key: _marked(inner) for key, inner in edits.items()}
