"""A request's top-level effort, as a value that the rules can replace with a lower one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .._base.notes import Note
from .._base.schema import EMPTY
from .._base.tiers import EffortTier, Setting, tier_of_budget, tier_of_setting
from .._core.capabilities import Capabilities, clamp
from .._core.patch import Budget
from .own_fields import OwnField


class Effort(NamedTuple):
    """Either what the writer made of a setting, or the caller's own fields as they now stand."""

    setting: Setting | None  # What was written. None while the caller's own fields hold.
    tier: Setting | None  # The effort that it names, if it names one.
    # The most that it can run at. This also counts the model's default, and None is no limit.
    at_most: Setting | None
    values: Mapping[str, Any] = EMPTY  # What to write, by path.
    reason: str = ""
    notes: tuple[Note, ...] = ()  # Why it is not what was asked for.
    budget: Budget | None = None  # A budget that we wrote, which is among the values too.
    fields: tuple[OwnField, ...] = ()  # The caller's fields that stay, with their new values.

    @property
    def is_own(self) -> bool:
        """Whether it is still the caller's, mended at most."""
        return self.setting is None

    def with_budget(self, budget: Budget, tokens: float, caps: Capabilities) -> Effort:
        """The effort with a budget of this many tokens, or else of the minimum."""
        budget, tier = budget._replace(tokens=int(max(tokens, budget.minimum))), self.tier
        words = [str(value).lower() for value in self.values.values()]
        if isinstance(tier, EffortTier) and caps.word_for(tier) not in words:
            # With no level beside it, the budget alone says which tier this is.
            tier = min(tier, clamp(tier_of_budget(budget.tokens, caps.budgets), caps) or tier)
        values = {**self.values, budget.path: budget.tokens}
        return self._replace(tier=tier, at_most=tier or self.at_most, values=values, budget=budget)


def is_within(setting: Setting | None, ceiling: EffortTier) -> bool:
    """Whether an effort is known, and no higher than the ceiling."""
    return setting is not None and tier_of_setting(setting) <= ceiling
