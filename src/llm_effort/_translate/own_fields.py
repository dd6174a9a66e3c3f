"""Reads the effort that a body already asks for, in any host's spelling."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from .._base.tiers import MINIMAL, SETTING_WORDS, Setting, squeezed, tier_of_budget
from .._body.nodes import ABSENT, Path, dotted, snake_case
from .._body.outline import OTHER, Found, Outline
from .._core.capabilities import Capabilities
from .._core.formats import BLOCKS, PORTABLE, TABLE, EffortField, Format, Kind, everywhere, field_in

# What a field asks for: a setting, True for "on" at no named effort, or None if it is unreadable.
type Meaning = Setting | Literal[True] | None

_OFF_WORDS = frozenset(map(squeezed, TABLE["effort"]["off_words"]))
# A block may hold a bare value in place of an object, as in `"reasoning": "high"`.
_SHORTHANDS = {snake_case(path): EffortField(path, "level") for path in everywhere(BLOCKS)}
_KINDS = ("switch", "level", "budget", "mark")


class OwnField(NamedTuple):
    """An effort field that the caller's body holds."""

    path: Path
    value: Any  # As in the outline, so a word that no host knows is OTHER.
    kind: Kind
    means: Meaning
    field: EffortField
    format: Format | None  # The format of this endpoint that has the field, if any does.
    is_shorthand: bool
    name: str  # The path with dots.

    @property
    def setting(self) -> Setting | None:
        """The effort that it names, if it names one."""
        return None if self.means is True else self.means

    @property
    def tokens(self) -> float:
        """A budget's size. It is -1, the model's own choice, if the value is no number."""
        if isinstance(self.value, int | float):
            return self.value
        return 0 if self.means is False else -1

    @property
    def is_portable(self) -> bool:
        """Whether it is in the spelling that callers may use for any host."""
        return self.name == PORTABLE or self.path == (PORTABLE.partition(".")[0],)

    def in_its_case(self, word: str) -> str:
        """A level in upper case if the caller's was, and the field takes either."""
        takes_either = self.format.protobuf if self.format else True
        is_upper = str(self.value).isupper() or isinstance(self.value, int)
        return word.upper() if takes_either and is_upper else word

    def with_tokens(self, tokens: float, caps: Capabilities) -> OwnField:
        """A budget field with another value."""
        return self._replace(value=int(tokens), means=tier_of_budget(tokens, caps.budgets))


def own_fields(outline: Outline, caps: Capabilities) -> list[OwnField]:
    """The body's effort fields, in the order in which they decide what it asks for."""
    fields: list[OwnField] = []
    for name, places in outline.by_name.items():
        known = caps.vocabulary.fields.get(name)
        if field := known or _SHORTHANDS.get(name):
            fields += (
                _own_field(found, field, caps, is_shorthand=known is None)
                for found in places
                if found.value is not None and not found.is_object
            )
    return sorted(
        fields, key=lambda own: (own.path[0] != PORTABLE.split(".")[0], _KINDS.index(own.kind))
    )


def _own_field(
    found: Found, field: EffortField, caps: Capabilities, is_shorthand: bool
) -> OwnField:
    name = dotted(found.path)
    form = _format_with(name, caps)
    if form and (form.tiers or field.marks):  # Two hosts may give one path different meanings.
        field = field_in(form, field.path)
    kind = field.kind
    if isinstance(found.value, bool) and kind != "mark":
        kind = "switch"
    elif kind == "level" and isinstance(found.value, int | float) and not field.is_enum:
        kind = "budget"
    means = meaning(found.value, field, caps)
    return OwnField(found.path, found.value, kind, means, field, form, is_shorthand, name)


@lru_cache(maxsize=2048)
def _format_with(path: str, caps: Capabilities) -> Format | None:
    """The first of an endpoint's formats in which a full path is a field."""
    for form in caps.formats:
        paths = form.paths if form.at_top else [*map(caps.shape.under_root, form.paths)]
        if path in paths or (form.protobuf and snake_case(path) in map(snake_case, paths)):
            return form
    return None


def meaning(value: Any, field: EffortField, caps: Capabilities) -> Meaning:
    """What an outline's value asks for when it stands in this field."""
    if field.marks:
        tiers = [tier for tier, mark in field.marks if mark == value]
        return max(tiers) if tiers else value != field.off and (isinstance(value, bool) or None)
    if isinstance(value, bool):
        return value != field.off if isinstance(field.off, bool) else value
    if isinstance(value, int | float):
        if field.is_enum:
            return None
        if field.kind == "switch":
            return value != 0 if field.off is ABSENT or field.off == 0 else value == 0
        return tier_of_budget(value, caps.budgets) if value > 0 else value < 0
    if value == OTHER or not isinstance(value, str):
        return None
    word = squeezed(value)
    word = next((name for name, wire in caps.spellings.items() if squeezed(wire) == word), word)
    if word in _OFF_WORDS or word == squeezed(str(field.off)):
        return False
    if word == squeezed(str(caps.least)) != "none":
        return MINIMAL
    setting = SETTING_WORDS.get(word)
    return True if setting is None else setting
