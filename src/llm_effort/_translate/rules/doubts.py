"""What the lookup was unsure of matters only if something was done on the strength of it."""

from ..._base.notes import Code, Note
from ..draft import Draft


def doubts(draft: Draft) -> None:
    """Put the doubts about the model and the host before all other notes."""
    if draft.setting is not None or draft.edits:
        about_model = () if draft.caps.is_described else (_about_the_model(draft),)
        draft.notes[:0] = (*draft.request.endpoint.doubts, *about_model)


def _about_the_model(draft: Draft) -> Note:
    endpoint = draft.request.endpoint
    call = f"{draft.request.adder('model')}({endpoint.model!r}"
    if draft.caps.guess:
        why = (
            "its name holds a known id" if endpoint.by_inner_name else "it is newer than the table"
        )
        remedy = f"to confirm it, call {call}, like={endpoint.guessed_from!r})"
        return Note(Code.GUESSED_MODEL, f"{why}, so its row is a guess; {remedy}")
    if draft.caps.tiers or (draft.effort.tier and not draft.effort.fields):
        done = "the tier is sent as it is"
    else:
        done = "its effort is not checked" if draft.effort.values else "no effort is sent"
    remedy = f"describe it with {call}, like=...) or {call}, tiers=[...])"
    return Note(Code.UNKNOWN_MODEL, f"it is an unknown model, so {done}; {remedy}")
