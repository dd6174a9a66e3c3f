"""The Registry: the built-in tables, with whatever a user has added or an error has taught."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve

from .._apis import APIS
from .._base.cache import Cache
from .._base.errors import ArgumentError, checked_text, wrong_type
from .._base.schema import EMPTY, FrozenMap
from .._core.capabilities import Capabilities
from .._recovery.lessons import lesson_without_request
from .._recovery.wordings import MAX_MESSAGE, error_text, finding_in
from .addresses import Address, address_of
from .catalogs import catalog_rows
from .files import read_file
from .hosts import Hosts
from .ids import MAX_ID
from .lookup import Endpoint, Place, Route, Tables, stack_for, text_in
from .merge import is_described
from .providers import Provider
from .rows import Row, RowParser, indexed, parse_facts

MAX_LESSONS = 1000


class Registry:
    """An immutable table of models, hosts and formats. Each `with_` method returns a new one.

    A registry owns every cache that depends on its tables, so none of them can go stale.
    """

    __slots__ = ("_endpoints", "_plans", "_readings", "_routes", "_tables", "_top_keys")

    def __init__(self) -> None:
        self._start(Tables())

    def _start(self, tables: Tables) -> None:
        self._tables = tables
        self._top_keys = tables.hosts.vocabulary.top_keys
        self._routes = Cache[Route](1024)
        self._endpoints = Cache[Endpoint](512)
        # `_translate` fills these.
        self._readings = Cache[Any](5000)
        self._plans = Cache[Any](3500)

    @staticmethod
    def builtin() -> "Registry":
        """The table that ships with the library."""
        return _BUILTIN

    @staticmethod
    def default() -> "Registry":
        """The built-in table with all that `register_model` and `register_provider` have added."""
        return Default.registry

    def with_model(self, pattern: str | Sequence[str], **fields: Any) -> "Registry":
        """Add one row for the ids that match a case-blind glob."""
        row = RowParser(self._tables.hosts.names).row({"pattern": pattern, **fields})
        return self._with_rows([row], self._tables.hosts)

    def with_provider(self, name: str, **fields: Any) -> "Registry":
        """Add a host: its `urls`, and either the host that it is `like` or its own `format`."""
        return self._with(hosts=self._tables.hosts.plus(name, fields))

    def with_file(self, path: str | os.PathLike[str]) -> "Registry":
        """Add the `[[models]]` rows and the `[providers.name]` entries of a TOML file."""
        hosts, rows = read_file(path, self._tables.hosts)
        return self._with_rows(rows, hosts)

    def with_catalog(self, data: object) -> "Registry":
        """Add what Anthropic's Models API, OpenRouter's model list or models.dev states.

        The catalog overrides the built-in table, and your own rows override the catalog.
        """
        public = _holding(Tables(catalog=self._tables.catalog))
        rows = catalog_rows(data, lambda model, host: public._endpoint(model, host).capabilities)
        return self._with(catalog=indexed(rows, self._tables.catalog)) if rows else self

    def with_rejection(
        self, model: str, message: object, *, provider: object = None, api: str | None = None
    ) -> "Registry":
        """Learn what an error says about a model, on one API of its provider or on all of them.

        Returns this same registry if the error teaches nothing, so a retry would fail too.
        `recover` can do more, as it also sees the request.
        """
        if isinstance(message, str):
            checked_text("the message", message, MAX_MESSAGE)
        finding = finding_in(error_text(message))
        first = self._endpoint(model, provider, api)
        others = [] if api else [name for name in first.host.apis if name != first.place.api]
        registry = self
        for endpoint in (first, *(self._endpoint(model, provider, name) for name in others)):
            lesson = lesson_without_request(finding, endpoint.capabilities)
            registry = registry._with_lesson(endpoint, lesson)
        return registry

    def _with_lesson(self, endpoint: Endpoint, facts: Mapping[str, Any]) -> "Registry":
        """Add facts about one endpoint, unless they are what the table says already."""
        caps, lesson = endpoint.capabilities, parse_facts(facts)
        is_news = (not caps.known or caps.guess) and "tiers" in lesson
        if not is_news and all(_is_held(caps, name, value) for name, value in lesson.items()):
            return self
        earlier = self._tables.lessons.get(endpoint.place, EMPTY)
        merged = FrozenMap({**earlier, **lesson})
        return self if merged == earlier else self._with_lessons({endpoint.place: merged})

    def _with_lessons(self, lessons: Mapping[Place, Mapping[str, Any]]) -> "Registry":
        """Add whole lessons. The oldest go once there are too many, as ids come from callers."""
        latest = [*{**self._tables.lessons, **lessons}.items()][-MAX_LESSONS:]
        return self._with(lessons=FrozenMap(latest))

    def _with_rows(self, rows: Sequence[Row], hosts: Hosts) -> "Registry":
        registry = self._with(own=indexed(rows, self._tables.own), hosts=hosts)
        for row in rows:
            if row.like and not _names_a_model(row.like, registry._tables, row):
                raise ArgumentError(
                    f"row {row.pattern[0]!r}: like: {row.like!r} is not a model in the table;"
                    " use an id such as those in docs/models.md, or give tiers"
                )
        return registry

    def _with(self, **tables: Any) -> "Registry":
        return _holding(evolve(self._tables, **tables))

    def _route(self, model: str, provider: str | Address | None) -> Route:
        key = (checked_text("model", model, MAX_ID), provider)
        return self._routes.get(key) or self._routes.put(
            key, Route(self._tables, *key), text_in(*key)
        )

    def _endpoint(self, model: str, provider: object, api: str | None = None) -> Endpoint:
        """The endpoint for a call that has no body to go by."""
        address = provider if provider is None or type(provider) is str else address_of(provider)
        key = (model, address, api)
        try:
            endpoint = self._endpoints.get(key)
        except TypeError:  # An argument is of the wrong type, which the lookup will name.
            endpoint = None
        if endpoint is None:
            route = self._route(model, address)
            endpoint = route.endpoint(route.apis_for(frozenset(), api).best[0])
            self._endpoints.put(key, endpoint, text_in(model, address))
        return endpoint

    def _contents(self) -> tuple[Any, ...]:
        tables = self._tables
        hosts = tuple(tables.hosts.own.values())
        return tables.own.values, tables.catalog.values, hosts, tables.lessons

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Registry) and self._contents() == other._contents()

    def __hash__(self) -> int:
        return hash(self._contents())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, self._contents()

    def __repr__(self) -> str:
        counts = zip(
            map(len, self._contents()), ("own rows", "listed", "own hosts", "lessons"), strict=True
        )
        return f"<Registry: {', '.join(f'{n} {what}' for n, what in counts)}>"


def _is_held(caps: Capabilities, name: str, value: object) -> bool:
    """Whether a fact would leave the capabilities as they are."""
    if name == "tiers" and isinstance(value, tuple):
        value = tuple(tier for tier in value if tier not in caps.lacks)
    return bool(getattr(caps, name) == value or not (value or getattr(caps, name)))


def _names_a_model(like: str, tables: Tables, row: Row) -> bool:
    stack, _ = stack_for(like, tables, (row,))
    everywhere = tuple(tables.hosts.names.values())
    return any(is_described(stack, everywhere, api) for api in APIS)


def _holding(tables: Tables) -> Registry:
    registry = Registry.__new__(Registry)
    registry._start(tables)
    return registry


def _unpickle(
    own: Iterable[Row], catalog: Iterable[Row], hosts: tuple[Provider, ...], lessons: Any
) -> Registry:
    return _holding(Tables(indexed(own), indexed(catalog), Hosts(hosts), lessons))


_BUILTIN = Registry()


class Default:
    """Holds the registry that calls use unless they pass their own. It is swapped whole."""

    registry = _BUILTIN
    lock = threading.Lock()

    @classmethod
    def update(cls, change: Callable[[Registry], Registry]) -> None:
        """Replace the registry, without losing what another thread adds meanwhile."""
        with cls.lock:
            cls.registry = change(cls.registry)

    @classmethod
    def renew_lock(cls) -> None:
        """A forked child lacks the thread that may have held the lock, and would wait for ever."""
        cls.lock = threading.Lock()


if hasattr(os, "register_at_fork"):  # pragma: no branch
    os.register_at_fork(after_in_child=Default.renew_lock)


def chosen(registry: object) -> Registry:
    """The registry that a `registry` argument stands for."""
    if registry is not None and not isinstance(registry, Registry):
        raise wrong_type("registry", "a Registry", registry)
    return registry or Default.registry


def lessons_in(registry: Registry) -> Mapping[Place, Mapping[str, Any]]:
    """All that errors have taught a registry."""
    return registry._tables.lessons


def with_lessons(registry: Registry, lessons: Mapping[Place, Mapping[str, Any]]) -> Registry:
    """A registry that has learned these lessons too."""
    return registry._with_lessons(lessons)


def register_model(pattern: str | Sequence[str], **fields: Any) -> None:
    """Add a row to the default registry. The very next call sees it, from any thread."""
    Default.update(lambda registry: registry.with_model(pattern, **fields))


def register_provider(name: str, **fields: Any) -> None:
    """Add a host to the default registry. The very next call sees it, from any thread."""
    Default.update(lambda registry: registry.with_provider(name, **fields))


def capabilities_for(
    model: str, *, provider: object = None, api: str | None = None, registry: Registry | None = None
) -> Capabilities:
    """What a model accepts on a provider's API, by default its maker's usual one."""
    return chosen(registry)._endpoint(model, provider, api).capabilities
