"""httpx and httpx2, and the SDKs that send through a client of either.

It imports neither library: it uses the one that each request comes from.
"""

import inspect
import sys
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from .._body.text import parsed, serialised
from .._errors import ArgumentError
from ._exchange import CURABLE
from ._hooks import Arguments, Keywords, Place, argument, calling, is_async, package_of
from ._link import Link
from ._outgoing import Layer, Outgoing
from ._routes import destination_of
from ._sending import is_ours, send_through, send_through_async

_LIBRARIES = ("httpx", "httpx2")
# Where an SDK's client keeps its HTTP clients, by the SDK's package.
_HELD = {
    "mistralai": ("sdk_configuration.client", "sdk_configuration.async_client"),
    "cohere": ("_client_wrapper.httpx_client.httpx_client",),
    "ollama": ("_client",),
}
# With any of these the body's exact bytes matter, as they are signed or hashed.
_SEALING_HEADERS = ("x-amz-content-sha256", "signature", "content-digest", "digest", "content-md5")
_SIGNING_SCHEMES = ("aws4-", "hmac", "signature", "tc3-", "acs3-", "bce-auth")


def places_in(target: Any) -> list[Place]:
    """The `send` of a package's two classes, of a client, or of the clients that an SDK holds."""
    packages = [name.partition(".")[0] for name in package_of(target)]
    if inspect.ismodule(target):
        owners = [target.Client, target.AsyncClient] if target.__name__ in _LIBRARIES else []
    elif any(kind.__name__ == "BaseClient" and _is_theirs(kind) for kind in type(target).__mro__):
        owners = [target]
    else:
        paths = next((_HELD[package] for package in packages if package in _HELD), ())
        owners = [attrgetter(path)(target) for path in paths]
    return [
        Place(
            each,
            "send",
            partial(_send, send_request_async if is_async(each, "send") else send_request),
        )
        for each in owners
    ]


def _is_theirs(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in _LIBRARIES


def _send(
    through: Callable[..., Any], link: Link, _: Any, send: Any, args: Arguments, kwargs: Keywords
) -> Any:
    request = HttpRequest(argument(0, "request", args, kwargs))
    return through(link, request, calling(send, 0, "request", args, kwargs))


class HttpRequest(Outgoing):
    """A request of either library."""

    layer = Layer.HTTP_CLIENT

    def __init__(self, request: Any) -> None:
        self.original, url = request, request.url
        self.url = f"{url.scheme}://{url.netloc.decode()}{url.path}"
        self.destination = destination_of(self.url)
        self.is_json = "json" in request.headers.get("content-type", "json").lower()

    def read_body(self) -> Any:
        if not self.is_json or "content-encoding" in self.original.headers:
            raise ArgumentError("its body is compressed, or is not JSON")
        return parsed(self.original.content)

    def headers(self) -> Mapping[str, Any]:
        return dict(self.original.headers)

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        request = self.original
        if body is None and not headers:
            return request
        new = request.headers.copy()
        is_signed = new.get("authorization", "").lower().startswith(_SIGNING_SCHEMES)
        if is_signed or any(name in new for name in _SEALING_HEADERS):
            raise ArgumentError(
                "it is signed; attach the SDK that signs it, or set the effort there"
            )
        for name in ("content-length", "transfer-encoding"):
            new.pop(name, None)
        new.update(headers)
        content = request.content if body is None else serialised(body)
        return type(request)(
            request.method, request.url, headers=new, content=content, extensions=request.extensions
        )

    def refusal_in(self, answer: Any) -> tuple[object, object]:
        status = getattr(answer, "status_code", None)
        if status not in CURABLE or isinstance(answer, Exception):
            return status, answer
        try:
            content = answer.content if answer.is_closed else _decoded(answer)
            return status, parsed(content) if content.lstrip()[:1] in (b"{", b"[") else content
        except ArgumentError:
            return status, content


def send_request(link: Link, outgoing: HttpRequest, send: Callable[[Any], Any]) -> Any:
    """Send a request of a sync client. Only a refusal is read ahead, so streams still stream."""
    request = outgoing.original
    if request.method != "POST" or not is_ours(outgoing):
        return send(request)
    if outgoing.is_json:
        request.read()

    def send_one(each: Any) -> Any:
        response = send(each)
        if response.status_code in CURABLE and not response.is_closed:
            stream = response.stream
            try:
                _hold(response, b"".join(stream))
            finally:
                stream.close()
        return response

    return send_through(link, outgoing, send_one)


async def send_request_async(
    link: Link, outgoing: HttpRequest, send: Callable[[Any], Awaitable[Any]]
) -> Any:
    """`send_request` for an async client."""
    request = outgoing.original
    if request.method != "POST" or not is_ours(outgoing):
        return await send(request)
    if outgoing.is_json:
        await request.aread()

    async def send_one(each: Any) -> Any:
        response = await send(each)
        if response.status_code in CURABLE and not response.is_closed:
            stream = response.stream
            try:
                _hold(response, b"".join([chunk async for chunk in stream]))
            finally:
                await stream.aclose()
        return response

    return await send_through_async(link, outgoing, send_one)


def _library_of(response: object) -> Any:
    kind = next(filter(_is_theirs, type(response).__mro__))
    return sys.modules[kind.__module__.partition(".")[0]]


def _hold(response: Any, raw: bytes) -> None:
    """Leave a response that has been read so that the caller can still read or stream it."""
    response.stream = _library_of(response).ByteStream(raw)


def _decoded(response: Any) -> Any:
    """A held error's body, decompressed. One that is damaged is for the caller to report."""
    library = _library_of(response)
    try:
        return library.Response(400, headers=response.headers, stream=response.stream).read()
    except library.DecodingError:
        return b""
