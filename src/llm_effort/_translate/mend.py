"""Mends the value of one effort field where it stands, if the host or a ceiling needs that."""

import math
from typing import Any, NamedTuple

from .._base.tiers import MINIMAL, EffortTier, Setting, setting_name, squeezed, tier_of_setting
from .._body.nodes import ABSENT
from .._core.budgets import Budget
from .._core.formats import resolve
from .own_fields import OwnField
from .own_spelling import in_case_of
from .request import Request

_NO_LIMIT = 2**53


class Mended(NamedTuple):
    """What a field should hold, or ABSENT if it should go, and the effort that this stands for."""

    value: Any
    setting: Setting | None
    budget: Budget | None = None  # A budget's new value, which depends on each body's numbers.


def mend(own: OwnField, read: list[OwnField], request: Request) -> Mended:
    """Mend one of the fields that the host reads."""
    if not request.caps.reasons:
        return Mended(own.value, False if own.means is False else None)
    if own.kind == "switch":
        return Mended(_switch(own, read, request), own.setting)
    if own.means is False:
        return Mended(own.value, False)
    if own.kind == "budget":
        return _budget(own, request)
    return (
        _unnamed_level(own, request) if own.setting is None else _level(own, own.setting, request)
    )


def is_within(setting: Setting | None, ceiling: EffortTier) -> bool:
    """Whether an effort is known, and no higher than the ceiling."""
    return setting is not None and tier_of_setting(setting) <= ceiling


def _knows_the_levels(request: Request) -> bool:
    caps = request.caps
    return caps.known and not caps.guess and bool(caps.tiers)


def _unnamed_level(own: OwnField, request: Request) -> Mended:
    """A word such as "default", or one that only the host knows."""
    is_hosts_word = own.means is None or own.value in request.caps.wire.on.values()
    is_taken = is_hosts_word or not _knows_the_levels(request)
    if request.ceiling and not (own.means is True and is_taken):
        return _nearest_level(own, request.ceiling, request)
    return Mended(own.value if is_taken or not request.is_main(own) else ABSENT, None)


def _level(own: OwnField, setting: Setting, request: Request) -> Mended:
    """A level changes only if it is refused, is above the ceiling, or is typed loosely."""
    word, ceiling = squeezed(str(own.value)), request.ceiling or EffortTier.MAX
    if not (_is_accepted(setting, word, request) and is_within(setting, ceiling)):
        nearest = _nearest_level(own, setting, request)
        # A word that the host lets pass is never raised to one that is above the ceiling.
        would_break = is_within(setting, ceiling) and not is_within(nearest.setting, ceiling)
        is_kept = would_break and word in request.caps.tolerates
        return nearest._replace(value=own.value) if is_kept else nearest
    any_case = own.format.protobuf if own.format and request.endpoint.sure else True
    if own.value == word or (any_case and own.value.lower() == word):
        return Mended(own.value, setting)
    is_hosts_spelling = word in request.caps.spellings.values()
    return Mended(word if is_hosts_spelling else setting_name(setting), setting)


def _is_accepted(setting: Setting, word: str, request: Request) -> bool:
    caps = request.caps
    # A word that is only tolerated runs as some other level, which may be above a ceiling.
    if word in caps.tolerates and not request.ceiling:
        return True
    if setting == MINIMAL:
        return caps.least == word or not (_knows_the_levels(request) or MINIMAL in caps.rejects)
    if _knows_the_levels(request):
        return setting in caps.tiers and squeezed(caps.word_for(tier_of_setting(setting))) == word
    return setting not in caps.lacks


def _nearest_level(own: OwnField, setting: Setting, request: Request) -> Mended:
    level = request.level_for(setting)
    if level is None:  # The model takes no level, so the field can only be its switch.
        return Mended(request.caps.wire.on.get(own.field.path, ABSENT), None)
    tier, word = level
    return Mended(in_case_of(own, word), tier)


def _budget(own: OwnField, request: Request) -> Mended:
    """A budget changes only if it is outside the model's bounds, the cap or the ceiling."""
    caps, ceiling, outline = request.caps, request.ceiling, request.outline
    form = own.format or caps.wire
    least = 1 if "small-budget" in caps.tolerates else max(caps.min_budget, form.min_budget)
    most = min(caps.budget_for(ceiling) if ceiling else math.inf, caps.max_budget or _NO_LIMIT)
    is_capped = form.under_cap and not outline.meets("interleaved")

    is_dynamic = own.value < 0  # The model chooses, so only a ceiling rules it out.
    is_in_bounds = not ceiling if is_dynamic else least <= min(own.value, _NO_LIMIT) <= most
    if is_in_bounds and not (is_capped and outline.meets("budget-over-cap")):
        return Mended(own.value, own.setting)
    budget = Budget(own.name, int(most), least, caps.cap_paths if is_capped else (), own.path)
    limits = (ceiling, None if own.setting is None else tier_of_setting(own.setting))
    return Mended(own.value, min(filter(None, limits), default=None), budget)


def _switch(own: OwnField, read: list[OwnField], request: Request) -> Any:
    """A switch's value, in the word that this model has for on or for off."""
    caps, form, endpoint = request.caps, request.caps.wire, request.endpoint
    knows_the_words = endpoint.sure and (form.with_budget or not endpoint.trusts_caller)
    if not (request.is_main(own) and knows_the_words and isinstance(own.value, str)):
        return own.value
    if own.means is False:
        return caps.spellings.get("off", form.off.get(own.field.path, own.value))
    has_budget = any(other.kind == "budget" and other.format for other in read)
    tables = [form.with_budget if has_budget and form.with_budget else form.on]
    tables += (table for f in map(resolve, caps.reads) for table in (f.on, f.with_budget))
    words = [table[own.field.path] for table in tables if own.field.path in table]
    return own.value if own.value in words else next(iter(words), ABSENT)
