"""Makes the Plan for a call: a pure function of the endpoint, the setting and the outline."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from attrs import evolve, frozen

from .._apis.anthropic import BETA_HEADER
from .._base.notes import Code, Note
from .._base.schema import EMPTY, FrozenMap
from .._base.tiers import MINIMAL, EffortTier, Setting, setting_name
from .._body.edits import Tree
from .._body.trees import tree_for
from .._errors import ArgumentError
from .._registry.endpoints import Endpoint
from .draft import Draft, ListRepair
from .learned import mark_learned
from .request import Request
from .rules import RULES


@frozen(eq=False, repr=False)
class Plan:
    """Everything about a translation that is the same for all bodies with one outline."""

    endpoint: Endpoint
    requested: Setting | None
    tier: Setting | None
    edits: Tree
    repairs: tuple[ListRepair, ...]
    headers: Mapping[str, str]
    notes: tuple[Note, ...]
    warning: str  # The notes as one text.
    error: str  # Why no request with this setting is valid, if none is.
    replaces_own_effort: bool


def make_plan(request: Request, setting: Setting | None) -> Plan:
    """Run the rules over one call. A setting of None keeps the body's own effort."""
    if any(own.is_portable and own.value is False for own in request.fields):
        setting = False  # `"reasoning": false` means off whatever the tier.
    draft = _finished(request, setting)
    if untaught := request.endpoint.untaught:
        without = Request(evolve(request.endpoint, capabilities=untaught), request.outline)
        with suppress(ArgumentError):  # The tables alone may have needed a value that is unusable.
            mark_learned(draft, _finished(without, setting))

    endpoint, notes = request.endpoint, tuple(draft.notes)
    requested = draft.asked.setting if draft.asked else setting
    warning = error = ""
    if notes:
        text = f"{endpoint.model} at effort {setting_name(requested)}: {'. Also, '.join(notes)}"
        warning = _shared(text)
    for note in notes if setting is not None else ():
        if note.code == Code.NO_VALID_REQUEST:
            where = f"{endpoint.model} on {endpoint.host.name} ({request.caps.api})"
            error = f"{where} {note.removeprefix('the model ')}"
    return Plan(
        endpoint,
        _as_reported(requested),
        _as_reported(draft.in_force.tier),
        tree_for(draft.edits, request.outline) if draft.edits else {},
        tuple(draft.repairs),
        FrozenMap({BETA_HEADER: ",".join(draft.betas)}) if draft.betas else EMPTY,
        notes,
        warning,
        error,
        # A bare switch for on names no effort, so a tier only completes it.
        any(o.means is not True or o.kind == "budget" or setting is False for o in request.fields),
    )


@lru_cache(maxsize=512)
def _shared(warning: str) -> str:
    """The first equal text. Many plans have the same, so mixed traffic touches less memory."""
    return warning


def _finished(request: Request, setting: Setting | None) -> Draft:
    draft = Draft(request, setting)
    for rule in RULES:
        rule(draft)
    return draft


def _as_reported(setting: Setting | None) -> Setting | None:
    """A `Translation` names only tiers and off, so minimal counts as low."""
    return EffortTier.LOW if setting == MINIMAL else setting
