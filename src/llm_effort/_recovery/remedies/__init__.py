"""The remedy for each kind of error in data/wordings.toml.

Each first checks that the request held the cause, and returns None if it did not.
"""

from collections.abc import Callable, Mapping

from . import budgets, conflicts, fields, history, levels
from .refusal import Refusal, Remedy

__all__ = ["REMEDIES", "Refusal"]

REMEDIES: Mapping[str, Callable[[Refusal], Remedy | None]] = {
    "unreadable-reasoning": history.unreadable_reasoning,
    "missing-thinking": history.missing_thinking,
    "repair": history.needs_repair,
    "effort-turn": history.effort_turn,
    "unwanted-include": history.unwanted_include,
    "conflict": conflicts.conflict,
    "sampling-pair": conflicts.sampling_pair,
    "sampling-while-thinking": conflicts.sampling_while_thinking,
    "level-beside-off": conflicts.level_beside_off,
    "two-efforts": conflicts.two_efforts,
    "wants-adaptive": budgets.wants_adaptive,
    "wants-budget": budgets.wants_budget,
    "budget-over-cap": budgets.over_cap,
    "budget-range": budgets.out_of_range,
    "cannot-stop": levels.off_refused,
    "levels": levels.listed_levels,
    "level": levels.refused_level,
    "no-levels": levels.no_levels,
    "values": fields.listed_values,
    "field": fields.refused_field,
    "moved-field": fields.moved_field,
    "not-reasoning": fields.not_reasoning,
}
