"""What the lookup was unsure of matters only if something was done on the strength of it."""

from ..._base.notes import Code, Note
from ..draft import Draft


def doubts(draft: Draft) -> None:
    """Put the doubts about the model and the host before all other notes."""
    if draft.setting is not None or draft.edits:
        unknown = () if draft.caps.known else (_unknown_model(draft),)
        draft.notes[:0] = (*draft.request.endpoint.doubts, *unknown)


def _unknown_model(draft: Draft) -> Note:
    if draft.caps.tiers:
        done = "the tier is sent as it is"
    else:
        done = "its effort is not checked" if draft.effort.values else "no effort is sent"
    model = draft.request.endpoint.model
    return Note(
        Code.UNKNOWN_MODEL,
        f"it is an unknown model, so {done}; describe it with"
        f" register_model({model!r}, like=...) or register_model({model!r}, tiers=[...])",
    )
