"""What every remedy takes and returns, and the steps that several of them share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._apis.conditions import Given
from ..._base.schema import EMPTY
from ..._base.tiers import Setting
from ..._body.edits import Edit, Tree, nest
from ..._body.nodes import Body, as_list, as_mapping, dotted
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
    is_last_try: bool  # So a remedy should be sure, in place of giving up the least.

    @property
    def caps(self) -> Capabilities:
        """What the tables and earlier errors say that the endpoint accepts."""
        return self.request.caps

    def held(self, kind: str) -> OwnField | None:
        """The request's first level, budget or switch."""
        return next((own for own in self.request.fields if own.kind == kind), None)

    @property
    def names(self) -> list[str]:
        """The fields that the error names, less any that is a key of the caller's own making.

        Such a key may be a mistyped effort field, which says nothing about the real one.
        """
        outline, strange = self.request.outline, set()
        for key, value in self.body.items():
            paths = [(key,), *((key, inner) for inner in as_mapping(value))]
            unknown = (
                path for path in paths if path not in outline and path[:-1] in ((), *outline.values)
            )
            strange |= {name.lower() for path in unknown for name in (dotted(path), str(path[-1]))}
        quoted = [key for key in strange if key in self.finding.text]
        return [name for name in self.finding.fields if not any(name in key for key in quoted)]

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
    allows = {name: values for name, values in caps.allows.items() if name not in names}
    only = refusal.finding.only
    held = (f.value for p in caps.shape.paths_of(names[0]) for f in refusal.request.outline.at(p))
    if only is not None and only not in held and not names[1:]:
        allows[names[0]] = (only,)
    lesson = {
        "refuses": {**caps.refuses, rule: [*dict.fromkeys([*caps.refuses.get(rule, ()), *names])]},
        "allows": allows,
        "pins": {name: value for name, value in caps.pins.items() if name not in names},
        **not_tolerating(caps, *names),
    }
    return Remedy(lesson)
