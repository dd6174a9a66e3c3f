"""A transport for httpx2 and httpx, for those who compose their own. Others want `attach`.

It sends nothing but its caller's requests, translated, through the transport that it wraps.
"""

from typing import TYPE_CHECKING, Any, Self

from ._errors import ArgumentError
from ._registry.registry import Registry
from .clients._httpx import HttpRequest, send_request, send_request_async
from .clients._link import Link, TierSource
from .clients._outgoing import Layer

__all__ = ["EffortTransport"]

if TYPE_CHECKING:  # So that a type checker accepts it as a transport of either library.
    _Transport = Any
else:
    _Transport = object


class _AtTransport(HttpRequest):
    layer = Layer.TRANSPORT


class EffortTransport(_Transport):  # type: ignore[misc]
    """Wraps `inner`, a sync or async transport, and translates each model request on its way.

    `tier` is an effort, or a function that returns the one for each request. It overrides a
    request's own. `provider` takes the place of the URL, for a host that this does not identify.
    """

    def __init__(
        self,
        tier: TierSource,
        inner: Any = None,
        *,
        provider: object = None,
        registry: Registry | None = None,
    ) -> None:
        self._link = Link(tier, override=True, provider=provider, registry=registry)
        if inner is None:
            shown = "tier" if callable(tier) else repr(tier if not tier else str(tier))
            raise ArgumentError(
                "EffortTransport needs `inner`, the transport that sends. To keep your client's own"
                " connections, TLS and proxies, drop it and write: from llm_effort.clients import"
                f" attach; attach(client, {shown}, override=True)"
            )
        self._inner = inner

    @property
    def registry(self) -> Registry:
        """The registry that it was given, or else the default one, with what it has learned."""
        return self._link.registry

    def handle_request(self, request: Any) -> Any:
        """Send a request for a sync client."""
        return send_request(self._link, _AtTransport(request), self._inner.handle_request)

    async def handle_async_request(self, request: Any) -> Any:
        """Send a request for an async client."""
        send = self._inner.handle_async_request
        return await send_request_async(self._link, _AtTransport(request), send)

    def close(self) -> None:
        """Close the inner transport."""
        self._inner.close()

    async def aclose(self) -> None:
        """Close the inner transport of an async client."""
        await self._inner.aclose()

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
