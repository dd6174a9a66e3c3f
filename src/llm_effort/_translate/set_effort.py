"""Sets a request's effort. Where the body and the effort conflict, the body wins."""

import math

from .._apis.conditions import CONDITIONS
from .._base.tiers import MINIMAL, EffortTier, Setting, setting_name, tier_of_budget
from .._core.budgets import TINY_CAP
from .._core.capabilities import clamp, with_facts
from .._core.mappers import map_setting, plain_tier
from .._core.patch import fit
from .notes import outcome, shortfall
from .own_spelling import in_own_spelling
from .request import Decision, Request


def set_effort(setting: Setting, request: Request) -> Decision:
    """Decide how to put the request at this effort, or as near below as the body allows."""
    caps, outline = request.caps, request.outline
    rival = caps.wire.yields_to
    if rival and outline.has(rival):
        patch = map_setting(setting, with_facts(caps, format="none", tiers=()))
        note = f"no effort is sent, as {rival} forbids one; remove it to set the effort"
        return Decision(patch, None, None, (note,))
    if caps.least and any(map(outline.meets, caps.least_unless)):
        request = request._replace(caps=with_facts(caps, least=None))

    if setting is not False and not (caps.known or request.endpoint.host.gateway):
        # A host may take off for any model, and yet refuse on for one that cannot think.
        request = request._replace(caps=with_facts(request.caps, off=False))

    conflict = next(filter(outline.meets, caps.forbids), None)
    if conflict and setting is not False and request.may_stop:
        stopped = _decide(False, request)
        if stopped.tier is False:
            return stopped._replace(notes=(conflict_note(conflict),))

    decision = _decide(setting, request)
    if decision.tier is not False and decision.at_most is not False:
        decision = decision._replace(notes=(*decision.notes, *_tiny_cap(decision, request)))
    return decision


def conflict_note(condition: str) -> str:
    """The note for reasoning that was switched off because the body forbids it."""
    says, way_out = CONDITIONS[condition]
    return f"reasoning is off, as the model cannot reason given {says}; to keep it, {way_out}"


def _decide(setting: Setting, request: Request) -> Decision:
    caps = request.caps
    wanted = map_setting(setting, caps)
    patch = fit(map_setting(_with_room(setting, wanted.tier, request), caps), request.outline)

    tier, budget = patch.tier, patch.budget
    if isinstance(tier, EffortTier) and budget and budget.path and not caps.with_level:
        sent = budget.fitted(request.cap)
        if sent < budget.tokens:
            tier = min(tier, clamp(tier_of_budget(sent, caps.budgets), caps) or tier)

    notes: tuple[str, ...] = ()
    if tier is not wanted.tier:
        fields = " or ".join(filter(request.outline.has, caps.cap_paths))
        change = f"{setting_name(setting)} → {setting_name(tier or False)}"
        notes = (f"{change} to fit the output cap; for more, raise or remove {fields}",)
    elif (caps.known or caps.tiers) and (text := outcome(setting, caps)) != setting_name(setting):
        notes = shortfall(text)

    at_most = tier
    if tier is None and any(caps.shape.under_root(p) in patch.writes for p in caps.wire.level):
        at_most = plain_tier(setting, caps) if caps.wire.any_level else None
    elif tier is None and budget:
        at_most = request.ceiling
    decision = Decision(patch, tier, at_most, notes)
    if request.endpoint.trusts_caller:
        return in_own_spelling(decision, False if tier is False else setting, request)
    return decision


def _with_room(setting: Setting, tier: Setting | None, request: Request) -> Setting:
    """The highest setting, up to this one, that the output cap has room for."""
    caps = request.caps
    if setting is False or not isinstance(tier, EffortTier) or not caps.needs_room:
        return setting
    cap = request.cap
    if cap is None or cap > caps.needs_room.get(tier, -math.inf):
        return setting
    fitting = [t for t in caps.tiers if t < tier and cap > caps.needs_room.get(t, -math.inf)]
    return fitting[-1] if fitting else False


def _tiny_cap(decision: Decision, request: Request) -> tuple[str, ...]:
    """A budget is fitted to the cap, but a level or a switch can use all of it on reasoning."""
    caps, patch = request.caps, decision.patch
    is_fitted = patch.budget and patch.budget.path
    if is_fitted or not patch.writes or MINIMAL in map(str.lower, map(str, patch.writes.values())):
        return ()
    small = [
        found.path[-1]
        for path in caps.shape.caps
        for found in request.outline.at(path)
        if type(found.value) in (int, float) and 0 < found.value <= TINY_CAP
    ]
    if not small or (decision.notes and "output cap" in decision.notes[0]):
        return ()
    return (
        f"under an output cap this small, reasoning often leaves an empty answer; raise {small[0]}",
    )
