"""A body's own effort may be in fields that this endpoint ignores, or refuses together."""

from ..._base.tiers import EffortTier, Setting
from ..draft import Draft
from ..own_effort import thinks
from ..own_fields import OwnField


def strays(draft: Draft) -> None:
    """Write the body's own effort afresh if its fields cannot say it here."""
    if not (draft.effort.is_own and draft.request.fields and draft.caps.reasons):
        return
    setting = _beyond_mending(draft)
    if setting is None:
        draft.keep(_without_rivals(draft))
    else:
        draft.write(setting)


def _beyond_mending(draft: Draft) -> Setting | None:
    caps, asked, read = draft.caps, draft.asked, draft.effort.fields
    if asked and asked not in read:
        return asked.setting
    if asked and any(own.means is False for own in read):
        return None if draft.request.may_stop else asked.setting
    needs_budget = caps.budgets and caps.wire.budget and caps.wire.with_budget and not caps.guess
    if caps.implied_budget:  # Without the caller's budget, the host would assume a large one.
        needs_budget = any(own.kind == "budget" for own in draft.request.fields)
    is_switched_on = any(own.means is True for own in draft.request.fields)
    if needs_budget and is_switched_on and not any(own.kind == "budget" for own in read):
        return asked.setting if asked else EffortTier.LOW
    return None


def _without_rivals(draft: Draft) -> list[OwnField]:
    """Leave out a level or a budget that the host refuses beside another field."""
    request, read = draft.request, draft.effort.fields
    if not thinks(request, read) and any(own.kind == "switch" and own.format for own in read):
        refusals = request.find("refused", "level", modes=["off"])
        refused = [each.name for each in refusals if each.when]
        return [own for own in read if own.kind != "level" or str(own.means) not in refused]
    sized = [own for own in read if own.kind != "switch" and own.format]
    others = sized[1:] if draft.caps.wire.exclusive else []
    return [own for own in read if own not in others or own.value == sized[0].value]
