"""Formats say where a host reads the effort. The vocabulary is every such place on any host.

Most formats use three kinds of field. A *level* is a word such as "high", a *budget* is a number
of thinking tokens, and a *switch* only turns reasoning on or off. A fourth kind, a *mark*, holds a
value of the host's own for each tier.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Annotated, Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from attrs import asdict, frozen

from .._apis import APIS
from .._base.schema import EMPTY, FrozenMap, choose, one_of, one_or_more, packaged, structure_fields
from .._base.tiers import SETTING_WORDS, EffortTier, squeezed
from .._body.nodes import ABSENT, snake_case, split
from .._body.outline import Watch, watch_for
from .._errors import ArgumentError, wrong_type

TABLE = packaged("formats")
BLOCKS: tuple[str, ...] = tuple(TABLE["effort"]["blocks"])
OPTIONS: tuple[str, ...] = tuple(TABLE["effort"]["options"])
SAMPLING: tuple[str, ...] = tuple(TABLE["effort"]["sampling"])
VISIBLE: Mapping[str, Any] = TABLE["effort"]["visible"]
RIVALS: tuple[str, ...] = tuple(TABLE["effort"]["rivals"])
PORTABLE: str = TABLE["effort"]["portable"]

# The keys that hold the conversation and the output cap, which no format may write to.
_RESERVED = {"model", "tools", "tool_choice", "system", "max_tokens", "max_completion_tokens"}
_RESERVED |= {api.turns for api in APIS.values()}


def checked_path(value: object) -> str:
    """A dotted path that a format may write to."""
    if not isinstance(value, str) or not re.fullmatch(r"[\w-]{1,64}(\.[\w-]{1,64}){0,7}", value):
        raise wrong_type("it", 'a dotted path such as "reasoning.effort"', value)
    if split(value)[0] in _RESERVED:
        raise ArgumentError(f"{split(value)[0]} is the caller's, and no place for an effort")
    return value


def _values(table: object) -> Mapping[str, Any]:
    """The values to write, by path. In TOML, a dotted key without quotes makes nested tables."""
    if not isinstance(table, Mapping):
        raise wrong_type("it", "a table of paths and values", table)
    values: dict[str, Any] = {}
    for path, value in table.items():
        if isinstance(value, Mapping) and value:
            values |= _values({f"{path}.{key}": inner for key, inner in value.items()})
        elif isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            values[checked_path(path)] = value
        else:
            raise wrong_type(f"the value of {path}", "a string, a number, true or false", value)
    return FrozenMap(values)


_Path = Annotated[str, checked_path]
_Values = Annotated[Mapping[str, Any], _values]


@frozen(cache_hash=True)
class Format:
    """Where one host reads a level, a budget and a switch. Its paths start at the API's root."""

    level: Annotated[tuple[str, ...], one_or_more(_Path)] = ()
    budget: _Path = ""
    on: _Values = EMPTY
    off: _Values = EMPTY
    tiers: Mapping[EffortTier, _Values] = (
        EMPTY  # Any values, for a host that has no word or budget.
    )
    with_budget: _Values = EMPTY  # Takes the place of `on` beside a budget.
    any_level: bool = False  # A level is also how a model without tiers is switched on.
    exclusive: bool = False  # Two levels or budgets in one request are refused.
    min_budget: int = 1
    under_cap: bool = False  # The budget must be below the output cap.
    caps: tuple[str, ...] = ()  # The output caps that it counts against, if not all the API's.
    off_clears: tuple[str, ...] = ()  # What is refused beside off.
    yields_to: str = ""  # A field that forbids any effort.
    protobuf: bool = False  # Levels are upper case, and keys follow the caller's style.
    at_top: bool = False  # Its paths start at the top of the body, even where there is a root.
    style: Annotated[str, one_of(("openai", "anthropic", "gemini"))] = "openai"

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """Every field that it writes."""
        marks = (*values for values in self.tiers.values())
        paths = (*self.level, self.budget, *marks, *self.on, *self.with_budget, *self.off)
        return tuple(dict.fromkeys(filter(None, paths)))


# Every `Capabilities` is given the hosts' formats, which are then neither checked nor copied again.
_CHECKED: WeakValueDictionary[int, Format] = WeakValueDictionary()


def parse_format(value: object) -> str | Format:
    """A row's `format`: the name of a built-in one, or a table that describes a new one."""
    if id(value) in _CHECKED:
        return _CHECKED[id(value)]
    if isinstance(value, Format):  # One that a caller has built needs the same checks.
        value = asdict(value, recurse=False, filter=lambda field, given: given != field.default)
    if not isinstance(value, Mapping):
        return choose(value, TABLE["formats"])
    form = Format(**structure_fields(value, Format.__annotations__))
    for path in form.paths:
        if any(other.startswith(f"{path}.") for other in form.paths):
            raise ArgumentError(f"{path} cannot hold both a value and other fields")
    _CHECKED[id(form)] = form
    return form


