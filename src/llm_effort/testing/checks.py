"""The invariants of a translation, and the faults that a row can have."""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import pairwise
from typing import Any

import hypothesis

from .._apis import ApiName
from .._base.notes import Code
from .._base.tiers import (
    TIERS,
    EffortTier,
    SettingLike,
    TierLike,
    parse_ceiling,
    parse_setting,
    setting_name,
)
from .._body.nodes import Body, find, split
from .._core.capabilities import Capabilities, lowest, with_facts
from .._errors import NoValidRequestError
from .._registry.addresses import address_of
from .._registry.merge import facts_in
from .._registry.registry import Registry, capabilities_for, chosen, tables_of
from .._translate.explain import explain_request
from .._translate.request import tightest
from .._translate.translation import Translation
from . import strategies


def check_model(
    model: str,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
) -> None:
    """Raise an AssertionError that names the fault, if a model's row or its host's entry has one.

    It checks the row against the endpoint, then every setting under each output cap at which a
    budget changes, and then a fixed sample of varied bodies.
    """
    registry = chosen(registry)
    caps = capabilities_for(model, provider=provider, api=api, registry=registry)
    where: dict[str, Any] = {"provider": provider, "api": caps.api, "registry": registry}
    name = f"{model} on {caps.provider} ({caps.api})"
    if faults := [*_row_faults(model, provider, caps, registry)]:
        raise AssertionError(f"{name}: {'; '.join(faults)}")

    for cap in _boundary_caps(caps):
        body = strategies.plain_body(str(caps.api), cap)
        for setting in (None, False, "minimal"):
            check_request(body, model, setting, **where)
        ladder = [check_request(body, model, tier, **where) for tier in TIERS]
        if faults := [*_ladder_faults([*filter(None, ladder)], caps, cap)]:
            raise AssertionError(f"{name}: {faults[0]}")

    @hypothesis.settings(
        max_examples=25,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[*hypothesis.HealthCheck],
    )
    @hypothesis.given(strategies.bodies(str(caps.api)), strategies.settings())
    def on_varied_bodies(body: Body, tier: SettingLike | None) -> None:
        check_request(body, model, tier, **where)

    on_varied_bodies()


def check_request(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
) -> Translation | None:
    """Translate one request, and raise an AssertionError if the result breaks an invariant.

    Returns the translation, or None if no effort makes the request valid.
    """
    original = deepcopy(body)
    where: dict[str, Any] = {"provider": provider, "api": api, "registry": registry}
    try:
        result = explain_request(body, model, tier, ceiling=ceiling, **where)
    except NoValidRequestError:
        return None
    where["api"] = result.api
    caps = capabilities_for(model, **where)
    caps = with_facts(caps, ceiling=lowest([caps.ceiling, parse_ceiling(ceiling)]))
    where["ceiling"] = ceiling
    kept = [key for key in body if key not in caps.vocabulary.top_keys]
    invariants = {
        "the caller's body was changed": body == original,
        "an unrelated key was changed": all(result.body.get(key) == body[key] for key in kept),
        "translating the result again changes it": (
            explain_request(result.body, model, tier, **where).body == result.body
        ),
        "with no tier, the result is not left as it is": (
            explain_request(result.body, model, None, **where).body == result.body
        ),
        "the effort is above the ceiling, and no note says so": _keeps_ceiling(result, caps),
        "the budget is under the minimum, or not under the output cap": _budget_fits(result, caps),
    }
    for fault in (fault for fault, holds in invariants.items() if not holds):
        raise AssertionError(
            f"{model} on {result.provider} ({result.api}) at {setting_name(parse_setting(tier))}:"
            f" {fault}\n  given    {original}\n  returned {result.body}"
        )
    json.dumps(result.as_dict())
    return result


def _keeps_ceiling(result: Translation, caps: Capabilities) -> bool:
    is_above = isinstance(result.tier, EffortTier) and result.tier > (caps.ceiling or result.tier)
    return not is_above or any(note.code == Code.OVER_CEILING for note in result.notes)


def _budget(result: Translation, caps: Capabilities) -> Any:
    return caps.wire.budget and find(result.body, split(caps.shape.under_root(caps.wire.budget)))


def _budget_fits(result: Translation, caps: Capabilities) -> bool:
    """Only a format that ties its budget to the cap is held to this."""
    tokens = _budget(result, caps)
    if not (caps.wire.under_cap and caps.budgets and isinstance(tokens, int)):
        return True
    cap = tightest(find(result.body, split(path)) for path in caps.cap_paths)
    is_small = tokens < caps.least_budget and "small-budget" not in caps.tolerates
    return not is_small and (tokens < cap or not caps.off)


def _row_faults(
    model: str, provider: object, caps: Capabilities, registry: Registry
) -> Iterator[str]:
    """What the user's own rows claim that the endpoint cannot do."""
    if not (caps.known or caps.tiers):
        yield "no row describes this model, so no effort is sent; give it tiers, or like="
    route = tables_of(registry).route(model, address_of(provider))
    host = tables_of(registry).hosts[str(caps.provider)]
    stack = route.stack_on(host)
    stated: Mapping[str, Any] = facts_in(stack.user, host.lineage, str(caps.api))
    rows = (*stack.builtin.rows, *stack.hosts, *stack.user)
    facts = facts_in(rows, host.lineage, str(caps.api))

    claims_tiers = facts.get("tiers", facts.get("budgets")) and caps.reasons
    if claims_tiers and not caps.tiers and stated.keys() & {"tiers", "budgets", "format", "lacks"}:
        yield "its tiers never reach the body, as the format has no field for them or lacks them"
    if stated.get("off") and caps.reasons and not caps.off:
        yield "it says that reasoning can be off, but the format has no way to send off"
    if caps.wire.budget:
        least = [("least", caps.least)] if isinstance(caps.least, int) else []
        for name, tokens in (*caps.budgets.items(), *least):
            if tokens < caps.least_budget:
                yield f"the budget for {name} is {tokens}, under the minimum of {caps.least_budget}"


def _boundary_caps(caps: Capabilities) -> list[int | None]:
    """No cap, and the caps on each side of every size at which a translation changes."""
    budgets = {*map(caps.budget_for, caps.budgets), caps.least_budget} if caps.budgets else set()
    sizes = {*budgets, *(tokens * 4 // 3 for tokens in budgets), caps.implied_budget or 1000}
    sizes |= {int(size) for size in caps.needs_room.values() if size < 2**31}
    return [None, *sorted({max(size + step, 1) for size in sizes for step in (-1, 0, 1)})]


def _ladder_faults(ladder: list[Translation], caps: Capabilities, cap: int | None) -> Iterator[str]:
    """Faults that show only when the tiers' results are compared."""

    def size(result: Translation) -> tuple[int, int]:
        rank = result.tier.rank if isinstance(result.tier, EffortTier) else 0
        return rank, _budget(result, caps) or 0

    for lower, higher in pairwise(ladder):
        if size(higher) < size(lower):
            yield f"{higher.requested} buys less than {lower.requested} under a cap of {cap}"
    if cap is None and len({r.tier for r in ladder}) > 1 and ladder[0].body == ladder[-1].body:
        yield "its tiers never reach the body, as all of them give the same request"
