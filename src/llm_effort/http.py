"""A transport for httpx2 and httpx that sets the effort of each request, and heals a 400.

It imports neither library: it uses the one that each request comes from. It sends nothing but
its caller's requests, translated, to where the caller addressed them.
"""

import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from ._base.tiers import SettingLike, parse_setting
from ._exchange import Exchange, start_exchange
from ._registry.addresses import address_of
from ._registry.registry import Registry, chosen

__all__ = ["EffortTransport"]

if TYPE_CHECKING:  # So that a type checker accepts it as a transport of either library.
    _Transport = Any
else:
    _Transport = object

_CURABLE_STATUSES = (400, 422)
# The pool of the openai and anthropic packages. httpx's own would allow a tenth as many.
_POOL = {"max_connections": 1000, "max_keepalive_connections": 100}


class EffortTransport(_Transport):  # type: ignore[misc]
    """Wraps `inner`, a sync or async transport, and translates each chat request on its way.

    `tier` is an effort, or a function that returns the one for each request. Without `inner`,
    requests leave as a plain client's would, through the proxies of the environment. `provider`
    takes the place of the request's URL, for a host that the URL does not identify.
    """

    def __init__(
        self,
        tier: SettingLike | Callable[[], SettingLike | None] | None,
        inner: Any = None,
        *,
        provider: object = None,
        registry: Registry | None = None,
    ) -> None:
        self._tier = tier if callable(tier) else parse_setting(tier)
        self._inner = inner
        self._provider = address_of(provider)
        self._given = None if registry is None else chosen(registry)
        if self._provider is not None:
            chosen(registry)._route("any", self._provider)  # An unknown name fails here, at once.
        self._clients: dict[type, Any] = {}
        self._lock = threading.Lock()
        self._lessons: dict[Any, Any] = {}
        self._in_use = (chosen(registry), chosen(registry))

    @property
    def registry(self) -> Registry:
        """The registry that it was given, or else the default one, with all that it has learned."""
        base = chosen(self._given)
        made_from, registry = self._in_use
        return registry if made_from is base else self._learn({})

    def _learn(self, lessons: dict[Any, Any]) -> Registry:
        """Lay all lessons over the base, which `register_model` may have replaced meanwhile."""
        with self._lock:
            base = chosen(self._given)
            self._lessons |= lessons
            registry = base._with_lessons(self._lessons) if self._lessons else base
            kept = registry._tables.lessons  # The registry bounds how many there are.
            self._lessons = {place: kept[place] for place in self._lessons if place in kept}
            self._in_use = (base, registry)
            return registry

    def _exchange(self, request: Any) -> Exchange | None:
        tier = self._tier() if callable(self._tier) else self._tier
        return start_exchange(request, parse_setting(tier), self._provider, self.registry)

    def _finish(self, exchange: Exchange) -> None:
        """Keep what a request's errors taught, now that the host no longer refuses it."""
        if exchange.lessons:
            self._learn(exchange.lessons)

    def handle_request(self, request: Any) -> Any:
        """Send a request for a sync client."""
        if not Exchange.may_concern(request):
            return self._send(request)
        request.read()
        exchange = self._exchange(request)
        if exchange is None:
            return self._send(request)
        while True:
            response = self._send(exchange.request)
            if response.status_code not in _CURABLE_STATUSES:
                self._finish(exchange)
                return response
            try:
                raw = b"".join(response.stream)
            finally:
                response.close()
            if not exchange.recover(_text_of(response, raw)):
                return _unread(response, raw)

    async def handle_async_request(self, request: Any) -> Any:
        """Send a request for an async client."""
        if not Exchange.may_concern(request):
            return await self._send_async(request)
        await request.aread()
        exchange = self._exchange(request)
        if exchange is None:
            return await self._send_async(request)
        while True:
            response = await self._send_async(exchange.request)
            if response.status_code not in _CURABLE_STATUSES:
                self._finish(exchange)
                return response
            try:
                raw = b"".join([chunk async for chunk in response.stream])
            finally:
                await response.aclose()
            if not exchange.recover(_text_of(response, raw)):
                return _unread(response, raw)

    def _send(self, request: Any) -> Any:
        if self._inner is not None:
            return self._inner.handle_request(request)
        return self._client(request, "Client").send(request, stream=True)

    async def _send_async(self, request: Any) -> Any:
        if self._inner is not None:
            return await self._inner.handle_async_request(request)
        return await self._client(request, "AsyncClient").send(request, stream=True)

    def _client(self, request: Any, kind: str) -> Any:
        """A whole client, as only a client reads HTTPS_PROXY and NO_PROXY.

        It needs no timeouts of its own, as they come with each request.
        """
        library = _library_of(request)
        make = getattr(library, kind)
        with self._lock:
            if make not in self._clients:
                self._clients[make] = make(limits=library.Limits(**_POOL))
            return self._clients[make]

    def _to_close(self, method: str) -> list[Any]:
        """Take out whatever has this way of closing. A later request makes a new client."""
        with self._lock:
            clients = [self._clients.pop(k) for k in [*self._clients] if hasattr(k, method)]
        return [*clients, *([self._inner] if hasattr(self._inner, method) else [])]

    def close(self) -> None:
        """Close the sync connections."""
        for each in self._to_close("close"):
            each.close()

    async def aclose(self) -> None:
        """Close the async connections."""
        for each in self._to_close("aclose"):
            await each.aclose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def __deepcopy__(self, memo: object) -> Self:
        """Frameworks copy their clients' settings. The copies share its connections and lessons."""
        return self


def _library_of(message: object) -> Any:
    """httpx2 or httpx, whichever made this request or response."""
    made_by = (kind for kind in type(message).__mro__ if kind.__module__.startswith("httpx"))
    return sys.modules[next(made_by).__module__.partition(".")[0]]


def _unread(response: Any, raw: bytes) -> Any:
    """A response like this one, whose body can still be read or streamed."""
    library = _library_of(response)
    return library.Response(
        response.status_code,
        headers=response.headers,
        stream=library.ByteStream(raw),
        extensions=response.extensions,
    )


def _text_of(response: Any, raw: bytes) -> bytes:
    """An error's body, decompressed. One that is damaged is for the caller to report."""
    try:
        return bytes(_unread(response, raw).read())
    except _library_of(response).DecodingError:
        return b""
