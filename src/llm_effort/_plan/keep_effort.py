"""Keeps a request's own effort, for a call with no tier.

A request that the host accepts and honours is left as it is. Any other gets the smallest change
that makes it so: a value is mended where it stands if it can be, and only otherwise is the effort
written afresh by `set_effort`.
"""

import math
from typing import Any

from attrs import evolve

from .._body.nodes import ABSENT, snake_case
from .._budgets import Budget
from .._formats import BLOCKS, OPTIONS, everywhere, resolve
from .._mappers import modes_of, refusals
from .._own_fields import OwnField
from .._patch import STALE, Patch, Removal
from .._schema import FrozenMap
from .._tiers import CHOICES, MINIMAL, EffortTier, Setting, setting_name, squeezed, tier_of_setting
from .notes import outcome
from .own_spelling import in_case_of
from .request import Decision, Request
from .set_effort import conflict_note, set_effort


def asked_for(request: Request) -> OwnField | None:
    """The field that decides the body's effort, if any names one.

    The portable spelling comes first. Then a field that the host reads beats one that it ignores.
    """
    read = [own for own in request.fields if _is_read(own, request)]
    is_switched = any(own.kind == "switch" for own in read)
    stray = [
        own
        for own in request.fields
        if own not in read
        and not (own.means is False and is_switched)
        and not _is_idle(own, request)
    ]
    for own in stray:
        if own.means is None and own.is_portable:
            raise request.outline.error(own.path, f"an effort ({CHOICES}, minimal or none)")
    in_order = [*(own for own in stray if own.is_portable), *read, *stray]
    return next((own for own in in_order if own.setting is not None), None)


def _is_read(own: OwnField, request: Request) -> bool:
    """Whether this model on this host takes such a field, whatever its value should be."""
    caps = request.caps
    if request.is_rejected(own) or not (own.format or request.is_evidence(own)):
        return False
    if not caps.reasons:
        return (own.kind == "switch" and own.means is False) or own.kind in caps.tolerates
    if not (request.is_main(own) and caps.known and not caps.guess):
        return True
    if own.means is False and own.kind != "switch":  # Only some formats can say off this way.
        return _says_off(own, request)
    if own.kind == "budget":
        takes_budget = caps.budgets or caps.implied_budget or "budget" in caps.tolerates
        return bool(takes_budget)
    if own.kind == "level" and own.means is not True:
        is_level_model = caps.tiers and not (caps.budgets and caps.wire.budget)
        is_lenient = caps.wire.any_level or "level" in caps.tolerates
        trusted = request.endpoint.trusts_caller and not caps.budgets
        return bool(is_level_model or caps.with_level or is_lenient or trusted)
    return True


def _says_off(own: OwnField, request: Request) -> bool:
    formats = (request.caps.wire, *map(resolve, request.caps.reads))
    return any(snake_case(own.field.path) in map(snake_case, form.off) for form in formats)


def _is_idle(own: OwnField, request: Request) -> bool:
    """Whether a field is a level that this format does not take as a request to think."""
    return own.kind == "level" and request.is_main(own) and not _thinks(request, [])


def _thinks(request: Request, read: list[OwnField]) -> bool:
    """Whether the model reasons, given the fields that it reads."""
    caps = request.caps
    if not caps.reasons or any(own.means is False for own in read):
        return False
    switches = [own for own in request.fields if own.kind == "switch" and own.format]
    if any(own.means for own in switches) or not caps.off_by_default:
        return True
    has_own_switch = any(path not in caps.wire.level for path in caps.wire.on)
    return any(own.kind != "level" or not has_own_switch for own in read)


