"""The one way through: read the body, find or make its plan, and carry the plan out."""

import sys
from functools import lru_cache
from typing import Any

from attrs import frozen

from .._apis import APIS
from .._apis.anthropic import looks_like_messages
from .._base.errors import StrictError
from .._base.tiers import Setting, SettingLike, parse_setting, setting_name, squeezed
from .._base.warn import warn_at
from .._body.edits import Change, Tree, changes, combine, rewrite
from .._body.nodes import ABSENT, Body, as_body, as_list
from .._registry.addresses import address_of
from .._registry.hosts import BUILTIN_HOSTS
from .._registry.lookup import text_in
from .._registry.registry import Default, Registry, chosen
from .plan import Plan, make_plan, request_for
from .reading import Options, Reading, reading_for
from .request import Request

_EFFORT_WORDS = BUILTIN_HOSTS.vocabulary.words


@frozen
class Translation:
    """A translated request, with an account of what was done. Print it to read the account.

    `requested` and `tier` are the effort asked for and the effort in force: a tier, False for off,
    or None for no tier. `notes` are what `translate_request` would have warned of, and `headers`
    are the beta headers that the body needs.
    """

    body: dict[str, Any]
    requested: Setting | None
    tier: Setting | None
    changes: tuple[Change, ...]
    notes: tuple[str, ...]
    model: str
    provider: str
    api: str
    guess: bool
    headers: dict[str, str]

    def __str__(self) -> str:
        effort = "no effort asked for" if self.requested is None else setting_name(self.requested)
        if self.tier is not None and self.tier is not self.requested:
            effort += f" → {setting_name(self.tier)}"
        lines = [*map(str, self.changes)] or ["nothing changed"]
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join([f"{self.model} ({self.provider}, {self.api}): {effort}", *lines])

    def as_dict(self) -> dict[str, Any]:
        """The account for a JSON log. It holds no body, and no text of the conversation."""
        return {
            "model": self.model,
            "provider": self.provider,
            "api": self.api,
            "guess": self.guess,
            "requested": None if self.requested is None else setting_name(self.requested),
            "tier": None if self.tier is None else setting_name(self.tier),
            "changes": [_for_a_log(change) for change in self.changes],
            "notes": [*self.notes],
            "headers": {**self.headers},
        }


def is_setting(change: Change, value: object) -> bool:
    """Whether a value in a change is a setting, and so cannot be anyone's text."""
    if any(change.path.split(".")[0] == api.turns for api in APIS.values()):
        return False
    if isinstance(value, int | float):
        return abs(value) < 2**53
    return value is None or (type(value) is str and squeezed(value) in _EFFORT_WORDS)


def _for_a_log(change: Change) -> dict[str, Any]:
    action = "removed" if change.after is ABSENT else "added" if change.before is ABSENT else "set"
    values = {"before": change.before, "after": change.after}
    shown = {name: value for name, value in values.items() if is_setting(change, value)}
    return {"path": change.path, "action": action, "reason": change.reason, **shown}


def reading_of(
    body: dict[str, Any],
    model: str,
    tier: SettingLike | None,
    provider: Any,
    api: str | None,
    registry: Registry,
    given: Options = Options(),
) -> Reading:
    """The endpoint that a call is for, with how to read its body."""
    if provider is not None and type(provider) is not str:
        provider = address_of(provider)
    keys = registry._top_keys.intersection(body)
    key = (model, provider, tier, api, given, tier is False, keys)  # 0 equals False.
    try:
        reading: Reading | None = registry._readings.get(key)
    except TypeError:  # An argument is of the wrong type, which the lookup will name.
        reading = None
    if reading is None:
        setting, route = parse_setting(tier), registry._route(model, provider)
        reading = reading_for(route, api, setting, keys, given)
        text = text_in(model, provider) + len(f"{tier}{api}")
        # The stored keys share their strings and sets, which keeps mixed traffic fast.
        registry._readings.put((*route.arguments, *key[2:-1], _shared(keys)), reading, text)
    if reading.by_style is not None:
        return reading.by_style.get(looks_like_messages(body), reading)
    return reading


@lru_cache(maxsize=1024)
def _shared(keys: frozenset[str]) -> frozenset[str]:
    """The first set that was equal to this one."""
    return keys


def request_of(body: dict[str, Any], reading: Reading) -> Request:
    """What planning would know about a body."""
    reader = reading.reader
    return request_for(reading.endpoint, reader.unpack(reader.read(body), body))


def plan_of(body: dict[str, Any], reading: Reading, registry: Registry) -> tuple[Plan, Tree]:
    """The plan for a body, and all the edits that it makes to this one."""
    key = reading.reader.read(body, reading.endpoint, reading.setting)
    plan: Plan | None = registry._plans.get(key)
    if plan is None:
        plan = make_plan(reading.endpoint, reading.setting, reading.reader.unpack(key, body))
        registry._plans.put(key, plan, text_in(reading.endpoint.model, None))
    edits = plan.edits
    for name, repair in plan.repairs:
        items = body.get(name)
        if more := repair(items if type(items) is list else as_list(items)):
            edits = combine(edits, {name: more})
    return plan, edits


def translate_request(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: str | None = None,
    registry: Registry | None = None,
    strict: bool = False,
) -> dict[str, Any]:
    """Return a request that the provider accepts, at this effort or the nearest below.

    `tier` is a tier or its name, False for off, or None to keep the body's own effort.
    `provider` is a name, a URL or an SDK's client, and by default the model's maker. `api` is read
    from the body's shape unless given. The body is not changed, and shares its untouched parts
    with the result. Warns when the result is not quite what was asked for; `strict` raises instead.
    """
    if type(body) is not dict:
        body = as_body(body)
    registry = Default.registry if registry is None else chosen(registry)
    plan, edits = plan_of(body, reading_of(body, model, tier, provider, api, registry), registry)
    if plan.warning:
        if strict:
            raise StrictError(plan.warning)
        warn_at(sys._getframe(1), plan.warning)
    translated: dict[str, Any] = rewrite(body, edits, body)
    return translated


def explain_request(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: str | None = None,
    registry: Registry | None = None,
    strict: bool = False,
) -> Translation:
    """Translate as `translate_request` does, and say what changed in place of warning."""
    body, registry = as_body(body), chosen(registry)
    plan, edits = plan_of(body, reading_of(body, model, tier, provider, api, registry), registry)
    if strict and plan.warning:
        raise StrictError(plan.warning)
    return account_of(body, model, plan, edits)


def account_of(body: dict[str, Any], model: str, plan: Plan, edits: Tree) -> Translation:
    """Carry out a plan, and say what that did."""
    caps = plan.endpoint.capabilities
    return Translation(
        body=rewrite(body, edits, body),
        requested=plan.requested,
        tier=plan.tier,
        changes=tuple(changes(body, edits, body)),
        notes=plan.notes,
        model=model,
        provider=str(caps.provider),
        api=str(caps.api),
        guess=caps.guess,
        headers={**plan.headers},
    )
