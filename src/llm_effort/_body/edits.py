"""Edits to a body: how they are made, copying only what changes, and how they are reported."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from attrs import frozen

from .._base.errors import brief
from .nodes import ABSENT, NO_FIELDS, Body, Path, as_list, as_mapping, dotted


class Edit:
    """A new value for one key, or ABSENT to remove the key, with the reason for it."""

    __slots__ = ("reason", "value")

    def __init__(self, value: Any, reason: str) -> None:
        self.value, self.reason = value, reason


# Mirrors the body: keys, or positions in a list, lead to further trees and end in an Edit.
Tree: TypeAlias = dict[Any, Any]


@frozen(repr=False)
class Change:
    """One difference between the body given and the body returned.

    `path` is dotted, with positions as they were in the input's lists. `before` is ABSENT
    for a key that was added, and `after` for one that was removed.
    """

    path: str
    before: Any
    after: Any
    reason: str

    def __repr__(self) -> str:
        values = f"before={brief(self.before)}, after={brief(self.after)}"
        return f"Change(path={self.path!r}, {values}, reason={self.reason!r})"

    def __str__(self) -> str:
        if self.after is ABSENT:
            return f"removed {self.path}: {self.reason}"
        was = "" if self.before is ABSENT else f" (was {brief(self.before)})"
        return f"set {self.path} = {brief(self.after)}{was}: {self.reason}"


def nest(path: Path, edit: Edit | Tree) -> Tree:
    """The tree that makes one edit."""
    return {path[0]: nest(path[1:], edit) if path[1:] else edit}


def combine(first: Tree, second: Tree) -> Tree:
    """Both trees' edits. Where the two meet, an edit of a whole node beats edits inside it."""
    tree = first.copy()
    for key, edit in second.items():
        earlier = tree.get(key)
        if earlier is None or isinstance(edit, Edit):
            tree[key] = edit
        elif isinstance(earlier, dict):
            tree[key] = combine(earlier, edit)
    return tree


def _is_for_list(tree: Tree) -> bool:
    return type(next(iter(tree), None)) is int


def rewrite(node: Any, tree: Tree) -> Any:
    """A copy of a body or of a part of one, with the edits made. The rest is shared."""
    if type(node) is dict:
        out = node.copy()
    elif node is None:
        out = {}
    elif _is_for_list(tree):
        return [*rewrite(dict(enumerate(node)), tree).values()]
    else:
        out = dict(as_mapping(node))
    for key, edit in tree.items():
        if type(edit) is dict:
            out[key] = rewrite(out.get(key), edit)
        elif type(value := edit.value) is dict:
            out[key] = value.copy()  # The caller may change what it gets back.
        elif value is ABSENT:
            del out[key]
        else:
            out[key] = value
    return out


def changes(node: Any, tree: Tree, at: Path = ()) -> Iterator[Change]:
    """What `rewrite(node, tree)` alters."""
    fields = dict(enumerate(as_list(node))) if _is_for_list(tree) else as_mapping(node)
    if fields is NO_FIELDS and node is not ABSENT:
        yield Change(dotted(at), node, ABSENT, "the host needs an object here")
    for key, edit in tree.items():
        before = fields.get(key, ABSENT)
        if isinstance(edit, dict):
            yield from changes(before, edit, (*at, key))
        elif type(after := edit.value) is dict:
            yield from changes(before, _key_by_key(before, after, edit.reason), (*at, key))
        elif not isinstance(before, type(after)) or before != after:
            yield Change(dotted((*at, key)), before, after, edit.reason)


def _key_by_key(before: object, after: Mapping[str, Any], reason: str) -> Tree:
    """The replacement of a whole object, as an edit of each of its keys."""
    keys = {**dict.fromkeys(map(str, as_mapping(before)), ABSENT), **after}
    return {key: Edit(value, reason) for key, value in keys.items()}


def differences(before: Body, after: Body, steps: Sequence[Change]) -> Iterator[Change]:
    """The changes of several steps as those of one, so that each path is reported once."""
    first: dict[str, Change] = {}
    for step in steps if before != after else ():
        earlier = first.get(step.path, step)
        first[step.path] = Change(step.path, earlier.before, step.after, earlier.reason)
    return (change for change in first.values() if change.before != change.after)
