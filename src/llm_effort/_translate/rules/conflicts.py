"""Where the body and reasoning conflict, the body wins."""

from ..._apis.conditions import CONDITIONS
from ..._base.notes import Code, Note
from ..._base.tiers import tier_of_setting
from ..draft import Draft
from ..effort import Effort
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
    """Give up the least effort that the body forces us to.

    Some models refuse only the field, and reason at their default without it. Others must stop.
    """
    request, effort = draft.request, draft.effort
    refusals = request.find("refused", "reasoning")
    if not refusals or False in (effort.setting, effort.at_most) or not request.may_stop:
        return
    tolerated = [each.when for each in request.find("tolerated", "reasoning")]
    strict = [each for each in refusals if each.when not in tolerated]
    if effort.is_own and not effort.fields and (request.endpoint.trusts_caller or not strict):
        return  # A host that we lack facts about may mend the request itself.
    says, way_out = CONDITIONS[(strict or refusals)[0].when[0]]
    default = None if strict or draft.caps.off_by_default else draft.caps.default
    if default and effort.at_most and default <= tier_of_setting(effort.at_most):
        text = (
            f"no effort is sent, as the model refuses one given {says}, so it runs at its default"
            f" of {default}; to set it, {way_out}"
        )
        draft.effort = Effort(default, None, default, notes=(Note(Code.CONFLICT, text),))
    elif (stopped := written(False, request)).tier is False:
        text = f"reasoning is off, as the model cannot reason given {says}; to keep it, {way_out}"
        draft.effort = stopped._replace(notes=(Note(Code.CONFLICT, text),))
