"""The same way through as `translate_request`, with an account of what was done."""

from typing import Any

from .._apis import ApiName
from .._base.tiers import SettingLike, TierLike
from .._body.changes import changes
from .._body.edits import Tree, rewrite
from .._body.nodes import Body, as_body
from .._registry.registry import Registry, tables_of
from .functions import plan_of, raise_for, reading_of
from .plan import Plan
from .reading import options_for
from .translation import Translation


def explain_request(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
    strict: bool = False,
) -> Translation:
    """Translate as `translate_request` does, and say what changed in place of warning."""
    body, tables = as_body(body), tables_of(registry)
    reading = reading_of(body, model, tier, provider, api, tables, options_for(registry, ceiling))
    plan, edits = plan_of(body, reading, tables)
    raise_for(plan, strict)
    return account_of(body, model, plan, edits)


def account_of(body: dict[str, Any], model: str, plan: Plan, edits: Tree) -> Translation:
    """Carry out a plan, and say what that did."""
    caps = plan.endpoint.capabilities
    return Translation(
        body=rewrite(body, edits),
        requested=plan.requested,
        tier=plan.tier,
        changes=tuple(changes(body, edits)),
        notes=plan.notes,
        model=model,
        provider=str(caps.provider),
        api=caps.shape.name,
        guess=caps.guess,
        headers={**plan.headers},
    )
