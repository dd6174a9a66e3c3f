"""A note: something to tell the caller about one request."""

import enum
from typing import Any, Self


class Code(enum.StrEnum):
    """What a note is about. These are stable, unlike its text. docs/seeing.md explains each."""

    CLAMPED = "clamped"
    CONFLICT = "conflict"
    NO_ROOM = "no-room"
    SMALL_CAP = "small-cap"
    OVER_CEILING = "over-ceiling"
    OUTRANKED = "outranked"
    VISIBLE_LOSS = "visible-loss"
    NO_VALID_REQUEST = "no-valid-request"
    UNKNOWN_MODEL = "unknown-model"
    GUESSED_MODEL = "guessed-model"
    DOUBTFUL_HOST = "doubtful-host"
    UNTRANSLATED = "untranslated"
    RESENT = "resent"
    SENT_AS_WRITTEN = "sent-as-written"


class Note(str):
    """The text of a warning, with a `code` that a program can count or branch on."""

    code: str

    def __new__(cls, code: Code, text: str) -> Self:
        note = super().__new__(cls, text)
        note.code = code.value
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return Note, (Code(self.code), str(self))
