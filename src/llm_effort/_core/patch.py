"""A Patch: what to write and remove for one effort, and the edits that this means for a body."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from .._apis.conditions import constant
from .._base.cache import Cache
from .._base.tiers import Setting
from .._body.edits import Edit, Tree, combine, nest, rewrite
from .._body.nodes import (
    ABSENT,
    Body,
    Path,
    as_body,
    as_list,
    find,
    item_starts_with,
    snake_case,
    split,
)
from .._body.outline import ALL_ITEMS, SOME_ITEMS, Found, Outline, Question, Reader, name_of
from .budgets import Budget, cap_in, scale_for
from .capabilities import Capabilities

STALE = "left from another effort, model or host"
_READERS = Cache[Reader](256)
_EDITS = Cache[Tree](256)


class Removal(NamedTuple):
    """A field that must go. `list[word]` stands for the list's items that start with the word."""

    path: str
    reason: str
    when: tuple[str, ...] = ()  # Conditions that the body must meet.
    word: str = ""  # If given, only this value is removed.
    spares_objects: bool = False  # It is an object that also holds something that stays.
    parameter: str = ""  # The sampling parameter at this path.


@frozen(cache_hash=True)
class Patch:
    """The writes and removals that put a request at one effort.

    `tier` is that effort: a tier, False for off, or None for a model with no tiers.
    `removals` lists every host's fields, so printing leaves it out.
    """

    tier: Setting | None
    writes: Mapping[str, Any]
    removals: tuple[Removal, ...] = field(repr=False)
    reason: str = field(repr=False)
    capabilities: Capabilities = field(repr=False)
    budget: Budget | None = field(default=None, repr=False)
    # The patch to use if even the smallest budget does not fit under the body's cap.
    otherwise: "Patch | None" = field(default=None, repr=False)

    def apply(self, body: Body) -> dict[str, Any]:
        """Return a new body with the patch applied. What it does not touch is shared."""
        body = as_body(body)
        keys = self.capabilities.vocabulary.top_keys.intersection(body)
        reader = _READERS.get((self, keys)) or _READERS.put((self, keys), self._reader(keys))
        packed = reader.read(body)
        edits = _EDITS.get(packed)
        if edits is None:
            outline = reader.unpack(packed, body)
            edits = _EDITS.put(packed, edits_for(fit(self, outline), outline))
        patched: dict[str, Any] = rewrite(body, edits, body)
        return patched

    @cached_property
    def _removals_by_name(self) -> dict[str, list[Removal]]:
        """A body holds few of the fields that a patch can remove, so they are looked up."""
        by_name: dict[str, list[Removal]] = {}
        for removal in self.removals:
            by_name.setdefault(name_of(removal.path), []).append(removal)
        return by_name

    def _reader(self, keys: frozenset[str]) -> Reader:
        caps = self.capabilities
        removals = (*self.removals, *(self.otherwise.removals if self.otherwise else ()))
        questions = questions_for(caps, (name for removal in removals for name in removal.when))
        return Reader(keys, caps.vocabulary.watch, scale_for(caps), questions)


def questions_for(caps: Capabilities, conditions: Iterable[str]) -> dict[str, Question]:
    """How to tell each of these conditions on this endpoint."""
    known = caps.shape.conditions
    return {name: known.get(name) or constant(name == "always") for name in conditions}


def fit(patch: Patch, outline: Outline) -> Patch:
    """The patch itself if its budget can fit under this body's cap, and else its fallback."""
    budget = patch.budget
    if budget is None:
        return patch
    cap = cap_in(outline, budget.caps)
    if cap is None and budget.only_under_cap:
        return evolve(patch, budget=None)
    return patch.otherwise if patch.otherwise and budget.fitted(cap) < budget.minimum else patch


def removals_held(patch: Patch, outline: Outline) -> Iterator[Removal]:
    """Those of the patch's removals whose field this body holds."""
    for name in outline.by_name:
        yield from patch._removals_by_name.get(name, ())


def removed_by(patch: Patch, outline: Outline) -> dict[Path, Removal]:
    """The places in this body that the patch's removals name."""
    return {
        found.path: removal
        for removal in removals_held(patch, outline)
        for found in outline.at(removal.path)
        if _is_removed(found, removal) and all(map(outline.meets, removal.when))
    }


