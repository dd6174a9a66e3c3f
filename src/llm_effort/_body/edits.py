"""Edits to a body, and how they are made, copying only what changes."""

from typing import Any

from .nodes import ABSENT, Path, as_mapping


class Edit:
    """A new value for one key, or ABSENT to remove the key, with the reason for it."""

    __slots__ = ("reason", "value")

    def __init__(self, value: Any, reason: str) -> None:
        self.value, self.reason = value, reason


# Mirrors the body: keys, or positions in a list, lead to further trees and end in an Edit.
type Tree = dict[Any, Any]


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


def is_for_list(tree: Tree) -> bool:
    """Whether a tree's keys are positions."""
    return type(next(iter(tree), None)) is int


def rewrite(node: Any, tree: Tree) -> Any:
    """A copy of a body or of a part of one, with the edits made. The rest is shared."""
    if type(node) is dict:
        out = node.copy()
    elif node is None:
        out = {}
    elif is_for_list(tree):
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
