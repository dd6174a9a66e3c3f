"""The rules. Each takes the draft, checks one thing and mends it. They run once, in this order.

They hold with a tier, without one, in `Patch.apply` and in `recover`.
"""

from collections.abc import Callable

from ..draft import Draft
from .betas import betas
from .budgets import budgets
from .ceiling import ceiling, costly_options, over_ceiling
from .conflicts import conflicts, never
from .doubts import doubts
from .fallbacks import fallbacks
from .history import history
from .levels import levels
from .one_cap import one_cap
from .pins import pins
from .refused import refused
from .rivals import rivals
from .room import room, small_cap
from .settle import settle
from .showing import showing
from .stale import stale
from .strays import strays
from .switches import switches
from .turns import held_turns, top_level

RULES: tuple[Callable[[Draft], None], ...] = (
    # What the effort makes no difference to.
    never,
    one_cap,
    # The effort itself.
    top_level,
    strays,
    switches,
    levels,
    ceiling,
    conflicts,
    budgets,
    room,
    held_turns,
    settle,
    small_cap,
    rivals,
    over_ceiling,
    # The rest of the body, given that effort.
    stale,
    refused,
    costly_options,
    showing,
    pins,
    history,
    fallbacks,
    betas,
    doubts,
)
