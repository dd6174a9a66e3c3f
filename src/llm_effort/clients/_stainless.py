"""openai, anthropic, and the other SDKs that Stainless generates, such as groq.

Every call passes through the client's `request`, with its body neither serialised nor signed.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from .._base.errors import ArgumentError
from .._body.nodes import as_list, as_mapping
from .._body.text import parsed
from .._translate.kwargs import is_sentinel, without_sentinels
from ._hooks import Place, hook_into, is_async
from ._link import Link
from ._outgoing import Outgoing
from ._sending import send_through, send_through_async

_BASES = ("SyncAPIClient", "AsyncAPIClient")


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
    cast_to: Any,
    options: Any,
    *args: Any,
    **kwargs: Any,
) -> Any:
    if options.method.lower() != "post":
        return request(cast_to, options, *args, **kwargs)
    return through(link, _Options(client, options), lambda o: request(cast_to, o, *args, **kwargs))


def _copy(link: Link, _: Any, copy: Any, /, *args: Any, **kwargs: Any) -> Any:
    new = copy(*args, **kwargs)
    for place in places_in(new):
        hook_into(place, link)
    return new


class _Options(Outgoing):
    def __init__(self, client: Any, options: Any) -> None:
        self._client, self.original = client, options
        path = options.url.partition("?")[0]
        base = client.base_url
        here = f"{base.scheme}://{base.netloc.decode()}{base.path}"
        self.url = path if "://" in path else here + path.lstrip("/")
        self._own: dict[str, Any] | None = None
        self._refused: Any = None

    def body(self) -> Any:
        """The keywords with `extra_body` laid over them, as the SDK would send them."""
        data, extra = self.original.json_data, self.original.extra_json
        if self.original.files or not isinstance(data, Mapping):
            raise ArgumentError("its body is not JSON that the SDK has yet to serialise")
        self._own = without_sentinels({**data, **extra} if extra else dict(data))
        return self._own

    def headers(self) -> Mapping[str, Any]:
        layers = (self._client.default_headers, self.original.headers or {})
        headers = {name.lower(): value for layer in layers for name, value in layer.items()}
        return {name: value for name, value in headers.items() if not is_sentinel(value)}

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        options = self.original
        if self._own is None:
            return options
        body = self._own if body is None else body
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
