"""Where the body and reasoning conflict, the body wins."""

from ..._apis.conditions import CONDITIONS
from ..._base.notes import Code, Note
from ..draft import Draft
from ..writer import written


def never(draft: Draft) -> None:
    """Say why no effort makes this request valid, if that is certain. A relay may mend it."""
    request = draft.request
    refusals = request.find("refused", "request")
    if draft.caps.reasons and not request.may_stop:
        refusals += request.find("refused", "reasoning")
    if refusals and not (request.endpoint.host.relays or draft.caps.guess):
        says, way_out = CONDITIONS[refusals[0].when[0]]
        text = f"the model refuses {says} at every effort; {way_out}, or use another model"
        draft.note(Code.NO_VALID_REQUEST, text)


def conflicts(draft: Draft) -> None:
    """Switch reasoning off if the body forbids it. A host may let that pass with no effort."""
    request, effort = draft.request, draft.effort
    refusals = request.find("refused", "reasoning")
    if not refusals or False in (effort.setting, effort.at_most) or not request.may_stop:
        return
    if effort.is_own and not effort.fields:
        tolerated = [each.when for each in request.find("tolerated", "reasoning")]
        refusals = [each for each in refusals if each.when not in tolerated]
    stopped = written(False, request)
    if refusals and stopped.tier is False:
        says, way_out = CONDITIONS[refusals[0].when[0]]
        text = f"reasoning is off, as the model cannot reason given {says}; to keep it, {way_out}"
        draft.effort = stopped._replace(notes=(Note(Code.CONFLICT, text),))
