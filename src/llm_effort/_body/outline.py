"""An outline is the little that matters about a body, as a small hashable value.

The rules see the outline and never the body. So a plan is right for every body with the same
outline, and can be cached under it. An outline holds none of the caller's own keys or text.
"""

import enum
import math
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .._base.tiers import squeezed
from .._errors import ArgumentError, wrong_type
from .nodes import (
    NO_FIELDS,
    Body,
    Path,
    as_list,
    as_mapping,
    dotted,
    find,
    item_starts_with,
    snake_case,
    split,
)

# What stands in an outline for a value that is neither a number nor a known word, and for a
# list in which some or all of the items are watched.
OTHER, SOME_ITEMS, ALL_ITEMS = "<other>", "<some items>", "<all items>"
_LONGEST_WORD = 40
_COUNT = re.compile(r" ?-?[0-9]{1,19} ?")  # Protobuf's JSON, for one, writes numbers as text.

# The keys that matter, each with the keys that matter inside it. In place of those, a string
# watches a list for the items that start with it.
type Watch = dict[str, Any]
type Packed = tuple[Hashable, ...]


def watch_for(paths: Iterable[str]) -> Watch:
    """Watch these paths of the tables, and their snake_case spellings."""
    watch: Watch = {}
    for path in paths:
        *parents, last = split(path)
        node = watch
        for key in parents:
            node[key] = inner = node.setdefault(snake_case(key), {})
            node = inner
        word = path.partition("[")[2].rstrip("]")
        node[last] = node.setdefault(snake_case(last), word or {})
    return watch


def summarise(value: Any, watch: Watch | str, words: frozenset[str]) -> Hashable:
    """What stands for a value in an outline.

    A string is kept only if it spells one of the squeezed `words`, and an object becomes a set of
    (key, summary) pairs. A boolean or a float is put in a tuple, as True and 1.0 both equal 1.
    """
    kind = type(value)
    if kind is int or value is None or (kind is str and value in words):
        summary: Hashable = value
        return summary
    if kind is dict and type(watch) is dict:
        pairs = []
        for key, inner in value.items():
            if key in watch:
                pairs.append((key, summarise(inner, watch[key], words)))
            else:
                pairs.append(_stand_in(key))
        return frozenset(pairs)
    if kind is bool or (kind is float and math.isfinite(value)):
        return kind is bool, value
    return _summarise_rarer(value, watch, words)


def _summarise_rarer(value: Any, watch: Watch | str, words: frozenset[str]) -> Hashable:
    """The summary of a loose word, a list, or a type that only an SDK or a caller brings."""
    if isinstance(value, str):
        text = str.__str__(value)
        if len(text) <= _LONGEST_WORD and squeezed(text) in words:
            return text
        return int(text) if _COUNT.fullmatch(text) else OTHER
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return (False, float(value)) if math.isfinite(value) else OTHER
    if isinstance(value, enum.Enum):
        # It cannot be sent as it is. The space marks a loose spelling, which gets rewritten.
        return summarise(f" {value.value}", watch, words)
    if isinstance(watch, str):
        watched = [item_starts_with(item, watch) for item in as_list(value)]
        return (ALL_ITEMS if all(watched) else SOME_ITEMS) if any(watched) else OTHER
    if (fields := as_mapping(value)) is not NO_FIELDS:
        return summarise(dict(fields), watch, words)
    return None if value == [] else OTHER


def _stand_in(key: object) -> tuple[str, str]:
    """A pair whose key has the style of one of the caller's own, to take its place."""
    if not isinstance(key, str) or (key.islower() and "_" not in key):
        return "other", OTHER
    return ("other_key", OTHER) if "_" in key else ("otherKey", OTHER)


class Question(NamedTuple):
    """Something to ask of a body. It is asked anew only if the body has one of `keys`."""

    keys: tuple[str, ...]
    ask: Callable[[Body], Hashable]


class Found(NamedTuple):
    """A watched value: its path as the body spells it, and its summary."""

    path: Path
    value: Any

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, frozenset)


@lru_cache(maxsize=1024)
def name_of(path: str) -> str:
    """The name under which an outline files every spelling of a path from the tables."""
    return snake_case(path.partition("[")[0])


class Outline:
    """An outline, unpacked for the rules."""

    def __init__(self, summaries: Mapping[str, Any], answers: Mapping[str, Any], body: Body):
        self.answers = answers
        self._body = body  # Only to show a bad value in an error, which is never cached.
        self.values = dict(_unpack(summaries.items(), ()))
        self.by_name: dict[str, list[Found]] = {}
        for path, value in self.values.items():
            self.by_name.setdefault(snake_case(dotted(path)), []).append(Found(path, value))

    def __contains__(self, path: Path) -> bool:
        return path in self.values

    def __getitem__(self, path: Path) -> Found:
        return Found(path, self.values[path])

    def get(self, path: Path) -> Found | None:
        """What the body holds at a path that is spelled as the body spells it."""
        return self[path] if path in self.values else None

    def at(self, path: str) -> list[Found]:
        """What the body holds at a path from the tables, in any spelling."""
        return self.by_name.get(name_of(path), [])

    def has(self, path: str) -> bool:
        """Whether the body holds anything but null there."""
        return any(found.value is not None for found in self.at(path))

    def keys(self, path: Path) -> list[str]:
        """The keys of the object at a path, with stand-ins for those that are not watched."""
        return [inner[-1] for inner in self.values if inner[:-1] == path]

    def error(self, path: Path, expected: str) -> ArgumentError:
        """The error for a value of the body that cannot be used."""
        return wrong_type(f"the body's {dotted(path)}", expected, find(self._body, path))


def _unpack(pairs: Iterable[tuple[str, Any]], at: Path) -> Iterator[tuple[Path, Any]]:
    for key, summary in sorted(pairs, key=lambda pair: pair[0]):
        yield (*at, key), summary[1] if type(summary) is tuple else summary
        if isinstance(summary, frozenset):
            yield from _unpack(summary, (*at, key))


class Reader:
    """Outlines the bodies that have a given set of top-level keys.

    `watch` holds those of the keys whose values matter. The others only count as present.
    """

    __slots__ = ("_asked", "_fixed", "_keys", "_names", "_watched", "_words")

    def __init__(
        self,
        keys: frozenset[str],
        watch: Watch,
        words: frozenset[str],
        questions: Mapping[str, Question],
    ) -> None:
        self._keys, self._words, self._watched = keys, words, tuple(watch.items())
        self._names = tuple(name for name, q in questions.items() if not keys.isdisjoint(q.keys))
        self._asked = tuple(questions[name].ask for name in self._names)
        self._fixed = {name: q.ask({}) for name, q in questions.items() if name not in self._names}

    def read(self, body: Body, where: Hashable = None, what: Hashable = None) -> Packed:
        """The body's outline, packed after whatever else makes it a whole key for a cache."""
        packed: Packed = (where, what, self)
        for key, watch in self._watched:
            value = body[key]
            packed += (value if type(value) is int else summarise(value, watch, self._words),)
        for ask in self._asked:
            packed += (ask(body),)
        return packed

    def unpack(self, packed: Packed, body: Body) -> Outline:
        """The outline that `read` packed."""
        values = iter(packed[3:])
        summaries: dict[str, Any] = dict.fromkeys(self._keys, OTHER)
        summaries.update((key, next(values)) for key, _ in self._watched)
        return Outline(summaries, self._fixed | dict(zip(self._names, values, strict=True)), body)

    def outline(self, body: Body) -> Outline:
        """The body's outline, for a use that is not cached."""
        return self.unpack(self.read(body), body)
