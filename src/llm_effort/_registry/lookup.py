"""Follows an id and a `provider` argument through the tables to an endpoint."""

from collections.abc import Set
from typing import Any

from .._apis import APIS
from .._base.notes import Code, Note
from .._base.schema import EMPTY, FrozenMap
from .._base.tiers import TIERS
from .._errors import ArgumentError
from .addresses import Address
from .api_choice import ApiChoice, choose_api
from .builtin import lineage
from .endpoints import Endpoint, Place
from .hosts import GATEWAY, Location
from .ids import bare_names, checked_id, every_name_of, inner_names, names_of
from .index import matches
from .merge import Stack, facts_in, home_of, merge
from .providers import ANY_HOST, Provider
from .rows import Row, parse_api
lazy from .tables import Tables  # The tables build on this lookup.

MAX_LIKES = 32
_EITHER_API = Note(
    Code.DOUBTFUL_HOST,
    "this host may serve both Chat and Messages, and nothing tells which this body is for;"
    " pass api=, or your SDK's client as provider=",
)
_NO_HOST = Note(
    Code.DOUBTFUL_HOST, "an author/model id gets the gateways' shape; provider= settles the host"
)


class Route:
    """An id and a host, resolved as far as they can be without a body."""

    __slots__ = (
        "_alias",
        "_base",
        "_endpoints",
        "_is_assumed",
        "_location",
        "_only",
        "_stack",
        "_tables",
        "_usual",
        "arguments",
        "model",
    )

    def __init__(self, tables: Tables, model: str, provider: str | Address | None) -> None:
        self.arguments = model, provider
        self.model = checked_id("model", model)
        self._tables = tables
        self._endpoints: dict[tuple[str, bool], Endpoint] = {}
        address = Address(provider) if isinstance(provider, str) else provider
        self._is_assumed = address is None
        self._only = address.apis if address else ()
        located = tables.hosts.locate(address.provider) if address else None
        # A proxy's alias says nothing about the same id on a host that cannot be that proxy.
        may_be_alias = located is None or located.host.passes_fields
        self._alias = _alias_row(self.model, tables) if may_be_alias else None
        self._stack, self._base = stack_for(self.model, tables, alias=self._alias)
        self._location: Location = located or Location(tables.hosts[self._host()])
        rows = [*self._stack.builtin.rows, *self._stack.user]
        self._usual = facts_in(rows, self.host.lineage, "").get("usual", ())

    def _host(self) -> str:
        """The host for an id that came without one."""
        model, user = self.model.lower(), self._stack.user
        as_written = [row for row in user if any(matches(model, p) for p in row.pattern)]
        as_written[:0] = filter(None, [self._alias])
        if host := home_of(as_written) or self._tables.hosts.spelling(model):
            return host
        return GATEWAY if self._has_only_an_author() else self._stack.maker or ANY_HOST

    def _has_only_an_author(self) -> bool:
        return (
            self._is_assumed
            and "/" in self.model
            and not (self._alias and self._alias.home)
            and not (self._tables.hosts.spelling(self.model) or home_of(self._stack.user))
        )

    @property
    def host(self) -> Provider:
        """The host, unless the API turns out to be one that it cannot serve."""
        return self._location.host

    @property
    def maker_api(self) -> str | None:
        """The usual API of the model's own host."""
        maker = self._stack.maker
        return next(iter(self._tables.hosts[maker].apis)) if maker else None

    def stack_on(self, host: Provider) -> Stack:
        """The rows for this id, with those that depend on the host."""
        stack, names = self._stack, [self._base]
        if host.deployments and not (stack.builtin.rows or stack.catalog):
            for inner in inner_names(self._base):
                if (found := lineage(inner)).rows:
                    stack = stack._replace(builtin=found, by_inner_name=True)
                    names.append(inner)
                    break
        if host.models:
            stack = stack._replace(hosts=host.model_index.values_for(names_of(names[-1])))
        if level := _level_in_id(names[-1], stack, host):
            stack = stack._replace(hosts=(*stack.hosts, level))
        if self._tables.user:
            maker = self._tables.hosts[stack.maker] if stack.maker else None
            authors = (maker.name, *maker.names) if maker else ()
            spelled = {*every_name_of(name, authors) for name in {self.model, *names}}
            stack = stack._replace(
                ceilings=(*stack.ceilings, *self._tables.user.values_for(spelled))
            )
        return stack

    def apis_for(self, keys: Set[str], api: str | None) -> ApiChoice:
        """The API that was asked for, or those that best fit a body with these keys."""
        if api is not None:
            return ApiChoice((parse_api(api),), ())
        host, url = self._location
        return choose_api(keys, host, url.path if url else "", self._usual, self._only)

    def endpoint(self, api: str, is_doubtful: bool = False) -> Endpoint:
        """Finish the lookup on one API, which may have been a toss between Chat and Messages."""
        if (api, is_doubtful) not in self._endpoints:
            self._endpoints[api, is_doubtful] = self._endpoint(api, is_doubtful)
        return self._endpoints[api, is_doubtful]

    def _endpoint(self, api: str, is_doubtful: bool) -> Endpoint:
        tables, host, url = self._tables, self._serving(api), self._location.url
        server = url.server if url and self.host.many_servers else ""
        place = Place(self.model.lower(), host.name, server, api)
        stack = self.stack_on(host)
        maker = tables.hosts[stack.maker] if stack.maker else None
        lesson = tables.lessons.get(place) or tables.lessons.get(place._replace(server=""), EMPTY)
        caps, trusts_caller = merge(stack, host, api, maker, lesson, tables.hosts.formats)

        doubts = [_EITHER_API] if is_doubtful else []
        if api not in host.apis:
            text = f"the table has no facts for {api} on {host.name}, so that API's plain shape is"
            doubts.append(Note(Code.DOUBTFUL_HOST, f"{text} sent; check provider= and api="))
        if host is self.host and self._has_only_an_author():
            doubts.append(_NO_HOST)
        untaught = merge(stack, host, api, maker, EMPTY, tables.hosts.formats) if lesson else None
        return Endpoint(
            self.model,
            place,
            host,
            caps,
            lambda other: tables.endpoint(other, host.name, api).capabilities,
            trusts_caller,
            self._is_assumed,
            tuple(doubts),
            stack.builtin.rows[-1].sample if caps.guess else "",
            stack.by_inner_name,
            untaught and untaught.capabilities,
        )

    def _serving(self, api: str) -> Provider:
        """The host, or the API's own if ours was only assumed and cannot serve it."""
        host, home = self.host, APIS[api].home
        if api in host.apis or home == ANY_HOST:
            return host
        if self._is_assumed or host.passes_fields:
            return self._tables.hosts[home]
        raise ArgumentError(
            f"{host.name} does not serve {api}, which this request is for;"
            f" pass api= as one of {', '.join(host.apis)}, or another provider="
        )


