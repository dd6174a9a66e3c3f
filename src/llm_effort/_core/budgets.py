"""Fits a thinking budget under the output cap, which reasoning and the answer share.

Plans are made from rounded numbers (see `_body.outline`), so this module also lists the numbers
that any rule compares with. The exact budget is then worked out on each call.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .._base.tiers import STANDARD_BUDGETS, TIERS, squeezed
from .._body.nodes import Body, Path, find
from .._body.outline import Outline, Scale
from .capabilities import Capabilities
from .formats import VISIBLE

# Under a cap up to this size, reasoning usually uses it all and leaves an empty answer.
TINY_CAP = 999


def share_of(cap: float) -> float:
    """The most that reasoning may take of a cap, which leaves a quarter for the answer."""
    return cap if cap == math.inf else int(cap) * 3 // 4


def _largest_cap_with_share(tokens: int) -> int:
    return (4 * tokens + 3) // 3


def tightest(counts: Iterable[object]) -> float:
    """The lowest of some caps. Null and a negative number both mean that there is no cap."""
    limits = (n for n in counts if isinstance(n, int | float) and n >= 0)
    return min(limits, default=math.inf)


def cap_in(outline: Outline, paths: Iterable[str]) -> float | None:
    """A body's output cap, rounded up, or None if it has none."""
    counts = []
    for found in (found for path in paths for found in outline.at(path)):
        if found.value is not None and type(found.value) not in (int, float):
            raise outline.error(found.path, "a number of tokens")
        if found.value is not None and found.value >= 0:
            counts.append(found.value)
    return min(counts, default=None)


class Budget(NamedTuple):
    """A number of tokens to write at `path`, to be fitted to each body."""

    path: str  # Empty where the host turns a level into a budget itself.
    tokens: int
    minimum: int
    caps: tuple[str, ...]
    own: Path = ()  # A budget of the caller's, which this one may not exceed.
    only_under_cap: bool = False  # Without a cap, nothing is written.

    def fitted(self, cap: float | None) -> float:
        """The tokens that fit under a cap. They may be fewer than the minimum."""
        return self.tokens if cap is None else min(self.tokens, share_of(cap))

    def exact(self, caps: tuple[Path, ...], body: Body) -> int:
        """The tokens to send with this body, whose caps are at these paths."""
        tokens = self.fitted(tightest([find(body, path) for path in caps]))
        if self.own:
            tokens = min(tokens, tightest([find(body, self.own)]))
        return max(int(tokens), self.minimum)


@lru_cache(maxsize=256)
def scale_for(caps: Capabilities) -> Scale:
    """The numbers and the words that planning for this endpoint must be able to tell apart."""
    budgets = {*map(caps.budget_for, TIERS), *caps.budgets.values(), *STANDARD_BUDGETS.values()}
    budgets |= {caps.least_budget, caps.max_budget or 1, caps.implied_budget or 1}
    budgets |= {tokens - 1 for tokens in budgets}  # For "fewer than", beside "at most".

    steps: set[float] = {math.nextafter(0, -1), 0, TINY_CAP, math.inf, *caps.needs_room.values()}
    steps.update(budgets, map(_largest_cap_with_share, budgets), map(int, VISIBLE.values()))
    for allowed in filter(None, caps.allows.values()):
        steps |= {math.nextafter(min(allowed), -math.inf), max(allowed)}

    words = [*caps.spellings.values(), str(caps.least)]
    words += (entry.partition("=")[2] for entry in caps.rejects)
    return Scale(tuple(sorted(steps)), caps.vocabulary.words.union(map(squeezed, words)))
