"""What the library raises and warns, split by whose fault it is."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager


class EffortError(Exception):
    """The base of every error that this library raises."""


class ArgumentError(EffortError, ValueError, TypeError):
    """The caller's fault: an argument, a row or a field of the body cannot be used."""


class StrictError(EffortError, ValueError):
    """The caller passed `strict=True`, and the translation would have warned."""


class NoValidRequestError(EffortError, ValueError):
    """The model refuses something in this request at every effort, so no translation helps."""


class EffortWarning(UserWarning):
    """The request was translated, but not quite into what was asked for."""


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print an integer of thousands of digits.
        return super().repr_int(x, level) if x.bit_length() < 1000 else "<a huge integer>"


_BRIEF = _Brief(maxstring=120, maxother=120)


def brief(value: object) -> str:
    """A value as it should appear in a message: its repr, cut to a readable length."""
    return _BRIEF.repr(value)


def wrong_type(name: str, expected: str, value: object) -> ArgumentError:
    """The error for a value of the wrong kind. It names the place, the kind and the value."""
    return ArgumentError(f"{name} must be {expected}, not {brief(value)}")


def checked_text(name: str, value: object, limit: int) -> str:
    """Return `value` if it is a string of at most `limit` characters."""
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    if len(value) > limit:
        raise ArgumentError(f"{name} is {len(value):,} characters long; the limit is {limit:,}")
    return value


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Start the message of any ArgumentError raised inside with the place that it is about."""
    try:
        yield
    except ArgumentError as error:
        raise ArgumentError(f"{place}: {error}") from None
