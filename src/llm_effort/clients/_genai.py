"""google-genai. It has one client for generateContent, and another for Interactions."""

import dataclasses
import importlib
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ._hooks import Place, package_of
from ._httpx import HttpRequest, send_request, send_request_async
from ._link import Link
from ._outgoing import Layer, Outgoing
from ._sending import send_through, send_through_async

_PACKAGE = "google.genai"


def places_in(target: Any) -> list[Place]:
    """The methods that every request passes through, with `extra_body` already merged."""
    if inspect.ismodule(target):
        if target.__name__ != _PACKAGE:
            return []
        client = importlib.import_module(f"{_PACKAGE}._api_client").BaseApiClient
        base = importlib.import_module(f"{_PACKAGE}._gaos.basesdk")
        interactions, async_interactions = base.BaseSDK, base.AsyncBaseSDK
    elif f"{_PACKAGE}.client" in package_of(target):
        client, aio = target._api_client, getattr(target, "aio", target)
        interactions, async_interactions = target.interactions, aio.interactions
    else:
        return []
    places = [
        Place(client, "_async_request", partial(_request, send_through_async)),
        Place(async_interactions, "do_request_async", partial(_interaction, send_request_async)),
        Place(client, "_request", partial(_request, send_through)),
        Place(interactions, "do_request", partial(_interaction, send_request)),
    ]
    return places[:2] if interactions is async_interactions else places


def _request(
    through: Callable[..., Any],
    link: Link,
    _: Any,
    request: Any,
    http_request: Any,
    *args: Any,
    **kwargs: Any,
) -> Any:
    if http_request.method.lower() != "post":
        return request(http_request, *args, **kwargs)
    return through(link, _Request(http_request), lambda each: request(each, *args, **kwargs))


def _interaction(
    through: Callable[..., Any], link: Link, _: Any, do_request: Any, *, request: Any, **kwargs: Any
) -> Any:
    return through(link, _Interaction(request), lambda each: do_request(request=each, **kwargs))


class _Interaction(HttpRequest):
    layer = Layer.SDK


class _Request(Outgoing):
    def __init__(self, request: Any) -> None:
        self.original = request
        scheme, _, rest = request.url.partition("?")[0].partition("://")
        server, _, path = rest.partition("/")
        self.url = f"{scheme}://{server.rpartition('@')[2]}/{path}"

    def body(self) -> Any:
        return self.original.data

    def headers(self) -> Mapping[str, Any]:
        return {name.lower(): value for name, value in self.original.headers.items()}

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        request = self.original
        others = {k: v for k, v in request.headers.items() if k.lower() not in headers}
        data = request.data if body is None else body
        return dataclasses.replace(request, data=data, headers={**others, **headers})

    def refusal_in(self, answer: Any) -> tuple[object, object]:
        if not isinstance(answer, Exception):
            return 200, None
        return getattr(answer, "code", None), getattr(answer, "details", None) or answer
