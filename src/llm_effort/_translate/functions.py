"""The one way through: read the body, find or make its plan, and carry the plan out."""

import sys
from functools import lru_cache
from typing import Any

from .._apis import ApiName
from .._apis.anthropic import looks_like_messages
from .._base.tiers import SettingLike, TierLike, parse_setting
from .._base.warn import warn_at
from .._body.edits import Edit, Tree, combine, nest, rewrite
from .._body.nodes import Body, as_body, as_list, find
from .._core.patch import Patch
from .._errors import NoValidRequestError, StrictError
from .._registry.addresses import address_of
from .._registry.endpoints import Endpoint, Place
from .._registry.hosts import BUILTIN_HOSTS
from .._registry.providers import ANY_HOST
from .._registry.registry import Registry, tables_of
from .._registry.tables import Tables, text_in
from .plan import Plan, make_plan
from .reading import Options, Reading, options_for, reader_for, reading_for
from .request import Request


def translate_request(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
    strict: bool = False,
) -> dict[str, Any]:
    """Return a request that the provider accepts, at this effort or the nearest below.

    `tier` is a tier or its name, False for off, or None to keep the body's own effort.
    `provider` is a name, a URL or an SDK's client, and by default the model's maker. `api` is read
    from the body's shape unless given, and `ceiling` is the highest tier for this call. The body is
    not changed, and shares its untouched parts with the result. Warns when the result is not quite
    what was asked for; `strict` raises instead.
    """
    if type(body) is not dict:
        body = as_body(body)
    tables, options = tables_of(registry), options_for(registry, ceiling)
    plan, edits = plan_of(
        body, reading_of(body, model, tier, provider, api, tables, options), tables
    )
    if plan.warning:
        if strict or plan.error:
            raise_for(plan, strict)
        warn_at(sys._getframe(1), plan.warning)
    translated: dict[str, Any] = rewrite(body, edits) if edits else body.copy()
    return translated


def apply_patch(patch: Patch, body: dict[str, Any]) -> dict[str, Any]:
    """Translate for a patch's own capabilities, which may be no known model's."""
    keys = patch.capabilities.vocabulary.top_keys.intersection(body)
    _, edits = plan_of(body, _patch_reading(patch, keys), tables_of(Registry.builtin()))
    patched: dict[str, Any] = rewrite(body, edits)
    return patched


@lru_cache(maxsize=256)
def _patch_reading(patch: Patch, keys: frozenset[str]) -> Reading:
    caps = patch.capabilities
    host = BUILTIN_HOSTS[BUILTIN_HOSTS.names.get(str(caps.provider), ANY_HOST)]
    endpoint = Endpoint("", Place("", host.name, "", caps.shape.name), host, caps, lambda _: caps)
    return Reading(endpoint, patch.setting, reader_for(endpoint, keys, ()))


def reading_of(
    body: dict[str, Any],
    model: str,
    tier: SettingLike | None,
    provider: Any,
    api: str | None,
    tables: Tables,
    options: Options,
) -> Reading:
    """The endpoint that a call is for, with how to read its body."""
    if provider is not None and type(provider) is not str:
        provider = address_of(provider)
    keys = tables.top_keys.intersection(body)
    key = (model, provider, tier, api, options, tier is False, keys)  # 0 equals False.
    try:
        reading: Reading | None = tables.readings.get(key)
    except TypeError:  # An argument is of the wrong type, which the lookup will name.
        reading = None
    if reading is None:
        setting, route = parse_setting(tier), tables.route(model, provider)
        reading = reading_for(route, api, setting, keys, options)
        text = text_in(model, provider) + len(f"{tier}{api}")
        # The stored keys share their strings and sets, which keeps mixed traffic fast.
        tables.readings.put((*route.arguments, *key[2:-1], _shared(keys)), reading, text)
    if reading.by_style:
        return reading.by_style.get(looks_like_messages(body), reading)
    return reading


@lru_cache(maxsize=1024)
def _shared(keys: frozenset[str]) -> frozenset[str]:
    """The first set that was equal to this one."""
    return keys


def request_of(body: dict[str, Any], reading: Reading) -> Request:
    """What the rules would know about a body."""
    return Request(reading.endpoint, reading.reader.outline(body))


def plan_of(body: dict[str, Any], reading: Reading, tables: Tables) -> tuple[Plan, Tree]:
    """The plan for a body, and all the edits that it makes to this one. This is the memo."""
    key = reading.reader.read(body, reading.endpoint, reading.setting)
    plan: Plan | None = tables.plans.get(key)
    if plan is None:
        request = Request(reading.endpoint, reading.reader.unpack(key, body))
        plan = make_plan(request, reading.setting)
        tables.plans.put(key, plan, text_in(reading.endpoint.model, None))
    edits = plan.edits
    for _, path, repair in plan.repairs:
        items = body.get(path[0]) if len(path) == 1 else find(body, path)
        if type(items) is not list:
            items = [items] if type(items) is str else as_list(items)
        if more := repair(items):
            if type(more) is Edit and type(earlier := find(edits, path)) is dict:
                more = repair(rewrite(items, earlier)) or more  # It replaces the whole list.
            edits = combine(edits, nest(path, more))
    return plan, edits


def raise_for(plan: Plan, strict: bool) -> None:
    """Raise if no request is valid, or if a strict caller would have been warned."""
    if plan.error:
        raise NoValidRequestError(plan.error)
    if strict and plan.warning:
        raise StrictError(plan.warning)
