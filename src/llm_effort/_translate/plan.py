"""Makes the Plan for a call: a pure function of the endpoint, the setting and the outline."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, TypeAlias

from attrs import evolve

from .._apis import repair_named
from .._apis.anthropic import BETA_HEADER
from .._apis.api import Turns
from .._apis.conditions import applies_in, conditions_in
from .._base.errors import NoValidRequestError
from .._base.schema import EMPTY, FrozenMap
from .._base.tiers import MINIMAL, EffortTier, Setting, setting_name, tier_of_setting
from .._body.edits import Edit, Tree, combine, nest, shared
from .._body.nodes import ABSENT, Body, as_list, find, split
from .._body.outline import Outline
from .._core.budgets import tightest
from .._core.capabilities import lowest, with_facts
from .._core.formats import RIVALS, EffortField
from .._core.mappers import modes_of, refusals
from .._core.patch import edits_for, removed_by
from .._registry.lookup import Endpoint
from . import notes
from .effort_turns import HeldEffort, clamping, dropping, setting_in, takes_effort_turns, turn_word
from .fallbacks import ENTRIES, lowered_entries
from .keep_effort import keep_effort
from .own_effort import asked_for
from .own_fields import meaning, own_fields
from .request import Decision, Request
from .set_effort import set_effort

# The key of a list in the body, and the function that gives the edits to its items.
ListRepair: TypeAlias = tuple[str, Callable[[Turns], Tree]]

_CAP_FIELDS = ("max_tokens", "max_completion_tokens")


class Plan:
    """Everything about a translation that is the same for all bodies with one outline."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.requested: Setting | None = None
        self.tier: Setting | None = None
        self.edits: Tree = {}
        # The body's lists that must be gone through on each call, such as its history.
        self.repairs: tuple[ListRepair, ...] = ()
        self.headers: Mapping[str, str] = EMPTY
        self.notes: tuple[str, ...] = ()
        self.warning = ""
        self.replaces_own_effort = False
        self.breaks_ceiling = False
        self.ceiling: EffortTier | None = None

    def is_within_ceiling(self, body: Body) -> bool:
        """Whether a body with this plan's outline could be sent as it is."""
        return not self.breaks_ceiling


def request_for(endpoint: Endpoint, outline: Outline) -> Request:
    """Gather what planning needs to know about a call."""
    caps = endpoint.capabilities
    if fallback_ceiling := outline.answers.get("fallback-ceiling"):
        caps = with_facts(caps, ceiling=lowest([caps.ceiling, fallback_ceiling]))
    return Request(endpoint, caps, outline, own_fields(outline, caps))


def make_plan(endpoint: Endpoint, setting: Setting | None, outline: Outline) -> Plan:
    """Plan one call. A setting of None keeps the body's own effort."""
    request = request_for(endpoint, outline)
    if any(own.is_portable and own.value is False for own in request.fields):
        setting = False  # `"reasoning": false` means off whatever the tier.
    hopeless = notes.hopeless(request)
    if hopeless and setting is not None:
        where = f"{endpoint.model} on {endpoint.host.name} ({request.caps.api})"
        raise NoValidRequestError(f"{where} {hopeless}")

    asked = asked_for(request) if setting is None else None
    held: HeldEffort | None = outline.answers.get("held-effort")
    decision = _beside_effort_turns(held, setting, request) if held else None
    keeps_turns = decision is not None
    if decision is None:
        # Without its turns, the effort that they held must go to the top level.
        wanted = setting_in(held.last, request.caps) if held and setting is None else setting
        is_off = asked is not None and asked.means is False
        decision = keep_effort(request) if wanted is None or is_off else set_effort(wanted, request)

    plan = Plan(endpoint)
    plan.tier = _as_reported(decision.tier)
    plan.requested = _as_reported(asked.setting if asked else setting)
    rival_edits, rival_notes = _rivals(decision, setting, request)
    plan.edits = {**_one_cap(request), **edits_for(decision.patch, outline), **rival_edits}
    plan.repairs = tuple(_repairs(decision, held, keeps_turns, request))
    _add_betas(plan, decision, keeps_turns, request)
    plan.edits = shared(plan.edits)

    doubts = (*endpoint.doubts, *notes.unknown_model(decision, request))
    plan.notes = (
        # A doubt matters only if something was done on the strength of it.
        *(doubts if setting is not None or plan.edits else ()),
        *([f"the model {hopeless}"] if hopeless else ()),
        *decision.notes,
        *rival_notes,
        *notes.broken_ceiling(decision.at_most, request),
        *notes.visible_losses(decision.patch, request),
    )
    plan.replaces_own_effort = any(
        own.means is not True or own.kind == "budget" or setting is False for own in request.fields
    )
    plan.ceiling = request.ceiling
    plan.breaks_ceiling = bool(
        request.ceiling
        and (decision.patch.writes or [*notes.broken_ceiling(decision.at_most, request)])
    )
    if plan.notes:
        effort = setting_name(asked.setting if asked else setting)
        plan.warning = f"{endpoint.model} at effort {effort}: {'. Also, '.join(plan.notes)}"
    return plan


def _as_reported(setting: Setting | None) -> Setting | None:
    """A `Translation` names only tiers and off, so minimal counts as low."""
    return EffortTier.LOW if setting == MINIMAL else setting


