"""Remedies for errors about a thinking budget: its size, or whether the model takes one."""

from typing import Any

from ..._base.tiers import STANDARD_BUDGETS, TIERS, EffortTier
from ..._body.nodes import find, split
from ..._core.budgets import share_of, tightest
from ..._core.capabilities import Capabilities
from ..._core.formats import resolve
from ..lessons import Lesson, adding, cannot_stop, not_tolerating
from .refusal import Refusal, Remedy, rejecting, writing

# The smallest budgets that models are known to have, for an error that gives no bounds.
_LOWER_BOUNDS = (128, 512, 1024)


def wants_adaptive(refusal: Refusal) -> Remedy | None:
    """The model takes a level where the request had a budget."""
    caps = refusal.caps
    if not _holds(refusal, "enabled") or refusal.taught.get("budgets"):
        return None
    # Every model that thinks adaptively has these four levels.
    tiers = caps.tiers if caps.tiers and not caps.budgets else ("low", "medium", "high", "max")
    lesson: Lesson = {"tiers": tiers, "budgets": {}}
    if "adaptive" not in caps.wire.on.values():
        lesson["format"] = "anthropic"
    lesson |= adding(caps, "rejects", "thinking.type=enabled", "thinking.budget_tokens")
    return Remedy(lesson | not_tolerating(caps, "budget"))


def wants_budget(refusal: Refusal) -> Remedy | None:
    """The model takes a budget where the request had a level."""
    caps = refusal.caps
    is_claudes = _holds(refusal, "adaptive") or _holds(refusal, "enabled")
    is_cause = refusal.held("level") if caps.wire.protobuf else is_claudes
    if not is_cause or (refusal.held("budget") and not caps.wire.protobuf):
        return None
    if refusal.taught.get("budgets") == {}:
        return None
    # Not every budget model goes above the standard budget for high.
    tiers = caps.tiers if caps.budgets else TIERS[:3] if caps.wire.protobuf else TIERS
    lesson: Lesson = {"tiers": tiers, "budgets": caps.budgets or STANDARD_BUDGETS}
    lesson |= not_tolerating(caps, "level")
    if is_claudes:
        lesson |= {**_claudes_format(caps), "off": "off" not in caps.rejects}
    return Remedy(lesson)


def _claudes_format(caps: Capabilities) -> Lesson:
    """The format that has both of Claude's shapes, unless the endpoint's own has them."""
    return {} if caps.wire.budget and caps.wire.level else {"format": "anthropic"}


def _holds(refusal: Refusal, word: str) -> bool:
    return any(own.kind == "switch" and own.value == word for own in refusal.request.fields)


def over_cap(refusal: Refusal) -> Remedy | None:
    """Lower the effort until it fits, as the output cap is never raised."""
    caps, budget = refusal.caps, refusal.held("budget")
    cap = tightest(find(refusal.body, split(path)) for path in caps.shape.caps)
    if budget:
        if find(refusal.body, budget.path) < cap:
            return None
        is_claudes = budget.field.path == resolve("anthropic").budget
        least = max(caps.least_budget, resolve("anthropic").min_budget if is_claudes else 1)
        tokens = max(share_of(cap), least)
        return Remedy(edits=writing(budget.path, tokens)) if tokens < cap else Remedy(setting=False)
    implied = refusal.finding.numbers.get("number")
    if implied and cap <= implied and caps.wire.budget and caps.reasons and not caps.tiers:
        return Remedy({"implied_budget": implied, "tiers": ()})
    # The host has made a budget out of the level, so only less effort can fit.
    tier = next((own.means for own in refusal.request.fields if own.setting), None)
    if cap == float("inf") or not isinstance(tier, EffortTier):
        return None
    lower = [other for other in caps.tiers or TIERS if other < tier]
    return Remedy(setting=lower[-1] if lower else False)


def out_of_range(refusal: Refusal) -> Remedy | None:
    """Move the budget to the bound that the error gives, or else one known size towards it."""
    caps, budget, numbers = refusal.caps, refusal.held("budget"), refusal.finding.numbers
    tokens: Any = find(refusal.body, budget.path) if budget else None
    if budget is None or numbers.get("number", tokens) != tokens:
        return None
    least, most = numbers.get("min"), numbers.get("max")
    if most == 0:
        return rejecting([budget.name], refusal)
    if least is None and most is None:
        most = max((size for size in STANDARD_BUDGETS.values() if size < tokens), default=None)
        least = None if most else next((size for size in _LOWER_BOUNDS if size > tokens), None)
    is_small, is_large = least and tokens < least, most and tokens > most
    if not (is_small or is_large) or (least and most and least > most):
        return None
    lesson = {"min_budget": least or None, "max_budget": most or None}
    lesson |= not_tolerating(caps, "small-budget")
    if tokens == 0:
        lesson |= cannot_stop(caps)
    # A budget of -1 leaves the choice to the model, which the standard budget for high is near to.
    bound = min(most or STANDARD_BUDGETS[TIERS[2]], STANDARD_BUDGETS[TIERS[2]]) if tokens < 0 else 0
    return Remedy(lesson, writing(budget.path, bound or (least if is_small else most)))