def keep_effort(request: Request) -> Decision:
    """Decide how to make the request valid at the effort that it already has."""
    asked = asked_for(request)
    read = [own for own in request.fields if _is_read(own, request)]
    setting = _to_write_afresh(asked, read, request)
    if setting is not None:
        return _written_afresh(setting, asked, request)

    kept = _mended_in_place(asked, read, request)
    if kept.at_most is False:
        return kept
    caps = request.caps
    tolerated = () if read else caps.tolerates
    conflicts = (name for name in caps.forbids if name not in tolerated)
    if conflict := next(filter(request.outline.meets, conflicts), None):
        stopped = set_effort(False, request)
        if stopped.tier is False:
            return stopped._replace(notes=(conflict_note(conflict),))
    lower = _needed_by_cap_or_ceiling(kept, request)
    return kept if lower is None else _written_afresh(lower, asked, request)


def _to_write_afresh(
    asked: OwnField | None, read: list[OwnField], request: Request
) -> Setting | None:
    """The effort to write, if the body's own fields cannot be mended where they stand."""
    caps = request.caps
    if not caps.reasons:
        return None
    if asked and asked not in read:
        return asked.setting
    if asked and asked.means is False:
        return None if request.may_stop else False
    needs_budget = caps.budgets and caps.wire.budget and caps.wire.with_budget and not caps.guess
    has_budget = any(own.kind == "budget" for own in read)
    if (
        needs_budget
        and not has_budget
        and any(o.kind == "switch" and o.means for o in request.fields)
    ):
        return EffortTier.LOW if asked is None else asked.setting
    return None


def _written_afresh(setting: Setting, asked: OwnField | None, request: Request) -> Decision:
    """Write an effort in this endpoint's format. A budget of the caller's is not raised by it."""
    decision = set_effort(setting, request)
    budget = decision.patch.budget
    if asked and asked.kind == "budget" and asked.means and budget and budget.path:
        patch = evolve(decision.patch, budget=budget._replace(own=asked.path))
        return decision._replace(patch=patch)
    return decision


def _needed_by_cap_or_ceiling(kept: Decision, request: Request) -> Setting | None:
    """The effort to write, if the one in force would not fit the output cap or pass the ceiling."""
    caps, ceiling = request.caps, request.ceiling
    in_force = kept.tier or caps.default
    if kept.patch.budget:
        # A budget that cannot get under the cap leaves only off.
        cap = request.cap if kept.patch.budget.caps else None
        return EffortTier.LOW if cap is not None and cap <= kept.patch.budget.minimum else None
    is_sized = any(own.kind == "budget" for own in request.fields)
    needs = caps.needs_room.get(in_force) if isinstance(in_force, EffortTier) else None
    needs = None if is_sized else needs or (None if caps.tiers else caps.implied_budget)
    if needs is not None and (cap := request.cap) is not None and cap <= needs:
        return in_force or EffortTier.HIGH
    is_settable = caps.tiers or caps.implied_budget or (caps.off and caps.wire.any_level)
    if ceiling and caps.known and is_settable and not _is_within(kept.at_most, ceiling):
        # Where the default is not known, high stands in for it, so that a ceiling buys no more.
        return None if kept.tier and not is_sized else min(ceiling, caps.default or EffortTier.HIGH)
    return None


def _is_within(at_most: Setting | None, ceiling: EffortTier) -> bool:
    return at_most is not None and tier_of_setting(at_most) <= ceiling


