"""Keeps a request's own effort, for a call with no tier.

A request that the host accepts and honours is left as it is. Any other gets the smallest change
that makes it so: a value is mended where it stands if it can be, and only otherwise is the effort
written afresh by `set_effort`.
"""

from typing import Any

from attrs import evolve

from .._base.schema import FrozenMap
from .._base.tiers import EffortTier, Setting, setting_name, tier_of_setting
from .._body.nodes import ABSENT, snake_case
from .._core.formats import BLOCKS, OPTIONS, everywhere
from .._core.mappers import can_switch_on, modes_of, refusals
from .._core.patch import STALE, Patch, Removal
from .mend import Mended, is_within, mend
from .notes import outcome, shortfall
from .own_effort import asked_for, fields_read, thinks
from .own_fields import OwnField
from .request import Decision, Request
from .set_effort import conflict_note, set_effort


def keep_effort(request: Request) -> Decision:
    """Decide how to make the request valid at the effort that it already has."""
    asked, read = asked_for(request), fields_read(request)
    setting = _beyond_mending(asked, read, request)
    if setting is not None:
        return _written_afresh(setting, asked, request)

    read = _without_rivals(read, request)
    kept = _mended_in_place(asked, read, request)
    if kept.at_most is False:
        return kept
    if stopped := _stopped_by_a_conflict(read, request):
        return stopped
    lower = _needed_by_cap(kept, read, request) or _needed_by_ceiling(kept, read, request)
    return kept if lower is None else _written_afresh(lower, asked, request)


# ---- When the effort must be written afresh ----


def _beyond_mending(
    asked: OwnField | None, read: list[OwnField], request: Request
) -> Setting | None:
    """The effort to write, if the body's own fields cannot say it on this endpoint."""
    caps = request.caps
    if not caps.reasons:
        return None
    if asked and asked not in read:
        return asked.setting
    if asked and any(own.means is False for own in read):
        return None if request.may_stop else asked.setting
    needs_budget = caps.budgets and caps.wire.budget and caps.wire.with_budget and not caps.guess
    is_switched_on = any(own.means is True for own in request.fields)
    if needs_budget and is_switched_on and not _has_budget(read):
        return asked.setting if asked else EffortTier.LOW
    return None


def _has_budget(read: list[OwnField]) -> bool:
    return any(own.kind == "budget" for own in read)


def _stopped_by_a_conflict(read: list[OwnField], request: Request) -> Decision | None:
    """Off, if the body forbids reasoning. A host may let that pass where no effort is named."""
    tolerated = () if read else request.caps.tolerates
    for name in request.caps.forbids:
        if name not in tolerated and request.outline.meets(name):
            stopped = set_effort(False, request)
            return stopped._replace(notes=(conflict_note(name),)) if stopped.tier is False else None
    return None


def _needed_by_cap(kept: Decision, read: list[OwnField], request: Request) -> Setting | None:
    """The effort to fit under the output cap, if the one in force does not."""
    caps, budget = request.caps, kept.patch.budget
    in_force = kept.tier or caps.default
    if budget and budget.caps:
        needs, in_force = float(budget.minimum), EffortTier.LOW
    elif _has_budget(read):
        return None
    elif isinstance(in_force, EffortTier) and in_force in caps.needs_room:
        needs = caps.needs_room[in_force]
    elif caps.implied_budget and not caps.tiers:
        needs = caps.implied_budget
    else:
        return None
    is_too_small = request.cap is not None and request.cap <= needs
    return (in_force or EffortTier.HIGH) if is_too_small else None


def _needed_by_ceiling(kept: Decision, read: list[OwnField], request: Request) -> Setting | None:
    """The effort to write, if the model's default or a budget that it ignores is in force."""
    caps, ceiling = request.caps, request.ceiling
    is_settable = caps.tiers or caps.implied_budget or (caps.off and caps.wire.any_level)
    # A level could switch an unknown model on, unless the body has done that already.
    is_safe = caps.known or any(own.means for own in read)
    if not (ceiling and is_safe and is_settable) or is_within(kept.at_most, ceiling):
        return None
    if kept.tier and not _has_budget(read):  # Its level is already the lowest that there is.
        return None
    # Where the default is not known, high stands in for it, so that a ceiling buys no more.
    return min(ceiling, caps.default or EffortTier.HIGH)


def _written_afresh(setting: Setting, asked: OwnField | None, request: Request) -> Decision:
    """Write an effort in this endpoint's format. A budget of the caller's is not raised by it."""
    decision = set_effort(setting, request)
    budget = decision.patch.budget
    if asked and asked.kind == "budget" and asked.means and budget and budget.path:
        patch = evolve(decision.patch, budget=budget._replace(own=asked.path))
        return decision._replace(patch=patch)
    return decision


