"""The writer's branch for a host that the table lacks facts about.

There the caller's own fields are the best evidence of what the host reads. They are kept and set
to the effort, and the API's plain shape is added only for what those fields cannot say.
"""

from typing import Any

from .._base.notes import Code, Note
from .._base.tiers import Setting, tier_of_setting
from .._body.nodes import ABSENT, split
from .._core.formats import TABLE, Format
from .._core.mappers import off_writes
from .._core.patch import Budget
from .._registry.providers import ANY_HOST, Provider
from .effort import Effort
from .outcomes import only_a_switch
from .own_fields import OwnField
from .request import Request


def in_own_spelling(plain: Effort, setting: Setting, request: Request) -> Effort:
    """Rework the effort in the API's plain shape around the body's own effort fields."""
    stops = setting is False and _should_stop(request)
    kept = _fields_to_keep(plain, stops, request)
    if not kept:
        return plain._replace(notes=(*plain.notes, *_doubt(setting, request)))
    off = _off_values(kept, request) if stops else {}
    effort = (
        Effort(setting, False, False, off, "reasoning off") if off else _on(plain, kept, request)
    )
    if _needs_plain_too(plain, effort, kept, request):
        values, budget = {**plain.values, **effort.values}, effort.budget or plain.budget
        effort = effort._replace(values=values, budget=budget)
    return effort._replace(fields=kept)


def _on(plain: Effort, kept: tuple[OwnField, ...], request: Request) -> Effort:
    """The effort as the caller's fields alone can say it."""
    caps, setting = request.caps, plain.setting or False
    level, values = request.level_for(setting), _on_values(kept, setting, request)
    effort = plain._replace(
        values=values,
        reason=f"effort {level[0]}" if level else "reasoning on",
        budget=_budget_in(kept, values, request),
    )
    if level and any(own.kind != "switch" for own in kept):
        return effort._replace(
            tier=level[0], at_most=level[0], notes=plain.notes if caps.tiers else ()
        )
    if values and caps.known and caps.off and not caps.tiers:
        # The plain shape may have no switch, and so have said that nothing could be done.
        return effort._replace(notes=(only_a_switch(setting),))
    return effort


def _needs_plain_too(
    plain: Effort, effort: Effort, kept: tuple[OwnField, ...], request: Request
) -> bool:
    """Where the caller's fields say it all, a field that the host may refuse is not added."""
    caps, host, is_off = request.caps, request.endpoint.host, effort.tier is False
    if caps.tiers and not is_off and all(own.kind == "switch" for own in kept):
        return True
    knows_its_level = caps.tiers and host.name != ANY_HOST
    is_certain = (
        host.gateway
        or is_harmless(caps.wire, host)
        or not caps.shape.effort_varies
        or knows_its_level
    )
    return bool(is_certain) and is_off == (plain.tier is False)


def is_harmless(form: Format, host: Provider) -> bool:
    """Whether the host ignores this format's switch for a model that has no use for it."""
    holders = {split(path)[0] for path in form.on}
    return host.off_for_any and holders == {TABLE["effort"]["ignored_if_unused"]}


def _fields_to_keep(plain: Effort, stops: bool, request: Request) -> tuple[OwnField, ...]:
    """The fields to set where they stand, less any that would be a second of their kind."""
    caps = request.caps
    kept = [own for own in request.fields if _is_kept(own, plain, stops, request)]
    has_plain_budget = plain.budget and plain.budget.path
    budgets = [own for own in kept if own.kind == "budget"]
    extra = budgets if has_plain_budget and not caps.shape.effort_varies else budgets[1:]
    if caps.wire.exclusive:
        extra += [own for own in kept if own.kind != "switch" and own.format][1:]
    return tuple(own for own in kept if own not in extra)


def _is_kept(own: OwnField, plain: Effort, stops: bool, request: Request) -> bool:
    """Whether to set this field where it stands, as opposed to leaving it to the plain shape."""
    if not (request.caps.reasons and request.could_be_read(own)):
        return False
    if plain.values and not stops and _is_left_from_a_budget_model(own, plain, request):
        return False
    has_levels = request.caps.is_described and request.caps.tiers and not request.caps.budgets
    if own.kind in ("budget", "switch") and plain.setting is False and not stops and has_levels:
        return False  # The least effort is a level here, and these would only add to it.
    plain_suffices = plain.values and stops == (plain.tier is False)
    has_its_kind = request.caps.tiers or own.kind == "switch" or stops
    return not (request.is_main(own) and plain_suffices and has_its_kind)


def _is_left_from_a_budget_model(own: OwnField, plain: Effort, request: Request) -> bool:
    """Such a budget would tie this model's effort to the cap, and its switch is invalid alone."""
    caps = request.caps
    form = own.format or (caps.wire if own.kind == "budget" else None)
    is_overwritten = any(split(path)[0] == own.path[0] for path in plain.values)
    return bool(form and form.under_cap and (is_overwritten or (caps.is_described and caps.tiers)))


def _should_stop(request: Request) -> bool:
    """Whether off is sent. A model with tiers may have to reason, unless the body shows not."""
    caps = request.caps
    shown = (
        own.means is False or (own.kind == "switch" and not own.format) for own in request.fields
    )
    return caps.off or (request.may_stop and (not caps.tiers or any(shown)))


def _budget_in(
    kept: tuple[OwnField, ...], values: dict[str, Any], request: Request
) -> Budget | None:
    for own in kept:
        if own.kind == "budget":
            minimum = max(request.caps.least_budget, own.format.min_budget if own.format else 1)
            return Budget(own.name, max(values[own.name], minimum), minimum)
    return None


def _on_values(kept: tuple[OwnField, ...], setting: Setting, request: Request) -> dict[str, Any]:
    caps, level = request.caps, request.level_for(setting)
    has_budget = any(own.kind == "budget" for own in kept)
    values: dict[str, Any] = {}
    for own in kept:
        if own.kind == "budget":
            tier = level[0] if level else tier_of_setting(setting)
            values[own.name] = caps.budget_for(min(tier, request.ceiling or tier))
        elif own.kind == "level" and level:
            values[own.name] = own.in_its_case(level[1])
        elif own.kind == "mark" and level:
            values[own.name] = dict(own.field.marks).get(level[0], ABSENT)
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


def _off_values(kept: tuple[OwnField, ...], request: Request) -> dict[str, Any]:
    """Off in the caller's switches, or else in their levels, or else in their budgets."""
    already_off = {own.name: own.value for own in kept if own.means is False}
    for kind in ("switch", "level", "budget"):
        values = {own.name: _off_value(own) for own in kept if own.kind == kind}
        if values := {path: value for path, value in values.items() if value is not ABSENT}:
            return already_off | values
    caps = request.caps
    return {caps.shape.under_root(path): value for path, value in off_writes(caps).items()}


def _off_value(own: OwnField) -> Any:
    if own.means is False:
        return own.value
    return not own.value if isinstance(own.value, bool) else own.field.off


def _doubt(setting: Setting, request: Request) -> tuple[Note, ...]:
    """Servers differ in the switch that they read for an open-weight model."""
    caps, host = request.caps, request.endpoint.host
    needs_switch = caps.open_weights and caps.off and (setting is False or not caps.tiers)
    if not (needs_switch and host.passes_fields and not host.gateway):
        return ()
    text = (
        "servers differ in how they switch this model, and the table does not know this one; pass"
        ' provider= as its kind, such as "vllm" or "llama.cpp", or call '
    ) + request.adder("provider")
    return (Note(Code.DOUBTFUL_HOST, text),)
