"""Wraps one method of a client or of a class, and puts it back. Knows no SDK."""

import inspect
from collections.abc import Callable
from types import MethodType
from typing import Any, NamedTuple

from ._link import Link


class Place(NamedTuple):
    """A method to wrap, on one client or on the class of many.

    `around(link, client, method, args, kwargs)` runs in its place, and calls the bound `method`.
    """

    owner: Any
    method: str
    around: Callable[..., Any]


type Arguments = tuple[Any, ...]
type Keywords = dict[str, Any]


def argument(position: int, name: str, args: Arguments, kwargs: Keywords) -> Any:
    """One argument of a wrapped call, however it was passed."""
    return args[position] if position < len(args) else kwargs[name]


def calling(method: Any, position: int, name: str, args: Arguments, kwargs: Keywords) -> Any:
    """A function that makes the wrapped call with another value for that argument."""
    if position < len(args):
        return lambda value: method(*args[:position], value, *args[position + 1 :], **kwargs)
    return lambda value: method(*args, **{**kwargs, name: value})


class Hook:
    """A wrapped method. Of the links that are attached to it, the latest holds."""

    def __init__(self, place: Place) -> None:
        self.links: list[Link] = []
        self._place = place
        self._shadowed = vars(place.owner).get(place.method)
        self._is_on_class = isinstance(place.owner, type)
        self.wrapper = self._wrapper()

    def _wrapper(self) -> Any:
        owner, name, around = self._place
        shadowed, is_on_class = self._shadowed, self._is_on_class

        def call(client: Any, /, *args: Any, **kwargs: Any) -> Any:
            if shadowed is None:
                # The class is asked each time, as a tracer or a package's link may wrap it later.
                method = getattr(type(client), name).__get__(client)
            else:
                method = shadowed.__get__(client) if is_on_class else shadowed
            if links := self.links:
                return around(links[-1], client, method, args, kwargs)
            return method(*args, **kwargs)

        wrapper: Any = inspect.markcoroutinefunction(call) if is_async(owner, name) else call
        wrapper.effort_hook = self
        return wrapper if is_on_class else MethodType(wrapper, owner)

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
