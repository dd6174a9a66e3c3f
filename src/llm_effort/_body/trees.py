"""Joins edits at separate paths into one tree that suits every body with a given outline."""

from collections.abc import Hashable

from .._base.cache import Cache
from .edits import Edit, Tree, combine, nest
from .nodes import ABSENT, Path
from .outline import Outline

# Many plans make the same edits. They share one tree, so that mixed traffic touches less memory.
_SHARED = Cache[Tree](512)


def tree_for(edits: dict[Path, Edit], outline: Outline) -> Tree:
    """A write beats a removal around or inside it. An object that is left empty goes too."""
    writes = {path: edit for path, edit in edits.items() if edit.value is not ABSENT}
    parents = {path[:depth] for path in writes for depth in range(1, len(path))}
    for parent in sorted(parents):
        found, is_cleared = outline.get(parent), parent in edits
        if found and found.value is not None and not found.is_object and not is_cleared:
            raise outline.error(parent, "an object")
        reasons = {edit.reason for path, edit in writes.items() if path[:-1] == parent}
        # One write of the whole object is also quicker, but it can give only one reason.
        if is_cleared or (not (found and found.is_object) and len(reasons) == 1):
            edits = _as_new_object(parent, edits)

    tree: Tree = {}
    for path, edit in _with_emptied(edits, parents, outline).items():
        # `combine` lets an edit of a whole node beat those inside it.
        if edit.value is not ABSENT or path not in parents:
            tree = combine(tree, nest(path, edit))
    key = _as_key(tree)
    return _SHARED.get(key) or _SHARED.put(key, tree)


def _as_key(node: object) -> Hashable:
    """Two keys are equal only if their trees give the same request, so 1 is not True."""
    if type(node) is Edit:
        return node.reason, _as_key(node.value)
    if type(node) is dict:
        return dict, *node, *map(_as_key, node.values())
    return type(node), node


def _as_new_object(parent: Path, edits: dict[Path, Edit]) -> dict[Path, Edit]:
    """Turn the writes into an object that must start empty into one write of the whole."""
    inside = {
        path: edit
        for path, edit in edits.items()
        if path[: len(parent)] == parent and edit.value is not ABSENT
    }
    if any(path[:-1] != parent for path in inside) or not inside:
        return edits  # `rewrite` makes what is missing, only a little more slowly.
    values = {path[-1]: edit.value for path, edit in inside.items()}
    whole = (parent, Edit(values, next(iter(inside.values())).reason))
    others = ((path, edit) for path, edit in edits.items() if path != parent)
    return dict(whole if path in inside else (path, edit) for path, edit in others)


def _with_emptied(edits: dict[Path, Edit], needed: set[Path], outline: Outline) -> dict[Path, Edit]:
    edits = edits.copy()
    for path, edit in [*edits.items()]:
        for depth in range(len(path) - 1, 0, -1) if edit.value is ABSENT else ():
            parent = path[:depth]
            if parent not in needed and all(
                (*parent, key) in edits for key in outline.keys(parent)
            ):
                edits.setdefault(parent, edit)
    return edits
