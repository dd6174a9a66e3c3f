"""How the edits to a body are reported."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from .._errors import brief
from .edits import Edit, Tree, is_for_list
from .nodes import ABSENT, NO_FIELDS, Body, Path, as_list, as_mapping, dotted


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


def changes(node: Any, tree: Tree, at: Path = ()) -> Iterator[Change]:
    """What `rewrite(node, tree)` alters."""
    fields = dict(enumerate(as_list(node))) if is_for_list(tree) else as_mapping(node)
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
