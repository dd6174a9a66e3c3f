"""Tells which of a body's own effort fields the host reads, and what they ask for."""

from collections.abc import Sequence
from typing import Any

from .._base.notes import Note
from .._base.tiers import CHOICES, Setting, tier_of_setting
from .._body.nodes import snake_case
from .._core.mappers import can_switch_on
from .effort import Effort
from .outcomes import lowered, shortfall
from .own_fields import OwnField
from .request import Request


def fields_read(request: Request) -> tuple[OwnField, ...]:
    """The fields that this model on this host takes, whatever their values should be."""
    return tuple([own for own in request.fields if _is_read(own, request)])


def _is_read(own: OwnField, request: Request) -> bool:
    caps = request.caps
    if not request.could_be_read(own):
        return False
    is_tolerated = bool(request.find("tolerated", "kind", own.kind))
    if not caps.reasons:
        return (own.kind == "switch" and own.means is False) or is_tolerated
    if own.kind in ("switch", "mark") or not (request.is_main(own) and caps.is_described):
        return True
    if own.means is False:  # Only some formats can say off with a level or a budget.
        offs = (*form.off for form in (caps.wire, *caps.formats[1:]))
        return snake_case(own.field.path) in map(snake_case, offs)
    if own.kind == "budget":
        return bool(caps.budgets or caps.implied_budget or is_tolerated)
    return own.means is True or is_tolerated or _takes_a_level(request)


def _takes_a_level(request: Request) -> bool:
    caps = request.caps
    is_level_model = caps.tiers and not (caps.budgets and caps.wire.budget)
    is_trusted = request.endpoint.trusts_caller and not caps.budgets
    return bool(is_level_model or caps.with_level or caps.wire.any_level or is_trusted)


def thinks(request: Request, read: Sequence[OwnField]) -> bool:
    """Whether the model reasons, given the fields that it reads."""
    caps = request.caps
    if not caps.reasons or any(own.means is False for own in read):
        return False
    switches = [own for own in request.fields if own.kind == "switch" and own.format]
    if not caps.off_by_default or any(own.means for own in switches):
        return True
    # Where the format has a switch, a level alone does not turn reasoning on.
    has_switch = any(path not in caps.wire.level for path in caps.wire.on)
    return any(own.kind != "level" or not has_switch for own in read)


def asked_for(request: Request) -> OwnField | None:
    """The field that decides the body's effort, if any names one.

    The portable spelling comes first. Then a field that the host reads beats one that it ignores.
    """
    if not request.fields:
        return None
    read = fields_read(request)
    strays = [own for own in request.fields if own not in read and _counts(own, read, request)]
    portable = [own for own in strays if own.is_portable]
    for own in portable:
        if own.means is None:
            raise request.outline.error(own.path, f"an effort ({CHOICES}, minimal or none)")
    return next((own for own in (*portable, *read, *strays) if own.setting is not None), None)


def _counts(stray: OwnField, read: Sequence[OwnField], request: Request) -> bool:
    """Whether a field that the host does not read is worth translating.

    An off is not, beside the host's own switch. Nor is a level that would switch reasoning on
    where the same level, if the model took it, would not.
    """
    if stray.means is False:
        return not any(own.kind == "switch" for own in read)
    return not (stray.kind == "level" and request.is_main(stray) and not thinks(request, []))


def kept(fields: tuple[OwnField, ...], asked: OwnField | None, request: Request) -> Effort:
    """The effort of a request that goes on with these of its own fields."""
    caps = request.caps
    values = {
        own.name: own.value
        for own in fields
        # An off is written again if the object around it is to be cleared.
        if own.value != request.outline[own.path].value
        or (own.means is False and caps.wire.off_clears)
    }
    switch = {} if fields else _switch_for_a_stray_on(request)
    # A mark that is false, such as `low_effort`, leaves the model at its default.
    unsized = [
        own for own in fields if own.kind == "switch" or (own.kind == "mark" and own.means is True)
    ]
    sized = [own for own in fields if own not in unsized and caps.reasons]
    named = next((own.setting for own in sized if own.setting), None)
    tier = False if any(own.means is False for own in fields) else named
    at_most = _at_most(sized, request) if switch or thinks(request, fields) else False
    reason = f"the nearest that this model takes{' under your ceiling' if request.ceiling else ''}"
    notes = [_lowered(asked, own, request) for own in sized if asked and own.path == asked.path]
    return Effort(None, tier, at_most, values | switch, reason, sum(notes, ()), None, fields)


def _switch_for_a_stray_on(request: Request) -> dict[str, Any]:
    """This host's switch, if the body's only effort field is another host's switch for on."""
    caps = request.caps
    if not any(own.means is True for own in request.fields) or fields_read(request):
        return {}
    for own in request.fields:  # The host may refuse only this word for on.
        other = own._replace(value=own.field.on)
        if own.kind == "switch" and isinstance(other.value, str) and request.could_be_read(other):
            return {own.name: other.value} if caps.reasons else {}
    if not (caps.tiers or can_switch_on(caps)):
        return {}
    # A word for on in the level's own field is only for the models that have no levels.
    on = (path for path in caps.wire.on if not (caps.tiers and path in caps.wire.level))
    return {caps.shape.under_root(path): caps.wire.on[path] for path in on}


def _at_most(sized: list[OwnField], request: Request) -> Setting | None:
    """The most that a request that reasons can run at, given its levels and budgets."""
    caps = request.caps
    # A model that has levels may take a budget and ignore it, unless it takes only one of them.
    is_trusted = not caps.known or (request.endpoint.trusts_caller and caps.shape.effort_varies)
    budget_counts = caps.budgets or not caps.tiers or caps.wire.exclusive or is_trusted
    if named := [most_of(own, request) for own in sized if own.kind != "budget" or budget_counts]:
        return None if None in named else max(tier_of_setting(size or False) for size in named)
    if caps.default or caps.budgets or not caps.is_described:
        return caps.default
    return max(caps.tiers, default=None)


def most_of(own: OwnField, request: Request) -> Setting | None:
    """The most that one field can stand for. An enum's number is at most the highest tier."""
    is_number = own.field.is_enum and isinstance(own.value, int) and request.caps.is_described
    return max(request.caps.tiers, default=None) if is_number else own.setting


def _lowered(asked: OwnField, now: OwnField, request: Request) -> tuple[Note, ...]:
    if asked.setting is None or now.setting in (None, asked.setting):
        return ()
    if request.caps.tiers and (notes := shortfall(asked.setting, request.caps)):
        return notes
    return (lowered(asked.setting, now.setting or False, now.setting == request.ceiling),)
