"""What a registry holds: its tables, and every cache that depends on them.

Tables never change, so none of their caches can go stale.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import Factory, evolve, field, frozen

from .._base.cache import Cache
from .._base.schema import EMPTY, FrozenMap
from .._core.capabilities import Capabilities
from .._errors import checked_text
from .addresses import Address, address_of
from .endpoints import Endpoint, Place
from .hosts import BUILTIN_HOSTS, Hosts
from .ids import MAX_ID
from .index import Index
from .lookup import Route
from .rows import Row, parse_facts

MAX_LESSONS = 1000


class Passing(NamedTuple):
    """Facts that hold for one request only. `recover` keeps them so that its loop ends."""

    place: Place
    values: Mapping[Any, Any]  # The outline of the request that it returned.
    facts: Mapping[str, Any]

    def is_for(self, place: Place, values: Mapping[Any, Any]) -> bool:
        """Whether a refused request is the one that these facts were for."""
        return (place, values) == (self.place, self.values)


@frozen(eq=False, repr=False)
class Tables:
    """All that a registry knows beyond the built-in rows."""

    user: Index[Row] = Index()
    catalog: Index[Row] = Index()
    hosts: Hosts = BUILTIN_HOSTS
    lessons: Mapping[Place, Mapping[str, Any]] = EMPTY
    passing: Passing | None = None

    top_keys: frozenset[str] = field(
        init=False, default=Factory(lambda self: self.hosts.vocabulary.top_keys, takes_self=True)
    )
    _routes: Cache[Route] = field(init=False, factory=lambda: Cache(1024))
    _endpoints: Cache[Endpoint] = field(init=False, factory=lambda: Cache(512))
    # `_translate` fills these.
    readings: Cache[Any] = field(init=False, factory=lambda: Cache(5000))
    plans: Cache[Any] = field(init=False, factory=lambda: Cache(4000))

    def route(self, model: str, provider: str | Address | None) -> Route:
        """An id and a host, resolved as far as they can be without a body."""
        key = (checked_text("model", model, MAX_ID), provider)
        return self._routes.get(key) or self._routes.put(key, Route(self, *key), text_in(*key))

    def endpoint(self, model: str, provider: object, api: str | None = None) -> Endpoint:
        """The endpoint for a call that has no body to go by."""
        address = provider if provider is None or type(provider) is str else address_of(provider)
        key = (model, address, api)
        try:
            endpoint = self._endpoints.get(key)
        except TypeError:  # An argument is of the wrong type, which the lookup will name.
            endpoint = None
        if endpoint is None:
            route = self.route(model, address)
            endpoint = route.endpoint(route.apis_for(frozenset(), api).best[0])
            self._endpoints.put(key, endpoint, text_in(model, address))
        return endpoint

    def with_lesson(self, endpoint: Endpoint, facts: Mapping[str, Any]) -> Tables:
        """Add facts about one endpoint, unless they are what the table says already."""
        caps, lesson = endpoint.capabilities, parse_facts(facts)
        is_news = not caps.is_described and "tiers" in lesson
        if not is_news and all(_is_held(caps, name, value) for name, value in lesson.items()):
            return self
        earlier = self.lessons.get(endpoint.place, EMPTY)
        merged = FrozenMap({**earlier, **lesson})
        return self if merged == earlier else self.with_lessons({endpoint.place: merged})

    def with_lessons(self, lessons: Mapping[Place, Mapping[str, Any]]) -> Tables:
        """Add whole lessons. The oldest go once there are too many, as ids come from callers."""
        return evolve(
            self, lessons=FrozenMap([*{**self.lessons, **lessons}.items()][-MAX_LESSONS:])
        )


def _is_held(caps: Capabilities, name: str, value: object) -> bool:
    """Whether a fact would leave the capabilities as they are."""
    if name == "tiers" and isinstance(value, tuple):
        value = tuple(tier for tier in value if tier not in caps.lacks)
    return bool(getattr(caps, name) == value or not (value or getattr(caps, name)))


def text_in(model: str, provider: str | Address | None) -> int:
    """About how much of a caller's text a cached lookup retains. Its messages repeat the id."""
    url = provider.provider if isinstance(provider, Address) else provider or ""
    return (4 * len(model) + len(url)) * (1 if (model + url).isascii() else 4) // 2
