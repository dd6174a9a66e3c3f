"""A row of the model table: the facts about the models that match some patterns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any

from attrs import frozen

from .._apis import APIS
from .._base.schema import EMPTY, FrozenMap, choose, lower_keys, structure_fields
from .._core.capabilities import FACT_TYPES
from .._errors import ArgumentError, brief, naming
from .ids import canonical, checked_id
from .index import Index


@frozen(cache_hash=True, repr=False)
class Row:
    """Facts for some ids, with exceptions `on` certain hosts and APIs."""

    pattern: tuple[str, ...] = ()
    facts: Mapping[str, Any] = EMPTY
    on: Mapping[tuple[str, ...], Mapping[str, Any]] = EMPTY
    provider: str | None = None
    like: str | None = None
    family: Row | None = None  # Shared rules from the same file, which this row starts from.
    sample: str = ""
    source: str = ""
    checked: str = ""

    @property
    def home(self) -> str | None:
        """The host to assume when a call names none."""
        return self.provider or (self.family.home if self.family else None)

    def layers(self, hosts: tuple[str, ...], api: str) -> Iterator[Mapping[str, Any]]:
        """The row's facts for one endpoint, from the most general to the most particular.

        `hosts` are the names that the host answers to: those that it is `like`, then its own.
        """
        if self.family:
            yield from self.family.layers(hosts, api)
        yield self.facts
        if self.on:
            for place in (api, *(place for host in hosts for place in (host, f"{host}/{api}"))):
                yield from (facts for places, facts in self.on.items() if place in places)


def indexed(rows: Iterable[Row], index: Index[Row] | None = None) -> Index[Row]:
    """An index with these rows added, each under its patterns as written and as canonical."""
    entries = (({*row.pattern, *map(canonical, row.pattern)}, row) for row in rows)
    return (index or Index()).plus(entries)


def parse_facts(table: object) -> Mapping[str, Any]:
    """Check a table that holds nothing but facts."""
    facts = structure_fields(table, FACT_TYPES)
    _check_order(facts)
    return FrozenMap(facts)


FactTable = Annotated[Mapping[str, Any], parse_facts]


def provider_name(value: object, hosts: Mapping[str, str]) -> str:
    """The provider that a name stands for. `hosts` maps every name of each to its own."""
    name = value.strip().lower() if isinstance(value, str) else ""
    if known := hosts.get(name) or hosts.get(name.replace("_", "-")):
        return known
    if any(mark in str(value) for mark in ":/@?"):  # It is not shown, as it may hold a password.
        raise ArgumentError("it must be a provider's name, not a URL; see register_provider")
    return choose(value, dict.fromkeys(hosts.values()))


def _patterns(value: object) -> tuple[str, ...]:
    patterns = value if isinstance(value, list | tuple) and value else [value]
    return tuple(checked_id("it", pattern).lower() for pattern in patterns)


def _places(value: object, hosts: Mapping[str, str]) -> tuple[str, ...]:
    """Where an exception holds: providers, APIs or `provider/api` pairs, between commas."""
    places = []
    for place in str(value).split(","):
        host, slash, api = place.strip().lower().partition("/")
        if slash:
            places.append(f"{provider_name(host, hosts)}/{parse_api(api)}")
        else:
            places.append(host if host in APIS else provider_name(host, hosts))
    return tuple(places)


def parse_api(api: object) -> str:
    """The API that an `api` argument names."""
    with naming("api"):
        return choose(api, APIS)


ROW_TYPES = {
    "pattern": Annotated[tuple[str, ...], _patterns],
    "provider": str,
    "like": Annotated[str, lambda value: checked_id("it", value)],
    **FACT_TYPES,
    "on": Mapping[str, FactTable],
    "family": str,
    "sample": str,
    "source": str,
    "checked": Annotated[str, str],
}


class RowParser:
    """Checks rows against the hosts and the families that they may name."""

    def __init__(self, hosts: Mapping[str, str]) -> None:
        self._hosts = hosts
        self._families: dict[str, Row] = {}

    def add_family(self, name: str, table: object) -> None:
        """Check a family's shared rules, so that later rows can name it."""
        self._families[name.lower()] = self._parse(table, f"family {brief(name)}")

    def row(self, table: object, where: str = "row") -> Row:
        """Check one row. An error names the row, the field and what would be valid."""
        row = self._parse(table, where)
        if not row.pattern:
            raise ArgumentError(f'{where}: pattern is missing; give a glob such as "acme-*"')
        return row

    def _parse(self, table: object, where: str) -> Row:
        with naming(where):
            given = lower_keys(table)
        with naming(f"{where} {brief(given['pattern'])}" if "pattern" in given else where):
            fields = structure_fields(given, ROW_TYPES)
            facts = {name: fields.pop(name) for name in FACT_TYPES if name in fields}
            _check_order(facts)
            resolvers: dict[str, Callable[[Any], Any]]
            resolvers = {"provider": self._provider, "on": self._on, "family": self._family}
            for name in resolvers.keys() & fields.keys():
                with naming(name):
                    fields[name] = resolvers[name](fields[name])
        return Row(facts=FrozenMap(facts), **fields)

    def _provider(self, name: str) -> str:
        return provider_name(name, self._hosts)

    def _on(self, exceptions: Mapping[str, Any]) -> Mapping[tuple[str, ...], Any]:
        return FrozenMap({_places(key, self._hosts): facts for key, facts in exceptions.items()})

    def _family(self, name: str) -> Row:
        if name.lower() not in self._families:
            raise ArgumentError(f"there is no [families.{name}] above it in this file")
        return self._families[name.lower()]


def _check_order(facts: Mapping[str, Any]) -> None:
    """Refuse what would make more effort buy less, or would be ignored."""
    sizes = [size for _, size in sorted(facts.get("budgets", EMPTY).items())]
    if sizes != sorted(sizes):
        raise ArgumentError("budgets: a higher tier may not have a smaller budget")
    tiers = facts.get("tiers", ())
    for tier, target in facts.get("aliases", EMPTY).items() if tiers else ():
        if target not in tiers or any(t != target and (t < tier) != (t < target) for t in tiers):
            valid = ", ".join(map(str, tiers))
            raise ArgumentError(
                f"aliases: {tier} = {target} must lead from a tier that the model lacks"
                f" to the next that it has; its tiers are {valid}"
            )
