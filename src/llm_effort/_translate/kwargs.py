"""From an SDK's keyword arguments to a body, and back. Imports no SDK."""

import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any, TypedDict, Unpack, overload

from .._apis import APIS, CHAT, MESSAGES, ApiName
from .._apis.anthropic import BETA_HEADER, interleaves
from .._apis.conditions import Given
from .._base.tiers import SettingLike, TierLike
from .._base.warn import warn_at
from .._body.edits import rewrite
from .._body.nodes import NO_FIELDS, Body, as_body, as_list, as_mapping
from .._core.formats import Vocabulary
from .._errors import wrong_type
from .._registry.addresses import address_of
from .._registry.registry import Registry, tables_of
from .._registry.tables import Tables
from .functions import plan_of, raise_for, reading_of
from .invocations import is_invocation, translated_invocation
from .plan import Plan
from .reading import Reading, options_for

_PLAIN = frozenset({str, int, float, bool, list, type(None)})
_SENTINELS = frozenset({"Omit", "NotGiven", "Unset"})
_LISTS = {"tools", "requests", *(api.turns for api in APIS.values())}
# Keywords that steer the SDK itself, and so are not the body's keys of the same name.
_SDK_OPTIONS = ("timeout", "extra_headers", "extra_query")
# google-genai's keyword for the wire's generation config.
_CONFIG, _WIRE_CONFIG = "config", "generation_config"
# The anthropic package sends an API version that refuses sampling.
_FROM_SDK: Given = (("versioned", True),)
# Marks a key that came from `extra_body`, and so must go back there.
_FROM_BODY = sentinel("_FROM_BODY")
# The keywords that are merged with their twin in `extra_body`.
_MERGED = {*api.sdk_keywords for api in APIS.values()}


class _Keywords(TypedDict, total=False):
    provider: object
    api: ApiName | None
    registry: Registry | None
    ceiling: TierLike | None
    strict: bool
    stream: bool


@overload
def translate_kwargs(
    kwargs: dict[str, Any], model: str, tier: SettingLike | None, **options: Unpack[_Keywords]
) -> dict[str, Any]: ...


@overload
def translate_kwargs[Kwargs: Body](
    kwargs: Kwargs, model: str, tier: SettingLike | None, **options: Unpack[_Keywords]
) -> Kwargs: ...


def translate_kwargs(
    kwargs: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
    strict: bool = False,
    stream: bool = False,
) -> Body:
    """`translate_request` for an SDK's keyword arguments: `create(**translate_kwargs(...))`.

    Pass the SDK's client as `provider`. Fields that the SDK has no keyword for go into
    `extra_body`, and betas into `extra_headers`, beside whatever the caller put there.
    Pass `stream=True` for a method such as `chat.completions.stream`, which streams without
    a keyword that says so.
    """
    tables, options = tables_of(registry), options_for(registry, ceiling)
    body = without_sentinels(as_body(kwargs, "kwargs"))
    if is_invocation(body):
        body, plan = translated_invocation(body, model, tier, provider, api, tables, options)
        _report(plan, strict)
        return body
    extra = _merge_extra(body, tables.top_keys) if "extra_body" in body else {}
    if _CONFIG in body and _WIRE_CONFIG not in body:
        body[_WIRE_CONFIG] = body.pop(_CONFIG)

    given = (*_FROM_SDK, ("no-stream", False)) if stream else _FROM_SDK
    betas = _betas_in_headers(kwargs, provider)
    if interleaves(betas):
        given += (("interleaved", True),)
    address = _as_sdk_url(provider)
    reading = reading_of(body, model, tier, address, api, tables, options.plus(given))
    plan, edits = plan_of(body, reading, tables)
    _report(plan, strict)
    out: dict[str, Any] = rewrite(body, edits)

    shape = reading.endpoint.capabilities.shape
    if _WIRE_CONFIG not in kwargs and (_CONFIG in kwargs or shape.name == "gemini"):
        _restore_config(out, kwargs.get(_CONFIG))
    if plan.headers:
        _add_betas(out, betas, plan.headers[BETA_HEADER].split(","))
    either = bool(edits) and _could_be_either_sdk(reading)
    if either and reading.by_style and "max_tokens" in body and "max_tokens" not in out:
        out["max_tokens"] = out.pop("max_completion_tokens")  # The anthropic package requires it.
    not_keywords = _not_keywords(
        shape.name,
        not reading.endpoint.host.sdk_keywords and getattr(address, "has_extra_body", True),
        either,
        reading.endpoint.capabilities.vocabulary,
    )
    if extra or not not_keywords.isdisjoint(out):
        _move_to_extra(out, extra, not_keywords)
    return out


def _report(plan: Plan, strict: bool) -> None:
    if plan.warning:
        raise_for(plan, strict)
        warn_at(sys._getframe(2), plan.warning)


def is_sentinel(value: object) -> bool:
    """The SDKs' "leave this out" markers, which only their class names identify."""
    return type(value).__name__ in _SENTINELS


