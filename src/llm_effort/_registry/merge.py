"""Merges the rows that match an id, and its host's entry, into Capabilities for one endpoint.

Among rows, a later value replaces an earlier one, and `refuses` does so key by key. The result
then replaces the host's, except for the rules in `_ADDED_TO_HOSTS`. The lowest ceiling holds.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .._apis import APIS, repair_named
from .._base.schema import EMPTY, FrozenMap
from .._core.capabilities import Capabilities, Knowledge, lowest, shared, with_facts
from .._core.formats import TABLE, Format
from .builtin import Lineage
from .providers import Provider
from .rows import Row, parse_facts

_CONFLICTS = ("refuses", "forbids", "never")
_ADDED_TO_HOSTS = (*_CONFLICTS, "rejects", "tolerates")
_TAKEN_FROM_MAKER = (*_CONFLICTS, "history", "keeps", "lacks")
_DESCRIBING = {"tiers", "budgets", "reasons"}  # The facts that say what kind of model it is.
_PLAIN = {api: parse_facts(facts) for api, facts in TABLE["plain"].items()}


class Stack(NamedTuple):
    """The rows for one id on one host, from the weakest source to the strongest."""

    builtin: Lineage = Lineage()
    hosts: tuple[Row, ...] = ()
    catalog: tuple[Row, ...] = ()
    user: tuple[Row, ...] = ()
    ceilings: tuple[Row, ...] = ()  # The user's rows that match under any spelling of the id.
    by_inner_name: bool = False  # The built-in rows are for an id found inside a longer name.

    @property
    def added(self) -> tuple[Row, ...]:
        """The rows that override the built-in ones."""
        return (*self.hosts, *self.catalog, *self.user)

    @property
    def maker(self) -> str | None:
        """The host that the rows name as the model's own."""
        return home_of([*self.catalog, *self.builtin.rows, *self.user])


class Merged(NamedTuple):
    """The Capabilities, and whether a body's own fields are better evidence than they are."""

    capabilities: Capabilities
    trusts_caller: bool


def home_of(rows: Iterable[Row]) -> str | None:
    """The `provider` of the last row that has one."""
    return next((row.home for row in reversed([*rows]) if row.home), None)


def facts_in(rows: Iterable[Row], hosts: tuple[str, ...], api: str) -> dict[str, Any]:
    """What some rows say about one endpoint."""
    facts: dict[str, Any] = {}
    for layer in (*row.layers(hosts, api) for row in rows):
        refuses = {**facts.get("refuses", {}), **layer.get("refuses", {})}
        facts.update(layer)
        if refuses:
            facts["refuses"] = refuses
        if layer.get("tiers") or layer.get("budgets"):
            facts["reasons"] = True
    return facts


def is_described(stack: Stack, hosts: tuple[str, ...], api: str) -> bool:
    """Whether any row says what the model is. A ceiling or a single rule does not."""
    added = facts_in(stack.added, hosts, api)
    return bool(stack.builtin.rows or added.keys() & {*_DESCRIBING, "off"} or home_of(stack.user))


@lru_cache(maxsize=512)
def merge(
    stack: Stack,
    host: Provider,
    api: str,
    maker: Provider | None,
    lesson: Mapping[str, Any],
    other_formats: tuple[Format, ...],
) -> Merged:
    """Flatten everything that is known about one model on one endpoint.

    `maker` is the entry of the model's own host, and `lesson` is what errors have taught.
    """
    caution = [_caution(stack.builtin, host, api)] if stack.builtin.peers else []
    model = facts_in([*stack.builtin.rows, *caution, *stack.added], host.lineage, api)
    described = is_described(stack, host.lineage, api)
    endpoint = host.apis.get(api, EMPTY)
    if not described:
        endpoint = _for_any_model(endpoint, api)
    defaults = _defaults(stack, host, maker, model)

    exception = facts_in(stack.hosts, host.lineage, api)
    facts = _over_the_host(model, exception, endpoint, {**_PLAIN[api], **defaults})
    if host.forwards and maker and maker != host and api in maker.apis:
        upstream = merge(stack._replace(hosts=()), maker, api, maker, EMPTY, ()).capabilities
        _add_rules(facts, {n: getattr(upstream, n) for n in _TAKEN_FROM_MAKER}, _TAKEN_FROM_MAKER)
        facts.setdefault("cap", upstream.cap)
    layers = [facts_in([row], host.lineage, api) for row in (*stack.added, *stack.ceilings)]
    facts["ceiling"] = lowest(layer.get("ceiling") for layer in (*layers, endpoint, defaults))
    facts["knowledge"] = _knowledge(stack, host, api, lesson)
    if facts["knowledge"] is Knowledge.UNKNOWN:
        facts["tiers"] = facts.get("tiers", ()) if host.gateway else ()
        facts["off"] = host.off_for_any  # A route that must reason would refuse it.
    facts.update(lesson)
    caps = Capabilities(**facts, provider=host.name, api=api, other_formats=other_formats)

    has_format = "format" in {**endpoint, **model} or host is maker
    no_facts = api not in host.apis or not (described or host.gateway) or host.passes_fields
    unplaced = not has_format and (caps.open_weights or not caps.wire.paths)
    return Merged(shared(_within_format(caps)), no_facts or unplaced)