# ---- Mending in place ----


def _without_rivals(read: list[OwnField], request: Request) -> list[OwnField]:
    """Leave out a level or a budget that the host refuses beside another field."""
    caps = request.caps
    if not thinks(request, read) and any(own.kind == "switch" and own.format for own in read):
        return [own for own in read if own.kind != "level" or own.means not in caps.off_refuses]
    sized = [own for own in read if own.kind != "switch" and own.format]
    if caps.wire.exclusive:
        return [own for own in read if own not in sized or own.value == sized[0].value]
    return read


def _mended_in_place(asked: OwnField | None, read: list[OwnField], request: Request) -> Decision:
    """Drop the fields that the host does not read, and mend the values of those that it does."""
    caps = request.caps
    mended = {own: mend(own, read, request) for own in read}
    budget = next((new.budget for new in mended.values() if new.budget), None)
    # A patch has one budget, so a second that is out of bounds goes.
    staying = {
        own: new
        for own, new in mended.items()
        if new.value is not ABSENT and new.budget in (None, budget)
    }
    switch_on = _switch_for_a_stray_on(read, request)
    is_on = thinks(request, read) or bool(switch_on)

    sizes = {own: new.setting for own, new in mended.items() if own.kind != "switch"}
    named = next(filter(None, sizes.values()), None)
    tier = False if any(own.means is False for own in read) else named
    removals = (
        *(Removal(own.name, STALE) for own in request.fields if own not in staying),
        *_stale_options([*staying], request),
        *_refused(modes_of((named or caps.default) if is_on else False, caps), request),
    )
    writes = FrozenMap({**_new_values(staying, request), **switch_on})
    reason = "the nearest that this model takes" + (
        " under your ceiling" if request.ceiling else ""
    )
    notes = _lowered(asked, mended[asked].setting, request) if asked in mended and asked else ()
    patch = Patch(tier, writes, removals, reason, caps, budget)
    return Decision(patch, tier, _at_most(sizes, request) if is_on else False, notes)


def _new_values(staying: dict[OwnField, Mended], request: Request) -> dict[str, Any]:
    """The values that change. An off is written again if the object around it is to be cleared."""
    return {
        own.name: new.value
        for own, new in staying.items()
        if new.value != own.value or (own.means is False and request.caps.wire.off_clears)
    }


def _switch_for_a_stray_on(read: list[OwnField], request: Request) -> dict[str, Any]:
    """This host's switch, if the body's only effort field is another host's switch for on."""
    caps = request.caps
    if read or not caps.reasons or not any(own.means is True for own in request.fields):
        return {}
    if not (caps.tiers or can_switch_on(caps)):
        return {}
    # A word for on in the level's own field is only for the models that have no levels.
    on = (path for path in caps.wire.on if not (caps.tiers and path in caps.wire.level))
    return {caps.shape.under_root(path): caps.wire.on[path] for path in on}


def _lowered(own: OwnField, now: Setting | None, request: Request) -> tuple[str, ...]:
    if own.setting is None or now is None or now == own.setting:
        return ()
    text = outcome(own.setting, request.caps) if request.caps.tiers else ""
    if text in ("", setting_name(own.setting)):
        cause = "under your ceiling" if now == request.ceiling else "on this model"
        text = f"{setting_name(own.setting)} → {setting_name(now)} {cause}"
    return shortfall(text)


def _at_most(sizes: dict[OwnField, Setting | None], request: Request) -> Setting | None:
    """The most that a request that reasons can run at, given its levels and budgets."""
    caps = request.caps
    # A model that has levels may take a budget and ignore it, unless it takes only one of them.
    is_trusted = not caps.known or (request.endpoint.trusts_caller and caps.shape.effort_varies)
    budget_counts = caps.budgets or not caps.tiers or caps.wire.exclusive or is_trusted
    named = [size for own, size in sizes.items() if own.kind == "level" or budget_counts]
    if named:
        return None if None in named else max(tier_of_setting(size or False) for size in named)
    if caps.default or caps.budgets or caps.guess or not caps.known:
        return caps.default
    return max(caps.tiers, default=None)


def _stale_options(read: list[OwnField], request: Request) -> list[Removal]:
    """The reasoning options and objects that belong to another host."""
    caps = request.caps
    kept = caps.keeps if caps.reasons or caps.tolerates else ()
    ours = map(caps.shape.under_root, (*kept, *caps.wire.paths))
    staying = [snake_case(path) for path in (*ours, *(own.name for own in read))]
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