def without_sentinels(kwargs: Body) -> dict[str, Any]:
    """An SDK's keywords as a body that can be read twice."""
    body = {}
    marker = object()  # An SDK passes the same one for each keyword that was left out.
    for key, value in kwargs.items():
        if value is marker:
            continue
        if type(value) in _PLAIN:
            body[key] = value
        elif is_sentinel(value):
            marker = value
        else:
            body[key] = value if key.startswith("extra_") else _readable(key, value)
    return body


def _readable(key: str, value: Any) -> Any:
    """A value that can be read twice, and has no sentinels among its own fields."""
    if isinstance(value, Mapping):
        if any(map(is_sentinel, value.values())):
            return {name: item for name, item in value.items() if not is_sentinel(item)}
        return value
    lazy = key in _LISTS and isinstance(value, Iterable) and not isinstance(value, Sequence)
    return [*value] if lazy and as_mapping(value) is NO_FIELDS else value


def _merge_extra(body: dict[str, Any], relevant: Set[str]) -> dict[str, Any]:
    """Lay the part of `extra_body` that translation reads over the keywords, as the SDK would.

    Returns what must go back there: the rest as it is, and a marker for each key that was added.
    """
    extra = body.pop("extra_body")
    if extra is not None and not isinstance(extra, Mapping):
        raise wrong_type("extra_body", "a mapping", extra)
    back: dict[str, Any] = {}
    for key, given in (extra or {}).items():
        if is_sentinel(given):
            if type(given).__name__ == "Omit" and key not in _SDK_OPTIONS:
                body.pop(key, None)
        elif key not in relevant:
            back[key] = given
        else:
            value = _readable(key, given)
            # Unlike the SDK, keep the keyword's siblings, such as `output_config.format`.
            if key in _MERGED and isinstance(value, Mapping):
                value = {**as_mapping(body.get(key)), **value}
            if key not in body:
                back[key] = _FROM_BODY
            body[key] = value
    return back


def _move_to_extra(out: dict[str, Any], back: dict[str, Any], not_keywords: Set[str]) -> None:
    extra = {key: value for key, value in back.items() if value is not _FROM_BODY}
    for key in [key for key in out if key in not_keywords or back.get(key) is _FROM_BODY]:
        extra[key] = out.pop(key)
    if extra:
        out["extra_body"] = extra


@lru_cache(maxsize=64)
def _not_keywords(
    api: str, has_extra_body: bool, either: bool, vocabulary: Vocabulary
) -> frozenset[str]:
    """The fields that the calling SDK can only take in `extra_body`."""
    if not APIS[api].sdk_keywords or not has_extra_body:
        return frozenset()
    fields = frozenset(path.partition(".")[0] for path in vocabulary.paths)
    if either:
        return fields.union(CHAT.sdk_lacks, MESSAGES.sdk_lacks)
    return fields.union(APIS[api].sdk_lacks).difference(APIS[api].sdk_keywords)


def _could_be_either_sdk(reading: Reading) -> bool:
    """Whether nothing tells the openai package from the anthropic one."""
    endpoint = reading.endpoint
    is_makers_own = endpoint.host_is_assumed or next(iter(endpoint.host.apis)) == MESSAGES.name
    return not is_makers_own and {CHAT.name, MESSAGES.name} <= {*reading.plausible}


def _as_sdk_url(provider: object) -> object:
    """A base URL that ends in /v1 is the openai package's, as the anthropic one adds that."""
    address = address_of(provider)
    return f"{address}/" if isinstance(address, str) and address.endswith("/v1") else address


def _restore_config(out: dict[str, Any], original: Any) -> None:
    """Give google-genai its `config` back, typed if it came typed."""
    for key in (_WIRE_CONFIG, "generationConfig"):
        config = out.pop(key, None)
        if isinstance(config, dict) and hasattr(original, "model_validate"):
            config = original.model_validate(config)
        if config is not None:
            out[_CONFIG] = config


def _betas_in_headers(kwargs: Body, client: object) -> list[str]:
    """The betas that the call already asks for in `extra_headers`, or else by its client."""
    for headers in (kwargs.get("extra_headers"), getattr(client, "_custom_headers", None)):
        for name, value in headers.items() if isinstance(headers, Mapping) else ():
            if name.lower() == BETA_HEADER and isinstance(value, str):
                return [beta.strip() for beta in value.split(",")]
    return []


def _add_betas(out: dict[str, Any], in_headers: list[str], needed: list[str]) -> None:
    """Ask for the needed betas beside the caller's. The header replaces the `betas` keyword."""
    given = [*in_headers, *as_list(out.get("betas"))]
    if missing := [beta for beta in needed if beta not in given]:
        headers = as_mapping(out.get("extra_headers")).items()
        others = {name: value for name, value in headers if name.lower() != BETA_HEADER}
        out["extra_headers"] = {**others, BETA_HEADER: ",".join(dict.fromkeys([*given, *missing]))}


def as_wire_body(kwargs: dict[str, Any], tables: Tables) -> dict[str, Any]:
    """What translation reads of a request, whether it is a body or an SDK's keyword arguments."""
    body = {key: value for key, value in kwargs.items() if not is_sentinel(value)}
    if "extra_body" in body:
        _merge_extra(body, tables.top_keys)
    return body