def _beside_effort_turns(
    held: HeldEffort, setting: Setting | None, request: Request
) -> Decision | None:
    """Decide the top-level effort of a history whose turns stay, or None if they must go."""
    caps = request.caps
    if setting is False or not (held.has_own_kind and takes_effort_turns(request)):
        return None
    asked = asked_for(request)
    base = asked.setting if asked else None
    if base is False and not caps.shape.effort_turns[0].may_be_off:
        if setting is None:
            return None
        base = None
    first, last = setting_in(held.first, caps), setting_in(held.last, caps)
    if setting is None and (base is not None or not held.opens or first is None):
        top = keep_effort(request)
    else:
        top = set_effort(next(s for s in (base, first, setting) if s is not None), request)
    if top.tier is False and False not in (base, first):  # The body forbids reasoning.
        return None

    word = turn_word(last, request)
    in_force = last if word is None else setting_in(word, caps)
    if setting is None:
        said = top.notes
    elif word == turn_word(setting, request):
        said = set_effort(setting, request).notes
    else:
        said = (
            f"the history's last effort turn holds it at {setting_name(in_force)}; to change it,"
            " append what effort_turns returns before the next user turn",
        )
    patch = top.patch
    if setting is not None and top.tier is False and in_force:  # It reasons under a top-level off.
        patch = evolve(patch, removals=(*patch.removals, *refusals(modes_of(in_force, caps), caps)))
    return Decision(patch, in_force, in_force, said)


def _rivals(
    decision: Decision, setting: Setting | None, request: Request
) -> tuple[Tree, list[str]]:
    """Report a field that sets the effort and beats ours. Under a ceiling, lower it."""
    caps, edits, said = request.caps, {}, []
    outranking = [name for name in RIVALS if name in caps.outranked_by]
    for name in filter(request.outline.has, outranking):
        means = meaning(request.outline[name,].value, EffortField(name, "level"), caps)
        tier = means if isinstance(means, EffortTier) else EffortTier.MAX
        if request.ceiling and tier > request.ceiling and (level := request.level_for(tier)):
            tier = level[0]
            edits[name] = Edit(level[1], "it sets the effort, and was above your ceiling")
        if setting is not None and tier is not decision.tier:
            said.append(f"{name} sets another effort and outranks this one; remove it")
    return edits, said


def _one_cap(request: Request) -> Tree:
    """Move the output cap to the field that this endpoint reads. Of two, the tighter stays."""
    api = request.caps.shape
    present = [key for key in _CAP_FIELDS if (key,) in request.outline and key in api.caps]
    wanted = api.cap or request.caps.cap
    if not wanted or not present:
        return {}
    target = present[0] if wanted == "either" else wanted
    if present == [target]:
        return {}
    reason = f"this endpoint takes its output cap as {target}"
    value = partial(_tighter_cap, present) if present[1:] else itemgetter(present[0])
    moved = {target: Edit(None, reason, value)}
    return moved | {key: Edit(ABSENT, reason) for key in present if key != target}


def _tighter_cap(keys: list[str], body: Body) -> Any:
    counts = [body[key] for key in keys]
    return min(counts, key=lambda count: (tightest([count]), count is None))


def _repairs(
    decision: Decision,
    held: HeldEffort | None,
    keeps_turns: bool,
    request: Request,
) -> Iterator[ListRepair]:
    """The history repairs that apply, and what keeps effort turns and fallbacks in bounds."""
    caps, outline = request.caps, request.outline
    key = caps.shape.turns
    modes = modes_of(False if decision.at_most is False else decision.tier, caps)
    for edits, when in (repair_named(name, caps.shape) for name in caps.history):
        if applies_in(when, modes) and all(map(outline.meets, conditions_in(when))):
            yield key, edits
    if held:
        yield key, clamping(request) if keeps_turns else dropping(caps)
    if (ENTRIES,) in outline:
        tier = decision.patch.tier
        in_force = tier_of_setting(tier) if tier else None
        yield ENTRIES, partial(lowered_entries, in_force, caps, request.endpoint.others)


def _add_betas(plan: Plan, decision: Decision, keeps_turns: bool, request: Request) -> None:
    """Ask for the betas that the result needs, in a header or in the body."""
    api, outline = request.caps.shape, request.outline
    gone = removed_by(decision.patch, outline)
    betas = [kind.beta for kind in api.effort_turns[:1] if keeps_turns and kind.beta]
    for path, beta in api.betas.items():
        if outline.has(path) and not any(split(path)[: len(other)] == other for other in gone):
            betas.append(beta)
    if not betas:
        return
    if api.root or (request.endpoint.host.betas_in_body and outline.meets("invoke-model")):
        listed = split(api.beta_list)
        edit = Edit(None, "the body needs this beta", partial(_with_betas, listed, betas))
        plan.edits = combine(plan.edits, nest(listed, edit))
    else:
        plan.headers = FrozenMap({BETA_HEADER: ",".join(betas)})


def _with_betas(path: tuple[str, ...], betas: list[str], body: Body) -> list[Any]:
    listed = find(body, path)
    own = [listed] if isinstance(listed, str) else as_list(listed)
    return [*own, *(beta for beta in betas if beta not in own)]
