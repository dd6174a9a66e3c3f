"""Reads the nodes of a body, which may be dicts, other mappings or an SDK's pydantic objects.

Nothing here raises on a node of the wrong shape: that is for the host to judge.
"""

import enum
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from .._errors import wrong_type

type Body = Mapping[str, Any]
type Path = tuple[Any, ...]

NO_FIELDS: Mapping[Any, Any] = frozendict()


class Absent(enum.Enum):
    """Stands for a key that is not there, as distinct from one that holds None."""

    ABSENT = "absent"

    def __repr__(self) -> str:
        return "ABSENT"


ABSENT = Absent.ABSENT


def as_body(value: object, name: str = "the body") -> dict[str, Any]:
    """A caller's mapping as a plain dict, which reading cannot change."""
    if type(value) is dict:
        return value
    if not isinstance(value, Mapping):
        raise wrong_type(name, "a mapping", value)
    return dict(value)


def as_mapping(value: Any) -> Mapping[Any, Any]:
    """The fields of a mapping or of a pydantic object, and NO_FIELDS itself for anything else."""
    if type(value) is dict:
        return value
    if value is None or type(value) is str:
        return NO_FIELDS
    if isinstance(value, Mapping):
        return dict(value)  # Looking up a key could add it to a defaultdict.
    if hasattr(type(value), "model_fields_set"):
        fields = {**vars(value), **(value.model_extra or {})}
        return {k: v for k, v in fields.items() if v is not None or k in value.model_fields_set}
    return NO_FIELDS


def as_list(value: object) -> Sequence[Any]:
    """The items of a list or a tuple, and none for anything else."""
    if type(value) is list:
        return value
    if value is None or isinstance(value, (str, bytes)) or not isinstance(value, Sequence):
        return ()
    return value


def as_word(value: object) -> object:
    """The value of an enum, as the SDKs and their callers use enums for words."""
    return value.value if isinstance(value, enum.Enum) else value


def first_of(value: object) -> Any:
    """A list's first item, or None."""
    return next(iter(as_list(value)), None)


def first_item(value: object) -> Mapping[Any, Any]:
    """The fields of a list's first item, if there is one."""
    items = as_list(value)
    return as_mapping(items[0]) if items else NO_FIELDS


def item_starts_with(item: object, word: str) -> bool:
    """Whether a list's item is a string that starts with `word`, or an object of such a type."""
    name = as_mapping(item).get("type", item)
    return isinstance(name, str) and name.startswith(word)


def find(node: Any, path: Path) -> Any:
    """The value at a path of keys, or None."""
    for key in path:
        node = (node if type(node) is dict else as_mapping(node)).get(key)
    return node


def dotted(path: Path) -> str:
    """A path as the tables and the messages write it."""
    return ".".join(map(str, path))


def holders_of(paths: Iterable[str]) -> set[str]:
    """These paths from the tables and the objects around them, in snake_case."""
    splits = [split(snake_case(path)) for path in paths]
    return {".".join(keys[: depth + 1]) for keys in splits for depth in range(len(keys))}


@lru_cache(maxsize=1024)
def split(path: str) -> tuple[str, ...]:
    """The keys of a dotted path from the tables, without any closing `[word]`."""
    return tuple(path.partition("[")[0].split("."))


@lru_cache(maxsize=1024)
def snake_case(path: str) -> str:
    """A path from the tables in the one spelling under which its other spellings are filed."""
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), path)
