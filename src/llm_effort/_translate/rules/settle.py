"""The effort is now decided, so its values go into the body and its notes to the caller."""

from ..._body.edits import Edit
from ..._body.nodes import Path, snake_case, split
from ..._body.outline import Outline
from ..draft import Draft


def settle(draft: Draft) -> None:
    """Make an edit of each of the effort's values."""
    for path, value in draft.effort.values.items():
        draft.edits[as_spelled(path, draft)] = Edit(value, draft.effort.reason)
    draft.notes += draft.in_force.notes


def as_spelled(path: str, draft: Draft) -> Path:
    """A path from the tables, with its keys as this body should have them."""
    if not draft.caps.wire.protobuf:
        return split(path)
    return _in_callers_style(path, draft.outline, draft.caps.shape.marks)


def _in_callers_style(path: str, outline: Outline, marks: tuple[str, ...]) -> Path:
    """Spell each key as the body does, else as its neighbours are, else as its parent is."""
    spelled: Path = ()
    snake = False
    for key in split(path):
        keys = outline.keys(spelled)
        same = [other for other in keys if snake_case(other) == snake_case(key)]
        if not spelled:  # A field left by another host says nothing about the caller's style.
            keys = [other for other in keys if other in marks]
        styled = same or [other for other in keys if "_" in other or not other.islower()]
        snake = "_" in styled[0] if styled else snake
        spelled += (snake_case(key) if snake else key,)
    return spelled
