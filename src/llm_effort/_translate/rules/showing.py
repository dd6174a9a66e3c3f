"""A wish to see the reasoning travels with the effort, in each endpoint's own spelling."""

from collections.abc import Iterator
from typing import Any

from ..._body.edits import Edit
from ..._body.nodes import Path, dotted, snake_case
from ..._core.formats import SHOWING, TABLE
from ..draft import Draft
from .settle import as_spelled

_CARRIED = "the request asks to see the reasoning"
_NONE_TO_SHOW = "the wish to see the reasoning cannot be carried, as the model will not reason"
_NO_FIELD = "the wish to see the reasoning cannot be carried, as this endpoint has no field for it"


def showing(draft: Draft) -> None:
    """Where the body's wish has been removed, write this endpoint's. It switches nothing on."""
    held = [
        (found, SHOWING[name])
        for name, places in draft.outline.by_name.items()
        if name in SHOWING
        for found in places
        if found.value is not None
    ]
    wishes = [found.path for found, values in held if found.value in values]
    if not wishes or not all(draft.is_removed(found.path) for found, _ in held):
        return
    effort, caps = draft.in_force, draft.caps
    is_idle = caps.off_by_default and not (effort.is_own or effort.values or draft.held)
    if not caps.reasons or is_idle or False in (effort.tier, effort.at_most, draft.effort.tier):
        _explain(wishes, _NONE_TO_SHOW, draft)
    elif values := next(_spellings(draft), None):
        draft.edits.update(
            {as_spelled(path, draft): Edit(v, _CARRIED) for path, v in values.items()}
        )
    elif not any(caps.rejects_field(dotted(path)) for path in wishes):  # That reason says it.
        _explain(wishes, _NO_FIELD, draft)


def _spellings(draft: Draft) -> Iterator[dict[str, Any]]:
    """The ways in which this endpoint is known to take the wish, the best first."""
    caps, effort = draft.caps, draft.effort
    if not (caps.known or effort.values or effort.fields):
        return  # A model that does not reason may refuse it.
    if draft.request.endpoint.host.passes_fields and caps.shape.effort_varies:
        return
    for path, values in TABLE["showing"]["written"].items():
        switch = _switch_beside(path, draft) if path in caps.keeps else None
        for value in values:
            if switch is not None and not caps.rejects_field(path, value):
                # Google's Chat endpoint documents its keys in snake_case only.
                spelled = path if caps.wire.protobuf else snake_case(path)
                yield {**switch, caps.shape.under_root(spelled): value}


def _switch_beside(path: str, draft: Draft) -> dict[str, Any] | None:
    """The switch that the object around an option still needs, or None if none may be added."""
    caps = draft.caps
    needed = {
        caps.shape.under_root(other): value
        for other, value in caps.wire.on.items()
        if other.rpartition(".")[0] == path.rpartition(".")[0] != ""
    }
    present = {*draft.effort.values, *(own.name for own in draft.effort.fields)}
    missing = {other: value for other, value in needed.items() if other not in present}
    return None if missing and not caps.is_described else missing


def _explain(wishes: list[Path], reason: str, draft: Draft) -> None:
    for path in wishes:
        for holder in (path[: depth + 1] for depth in range(len(path))):
            if holder in draft.edits:
                draft.remove(holder, reason)
