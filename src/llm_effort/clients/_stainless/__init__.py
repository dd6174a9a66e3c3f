"""openai, anthropic, and the other SDKs that Stainless generates, such as groq.

Every call passes through the client's `request`, with its body neither serialised nor signed.
"""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from .._hooks import Arguments, Keywords, Place, argument, calling, hook_into, is_async
from .._link import Link
from .._sending import UNDER_WAY, send_through, send_through_async
from .options import RequestOptions
from .shortcut import Shortcut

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
    return Place(owner, "request", _request_async if is_async(owner, "request") else _request)


def _request(link: Link, client: Any, method: Any, args: Arguments, kwargs: Keywords) -> Any:
    shortcut = Shortcut(link, client, args)
    if shortcut.request is not None:
        try:
            with UNDER_WAY.set(shortcut):
                return method(*args, **kwargs)
        except Exception as error:
            shortcut.error = error
    return _long_way(send_through, link, client, method, args, kwargs, shortcut)


async def _request_async(
    link: Link, client: Any, method: Any, args: Arguments, kwargs: Keywords
) -> Any:
    shortcut = Shortcut(link, client, args)
    if shortcut.request is not None:
        try:
            with UNDER_WAY.set(shortcut):
                return await method(*args, **kwargs)
        except Exception as error:
            shortcut.error = error
    return await _long_way(send_through_async, link, client, method, args, kwargs, shortcut)


def _long_way(
    through: Callable[..., Any],
    link: Link,
    client: Any,
    method: Any,
    args: Arguments,
    kwargs: Keywords,
    shortcut: Shortcut,
) -> Any:
    options = argument(1, "options", args, kwargs)
    if options.method.lower() != "post":
        return method(*args, **kwargs)
    send, begun = calling(method, 1, "options", args, kwargs), shortcut.hand_over()
    return through(link, RequestOptions(client, options), send, begun)


def _copy(link: Link, _: Any, copy: Any, args: Arguments, kwargs: Keywords) -> Any:
    new = copy(*args, **kwargs)
    for place in places_in(new):
        hook_into(place, link)
    return new
