"""The ladder of tiers, and the settings around it. Knows nothing of models or bodies.

A *tier* is one of the five efforts. A *setting* is what a caller can ask for: a tier, off, or
"minimal" for the least that a model has.
"""

import enum
from collections.abc import Collection, Mapping
from functools import total_ordering
from typing import Final, Literal

from .._errors import ArgumentError, brief, naming

_RANKS = {"low": 20, "medium": 30, "high": 40, "xhigh": 60, "max": 70}
_NICKNAMES = {"med": "medium", "extrahigh": "xhigh", "maximum": "max"}
CHOICES = ", ".join(_RANKS)


def squeezed(text: str) -> str:
    """A word without its letter case and separators, so that "X-High" equals "xhigh"."""
    return "".join(text.lower().replace("-", " ").replace("_", " ").split())


@total_ordering
class EffortTier(enum.Enum):
    """How hard a model should think. `EffortTier(" X-High ")` parses a name as people type it."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    XHIGH = "xhigh"
    MAX = "max"

    __hash__ = object.__hash__  # Enum's own is written in Python, and tiers are cache keys.

    @property
    def rank(self) -> int:
        """The tier's place on the ladder: 20, 30, 40, 60 or 70."""
        return _RANKS[self._value_]

    def __lt__(self, other: EffortTier) -> bool:
        if not isinstance(other, EffortTier):
            return NotImplemented
        return _RANKS[self._value_] < _RANKS[other._value_]

    def __str__(self) -> str:
        return self._value_

    @classmethod
    def _missing_(cls, value: object) -> EffortTier:
        setting = SETTING_WORDS.get(squeezed(value)) if isinstance(value, str) else None
        if isinstance(setting, EffortTier):
            return setting
        hint = "; to switch reasoning off, pass False" if setting is False else ""
        raise ArgumentError(f"{brief(value)} is not an effort tier; use one of {CHOICES}{hint}")


TIERS = tuple(EffortTier)
MINIMAL: Final = "minimal"
type TierLike = EffortTier | str
type Setting = EffortTier | Literal[False, "minimal"]
type SettingLike = TierLike | Literal[False]

# Every word for a setting, squeezed. None leaves the effort to the body and the model.
SETTING_WORDS: Mapping[str, Setting | None] = {
    **{tier.value: tier for tier in TIERS},
    **{nickname: EffortTier(name) for nickname, name in _NICKNAMES.items()},
    **dict.fromkeys(("off", "none", "false", "disabled", "disable"), False),
    **dict.fromkeys(("default", "auto")),
    MINIMAL: MINIMAL,
}

# The thinking tokens that each tier stands for, where a model has no budgets of its own.
STANDARD_BUDGETS = dict(zip(TIERS, (2048, 8192, 16384, 24576, 32768), strict=True))


def parse_setting(value: object) -> Setting | None:
    """Read a `tier` argument. It may be text, as from an environment variable or a flag."""
    if value is None or value is False or isinstance(value, EffortTier):
        return value
    word = squeezed(value) if isinstance(value, str) else ""
    if word not in SETTING_WORDS:
        raise ArgumentError(
            f"{brief(value)} is not an effort tier; use one of {CHOICES}, or off, minimal, default"
        )
    return SETTING_WORDS[word]


def parse_ceiling(value: object) -> EffortTier | None:
    """Read a `ceiling` argument."""
    with naming("ceiling"):
        return None if value is None else EffortTier(value)


def setting_name(setting: Setting | None) -> str:
    """The word for a setting, as messages show it and `parse_setting` reads it."""
    return "default" if setting is None else "off" if setting is False else str(setting)


def tier_of_setting(setting: Setting) -> EffortTier:
    """The tier nearest to a setting. Off and minimal are below the ladder, so theirs is low."""
    return setting if isinstance(setting, EffortTier) else EffortTier.LOW


def at_or_below(tier: EffortTier, tiers: Collection[EffortTier]) -> EffortTier:
    """The highest of `tiers` that is not above `tier`, or the lowest if all of them are."""
    return max((other for other in tiers if other <= tier), default=min(tiers))


def nearest_tier(
    tier: EffortTier,
    tiers: Collection[EffortTier],
    aliases: Mapping[EffortTier, EffortTier],
    ceiling: EffortTier | None,
) -> EffortTier:
    """The clamp: round down to one of `tiers`, or up where an alias says so, under a ceiling."""
    if tier not in tiers:
        # An alias lifts the tiers above it too, so that more effort never buys less.
        lifted = [to for alias, to in aliases.items() if alias <= tier and alias not in tiers]
        next_up = min((other for other in tiers if other > tier), default=tier)
        tier = min(max([tier, *lifted]), next_up)
    return at_or_below(min(tier, ceiling or tier), tiers)


def tier_of_budget(tokens: float, budgets: Mapping[EffortTier, int]) -> EffortTier:
    """The lowest tier whose budget holds this many tokens.

    Without budgets of the model's own, no number of tokens reads as more than high.
    """
    sizes = {**{tier: STANDARD_BUDGETS[tier] for tier in TIERS[:3]}, **budgets}
    return min((tier for tier, size in sizes.items() if tokens <= size), default=max(sizes))
