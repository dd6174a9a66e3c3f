"""Turns TOML and keyword arguments into checked, frozen values. Knows no field by name.

A field's annotation is its schema. `Annotated[T, check]` is whatever `check` makes of the value.
"""

import pkgutil
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Annotated, Any, get_args, get_origin

import cattrs

from .._errors import ArgumentError, brief, wrong_type
from .tiers import EffortTier


class FrozenMap[K, V](frozendict[K, V]):
    """A mapping that can be shared and be part of a cache's key.

    Two are equal only if they would give the same request. So, unlike with dicts, the order of
    the keys counts, and 1 is not True.
    """

    __slots__ = ()
    __hash__ = frozendict.__hash__

    def _layout(self) -> list[tuple[K, type]]:
        return [(key, type(value)) for key, value in self.items()]

    def __eq__(self, other: object) -> bool:
        same_layout = not isinstance(other, FrozenMap) or self._layout() == other._layout()
        return same_layout and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return repr(dict(self))


EMPTY: Mapping[Any, Any] = FrozenMap()


def packaged(name: str) -> dict[str, Any]:
    """One of the tables under data/, parsed."""
    return tomllib.loads((pkgutil.get_data("llm_effort", f"data/{name}.toml") or b"").decode())


def choose(value: object, valid: Collection[str]) -> str:
    """Return the name in `valid` that `value` spells, whatever its letter case."""
    word = value.strip().lower() if isinstance(value, str) else None
    for name in valid:
        if name.lower() == word:
            return name
    raise ArgumentError(f"{brief(value)} is not one of {', '.join(valid)}")


def one_of(valid: Collection[str]) -> Callable[[object], str]:
    """A check for a field that holds one of these names."""
    return partial(choose, valid=valid)


def one_or_more(kind: Any) -> Callable[[object], tuple[Any, ...]]:
    """A check for a list that may be written as its only item."""

    def check(value: object) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(structure(item, kind) for item in items)

    return check


def lower_keys(table: object) -> dict[str, Any]:
    """A table with its keys in lower case, as field names are case-blind."""
    if not isinstance(table, Mapping):
        raise wrong_type("it", "a table", table)
    lowered = {str(key).lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise ArgumentError(f"a key is given twice, in two letter cases, in {brief([*table])}")
    return lowered


def structure_fields(table: object, types: Mapping[str, Any]) -> dict[str, Any]:
    """Check each entry of `table` against its type, and leave out None. Errors name the field."""
    fields = {}
    for name, value in lower_keys(table).items():
        if name not in types:
            raise ArgumentError(f"unknown field {brief(name)}; use {', '.join(types)}")
        if value is not None:
            try:
                fields[name] = structure(value, types[name])
            except (TypeError, ValueError) as error:
                raise ArgumentError(f"{name}: {error}") from None
    return fields


_SCALARS: dict[Any, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "true or false"),
    str: ((str,), "a string"),
    int: ((int,), "a whole number above 0"),
    float: ((int, float), "a number above 0"),
    str | int | None: ((str, int), "a string, or a whole number above 0"),
}


def _scalar(value: Any, kind: Any) -> Any:
    # cattrs would coerce, and so read `off = "no"` as true.
    types, expected = _SCALARS[kind]
    if type(value) not in types or (type(value) in (int, float) and not value > 0):
        raise wrong_type("it", expected, value)
    return value


def _tuple(value: object, kind: Any) -> tuple[Any, ...]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise wrong_type("it", "a list", value)
    return tuple(structure(item, get_args(kind)[0]) for item in value)


def _mapping(value: object, kind: Any) -> Mapping[Any, Any]:
    keys, values = get_args(kind)
    if not isinstance(value, Mapping):
        raise wrong_type("it", "a table", value)
    return FrozenMap({structure(k, keys): structure(v, values) for k, v in value.items()})


def _annotated(value: object, kind: Any) -> Any:
    return get_args(kind)[1](value)


def _has_origin(origin: object, kind: object) -> bool:
    return get_origin(kind) is origin


_converter = cattrs.BaseConverter(detailed_validation=False)
_converter.register_structure_hook(EffortTier, lambda value, _: EffortTier(value))
for _kind in _SCALARS:
    _converter.register_structure_hook(_kind, _scalar)
for _origin, _hook in ((tuple, _tuple), (Mapping, _mapping), (Annotated, _annotated)):
    _converter.register_structure_hook_func(partial(_has_origin, _origin), _hook)
structure = _converter.structure
