"""Finds values by glob pattern without trying every pattern. Knows nothing of what it holds."""

import re
from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

_WILDCARD = re.compile(r"\*|\?|\[[^][]*\]")


def matches(name: str, pattern: str) -> bool:
    """A glob match, in which a closing `-*` also matches the bare name."""
    if name == pattern or not _WILDCARD.search(pattern):
        return name == pattern
    return fnmatchcase(f"{name}-" if pattern.endswith("-*") else name, pattern)


class Match[T: Hashable](NamedTuple):
    """A pattern and the value that is filed under it."""

    pattern: str
    value: T
    # An exact pattern is more specific than any glob, and a glob with more literal text than one
    # with less.
    specificity: tuple[bool, int]
    longest_literal: str  # A name without this text cannot match, which is quick to see.


class Index[T: Hashable]:
    """An immutable set of values, filed by the literal text that their patterns start with."""

    def __init__(self) -> None:
        self._arrival: dict[T, int] = {}
        self._arrivals = 0
        self._by_prefix: dict[str, tuple[Match[T], ...]] = {}
        self._prefix_lengths: frozenset[int] = frozenset()

    @property
    def values(self) -> tuple[T, ...]:
        """Every value, from the earliest added to the latest."""
        return tuple(self._arrival)

    def __bool__(self) -> bool:
        return bool(self._arrival)

    def plus(self, entries: Iterable[tuple[Iterable[str], T]]) -> Index[T]:
        """A new index with more values. One that is already here only becomes the latest."""
        index: Index[T] = Index()
        index._arrival, index._arrivals = self._arrival.copy(), self._arrivals
        added: dict[str, list[Match[T]]] = {}
        for patterns, value in entries:
            is_new = index._arrival.pop(value, None) is None
            index._arrival[value] = index._arrivals = index._arrivals + 1
            for pattern in patterns if is_new else ():
                literals = _WILDCARD.split(pattern)
                specificity = len(literals) == 1, sum(map(len, literals))
                match = Match(pattern, value, specificity, max(literals, key=len))
                added.setdefault(literals[0], []).append(match)
        index._prefix_lengths = self._prefix_lengths.union(map(len, added))
        index._by_prefix = self._by_prefix.copy()
        for prefix, new in added.items():
            index._by_prefix[prefix] = (*self._by_prefix.get(prefix, ()), *new)
        return index

    def matching(self, names: Iterable[str]) -> list[Match[T]]:
        """The patterns that match any of the names. The most specific is last, then the latest."""
        found = set()
        for name in names if self._arrival else ():
            dashed = f"{name}-"
            for length in self._prefix_lengths:
                for match in self._by_prefix.get(dashed[:length], ()):
                    if match.longest_literal in dashed and matches(name, match.pattern):
                        found.add(match)
        return sorted(found, key=lambda m: (m.specificity, self._arrival[m.value], m.pattern))

    def values_for(self, names: Iterable[str]) -> tuple[T, ...]:
        """The values of those patterns, each once, in the same order."""
        best_first = dict.fromkeys(match.value for match in reversed(self.matching(names)))
        return tuple(reversed(best_first))
