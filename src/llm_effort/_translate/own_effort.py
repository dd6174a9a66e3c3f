"""Tells which of a body's own effort fields the host reads, and what they ask for."""

from .._base.tiers import CHOICES
from .._body.nodes import snake_case
from .._core.formats import resolve
from .own_fields import OwnField
from .request import Request


def fields_read(request: Request) -> list[OwnField]:
    """The fields that this model on this host takes, whatever their values should be."""
    return [own for own in request.fields if _is_read(own, request)]


def _is_read(own: OwnField, request: Request) -> bool:
    caps = request.caps
    if request.is_rejected(own) or not (own.format or request.is_evidence(own)):
        return False
    if not caps.reasons:
        return (own.kind == "switch" and own.means is False) or own.kind in caps.tolerates
    if own.kind == "switch" or not (request.is_main(own) and caps.known and not caps.guess):
        return True
    if own.means is False:  # Only some formats can say off with a level or a budget.
        return _says_off(own, request)
    if own.kind == "budget":
        return bool(caps.budgets or caps.implied_budget or "budget" in caps.tolerates)
    return own.means is True or _takes_a_level(request)


def _says_off(own: OwnField, request: Request) -> bool:
    formats = (request.caps.wire, *map(resolve, request.caps.reads))
    return any(snake_case(own.field.path) in map(snake_case, form.off) for form in formats)


def _takes_a_level(request: Request) -> bool:
    caps = request.caps
    is_level_model = caps.tiers and not (caps.budgets and caps.wire.budget)
    is_lenient = caps.wire.any_level or "level" in caps.tolerates
    is_trusted = request.endpoint.trusts_caller and not caps.budgets
    return bool(is_level_model or caps.with_level or is_lenient or is_trusted)


def thinks(request: Request, read: list[OwnField]) -> bool:
    """Whether the model reasons, given the fields that it reads."""
    caps = request.caps
    if not caps.reasons or any(own.means is False for own in read):
        return False
    switches = [own for own in request.fields if own.kind == "switch" and own.format]
    if any(own.means for own in switches) or not caps.off_by_default:
        return True
    # Where the format has a switch, a level alone does not turn reasoning on.
    has_own_switch = any(path not in caps.wire.level for path in caps.wire.on)
    return any(own.kind != "level" or not has_own_switch for own in read)


def asked_for(request: Request) -> OwnField | None:
    """The field that decides the body's effort, if any names one.

    The portable spelling comes first. Then a field that the host reads beats one that it ignores.
    """
    read = fields_read(request)
    strays = [own for own in request.fields if own not in read and _counts(own, read, request)]
    portable = [own for own in strays if own.is_portable]
    for own in portable:
        if own.means is None:
            raise request.outline.error(own.path, f"an effort ({CHOICES}, minimal or none)")
    return next((own for own in (*portable, *read, *strays) if own.setting is not None), None)


def _counts(stray: OwnField, read: list[OwnField], request: Request) -> bool:
    """Whether a field that the host does not read is worth translating.

    An off is not, beside the host's own switch. Nor is a level that would switch reasoning on
    where the same level, if the model took it, would not.
    """
    if stray.means is False:
        return not any(own.kind == "switch" for own in read)
    return not (stray.kind == "level" and request.is_main(stray) and not thinks(request, []))