@cache
def _builtin(name: str) -> Format:
    return Format(**structure_fields(TABLE["formats"][name], Format.__annotations__))


def resolve(form: str | Format) -> Format:
    """The format that a row's `format` stands for."""
    return _builtin(form) if isinstance(form, str) else form


type Kind = Literal["switch", "level", "budget", "mark"]


class EffortField(NamedTuple):
    """A field in which some host reads an effort, with its values for on and off if it has any."""

    path: str
    kind: Kind
    on: Any = ABSENT
    off: Any = ABSENT
    is_enum: bool = False  # A number in it stands for a level, and hosts differ on which.
    marks: tuple[tuple[EffortTier, Any], ...] = ()  # A mark's value at each tier.


# Some programs put an SDK's keyword for further fields into the body itself.
LITERAL_EXTRA = "extra_body"
_ROOTS = sorted(
    {f"{api.root}." if api.root else "" for api in APIS.values()} | {f"{LITERAL_EXTRA}."}
)


def everywhere(paths: Iterable[str]) -> Iterator[str]:
    """The paths at the top of a body, and again wherever a model's own fields may be nested."""
    return (root + path for path in paths for root in _ROOTS)


def _showing() -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for table in TABLE["showing"].values():
        for path, listed in table.items():
            for name in map(snake_case, everywhere([path])):
                values.setdefault(name, []).extend(listed)
    return values


# The values that ask to see the reasoning, by the name of their field in an outline.
SHOWING: Mapping[str, list[Any]] = _showing()


@frozen(eq=False, repr=False, slots=False)
class Vocabulary:
    """Every field that a set of formats writes, so that one host's can be cleared on another."""

    formats: tuple[Format, ...]

    @cached_property
    def fields(self) -> Mapping[str, EffortField]:
        """Each field under its snake_case path. The first format to use one says what it is."""
        fields: dict[str, EffortField] = {}
        for form in self.formats:
            for path in form.paths:
                name = snake_case(path)
                known = fields.get(name) or field_in(form, path)
                on = form.on.get(path, ABSENT) if known.on is ABSENT else known.on
                off = form.off.get(path, ABSENT) if known.off is ABSENT else known.off
                fields[name] = known._replace(on=on, off=off)
        nested = {snake_case(root) + name: f for name, f in fields.items() for root in _ROOTS}
        return nested | fields

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word that these fields are known to take, squeezed."""
        tables = (t for f in self.formats for t in (f.on, f.with_budget, f.off, *f.tiers.values()))
        values = (value for table in tables for value in table.values() if isinstance(value, str))
        more = [*TABLE["effort"]["off_words"], *TABLE["effort"]["on_words"]]
        more += TABLE["effort"]["option_words"]
        return frozenset(map(squeezed, (*values, *more, *SETTING_WORDS)))

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """Every reasoning setting: the fields, the options beside them and the objects around."""
        written = (*form.paths for form in self.formats)
        return tuple(everywhere(dict.fromkeys((*written, *OPTIONS, *BLOCKS))))

    @cached_property
    def names(self) -> frozenset[str]:
        """Those paths, as an outline files them."""
        return frozenset(map(snake_case, self.paths))

    @cached_property
    def watch(self) -> Watch:
        """Everything in a body whose value planning may need."""
        paths = [*self.paths, *RIVALS]
        for form in self.formats:
            paths += everywhere((*form.off_clears, *form.caps, *filter(None, [form.yields_to])))
        for api in APIS.values():
            paths += (*api.cap_paths, *(*api.paths_of(name) for name in SAMPLING))
        return watch_for(paths)

    @cached_property
    def top_keys(self) -> frozenset[str]:
        """The top-level keys that can change a translation. All others are passed over."""
        keys = {*self.watch, *TABLE["effort"]["fallbacks"], *TABLE["effort"]["envelopes"]}
        for api in APIS.values():
            keys.update(api.marks, api.telltales, *(q.keys for q in api.conditions.values()))
        return frozenset(keys)


def field_in(form: Format, path: str) -> EffortField:
    """What one format says about one of its fields."""
    marks = tuple((tier, values[path]) for tier, values in form.tiers.items() if path in values)
    kind: Kind = "level" if path in form.level else "budget" if path == form.budget else "switch"
    on, off = form.on.get(path, ABSENT), form.off.get(path, ABSENT)
    is_enum = form.protobuf and kind == "level"
    return EffortField(path, "mark" if marks else kind, on, off, is_enum, marks)


@lru_cache(maxsize=16)
def vocabulary_with(formats: tuple[Format, ...]) -> Vocabulary:
    """The vocabulary of the built-in formats and these further ones."""
    return Vocabulary((*map(_builtin, TABLE["formats"]), *formats))
