"""What every remedy takes and returns, and the steps that several of them share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._apis.conditions import Given
from ..._base.schema import EMPTY
from ..._base.tiers import Setting
from ..._body.edits import Edit, Tree, nest
from ..._body.nodes import Body, as_list
from ..._core.capabilities import Capabilities
from ..._translate.own_fields import OwnField
from ..._translate.request import Request
from ..lessons import adding, not_tolerating
from ..wordings import Finding

_REFUSED = "the provider refused it"


class Refusal(NamedTuple):
    """A refused request, with what its error says and what earlier ones have taught."""

    body: Body
    request: Request
    finding: Finding
    taught: Mapping[str, Any]

    @property
    def caps(self) -> Capabilities:
        """What the tables and earlier errors say that the endpoint accepts."""
        return self.request.caps

    def held(self, kind: str) -> OwnField | None:
        """The request's first level, budget or switch."""
        return next((own for own in self.request.fields if own.kind == kind), None)

    def turns(self) -> Any:
        """The conversation."""
        return as_list(self.body.get(self.caps.shape.turns))


class Remedy(NamedTuple):
    """What an error has shown. The rules then do the rest."""

    lesson: Mapping[str, Any] = EMPTY  # Facts about the model.
    edits: Tree = {}  # noqa: RUF012 - For a fault of this one request, which no fact describes.
    setting: Setting | None = None  # The effort to translate at, if not the body's own.
    for_now: Mapping[str, Any] = EMPTY  # Facts that hold for this request, and teach nothing.
    given: Given = ()  # Conditions that this request has turned out to meet.


def writing(path: Any, value: object) -> Tree:
    """The edit that puts a value in place of a refused one."""
    return nest(path, Edit(value, _REFUSED))


def rejecting(paths: list[str], refusal: Refusal) -> Remedy | None:
    """The remedy that takes these reasoning fields out, and learns that they are refused."""
    root = f"{refusal.caps.shape.root}."
    inside = [path.removeprefix(root) for path in paths]
    return Remedy(adding(refusal.caps, "rejects", *inside)) if paths else None


def refusing(names: list[str], rule: str, refusal: Refusal) -> Remedy | None:
    """The remedy that takes these sampling parameters out, under a rule of `refuses`."""
    caps = refusal.caps
    if not names:
        return None
    lesson = {
        "refuses": {**caps.refuses, rule: [*dict.fromkeys([*caps.refuses.get(rule, ()), *names])]},
        "allows": {name: values for name, values in caps.allows.items() if name not in names},
        "pins": {name: value for name, value in caps.pins.items() if name not in names},
        **not_tolerating(caps, *names),
    }
    return Remedy(lesson)
