"""The provider table, and how a name, a URL or an id's spelling selects one of its hosts."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from .._base.schema import packaged
from .._core.formats import Format, parse_format, resolve, vocabulary_with
from .._errors import ArgumentError, brief, checked_text
from .index import Index
from .providers import ANY_HOST, MAX_URL, Provider, Url, parse_provider, split_url

GATEWAY = "openrouter"  # Stands for the gateways when an `author/model` id names none.

# An entry is checked only when a call first needs it, which keeps start-up short.
_ENTRIES = packaged("providers")


class Location(NamedTuple):
    """The host that a `provider` argument stands for, and the URL if it was one."""

    host: Provider
    url: Url | None = None


class Hosts:
    """The built-in hosts with a user's own, which win where both claim a name or a URL."""

    def __init__(self, user: tuple[Provider, ...] = ()) -> None:
        self.user = {provider.name: provider for provider in user}
        entries = dict(_ENTRIES)
        for provider in user:
            entries[provider.name] = {k: getattr(provider, k) for k in ("names", "urls", "ids")}

        def claims(key: str) -> list[tuple[str, str]]:
            return [
                (claim, name) for name, entry in entries.items() for claim in entry.get(key, ())
            ]

        self.names = {name: name for name in entries}
        self.names |= {alias: name for alias, name in claims("names") if alias not in entries}
        self._by_id = Index[str]().plus((e.get("ids", ()), name) for name, e in entries.items())
        self._by_server = Index[tuple[str, str]]().plus(
            ([_server_glob(glob)], (glob, name)) for glob, name in claims("urls")
        )
        formats = (*_builtin_formats(), *_formats_in([_facts_of(host) for host in user]))
        self.formats = tuple(dict.fromkeys(formats))
        self.vocabulary = vocabulary_with(self.formats)

    def __getitem__(self, name: str) -> Provider:
        return self.user.get(name) or _builtin(name)

    def __iter__(self) -> Iterator[Provider]:
        return map(self.__getitem__, {**_ENTRIES, **self.user})

    def plus(self, name: object, table: Mapping[str, Any]) -> Hosts:
        """The table with one more entry. It replaces a user's own, and adds to a built-in one."""
        is_builtin = isinstance(name, str) and name.lower() in _ENTRIES
        extended = {"like": name, **table} if is_builtin else table
        provider = parse_provider(name, extended, self.names, self.__getitem__)
        return Hosts(tuple({**self.user, provider.name: provider}.values()))

    def spelling(self, model: str) -> str | None:
        """The one host that spells ids this way, if there is one."""
        return next(reversed(self._by_id.values_for([model.lower()])), None)

    def locate(self, provider: str) -> Location:
        """The host that a name or a URL stands for."""
        text = checked_text("provider", provider, MAX_URL).strip().lower()
        if name := self.names.get(text) or self.names.get(text.replace("_", "-")):
            return Location(self[name])
        url = split_url(text)
        name = self._serving(url) if url else None
        if url is None or (name is None and "/" not in text and url.port is None):
            # Only the host name is shown, as the rest may hold a key.
            fault = f"unknown provider {brief(url.host)}" if url else "provider is not a valid URL"
            valid = ", ".join(dict.fromkeys([*_ENTRIES, *self.user]))
            raise ArgumentError(f"{fault}; use a base URL or one of {valid}")
        host = self[name or ANY_HOST]
        upstream = url.path.split("/")[host.upstream_segment :][:1] if host.upstream_segment else []
        return Location(self[self.names.get("".join(upstream), host.name)], url)

    def _serving(self, url: Url) -> str | None:
        """The host whose URL glob fits best: a user's own first, and then the longest."""
        fitting = [
            (name in self.user, len(glob), name)
            for glob, name in self._by_server.values_for({url.host, url.server})
            for path in ["".join(glob.partition("/")[1:])]
            if fnmatchcase(f"{url.path}/", f"{path}/*")
        ]
        return max(fitting)[-1] if fitting else None


def _server_glob(glob: str) -> str:
    """The host and port in a URL glob. An IPv6 address loses its brackets, as in a `Url`."""
    return glob.partition("/")[0].replace("[", "").replace("]", "")


def _facts_of(host: Provider) -> list[Any]:
    return [host.apis, host.defaults, *([row.facts, row.on] for row in host.models)]


def _formats_in(node: Iterable[Any]) -> Iterator[Format]:
    """The formats that entries describe in place, as opposed to naming."""
    if isinstance(node, Mapping):
        for form in (node.get("format"), *node.get("reads", ())):
            if isinstance(form, (Mapping, Format)):
                yield resolve(parse_format(form))
    for inner in node.values() if isinstance(node, Mapping) else node:
        if type(inner) is not str and isinstance(inner, (Mapping, list, tuple)):
            yield from _formats_in(inner)


@cache
def _builtin_formats() -> tuple[Format, ...]:
    return (*_formats_in([[e.get("apis", {}), e.get("models", [])] for e in _ENTRIES.values()]),)


BUILTIN_HOSTS = Hosts()


@cache
def _builtin(name: str) -> Provider:
    return parse_provider(name, _ENTRIES[name], BUILTIN_HOSTS.names, _builtin)
