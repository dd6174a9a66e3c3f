"""google-genai. It has one client for generateContent, and another for Interactions."""

import dataclasses
import importlib
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ._hooks import Arguments, Keywords, Place, argument, calling, package_of
from ._httpx import HttpRequest, send_request, send_request_async
from ._link import Link
from ._outgoing import Layer, Outgoing
from ._routes import destination_of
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
    through: Callable[..., Any], link: Link, _: Any, send: Any, args: Arguments, kwargs: Keywords
) -> Any:
    request = argument(0, "http_request", args, kwargs)
    if request.method.lower() != "post":
        return send(*args, **kwargs)
    return through(link, _Request(request), calling(send, 0, "http_request", args, kwargs))


def _interaction(
    through: Callable[..., Any], link: Link, _: Any, send: Any, args: Arguments, kwargs: Keywords
) -> Any:
    request = _Interaction(argument(1, "request", args, kwargs))
    return through(link, request, calling(send, 1, "request", args, kwargs))


class _Interaction(HttpRequest):
    layer = Layer.SDK


class _Request(Outgoing):
    def __init__(self, request: Any) -> None:
        self.original = request
        scheme, _, rest = request.url.partition("?")[0].partition("://")
        server, _, path = rest.partition("/")
        self.url = f"{scheme}://{server.rpartition('@')[2]}/{path}"
        self.destination = destination_of(self.url)

    def read_body(self) -> Any:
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
