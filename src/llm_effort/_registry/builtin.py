"""Finds an id in data/models/, or guesses its row from the family's earlier versions."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .._base.schema import packaged
from .files import parse_document
from .hosts import BUILTIN_HOSTS
from .ids import Version, bare_names, canonical, version_last, version_of
from .index import Index
from .rows import Row

# Parsing every maker's file would double start-up, so an id's first letters pick the one to read.
_MAKERS: dict[str, list[str]] = packaged("makers")
_FILES = {letters: maker for maker, listed in _MAKERS.items() for letters in listed}
_OTHERS = "others"
# Ids with one of these words share a prefix with the text models, but not their rules.
_OF_ANOTHER_KIND = frozenset(("live", "realtime"))


class Lineage(NamedTuple):
    """The built-in rows that describe a model, each overriding those before it."""

    rows: tuple[Row, ...] = ()
    # For a guess: the rows of its equally near predecessors, and of its whole major version.
    peers: tuple[tuple[Row, ...], ...] = ()
    relatives: tuple[tuple[Row, ...], ...] = ()


@cache
def _maker(file: str) -> Index[Row]:
    _, rows = parse_document(packaged(f"models/{file}"), BUILTIN_HOSTS)
    return Index[Row]().plus((map(canonical, row.pattern), row) for row in rows)


def _index_for(name: str) -> Index[Row]:
    return _maker(_FILES.get(re.split("[^a-z]", name, maxsplit=1)[0], _OTHERS))


def builtin_rows() -> Iterator[Row]:
    """Every row that ships with the library."""
    for file in (*_MAKERS, _OTHERS):
        yield from _maker(file).values


@cache
def _chain(row: Row) -> tuple[Row, ...]:
    """A row, after the rows that it is `like`."""
    return (*(lineage(row.like).rows if row.like else ()), row)


def lineage(model: str) -> Lineage:
    """The rows for an id. A guess beats a catch-all such as `claude-*`, but no other pattern."""
    for name in map(canonical, reversed(bare_names(model))):
        index, version = _index_for(name), version_of(name)
        found = index.matching([name])
        if version and (not found or _is_catch_all(found[-1].pattern)):
            reordered = [m for m in index.matching([version_last(name)]) if version_of(m.pattern)]
            if reordered:
                found = reordered
            elif guess := _guess(version):
                return guess
        if found:
            rows = _chain(found[-1].value)
            is_guess = _is_of_a_new_line(name, found[-1].pattern, index)
            return Lineage(rows, (rows,), (rows,)) if is_guess else Lineage(rows)
    return Lineage()


def _is_catch_all(pattern: str) -> bool:
    return pattern.removesuffix("-*").replace("-", "").isalpha()


def _is_of_a_new_line(name: str, pattern: str, index: Index[Row]) -> bool:
    """Whether only `claude-*` matches, and the next word is none such as opus or sonnet."""
    family, line, *_ = (*name.split("-"), "latest")
    if pattern != f"{family}-*" or line == "latest":
        return False
    lines = {member.version.stem.split("-")[1] for member in _families(index).get(family, [])}
    return any(lines) and line not in lines


class _Member(NamedTuple):
    """One version of a family, with the facts that hold for it on any host."""

    version: Version
    rows: tuple[Row, ...]
    facts: dict[str, Any]


@lru_cache(maxsize=16)
def _families(index: Index[Row]) -> dict[str, list[_Member]]:
    """A maker's versions that reason, by family."""
    families: dict[str, list[_Member]] = {}
    for row in index.values:
        layers = [layer for parent in _chain(row) for layer in parent.layers((), "")]
        facts = {name: value for layer in layers for name, value in layer.items()}
        for pattern in row.pattern if facts.get("tiers") or facts.get("reasons", True) else ():
            version = version_of(canonical(pattern).removesuffix("-*"))
            if version and "*" not in version.stem + version.tail:
                families.setdefault(version.family, []).append(_Member(version, _chain(row), facts))
    return families


def _best(members: list[_Member], key: Callable[[_Member], Any]) -> list[_Member]:
    best = max(map(key, members))
    return [member for member in members if key(member) == best]


def _guess(new: Version) -> Lineage | None:
    """The nearest predecessor: in the family's newest shape, of the same line if there is one."""
    if not _OF_ANOTHER_KIND.isdisjoint(f"{new.stem}{new.tail}".split("-")):
        return None
    family = _families(_index_for(new.stem)).get(new.family, [])
    earlier = [member for member in family if member.version.number <= new.number]
    if not earlier:
        return None
    earlier = _best(earlier, lambda m: bool(m.facts.get("tiers")))
    newest = max(earlier, key=lambda m: m.version.number)
    takes_budgets = bool(newest.facts.get("budgets"))
    earlier = _best(earlier, lambda m: bool(m.facts.get("budgets")) == takes_budgets)

    def nearness(member: _Member) -> tuple[Any, ...]:
        stem, number, tail = member.version
        shared_tail = len(tail) if f"{new.tail}-".startswith(f"{tail}-") else 0
        return stem == new.stem, shared_tail, number, -tail.count("-")

    peers = _best(earlier, nearness)
    most_limited = min(peers, key=lambda m: (len(m.facts["tiers"]), m.facts.get("off", False)))
    major = min(most_limited.version.number[0], newest.version.number[0])
    relatives = dict.fromkeys(m.rows for m in earlier if m.version.number[0] >= major)
    return Lineage(most_limited.rows, tuple(m.rows for m in peers), tuple(relatives))