def _mended_in_place(asked: OwnField | None, read: list[OwnField], request: Request) -> Decision:
    """Drop the fields that the host does not read, and mend the values of those that it does."""
    caps = request.caps
    thinks = _thinks(request, read)
    read = _without_rivals(read, thinks, request)
    writes: dict[str, Any] = {}
    sizes: list[tuple[str, Setting | None]] = []
    budget, notes = None, []
    for own in read:
        value, tier = own.value, own.setting
        if own.kind == "level" and own.means is not False and caps.reasons:
            value, tier = _mended_level(own, request)
        elif own.kind == "budget" and own.means and caps.reasons:
            budget, tier = _mended_budget(own, request, budget)
        elif own.kind == "switch" and caps.reasons:
            value = _mended_switch(own, read, request)
        if value != own.value or (own.means is False and caps.wire.off_clears):
            writes[own.name] = value
        if own.kind != "switch" and own.means is not False:
            sizes.append((own.kind, tier))
        if own is asked or own == asked:
            notes += _lowered(own, tier, request)
    if any(own.means is True for own in request.fields if own not in read) and not read:
        writes |= {caps.shape.under_root(p): v for p, v in caps.wire.on.items() if caps.reasons}
        thinks = thinks or bool(writes)

    named = next((tier for _, tier in sizes if tier), None)
    tier = False if any(own.means is False for own in read) else named
    gone = [own for own in request.fields if own not in read or writes.get(own.name) is ABSENT]
    removals = (
        *(Removal(own.name, STALE) for own in gone),
        *_stale_options([own for own in read if own not in gone], request),
        *_refused(modes_of((named or caps.default) if thinks else False, caps), request),
    )
    writes = {path: value for path, value in writes.items() if value is not ABSENT}
    reason = "the nearest that this model takes" + (
        " under your ceiling" if request.ceiling else ""
    )
    patch = Patch(tier, FrozenMap(writes), removals, reason, caps, budget)
    return Decision(patch, tier, _at_most(sizes, request) if thinks else False, tuple(notes))


def _without_rivals(read: list[OwnField], thinks: bool, request: Request) -> list[OwnField]:
    """Leave out a level or a budget that the host refuses beside another field."""
    caps = request.caps
    sized = [own for own in read if own.kind != "switch"]
    if not thinks and any(own.kind == "switch" for own in read):
        return [own for own in read if own.kind != "level" or own.means not in caps.off_refuses]
    if caps.wire.exclusive and len(sized) > 1:
        return [own for own in read if own not in sized or own.value == sized[0].value]
    return read


def _mended_level(own: OwnField, request: Request) -> tuple[Any, Setting | None]:
    """A level's value, changed only if it is refused or above the ceiling, and its effort."""
    caps, ceiling = request.caps, request.ceiling
    is_checked = caps.known and not caps.guess and bool(caps.tiers)
    if own.setting is None:  # A word such as "default", or one that only the host knows.
        is_own_word = own.means is None or own.value in caps.wire.on.values() or not is_checked
        if not ceiling:
            return own.value if is_own_word or not request.is_main(own) else ABSENT, None
        if own.means is True and is_own_word:
            return own.value, None
    wanted = own.setting or ceiling or EffortTier.LOW
    word = squeezed(str(own.value))
    if wanted == MINIMAL:
        is_accepted = caps.least == word or not (is_checked or MINIMAL in caps.rejects)
    elif is_checked:
        is_accepted = (
            wanted in caps.tiers and squeezed(caps.word_for(tier_of_setting(wanted))) == word
        )
    else:
        is_accepted = wanted not in caps.lacks
    # A word that is only tolerated runs as some other level, which may be above a ceiling.
    is_accepted = is_accepted or (word in caps.tolerates and not ceiling)
    if own.setting and is_accepted and _is_within(wanted, ceiling or EffortTier.MAX):
        any_case = own.format.protobuf if own.format and request.endpoint.sure else True
        is_exact = own.value == word or (any_case and own.value.lower() == word)
        return own.value if is_exact else _respelled(own, wanted, request), wanted
    level = request.level_for(wanted)
    if level is None:
        return caps.wire.on.get(own.field.path, ABSENT), None
    return in_case_of(own, level[1]), level[0]


def _respelled(own: OwnField, setting: Setting, request: Request) -> str:
    """A level that was typed loosely, such as "High" or "x-high", as the host spells it."""
    word = squeezed(str(own.value))
    is_nickname = isinstance(setting, EffortTier) and word not in request.caps.spellings.values()
    return setting_name(setting) if is_nickname else word