def _knowledge(stack: Stack, host: Provider, api: str, lesson: Mapping[str, Any]) -> Knowledge:
    described = is_described(stack, host.lineage, api)
    is_confirmed = facts_in(stack.added, host.lineage, api).keys() & _DESCRIBING
    guessed = (stack.builtin.peers or stack.by_inner_name) and not is_confirmed
    if described and not guessed:
        return Knowledge.SURE
    if lesson.keys() & _DESCRIBING:
        return Knowledge.TAUGHT
    return Knowledge.GUESSED if guessed else Knowledge.UNKNOWN


def _defaults(
    stack: Stack, host: Provider, maker: Provider | None, model: Mapping[str, Any]
) -> dict[str, Any]:
    """A built-in row is complete. Any other starts from its own host's defaults, or this one's."""
    home = maker if maker and home_of(stack.user) else host
    defaults = {} if stack.builtin.rows else dict(home.defaults)
    if "budgets" in model:
        defaults.pop("tiers", None)
    return defaults


def _over_the_host(
    model: Mapping[str, Any],
    exception: Mapping[str, Any],
    endpoint: Mapping[str, Any],
    defaults: Mapping[str, Any],
) -> dict[str, Any]:
    facts = {**defaults, **endpoint, **model}
    # A model's tolerance is its maker's, and does not hold where this host says otherwise.
    refused_here = _refused_in(endpoint)
    facts["tolerates"] = [word for word in facts.get("tolerates", ()) if word not in refused_here]
    _add_rules(facts, endpoint, _ADDED_TO_HOSTS)
    # Nor does the host's own hold where its exception for this model refuses the parameter.
    facts["tolerates"] = [word for word in facts["tolerates"] if word not in _refused_in(exception)]
    return facts


def _refused_in(facts: Mapping[str, Any]) -> set[str]:
    return {*names for names in facts.get("refuses", {}).values()}


def _add_rules(facts: dict[str, Any], more: Mapping[str, Any], names: Iterable[str]) -> None:
    """Add these rules of `more` to the ones in `facts`."""

    def union(first: Iterable[str], second: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*first, *second]))

    for name in (name for name in names if name in more):
        if name == "refuses":
            ours, theirs = facts.get(name, {}), more[name]
            rules = {**theirs, **ours}
            facts[name] = {key: union(theirs.get(key, ()), ours.get(key, ())) for key in rules}
        else:
            facts[name] = union(more[name], facts.get(name, ()))


def _for_any_model(endpoint: Mapping[str, Any], api: str) -> dict[str, Any]:
    """An endpoint's facts for a model that the table lacks, which may not reason at all.

    The rules for requests that reason are left out. Effort turns are not known to be refused.
    """
    facts = {name: value for name, value in endpoint.items() if name not in _CONFLICTS}
    repairs = endpoint.get("history", ())
    facts["history"] = [r for r in repairs if "thinking" not in repair_named(r, APIS[api]).when]
    facts["outranked_by"] = [kind.name for kind in APIS[api].effort_turns[:1]]
    return facts


def _within_format(caps: Capabilities) -> Capabilities:
    """Take back the tiers and the off that this endpoint's format has no way to send."""
    form = caps.wire
    carries_any = form.level or (form.budget and caps.budgets)
    marked = form.tiers if any(form.tiers.values()) else ()
    tiers = tuple(tier for tier in caps.tiers if caps.reasons and (carries_any or tier in marked))
    off = bool(caps.reasons and caps.off and form.off and "off" not in caps.rejects)
    return (
        caps if (tiers, off) == (caps.tiers, caps.off) else with_facts(caps, tiers=tiers, off=off)
    )


def _caution(guess: Lineage, host: Provider, api: str) -> Row:
    """A row that takes back whatever the relatives of a guessed model disagree on."""
    facts = facts_in(guess.rows, host.lineage, api)
    peers = [facts_in(rows, host.lineage, api)["tiers"] for rows in guess.peers]
    relatives = [facts_in(rows, host.lineage, api) for rows in guess.relatives]
    tiers = tuple(tier for tier in facts["tiers"] if all(tier in other for other in peers))
    caution = {"tiers": tiers or facts["tiers"], "never": (), "default": None}
    if not all(other.get("off") for other in relatives):
        caution |= {"off": False, "forbids": ()}
    if not all(other.get("off_by_default") for other in relatives):
        caution["off_by_default"] = False
    if isinstance(facts.get("least"), str):
        caution["least"] = None
    return Row(facts=FrozenMap(caution))
