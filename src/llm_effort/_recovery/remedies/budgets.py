"""Remedies for errors about a thinking budget: its size, or whether the model takes one."""

import math
from collections.abc import Mapping

from ..._base.tiers import STANDARD_BUDGETS, TIERS, EffortTier
from ..._core.capabilities import Capabilities
from ..._core.formats import resolve
from ..._translate.request import tightest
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
    """State what needs more room than the output cap gives."""
    caps, budget = refusal.caps, refusal.held("budget")
    outline = refusal.request.outline
    cap = tightest(found.value for path in caps.shape.cap_paths for found in outline.at(path))
    if cap == math.inf or (budget and budget.tokens < cap):
        return None
    if budget:
        claudes = resolve("anthropic")
        least = max(
            caps.min_budget, claudes.min_budget if budget.field.path == claudes.budget else 1
        )
        for_now = {"min_budget": least, **not_tolerating(caps, "small-budget")}
        return Remedy(for_now=for_now, given=(("budget-over-cap", True),))
    implied = refusal.finding.numbers.get("number")
    if implied and cap <= implied and caps.wire.budget and caps.reasons and not caps.tiers:
        return Remedy({"implied_budget": implied, "tiers": ()})
    # The host has made a budget out of the level.
    tier = next((own.means for own in refusal.request.fields if own.setting), None)
    if not isinstance(tier, EffortTier) or not (caps.off or tier > min(caps.tiers or TIERS)):
        return None
    return Remedy(for_now={"needs_room": {**caps.needs_room, tier: math.inf}})


def out_of_range(refusal: Refusal) -> Remedy | None:
    """Learn the bounds that the error gives, or else one known size towards them."""
    caps, budget, numbers = refusal.caps, refusal.held("budget"), refusal.finding.numbers
    if budget is None or numbers.get("number", budget.tokens) != budget.tokens:
        return None
    if numbers.get("max") == 0:
        return rejecting([budget.name], refusal)
    least, most = _bounds(numbers, budget.tokens)
    if least > most or least <= budget.tokens <= most:
        return None
    lesson = {"min_budget": least if least > 0 else None, "max_budget": numbers.get("max", most)}
    lesson = {name: size for name, size in lesson.items() if size != math.inf}
    lesson |= not_tolerating(caps, "small-budget")
    if budget.tokens > 0:
        return Remedy(lesson)
    if budget.tokens == 0:
        return Remedy(lesson | cannot_stop(caps), writing(budget.path, least))
    # A budget of -1 leaves the choice to the model, which the standard budget for high is near to.
    return Remedy(lesson, writing(budget.path, min(most, STANDARD_BUDGETS[EffortTier.HIGH])))


def _bounds(numbers: Mapping[str, int], refused: float) -> tuple[float, float]:
    if "min" in numbers or "max" in numbers:
        return numbers.get("min") or -math.inf, numbers.get("max", math.inf)
    if smaller := [size for size in STANDARD_BUDGETS.values() if size < refused]:
        return -math.inf, max(smaller)
    return next((size for size in _LOWER_BOUNDS if size > refused), -math.inf), math.inf
