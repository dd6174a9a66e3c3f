"""The two loops that drive an exchange. All I/O is in `send`, which is the client's own."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

from ._exchange import Exchange, open_exchange
from ._link import Link
from ._outgoing import Layer, Outgoing
from ._routes import destination_of


class _UnderWay(NamedTuple):
    """The request that this task or thread is sending, which a nearer link has translated."""

    layer: Layer
    server: str
    request: Any


_UNDER_WAY: ContextVar[_UnderWay | None] = ContextVar("under_way", default=None)


def is_ours(outgoing: Outgoing) -> bool:
    """Whether a request may be for a model, and no nearer link has seen to it.

    A hook or a middleware may make a request of its own meanwhile, which is not the same one.
    """
    destination, nearer = destination_of(outgoing.url), _UNDER_WAY.get()
    if destination is None or nearer is None:
        return destination is not None
    is_passed_down = nearer.layer < outgoing.layer and nearer.server == destination.server
    return not (is_passed_down or nearer.request is outgoing.original)


def _mark(outgoing: Outgoing, exchange: Exchange) -> Any:
    return _UNDER_WAY.set(_UnderWay(outgoing.layer, exchange.server, exchange.request))


def send_through(link: Link, outgoing: Outgoing, send: Callable[[Any], Any]) -> Any:
    """Send a request at the link's effort, and again for as long as its refusals can be cured."""
    exchange = open_exchange(link, outgoing) if is_ours(outgoing) else None
    if exchange is None:
        return send(outgoing.original)
    while True:
        mark = _mark(outgoing, exchange)
        try:
            answer = send(exchange.request)
        except Exception as error:
            answer = error
        finally:
            _UNDER_WAY.reset(mark)
        if not exchange.goes_on_after(answer):
            return exchange.outcome()


async def send_through_async(
    link: Link, outgoing: Outgoing, send: Callable[[Any], Awaitable[Any]]
) -> Any:
    """`send_through` for an async client."""
    exchange = open_exchange(link, outgoing) if is_ours(outgoing) else None
    if exchange is None:
        return await send(outgoing.original)
    while True:
        mark = _mark(outgoing, exchange)
        try:
            answer = await send(exchange.request)
        except Exception as error:
            answer = error
        finally:
            _UNDER_WAY.reset(mark)
        if not exchange.goes_on_after(answer):
            return exchange.outcome()
