"""Sets the effort through the caller's own fields, where the table lacks facts about the host.

Such a field is the best evidence of what the host reads. It is kept and set to the effort, and
the API's plain shape is added only for what those fields cannot say.
"""

from typing import Any

from attrs import evolve

from .._base.schema import FrozenMap
from .._base.tiers import Setting, tier_of_setting
from .._body.nodes import ABSENT, snake_case
from .._core.budgets import Budget
from .._core.mappers import off_writes
from .._core.patch import STALE, Patch, Removal, removals_held
from .._registry.providers import ANY_HOST
from .notes import shortfall, switched_on
from .own_fields import OwnField
from .request import Decision, Request


def in_own_spelling(plain: Decision, setting: Setting, request: Request) -> Decision:
    """Rework the decision for the API's plain shape around the body's own effort fields."""
    caps = request.caps
    stops = setting is False and _should_stop(request)
    kept = _fields_to_keep(plain, stops, request)
    spared = _sparing(plain.patch, kept, request)
    if not kept:
        return plain._replace(patch=spared, notes=(*plain.notes, *_doubt(setting, request)))

    off = _off_values(kept, request) if stops else {}
    writes = off or _on_values(kept, setting, request)
    is_sized = any(own.kind != "switch" for own in kept)
    # Where the caller's fields say it all, a field that the host may refuse is not added.
    says_all = off or is_sized or not caps.tiers
    agrees = bool(off) == (plain.tier is False)
    host = request.endpoint.host
    knows_its_level = caps.tiers and host.name != ANY_HOST
    is_certain = host.gateway or not caps.shape.effort_varies or knows_its_level
    adds_plain = not says_all or (agrees and is_certain)

    level = request.level_for(setting)
    unset = (Removal(own.name, STALE) for own in kept if own.name not in writes)
    patch = evolve(
        spared,
        writes=FrozenMap({**(spared.writes if adds_plain else {}), **writes}),
        removals=(*spared.removals, *unset),
        reason="reasoning off" if off else f"effort {level[0]}" if level else "reasoning on",
        budget=_own_budget([] if off else kept, writes, request)
        or (spared.budget if adds_plain else None),
    )
    if off:
        return Decision(patch, False, False)
    if is_sized and level:
        return Decision(patch, level[0], level[0], plain.notes if caps.tiers else ())
    if writes and caps.known and caps.off and not caps.tiers:
        # The plain shape may have no switch, and so have said that nothing could be done.
        return plain._replace(patch=patch, notes=shortfall(switched_on(setting)))
    return plain._replace(patch=patch)


def _fields_to_keep(plain: Decision, stops: bool, request: Request) -> list[OwnField]:
    """The fields to set where they stand, less any that would be a second of their kind."""
    caps = request.caps
    kept = [own for own in request.fields if _is_kept(own, plain, stops, request)]
    has_plain_budget = plain.patch.budget and plain.patch.budget.path
    budgets = [own for own in kept if own.kind == "budget"]
    extra = budgets if has_plain_budget and not caps.shape.effort_varies else budgets[1:]
    if caps.wire.exclusive:
        extra += [own for own in kept if own.kind != "switch" and own.format][1:]
    return [own for own in kept if own not in extra]


def _own_budget(kept: list[OwnField], writes: dict[str, Any], request: Request) -> Budget | None:
    """The caller's budget field, as one to fit under the output cap."""
    caps = request.caps
    for own in (own for own in kept if own.kind == "budget"):
        minimum = max(caps.least_budget, own.format.min_budget if own.format else 1)
        return Budget(own.name, writes[own.name], minimum, caps.cap_paths)
    return None


def _should_stop(request: Request) -> bool:
    """Whether off is sent. A model with tiers may have to reason, unless the body shows not."""
    caps = request.caps
    shown = (
        own.means is False or (own.kind == "switch" and not own.format) for own in request.fields
    )
    return caps.off or (request.may_stop and (not caps.tiers or any(shown)))


