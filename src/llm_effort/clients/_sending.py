"""The two loops that drive an exchange. All I/O is in `send`, which is the client's own."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, Protocol

from ._exchange import Begun, Exchange
from ._link import Link
from ._outgoing import Layer, Outgoing


class Sending(Protocol):
    """A request that a link has seen to, with where it was met and where it goes."""

    request: Any
    layer: Layer
    server: str


# What this task or thread is sending.
UNDER_WAY: ContextVar[Sending | None] = ContextVar("under_way", default=None)


def is_ours(outgoing: Outgoing) -> bool:
    """Whether a request may be for a model, and no nearer link has seen to it.

    A hook or a middleware may make a request of its own meanwhile, which is not the same one.
    """
    destination, nearer = outgoing.destination, UNDER_WAY.get()
    if not destination.routes or nearer is None:
        return bool(destination.routes)
    is_passed_down = nearer.layer < outgoing.layer and nearer.server == destination.server
    return not (is_passed_down or nearer.request is outgoing.original)


def send_through(
    link: Link, outgoing: Outgoing, send: Callable[[Any], Any], begun: Begun | None = None
) -> Any:
    """Send a request at the link's effort, and again for as long as its refusals can be cured."""
    if not is_ours(outgoing):
        return send(outgoing.original)
    exchange = Exchange(link, outgoing, begun)
    while not exchange.is_over:
        try:
            with UNDER_WAY.set(exchange):
                answer = send(exchange.request)
        except Exception as error:
            answer = error
        exchange.take(answer)
    return exchange.outcome()


async def send_through_async(
    link: Link,
    outgoing: Outgoing,
    send: Callable[[Any], Awaitable[Any]],
    begun: Begun | None = None,
) -> Any:
    """`send_through` for an async client."""
    if not is_ours(outgoing):
        return await send(outgoing.original)
    exchange = Exchange(link, outgoing, begun)
    while not exchange.is_over:
        try:
            with UNDER_WAY.set(exchange):
                answer = await send(exchange.request)
        except Exception as error:
            answer = error
        exchange.take(answer)
    return exchange.outcome()
