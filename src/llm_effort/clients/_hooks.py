"""Wraps one method of a client or of a class, and puts it back. Knows no SDK."""

import inspect
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any, NamedTuple

from ._link import Link


class Place(NamedTuple):
    """A method to wrap, on one client or on the class of many.

    `around(link, client, method, *args, **kwargs)` runs in its place, and calls the bound `method`.
    """

    owner: Any
    method: str
    around: Callable[..., Any]


class Hook:
    """A wrapped method. Of the links that are attached to it, the latest holds."""

    def __init__(self, place: Place) -> None:
        self.links: list[Link] = []
        self._place = place
        self._shadowed = vars(place.owner).get(place.method)
        self._is_on_class = isinstance(place.owner, type)
        self.wrapper = self._wrapper()

    def _wrapper(self) -> Any:
        def call(client: Any, /, *args: Any, **kwargs: Any) -> Any:
            method = self._wrapped(client)
            for link in reversed(self.links):
                return self._place.around(link, client, method, *args, **kwargs)
            return method(*args, **kwargs)

        async def call_async(client: Any, /, *args: Any, **kwargs: Any) -> Any:
            return await call(client, *args, **kwargs)

        owner, name, _ = self._place
        wrapper: Any = call_async if is_async(owner, name) else call
        wrapper.effort_hook = self
        return wrapper if self._is_on_class else MethodType(wrapper, owner)

    def _wrapped(self, client: Any) -> Any:
        if self._is_on_class:
            return self._shadowed.__get__(client)
        # The class is asked each time, as a tracer or a package's link may wrap it later.
        return self._shadowed or partial(getattr(type(client), self._place.method), client)

    def release(self, link: Link) -> None:
        """Take a link off. After the last, the method goes back, unless another has wrapped it."""
        self.links = [other for other in self.links if other is not link]
        owner, name, _ = self._place
        if self.links or vars(owner).get(name) is not self.wrapper:
            return
        if self._shadowed is None:
            delattr(owner, name)
        else:
            setattr(owner, name, self._shadowed)


def is_async(owner: Any, method: str) -> bool:
    """Whether a method must be awaited, also under a tracer's wrapper."""
    return inspect.iscoroutinefunction(inspect.unwrap(getattr(owner, method)))


def hook_into(place: Place, link: Link) -> None:
    """Send a method's calls through a link, until that is detached."""
    hook = getattr(vars(place.owner).get(place.method), "effort_hook", None)
    if hook is None or vars(place.owner)[place.method] is not hook.wrapper:
        hook = Hook(place)
        setattr(place.owner, place.method, hook.wrapper)
    hook.links = [*hook.links, link]
    link.hooks.add(hook)


def package_of(target: object) -> list[str]:
    """A module's name, or those of the modules that define a client's classes."""
    if inspect.ismodule(target):
        return [target.__name__]
    return [kind.__module__ for kind in type(target).__mro__]