def _is_kept(own: OwnField, plain: Decision, stops: bool, request: Request) -> bool:
    """Whether to set this field where it stands, as opposed to leaving it to the plain shape."""
    if request.is_rejected(own) or not (own.format or request.is_evidence(own)):
        return False
    if not request.caps.reasons:
        return False
    plain_suffices = plain.patch.writes and stops == (plain.tier is False)
    has_its_kind = request.caps.tiers or own.kind == "switch" or stops
    return not (request.is_main(own) and plain_suffices and has_its_kind)


def _sparing(patch: Patch, kept: list[OwnField], request: Request) -> Patch:
    """The patch without the removals of anything that is not known to be stale."""
    caps = request.caps
    holders = {snake_case(own.name) for own in kept}
    fields = {snake_case(own.name) for own in request.fields}

    def is_known_stale(removal: Removal) -> bool:
        name = snake_case(removal.path)
        if removal.reason != STALE or not caps.reasons:
            return True
        if any(f"{holder}.".startswith(f"{name}.") for holder in holders):
            return False
        in_format = any(f"{snake_case(path)}.".startswith(f"{name}.") for path in _keeps(request))
        return name in fields or not (in_format or request.could_be_the_hosts(removal.path))

    held = removals_held(patch, request.outline)
    return evolve(patch, removals=tuple(filter(is_known_stale, held)))


def _keeps(request: Request) -> list[str]:
    return [*map(request.caps.shape.under_root, request.caps.keeps)]


def _on_values(kept: list[OwnField], setting: Setting, request: Request) -> dict[str, Any]:
    caps, level = request.caps, request.level_for(setting)
    has_budget = any(own.kind == "budget" for own in kept)
    values: dict[str, Any] = {}
    for own in kept:
        if own.kind == "budget":
            tier = level[0] if level else tier_of_setting(setting)
            values[own.name] = caps.budget_for(min(tier, request.ceiling or tier))
        elif own.kind == "level" and level:
            values[own.name] = in_case_of(own, level[1])
        elif own.kind == "switch":
            values[own.name] = own.value if own.means else _on_value(own, has_budget)
    return {path: value for path, value in values.items() if value is not ABSENT}


def _on_value(own: OwnField, has_budget: bool) -> Any:
    if isinstance(own.value, bool):
        return not own.value
    if own.format:
        table = own.format.with_budget if has_budget else own.format.on
        return table.get(own.field.path, own.field.on)
    return own.field.on


def _off_values(kept: list[OwnField], request: Request) -> dict[str, Any]:
    """Off in the caller's switches, or else in their levels, or else in their budgets."""
    already_off = {own.name: own.value for own in kept if own.means is False}
    for kind in ("switch", "level", "budget"):
        values = {own.name: _off_value(own) for own in kept if own.kind == kind}
        if values := {path: value for path, value in values.items() if value is not ABSENT}:
            return already_off | values
    return {
        request.caps.shape.under_root(p): value for p, value in off_writes(request.caps).items()
    }


def _off_value(own: OwnField) -> Any:
    if own.means is False:
        return own.value
    return not own.value if isinstance(own.value, bool) else own.field.off


def in_case_of(own: OwnField, word: str) -> str:
    """A level in upper case if the caller's was, and the field takes either."""
    takes_either = own.format.protobuf if own.format else True
    return word.upper() if takes_either and str(own.value).isupper() else word


def _doubt(setting: Setting, request: Request) -> tuple[str, ...]:
    """Servers differ in the switch that they read for an open-weight model."""
    caps, host = request.caps, request.endpoint.host
    needs_switch = caps.open_weights and caps.off and (setting is False or not caps.tiers)
    if not (needs_switch and host.passes_fields and not host.gateway):
        return ()
    return (
        "servers differ in how they switch this model, and the table does not know this one; pass"
        ' provider= as its kind, such as "vllm" or "llama.cpp", or call register_provider',
    )
