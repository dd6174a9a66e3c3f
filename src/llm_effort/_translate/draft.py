"""The draft: one translation while the rules work on it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._apis.api import Turns
from .._base.notes import Code, Note
from .._base.tiers import Setting
from .._body.edits import Edit, Tree
from .._body.nodes import ABSENT, Path
from .effort import Effort
from .own_effort import asked_for, fields_read, kept
from .own_fields import OwnField
from .request import Request
from .writer import written


class ListRepair(NamedTuple):
    """What to do to one of the body's lists. It runs on each call, as an outline lacks them."""

    name: str
    path: Path
    edits: Callable[[Turns], Tree | Edit | None]


class Draft:
    """The rules first settle `effort`, and then fill in `edits` and the rest."""

    __slots__ = (
        *("asked", "betas", "caps", "edits", "effort", "held", "notes", "outline", "repairs"),
        *("request", "setting"),
    )

    def __init__(self, request: Request, setting: Setting | None) -> None:
        self.request, self.caps, self.outline = request, request.caps, request.outline
        self.setting = setting  # What the call asks for. None keeps the body's own effort.
        # The body's field that asks for an effort, if that is what counts.
        self.asked = asked_for(request) if setting is None else None
        if setting is None:
            self.effort = kept(fields_read(request), self.asked, request)
        else:
            self.effort = written(setting, request)
        self.held: Effort | None = None  # That of the history's effort turns, if they stay.
        self.edits: dict[Path, Edit] = {}
        self.repairs: list[ListRepair] = []
        self.betas: list[str] = []  # Those to ask for in a header.
        self.notes: list[Note] = []

    @property
    def in_force(self) -> Effort:
        """The effort that the next reply will run at."""
        return self.held or self.effort

    def write(self, setting: Setting) -> None:
        """Write the effort afresh, in place of whatever it was."""
        self.effort = written(setting, self.request)

    def keep(self, fields: Iterable[OwnField | None]) -> None:
        """Go on with these of the caller's fields, whose values a rule may have mended."""
        staying = (*filter(None, fields),)
        if staying != self.effort.fields:
            self.effort = kept(staying, self.asked, self.request)

    def remove(self, path: Path, reason: str) -> None:
        """Take a field out, unless a rule has written it."""
        if path not in self.edits or self.edits[path].value is ABSENT:
            self.edits[path] = Edit(ABSENT, reason)

    def is_removed(self, path: Path) -> bool:
        """Whether a field goes, by itself or with an object around it."""
        edits = (self.edits.get(path[: depth + 1]) for depth in range(len(path)))
        return any(edit and edit.value is ABSENT for edit in edits)

    def note(self, code: Code, text: str) -> None:
        """Tell the caller something."""
        self.notes.append(Note(code, text))
