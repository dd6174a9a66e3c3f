"""No request leaves above its ceiling in silence.

The clamp keeps what we write under it. This holds the body's own effort, and the model's default.
"""

from ..._base.notes import Code
from ..._base.tiers import EffortTier, squeezed
from ..draft import Draft
from ..effort import is_within
from ..own_fields import OwnField
from ..request import Request
from .levels import is_offered, nearest_level


def ceiling(draft: Draft) -> None:
    """Lower the body's own fields where they stand. If that is not enough, write an effort."""
    request, caps, limit = draft.request, draft.caps, draft.request.ceiling
    if not (limit and draft.effort.is_own and caps.reasons):
        return
    draft.keep([_lowered(own, limit, request) for own in draft.effort.fields])

    effort = draft.effort
    is_settable = caps.tiers or caps.implied_budget or (caps.off and caps.wire.any_level)
    # A level could switch an unknown model on, unless the body has done that already.
    is_safe = caps.known or any(own.means for own in effort.fields)
    is_lowest = effort.tier and not any(own.kind == "budget" for own in effort.fields)
    if is_settable and is_safe and not (is_lowest or is_within(effort.at_most, limit)):
        # Where the default is not known, high stands in for it, so that a ceiling buys no more.
        draft.write(min(limit, caps.default or EffortTier.HIGH))


def _lowered(own: OwnField, limit: EffortTier, request: Request) -> OwnField | None:
    if own.kind == "switch" or own.means is False:
        return own
    if own.kind == "budget":
        most = request.caps.budget_for(limit)
        return own if 0 < own.value <= most else own.with_tokens(most, request.caps)
    if own.setting is None:
        return own if own.means else nearest_level(own, limit, request)
    # A word that is only tolerated runs as some other level, which may be above the ceiling.
    if is_within(own.setting, limit) and is_offered(own, request):
        return own
    nearest = nearest_level(own, own.setting, request)
    would_break = (
        nearest and is_within(own.setting, limit) and not is_within(nearest.setting, limit)
    )
    if nearest and would_break and request.find("tolerated", "level", squeezed(own.value)):
        return nearest._replace(value=own.value)
    return nearest


def over_ceiling(draft: Draft) -> None:
    """Say so if the request may still run above the ceiling."""
    limit, at_most = draft.request.ceiling, draft.in_force.at_most
    if limit and not is_within(at_most, limit):
        why = f"the model's lowest tier is {at_most}"
        if at_most is None:
            why = "nothing here limits how much it thinks"
        draft.note(Code.OVER_CEILING, f"your ceiling of {limit} cannot be kept, as {why}")
