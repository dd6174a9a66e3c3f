"""An entry of the provider table: one host, the APIs that it serves, and its own exceptions."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple
lazy from urllib.parse import urlsplit

from attrs import evolve, fields, frozen

from .._base.schema import EMPTY, FrozenMap, one_or_more, structure_fields
from .._core.capabilities import FACT_TYPES, CheckedApi
from .._core.formats import resolve
from .._errors import ArgumentError, brief, checked_text, naming, wrong_type
from .index import Index
from .rows import FactTable, Row, RowParser, indexed, parse_facts, provider_name

MAX_URL = 8192
ANY_HOST = "compatible"  # The entry for every URL that is no known host's.
_USUAL_API = "openai-chat"


class Url(NamedTuple):
    """The parts of a URL, or of a glob for URLs, that tell a host. They hold no credentials."""

    host: str
    port: int | None
    path: str

    @property
    def server(self) -> str:
        """The host with its port, if it has one."""
        return self.host if self.port is None else f"{self.host}:{self.port}"


def split_url(text: str) -> Url | None:
    """A URL with or without its scheme, in lower case, or None if it is not one."""
    text = text.strip().lower()
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        host, port = (url.hostname or "").rstrip("."), url.port
    except ValueError:
        return None
    return Url(host, port, url.path) if host and " " not in host else None


def _url_glob(value: object) -> str:
    url = split_url(checked_text("each", value, MAX_URL))
    if url is None:  # It is not shown, as it may hold a password.
        raise ArgumentError('each must be a host name or a URL, such as "llm.example.com/v1"')
    host = f"[{url.host}]" if ":" in url.host else url.host
    return url._replace(host=host).server + url.path.rstrip("/")


def _name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z0-9][\w.-]{0,63}", value.lower()):
        raise ArgumentError(
            "a name is up to 64 letters, digits, dots and dashes; a URL goes in urls"
        )
    return value.lower()


def _tables(value: object) -> Any:
    if not isinstance(value, list | tuple):
        raise wrong_type("it", "a list of rows", value)
    return value


_Globs = Annotated[tuple[str, ...], one_or_more(str)]


@frozen(cache_hash=True, repr=False)
class Provider:
    """One host. docs/adding-a-host.md explains each field."""

    # The names that rows' exceptions know it by: those of the hosts that it is like, then its own.
    lineage: tuple[str, ...]

    # Recognising it. A host that is `like` another does not inherit these.
    names: Annotated[tuple[str, ...], one_or_more(Annotated[str, _name])] = ()
    urls: Annotated[tuple[str, ...], one_or_more(Annotated[str, _url_glob])] = ()
    ids: _Globs = ()

    # What it accepts. The first of its APIs is the usual one.
    apis: Mapping[CheckedApi, FactTable] = EMPTY
    url_paths: Mapping[CheckedApi, str] = EMPTY
    defaults: FactTable = parse_facts({"tiers": ["low", "medium", "high"]})
    models: Annotated[tuple[Row, ...], _tables] = ()

    # What kind of host it is.
    gateway: bool = False
    off_for_any: bool = False
    relays: bool = False
    forwards: bool = False
    passes_fields: bool = False
    many_servers: bool = False
    deployments: bool = False
    upstream_segment: int = 0
    betas_in_body: bool = False
    sdk_keywords: _Globs = ()

    source: str = ""
    checked: Annotated[str, str] = ""

    @property
    def name(self) -> str:
        """The host's own name."""
        return self.lineage[-1]

    @cached_property
    def model_index(self) -> Index[Row]:
        """The host's exceptions for models, by pattern."""
        return indexed(self.models)


PROVIDER_TYPES = {
    "like": str,
    "format": FACT_TYPES["format"],
    **{field.name: field.type for field in fields(Provider)[1:]},
}


def parse_provider(
    name: object, table: object, hosts: Mapping[str, str], entry_of: Callable[[str], Provider]
) -> Provider:
    """Check one entry. `hosts` and `entry_of` give the hosts that it may name."""
    with naming("provider"):
        name = _name(name)
    with naming(f"provider {brief(name)}"):
        given = structure_fields(table, PROVIDER_TYPES)
        form, like = given.pop("format", None), given.pop("like", None)
        if form is not None and not resolve(form).paths:
            raise ArgumentError("format: it must have a level, a budget, on or off, or tiers")
        if form is not None and resolve(form).tiers:
            given.setdefault("defaults", parse_facts({"tiers": [*resolve(form).tiers]}))
        if like is None and form is None and "apis" not in given:
            like = ANY_HOST
        if like is None:
            # A wire shape of its own holds for every model, unless the entry says otherwise.
            takes_any = form is not None
            base = Provider((name,), gateway=takes_any, off_for_any=takes_any)
        else:
            with naming("like"):
                base = _starting_from(entry_of(provider_name(like, hosts)), name)

        given["apis"] = _apis(base.apis, given.get("apis", EMPTY), form)
        if "models" in given:
            parser = RowParser({**hosts, name: name})
            with naming("models"):
                given["models"] = (*base.models, *map(parser.row, given["models"]))
        for key in ("names", "urls", "ids"):
            given[key] = tuple(dict.fromkeys((*getattr(base, key), *given.get(key, ()))))
        return evolve(base, **given)


def _starting_from(other: Provider, name: str) -> Provider:
    if other.name == name:  # The entry adds to a built-in one.
        return other
    return evolve(other, lineage=(*other.lineage, name), names=(), urls=(), ids=())


def _apis(
    inherited: Mapping[str, Any], given: Mapping[str, Any], form: object
) -> Mapping[str, Any]:
    """Lay an entry's own APIs over those that it inherits. `format` is for the usual one."""
    apis = {api: {**inherited.get(api, {}), **given.get(api, {})} for api in {**inherited, **given}}
    if form is not None:
        usual = next(iter(given or apis), _USUAL_API)
        apis[usual] = {**apis.get(usual, {}), "format": form}
    if not apis:
        raise ArgumentError("apis: it must name at least one API")
    return FrozenMap({api: FrozenMap(facts) for api, facts in apis.items()})
