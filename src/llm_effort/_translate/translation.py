"""The account of a translation, for a reader and for a log."""

from typing import Any

from attrs import frozen

from .._apis import APIS, ApiName
from .._base.notes import Note
from .._base.tiers import Setting, setting_name, squeezed
from .._body.changes import Change
from .._body.nodes import ABSENT
from .._registry.hosts import BUILTIN_HOSTS

_EFFORT_WORDS = BUILTIN_HOSTS.vocabulary.words


@frozen
class Translation:
    """A translated request, with an account of what was done. Print it to read the account.

    `requested` and `tier` are the effort asked for and the effort in force: a tier, False for off,
    or None for no tier. `notes` are what `translate_request` would have warned of, and `headers`
    are the beta headers that the body needs.
    """

    body: dict[str, Any]
    requested: Setting | None
    tier: Setting | None
    changes: tuple[Change, ...]
    notes: tuple[Note, ...]
    model: str
    provider: str
    api: ApiName
    guess: bool
    headers: dict[str, str]

    def __str__(self) -> str:
        effort = "no effort asked for" if self.requested is None else setting_name(self.requested)
        if self.tier is not None and self.tier is not self.requested:
            effort += f" → {setting_name(self.tier)}"
        lines = [*map(str, self.changes)] or ["nothing changed"]
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join([f"{self.model} ({self.provider}, {self.api}): {effort}", *lines])

    def as_dict(self) -> dict[str, Any]:
        """The account for a JSON log. It holds no body, and no text of the conversation."""
        return {
            "model": self.model,
            "provider": self.provider,
            "api": self.api,
            "guess": self.guess,
            "requested": None if self.requested is None else setting_name(self.requested),
            "tier": None if self.tier is None else setting_name(self.tier),
            "changes": [_for_a_log(change) for change in self.changes],
            "notes": [*map(str, self.notes)],
            "codes": [note.code for note in self.notes],
            "headers": {**self.headers},
        }


def is_setting(change: Change, value: object) -> bool:
    """Whether a value in a change is a setting, and so cannot be anyone's text."""
    if any(change.path.split(".")[0] == api.turns for api in APIS.values()):
        return False
    if isinstance(value, int | float):
        return abs(value) < 2**53
    return value is None or (type(value) is str and squeezed(value) in _EFFORT_WORDS)


def _for_a_log(change: Change) -> dict[str, Any]:
    action = "removed" if change.after is ABSENT else "added" if change.before is ABSENT else "set"
    values = {"before": change.before, "after": change.after}
    shown = {name: value for name, value in values.items() if is_setting(change, value)}
    return {"path": change.path, "action": action, "reason": change.reason, **shown}
