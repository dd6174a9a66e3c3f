"""A body's own budget stays within the model's bounds, and is raised to nothing but those."""

import math

from ..._core.patch import Budget
from ..draft import Draft
from ..own_fields import OwnField
from ..request import Request

# What a budget of 0 becomes where the model cannot stop. No such model is known to take less.
_FOR_OFF = 128


def budgets(draft: Draft) -> None:
    """Bring the body's own budget within bounds, and never write a larger one in its place."""
    effort = draft.effort
    if effort.is_own:
        if effort.fields and draft.caps.reasons:
            draft.keep([_within_bounds(own, draft.request) for own in effort.fields])
    elif draft.setting is None and (budget := budget_in_force(draft)) and budget.path:
        sizes = [own.tokens or _FOR_OFF for own in draft.request.fields if own.kind == "budget"]
        if smaller := [size for size in sizes if 0 < size < budget.tokens]:
            draft.effort = effort.with_budget(budget, max(smaller), draft.caps)


def budget_in_force(draft: Draft) -> Budget | None:
    """The budget that we wrote, or else the one that the host assumes for a model without tiers."""
    caps, effort = draft.caps, draft.effort
    if effort.budget or effort.tier is False or caps.tiers:
        return effort.budget
    if caps.reasons and caps.implied_budget and caps.wire.budget:
        return Budget(
            caps.shape.under_root(caps.wire.budget), caps.implied_budget, caps.least_budget
        )
    return None


def least_for(own: OwnField, request: Request) -> int:
    """The smallest budget that this field takes."""
    if request.find("tolerated", "kind", "small-budget"):
        return 1
    return max(request.caps.min_budget, (own.format or request.caps.wire).min_budget)


def _within_bounds(own: OwnField, request: Request) -> OwnField:
    if own.kind != "budget" or own.tokens <= 0:  # Off, or the model's own choice.
        return own
    tokens = max(min(own.value, request.caps.max_budget or math.inf), least_for(own, request))
    return own if tokens == own.value else own.with_tokens(tokens, request.caps)
