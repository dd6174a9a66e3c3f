"""Reasoning and the answer share the output cap. It is the caller's, so the effort gives way."""

import math

from ..._base.notes import Code, Note
from ..._base.tiers import MINIMAL, TIERS, EffortTier, Setting, setting_name
from ..draft import Draft
from ..own_fields import OwnField
from ..writer import written
from .budgets import budget_in_force, least_for

# Under a cap up to this size, reasoning often uses it all and leaves an empty answer.
_TINY_CAP = 999
_SMALL_CAP = 4096  # The same, at xhigh and max.


def room(draft: Draft) -> None:
    """Lower the effort until it fits under the output cap."""
    caps, wanted = draft.caps, draft.effort
    has_needs = wanted.budget or wanted.fields or caps.needs_room or caps.implied_budget
    if wanted.at_most is False or not has_needs:
        return
    _fit_tier(draft)
    _state_implied_budget(draft)
    if draft.effort.is_own:
        _fit_own_budgets(draft)
    else:
        _fit_written_budget(draft)

    was, now = wanted.setting or wanted.tier or caps.default, draft.effort.tier
    if now is not wanted.tier:
        fields = " or ".join(filter(draft.outline.has, caps.cap_paths))
        change = f"{setting_name(was)} → {setting_name(now or False)}"
        text = f"{change} to fit the output cap; for more, raise or remove {fields}"
        draft.effort = draft.effort._replace(notes=(Note(Code.NO_ROOM, text),))
    elif not wanted.is_own:  # Its tier is as it was, so the same is to be said of it.
        draft.effort = draft.effort._replace(notes=wanted.notes)


def _share_of(cap: float) -> float:
    """The most that a budget of ours may take of a cap, which leaves a quarter for the answer."""
    return cap if cap == math.inf else int(cap) * 3 // 4


def _has_own_budget(draft: Draft) -> bool:
    return draft.effort.is_own and any(own.kind == "budget" for own in draft.effort.fields)


def _fit_tier(draft: Draft) -> None:
    """Some tiers need a cap above a given size, or none at all."""
    caps, effort = draft.caps, draft.effort
    tier = effort.tier or (caps.default if effort.is_own else None)
    if not isinstance(tier, EffortTier) or tier not in caps.needs_room:
        return
    if effort.setting is False or _has_own_budget(draft):
        return
    cap = draft.request.cap
    fitting: list[Setting] = [False]
    fitting += (t for t in caps.tiers or TIERS if t <= tier and cap > caps.needs_room.get(t, -1))
    if cap != math.inf and fitting[-1] is not tier:
        draft.write(fitting[-1])


def _state_implied_budget(draft: Draft) -> None:
    """A host that assumes a budget for a model without tiers must be told a smaller one."""
    implied = budget_in_force(draft)
    if implied is None or draft.effort.budget:
        return
    cap = draft.request.cap
    if draft.effort.is_own and cap <= implied.tokens and not _has_own_budget(draft):
        draft.write(EffortTier.HIGH)
    if cap != math.inf and not (draft.effort.is_own or draft.effort.budget):
        draft.effort = draft.effort.with_budget(implied, implied.tokens, draft.caps)


def _fit_own_budgets(draft: Draft) -> None:
    """The caller's own budget need only be below the cap, and only where the host says so."""
    fields, request = [*draft.effort.fields], draft.request
    for position, own in enumerate(fields):
        if own.kind == "budget" and own.tokens > 0 and _is_tied_to_cap(own, draft):
            cap, least = request.cap, least_for(own, request)
            if cap <= least and _stops(draft):
                return
            if own.value >= cap or own.name in draft.effort.values:
                tokens = max(min(own.value, _share_of(cap)), least)
                fields[position] = own.with_tokens(tokens, draft.caps)
    draft.keep(fields)


def _is_tied_to_cap(own: OwnField, draft: Draft) -> bool:
    conditions = draft.request.conditions
    is_tied = (own.format or draft.caps.wire).under_cap and "interleaved" not in conditions
    return is_tied or "budget-over-cap" in conditions


def _fit_written_budget(draft: Draft) -> None:
    caps, effort, budget = draft.caps, draft.effort, draft.effort.budget
    if budget is None or (share := _share_of(draft.request.cap)) >= budget.tokens:
        return
    # Of a field that only the body shows, we do not know that it must be below the cap.
    guessed = [own.name for own in effort.fields if not _is_tied_to_cap(own, draft)]
    if (share < budget.minimum and budget.path not in guessed and _stops(draft)) or not budget.path:
        return
    draft.effort = effort.with_budget(budget, share, caps)


def _stops(draft: Draft) -> bool:
    """Not even the smallest budget fits, so write off, or else the model's least effort."""
    stopped = written(False, draft.request)
    helps = stopped.tier is not None and stopped.budget is None
    if helps:
        draft.effort = stopped
    return helps


def small_cap(draft: Draft) -> None:
    """A budget is fitted to the cap, but a level or a switch can use all of it on reasoning."""
    caps, effort, in_force = draft.caps, draft.effort, draft.in_force
    if effort.is_own or False in (in_force.tier, in_force.at_most):
        return
    limit = _SMALL_CAP if in_force.tier in (EffortTier.XHIGH, EffortTier.MAX) else _TINY_CAP
    small = [
        found.path[-1]
        for path in caps.shape.cap_paths
        for found in draft.outline.at(path)
        if type(found.value) in (int, float) and 0 < found.value <= limit
    ]
    if not small or (effort.budget and effort.budget.path):
        return
    thinks = effort.values or (caps.known and caps.reasons and not caps.off_by_default)
    is_least = MINIMAL in map(str.lower, map(str, effort.values.values()))
    if thinks and not (is_least or any(note.code == Code.NO_ROOM for note in effort.notes)):
        text = "under an output cap this small, reasoning often leaves an empty answer; raise"
        draft.note(Code.SMALL_CAP, f"{text} {small[0]}")