def _level_in_id(model: str, stack: Stack, host: Provider) -> Row | None:
    """The facts in an id such as `o3-mini-high`, whose last word is one of the model's tiers."""
    word, rows = bare_names(model)[-1].rpartition("-")[2], stack.builtin.rows
    is_in_its_name = rows and any(word in pattern.split("-") for pattern in rows[-1].pattern)
    tiers = [tier for tier in TIERS if tier.value == word and not is_in_its_name]
    if not tiers or tiers[0] not in facts_in(rows, (), "").get("tiers", ()):
        return None
    facts: dict[str, Any] = {"default": tiers[0], "off_by_default": False}
    # Where an admin chose the name, it is only a default that the request can override.
    if not (host.many_servers or stack.builtin.peers):
        facts |= {"tiers": tuple(tiers), "lacks": (), "off": False, "least": None}
    return Row(facts=FrozenMap(facts))


def _alias_row(model: str, tables: Tables) -> Row | None:
    """The catalog's row that says which model a proxy serves under this name."""
    rows = tables.catalog.values_for([model.lower()]) if tables.catalog else ()
    return next((row for row in reversed(rows) if row.like and model.lower() in row.pattern), None)


def stack_for(
    model: str, tables: Tables, followed: tuple[Row, ...] = (), alias: Row | None = None
) -> tuple[Stack, str]:
    """The rows for an id on any host, and the id that its chain of `like` rows ends in."""
    names = names_of(model) if tables.catalog or tables.user else ()
    user = [row for row in tables.user.values_for(names) if row not in followed]
    for position in reversed(range(len(user))):
        if like := user[position].like:
            if len(followed) == MAX_LIKES:
                raise ArgumentError(f"like: the chain of rows is longer than {MAX_LIKES}")
            stack, base = stack_for(like, tables, (*followed, user[position]))
            # `like` takes the place of the broader rows, but their ceilings still hold.
            ceilings = (*stack.ceilings, *user[:position])
            return stack._replace(user=(*stack.user, *user[position:]), ceilings=ceilings), base
    if alias and alias.like:
        stack, base = stack_for(alias.like, tables, (*followed, *user))
        return stack._replace(user=(*stack.user, *user)), base
    catalog = [row for row in tables.catalog.values_for(names) if _speaks_for(row, model)]
    return Stack(lineage(model), catalog=tuple(catalog), user=tuple(user)), model


def _speaks_for(listed: Row, model: str) -> bool:
    """A catalog's word that a model does not reason says nothing of its thinking variant."""
    is_variant = "thinking" in model.lower() and "thinking" not in listed.pattern[0]
    return not (
        listed.like or (is_variant and any(f.get("reasons") is False for f in listed.on.values()))
    )
