"""openai, anthropic, and the other SDKs that Stainless generates, such as groq.

Every call passes through the client's `request`, with its body neither serialised nor signed.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from attrs import frozen

from .._apis.anthropic import CONDITION_HEADERS, conditions_in_headers
from .._apis.conditions import Given
from .._base.cache import Cache
from .._base.errors import ArgumentError
from .._body.nodes import as_list, as_mapping
from .._body.text import parsed
from .._translate.kwargs import is_sentinel, without_sentinels
from ._hooks import Arguments, Keywords, Place, argument, calling, hook_into, is_async
from ._link import Link
from ._outgoing import Outgoing
from ._routes import Destination, destination_of
from ._sending import send_through, send_through_async

_BASES = ("SyncAPIClient", "AsyncAPIClient")
_SETTINGS = "_llm_effort_settings"


def places_in(target: Any) -> list[Place]:
    """The `request` of a package's two base classes, or of a client and its later copies."""
    if inspect.ismodule(target):
        module = sys.modules.get(f"{target.__name__}._base_client")
        return [_request_of(getattr(module, name)) for name in _BASES] if module else []
    if not any(kind.__name__ in _BASES for kind in type(target).__mro__):
        return []
    return [_request_of(target), *(Place(target, name, _copy) for name in ("copy", "with_options"))]


def _request_of(owner: Any) -> Place:
    through = send_through_async if is_async(owner, "request") else send_through
    return Place(owner, "request", partial(_request, through))


def _request(
    through: Callable[..., Any],
    link: Link,
    client: Any,
    request: Any,
    args: Arguments,
    kwargs: Keywords,
) -> Any:
    if len(args) == 2:  # As the SDK's own methods call it. A partial adds no frame to the call.
        options, send = args[1], partial(request, args[0], **kwargs)
    else:
        options = argument(1, "options", args, kwargs)
        send = calling(request, 1, "options", args, kwargs)
    if options.method.lower() != "post":
        return send(options)
    return through(link, _Options(client, options), send)


def _copy(link: Link, _: Any, copy: Any, args: Arguments, kwargs: Keywords) -> Any:
    new = copy(*args, **kwargs)
    for place in places_in(new):
        hook_into(place, link)
    return new


@frozen
class _Settings:
    """What a client's base URL and headers mean, as the SDK is slow to give either."""

    base_url: object
    custom_headers: object
    conditions: Given
    places: Cache[tuple[str, Destination]]  # The whole URL and its meaning, for each path.


def _new_settings(client: Any) -> _Settings:
    conditions = conditions_in_headers(_lowered(client.default_headers))
    return _Settings(client.base_url, dict(client._custom_headers), conditions, Cache(32))


def _place_of(url: str, base: Any) -> tuple[str, Destination]:
    path = url.partition("?")[0]
    if "://" not in path:
        path = f"{base.scheme}://{base.netloc.decode()}{base.path}{path.lstrip('/')}"
    return path, destination_of(path)


def _lowered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    headers = {name.lower(): value for layer in layers for name, value in layer.items()}
    return {name: value for name, value in headers.items() if not is_sentinel(value)}


class _Options(Outgoing):
    _refused: Any = None

    def __init__(self, client: Any, options: Any) -> None:
        kept, url = client.__dict__.get(_SETTINGS), options.url
        is_current = kept and kept.base_url is client.base_url
        if not (is_current and kept.custom_headers == client._custom_headers):
            kept = client.__dict__[_SETTINGS] = _new_settings(client)
        self._client, self.original, self._settings = client, options, kept
        place = kept.places.get(url) or kept.places.put(url, _place_of(url, kept.base_url))
        self.url, self.destination = place

    def read_body(self) -> Any:
        """The keywords with `extra_body` laid over them, as the SDK would send them."""
        fields = self.original.__dict__
        data, extra = fields["json_data"], fields.get("extra_json")
        if fields.get("files") or not (type(data) is dict or isinstance(data, Mapping)):
            raise ArgumentError("its body is not JSON that the SDK has yet to serialise")
        return without_sentinels({**data, **extra} if extra else data)

    def headers(self) -> Mapping[str, Any]:
        return _lowered(self._client.default_headers, self.original.headers or {})

    def conditions(self) -> Given:
        for name, value in (self.original.headers or {}).items():
            if type(value) is str and name.lower() in CONDITION_HEADERS:
                return super().conditions()
        conditions: Given = self._settings.conditions
        return conditions

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        options = self.original
        if self.body is None:
            return options
        body = self.body if body is None else body
        if self._refused is None and not headers:
            fields = options.__dict__  # The SDK made them for this call, and a copy is slow.
            fields["json_data"], fields["extra_json"] = body, None
            return options
        update: dict[str, Any] = {"json_data": body, "extra_json": None}
        if self._refused is not None:
            update |= {"json_data": _refilled(body, self._refused), "idempotency_key": None}
        if headers:
            others = {k: v for k, v in (options.headers or {}).items() if k.lower() not in headers}
            spelled = {name.lower(): name for name in self._client.default_headers}
            update["headers"] = others | {spelled.get(k, k): v for k, v in headers.items()}
        return (getattr(options, "model_copy", None) or options.copy)(update=update)

    def refusal_in(self, answer: Any) -> tuple[object, object]:
        if not isinstance(answer, Exception):
            return 200, None
        if self._refused is None:
            self._refused = answer
        return getattr(answer, "status_code", None), answer


def _refilled(body: dict[str, Any], first_refusal: Any) -> dict[str, Any]:
    """The first attempt used up any generator deep in the body, so its items are read back."""
    spent = [key for key, value in body.items() if _holds_an_iterator(value)]
    sent = parsed(first_refusal.request.content) if spent else {}
    return body | {key: sent[key] for key in spent}


def _holds_an_iterator(node: object) -> bool:
    inner = (*as_list(node), *as_mapping(node).values())
    return isinstance(node, Iterator) or any(map(_holds_an_iterator, inner))