def _mended_budget(
    own: OwnField, request: Request, earlier: Budget | None
) -> tuple[Budget | None, Setting | None]:
    """The bounds for a budget that is outside them, and the effort that it then stands for."""
    caps, ceiling = request.caps, request.ceiling
    form = own.format or caps.wire
    least = 1 if "small-budget" in caps.tolerates else max(caps.min_budget, form.min_budget)
    most = min(caps.budget_for(ceiling) if ceiling else math.inf, caps.max_budget or math.inf)
    over_cap = form.under_cap and request.outline.meets("budget-over-cap")
    over_cap = over_cap and not request.outline.meets("interleaved")
    is_dynamic = own.value < 0
    if not (over_cap or (ceiling if is_dynamic else not least <= own.value <= most)):
        return earlier, own.setting
    paths = caps.cap_paths if over_cap else ()
    tokens = int(min(most, 2**53))
    budget = Budget(own.name, tokens, least, paths, own.path)
    tier = min(
        filter(None, [ceiling, None if is_dynamic else tier_of_setting(own.setting or False)])
    )
    return budget, tier


def _mended_switch(own: OwnField, read: list[OwnField], request: Request) -> Any:
    """A switch's value, in the word that this model has for on or for off."""
    caps, form = request.caps, request.caps.wire
    if not (request.is_main(own) and request.endpoint.sure and isinstance(own.value, str)):
        return own.value
    if own.means is False:
        return caps.spellings.get("off", form.off.get(own.field.path, own.value))
    has_budget = any(other.kind == "budget" for other in read)
    tables = [form.with_budget if has_budget and form.with_budget else form.on]
    tables += (t for f in map(resolve, caps.reads) for t in (f.on, f.with_budget))
    words = [table[own.field.path] for table in tables if own.field.path in table]
    return own.value if own.value in words else next(iter(words), ABSENT)


def _lowered(own: OwnField, tier: Setting | None, request: Request) -> list[str]:
    if own.setting is None or tier is None or tier == own.setting:
        return []
    text = outcome(own.setting, request.caps) if request.caps.tiers else ""
    if text in ("", setting_name(own.setting)):
        cause = "under your ceiling" if tier == request.ceiling else "on this model"
        text = f"{setting_name(own.setting)} → {setting_name(tier)} {cause}"
    return [f"{text}; choose another effort or model"]


def _at_most(sizes: list[tuple[str, Setting | None]], request: Request) -> Setting | None:
    """The most that a request that reasons can run at, given its levels and budgets."""
    caps = request.caps
    # A model that takes levels may take a budget and ignore it, unless it takes only one of them.
    budget_counts = caps.budgets or not caps.tiers or caps.wire.exclusive or not caps.known
    named = [tier for kind, tier in sizes if kind == "level" or budget_counts]
    if named:
        return None if None in named else max(tier_of_setting(tier or False) for tier in named)
    if caps.default or caps.budgets or caps.guess or not caps.known:
        return caps.default
    return max(caps.tiers, default=None)


def _stale_options(read: list[OwnField], request: Request) -> list[Removal]:
    """The reasoning options and objects that belong to another host."""
    caps = request.caps
    kept = [*map(caps.shape.under_root, caps.keeps)] if caps.reasons or caps.tolerates else []
    staying = [snake_case(path) for path in (*kept, *(own.name for own in read))]
    staying += (snake_case(caps.shape.under_root(path)) for path in caps.wire.paths)
    return [
        Removal(path, STALE)
        for path in everywhere((*OPTIONS, *BLOCKS))
        if request.outline.has(path)
        and not any(f"{other}.".startswith(f"{snake_case(path)}.") for other in staying)
        and not (request.endpoint.trusts_caller and request.could_be_the_hosts(path))
    ]


def _refused(modes: set[str], request: Request) -> list[Removal]:
    """What the endpoint refuses, less what it is known to let pass."""
    caps = request.caps

    def passes(removal: Removal) -> bool:
        values = [found.value for found in request.outline.at(removal.path)]
        if removal.parameter in caps.tolerates or all(value is None for value in values):
            return True
        allowed = () if removal.when else caps.allows.get(removal.parameter, ())
        numbers = all(isinstance(value, int | float) for value in values)
        return bool(allowed and numbers) and all(min(allowed) <= v <= max(allowed) for v in values)

    return [removal for removal in refusals(modes, caps) if not passes(removal)]