def _is_removed(found: Found, removal: Removal) -> bool:
    if "[" in removal.path:
        return found.value in (SOME_ITEMS, ALL_ITEMS)
    if removal.word:
        return str(found.value) == removal.word
    return not (removal.spares_objects and found.is_object)


def edits_for(patch: Patch, outline: Outline) -> Tree:
    """The exact edits that a fitted patch makes to the bodies with this outline."""
    writes = _writes(patch, outline)
    parents = {path[:depth] for path in writes for depth in range(1, len(path))}
    removals = {
        path: removal
        for path, removal in removed_by(patch, outline).items()
        if not any(path[: len(written)] == written for written in writes)
    }

    gone: dict[Path, Edit] = {}
    for path, removal in removals.items():
        if outline[path].value == SOME_ITEMS:
            word = removal.path.partition("[")[2].rstrip("]")
            writes[path] = Edit(None, removal.reason, partial(_other_items, path, word))
            parents.update(path[:depth] for depth in range(1, len(path)))
        elif path not in parents:
            gone[path] = Edit(ABSENT, removal.reason)

    for parent in sorted(parents):
        found = outline.get(parent)
        if found and found.value is not None and not found.is_object and parent not in removals:
            raise outline.error(parent, "an object")
        if found is None or not found.is_object or parent in removals:
            writes = _as_new_object(parent, writes)

    tree: Tree = {}
    for path, edit in (*writes.items(), *_outermost(gone, parents, outline).items()):
        tree = combine(tree, nest(path, edit))
    return tree


def _writes(patch: Patch, outline: Outline) -> dict[Path, Edit]:
    """Each write, at the path that this body should have it."""
    edits = {path: Edit(value, patch.reason) for path, value in patch.writes.items()}
    if (budget := patch.budget) and budget.path:
        caps = tuple(found.path for path in budget.caps for found in outline.at(path))
        fixed = not budget.own and budget.fitted(cap_in(outline, budget.caps)) == budget.tokens
        compute = None if fixed else partial(budget.exact, caps)
        edits[budget.path] = Edit(budget.tokens, patch.reason, compute)
    if not patch.capabilities.wire.protobuf:
        return {split(path): edit for path, edit in edits.items()}
    marks = patch.capabilities.shape.marks
    return {_in_callers_style(path, outline, marks): edit for path, edit in edits.items()}


def _in_callers_style(path: str, outline: Outline, marks: tuple[str, ...]) -> Path:
    """Spell each key as the body does, else as its neighbours are, else as its parent is."""
    spelled: Path = ()
    snake = False
    for key in split(path):
        keys = outline.keys(spelled)
        if not spelled:  # A field left by another host says nothing about the caller's style.
            keys = [other for other in keys if other in marks or _same(other, key)]
        styled = [other for other in keys if _same(other, key)] or [
            other for other in keys if "_" in other or not other.islower()
        ]
        snake = "_" in styled[0] if styled else snake
        spelled += (snake_case(key) if snake else key,)
    return spelled


def _same(key: str, other: str) -> bool:
    return snake_case(key) == snake_case(other)


def _other_items(path: Path, word: str, body: Body) -> list[Any]:
    return [item for item in as_list(find(body, path)) if not item_starts_with(item, word)]


def _as_new_object(parent: Path, writes: dict[Path, Edit]) -> dict[Path, Edit]:
    """Turn the writes into an object that must start empty into one write of the whole."""
    inside = {path: edit for path, edit in writes.items() if path[: len(parent)] == parent}
    if not inside or any(edit.compute or path[:-1] != parent for path, edit in inside.items()):
        return writes  # `rewrite` makes what is missing, only a little more slowly.
    values = {path[-1]: edit.value for path, edit in inside.items()}
    whole = (parent, Edit(values, next(iter(inside.values())).reason))
    return dict(whole if path in inside else (path, edit) for path, edit in writes.items())


def _outermost(gone: dict[Path, Edit], needed: set[Path], outline: Outline) -> dict[Path, Edit]:
    """Remove each object that would be left empty, in place of its contents."""
    for path, edit in [*gone.items()]:
        for depth in range(len(path) - 1, 0, -1):
            parent = path[:depth]
            if parent not in needed and all((*parent, key) in gone for key in outline.keys(parent)):
                gone.setdefault(parent, edit)
    return {
        path: edit
        for path, edit in gone.items()
        if not any(path[:depth] in gone for depth in range(1, len(path)))
    }
