"""A body's own budget stays within the model's bounds, and is raised to nothing but those."""

import math

from ..draft import Draft
from ..own_fields import OwnField
from ..request import Request


def budgets(draft: Draft) -> None:
    """Bring the body's own budget within bounds, and never write a larger one in its place."""
    effort, asked = draft.effort, draft.asked
    if effort.is_own:
        if effort.fields and draft.caps.reasons:
            draft.keep([_within_bounds(own, draft.request) for own in effort.fields])
    elif effort.budget and effort.budget.path and asked and asked.kind == "budget" and asked.means:
        draft.effort = effort.with_budget(effort.budget, min(effort.budget.tokens, asked.value))


def least_for(own: OwnField, request: Request) -> int:
    """The smallest budget that this field takes."""
    if request.find("tolerated", "kind", "small-budget"):
        return 1
    return max(request.caps.min_budget, (own.format or request.caps.wire).min_budget)


def _within_bounds(own: OwnField, request: Request) -> OwnField:
    if own.kind != "budget" or own.value <= 0:  # Off, or the model's own choice.
        return own
    tokens = max(min(own.value, request.caps.max_budget or math.inf), least_for(own, request))
    return own if tokens == own.value else own.with_tokens(tokens, request.caps)
