"""The Registry: the built-in tables, with whatever a user has added or an error has taught."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Unpack

from attrs import evolve

from .._apis import APIS, ApiName
from .._core.capabilities import Capabilities
from .._errors import ArgumentError, wrong_type
from .files import read_file
from .hosts import Hosts
from .lookup import stack_for
from .merge import is_described
from .providers import Provider
from .rows import Row, RowParser, indexed
from .tables import Tables

# Recovery builds on the registry, and most programs have no catalog and start sooner without.
lazy from .._recovery.lessons import taught_by
lazy from .catalogs import catalog_rows
lazy from .keywords import HostFields, RowFields


class Registry:
    """An immutable table of models, hosts and formats. Each `with_` method returns a new one."""

    __slots__ = ("_tables",)

    def __init__(self, _tables: Tables | None = None, /) -> None:
        if not (_tables is None or isinstance(_tables, Tables)):
            raise ArgumentError("Registry() takes no argument; add to it with its with_ methods")
        self._tables = _tables or Tables()

    @staticmethod
    def builtin() -> Registry:
        """The table that ships with the library."""
        return _BUILTIN

    @staticmethod
    def default() -> Registry:
        """The built-in table with all that `register_model` and `register_provider` have added."""
        return Default.registry

    def with_model(self, pattern: str | Sequence[str], **fields: Unpack[RowFields]) -> Registry:
        """Add one row for the ids that match a case-blind glob."""
        row = RowParser(self._tables.hosts.names).row({"pattern": pattern, **fields})
        return self._with_rows([row], self._tables.hosts)

    def with_provider(self, name: str, **fields: Unpack[HostFields]) -> Registry:
        """Add a host: its `urls`, and either the host that it is `like` or its own `format`."""
        return self._with(hosts=self._tables.hosts.plus(name, fields))

    def with_file(self, path: str | os.PathLike[str]) -> Registry:
        """Add the `[[models]]` rows and the `[providers.name]` entries of a TOML file."""
        hosts, rows = read_file(path, self._tables.hosts)
        return self._with_rows(rows, hosts)

    def with_catalog(self, data: object) -> Registry:
        """Add what Anthropic's Models API, OpenRouter's model list or models.dev states.

        The catalog overrides the built-in table, and your own rows override the catalog.
        """
        public = Tables(catalog=self._tables.catalog)
        rows = catalog_rows(data, lambda model, host: public.endpoint(model, host).capabilities)
        return self._with(catalog=indexed(rows, self._tables.catalog)) if rows else self

    def with_rejection(
        self, model: str, message: object, *, provider: object = None, api: ApiName | None = None
    ) -> Registry:
        """Learn what an error says about a model, on one API of its provider or on all of them.

        Returns this same registry if the error teaches nothing, so a retry would fail too.
        `recover` can do more, as it also sees the request.
        """
        tables = taught_by(message, model, provider, api, self._tables)
        return self if tables is self._tables else Registry(tables)

    def _with_rows(self, rows: Sequence[Row], hosts: Hosts) -> Registry:
        registry = self._with(user=indexed(rows, self._tables.user), hosts=hosts)
        for row in rows:
            if row.like and not _names_a_model(row.like, registry._tables, row):
                raise ArgumentError(
                    f"row {row.pattern[0]!r}: like: {row.like!r} is not a model in the table;"
                    " use an id such as those in docs/models.md, or give tiers"
                )
        return registry

    def _with(self, **tables: Any) -> Registry:
        return Registry(evolve(self._tables, **tables))

    def _contents(self) -> tuple[Any, ...]:
        tables = self._tables
        hosts = tuple(tables.hosts.user.values())
        return tables.user.values, tables.catalog.values, hosts, tables.lessons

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


def _names_a_model(like: str, tables: Tables, row: Row) -> bool:
    stack, _ = stack_for(like, tables, (row,))
    everywhere = tuple(tables.hosts.names.values())
    return any(is_described(stack, everywhere, api) for api in APIS)


def _unpickle(
    user: Iterable[Row], catalog: Iterable[Row], hosts: tuple[Provider, ...], lessons: Any
) -> Registry:
    return Registry(Tables(indexed(user), indexed(catalog), Hosts(hosts), lessons))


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


def tables_of(registry: object) -> Tables:
    """What the registry of a `registry` argument holds. This is the library's one way in."""
    if registry is None:
        return Default.registry._tables
    return (registry if type(registry) is Registry else chosen(registry))._tables


def register_model(pattern: str | Sequence[str], **fields: Unpack[RowFields]) -> None:
    """Add a row to the default registry. The very next call sees it, from any thread."""
    Default.update(lambda registry: registry.with_model(pattern, **fields))


def register_provider(name: str, **fields: Unpack[HostFields]) -> None:
    """Add a host to the default registry. The very next call sees it, from any thread."""
    Default.update(lambda registry: registry.with_provider(name, **fields))


def capabilities_for(
    model: str,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
) -> Capabilities:
    """What a model accepts on a provider's API, by default its maker's usual one."""
    return tables_of(registry).endpoint(model, provider, api).capabilities
