"""The two loops that drive an exchange. All I/O is in `send`, which is the client's own."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from ._exchange import Exchange
from ._link import Link
from ._outgoing import Outgoing

# The exchange whose request this task or thread is sending.
_UNDER_WAY: ContextVar[Exchange | None] = ContextVar("under_way", default=None)


def is_ours(outgoing: Outgoing) -> bool:
    """Whether a request may be for a model, and no nearer link has seen to it.

    A hook or a middleware may make a request of its own meanwhile, which is not the same one.
    """
    destination, nearer = outgoing.destination, _UNDER_WAY.get()
    if not destination.routes or nearer is None:
        return bool(destination.routes)
    is_further_down = nearer.outgoing.layer < outgoing.layer
    is_passed_down = is_further_down and nearer.outgoing.destination.server == destination.server
    return not (is_passed_down or nearer.request is outgoing.original)


def send_through(link: Link, outgoing: Outgoing, send: Callable[[Any], Any]) -> Any:
    """Send a request at the link's effort, and again for as long as its refusals can be cured."""
    if not is_ours(outgoing):
        return send(outgoing.original)
    exchange = Exchange(link, outgoing)
    while True:
        try:
            with _UNDER_WAY.set(exchange):
                answer = send(exchange.request)
            if exchange.ends_unless_raised:
                return answer
        except Exception as error:
            answer = error
        if not exchange.goes_on_after(answer):
            return exchange.outcome()


async def send_through_async(
    link: Link, outgoing: Outgoing, send: Callable[[Any], Awaitable[Any]]
) -> Any:
    """`send_through` for an async client."""
    if not is_ours(outgoing):
        return await send(outgoing.original)
    exchange = Exchange(link, outgoing)
    while True:
        try:
            with _UNDER_WAY.set(exchange):
                answer = await send(exchange.request)
            if exchange.ends_unless_raised:
                return answer
        except Exception as error:
            answer = error
        if not exchange.goes_on_after(answer):
            return exchange.outcome()
