"""What the lookup ends in: one model on one API of one host."""

from collections.abc import Callable
from typing import NamedTuple

from attrs import frozen

from .._base.notes import Note
from .._core.capabilities import Capabilities
from .providers import Provider


class Place(NamedTuple):
    """What a lesson is about: one exact id, on one API of one host."""

    model: str
    host: str
    server: str  # The host name and port, where a provider stands for many unrelated servers.
    api: str


@frozen(eq=False, repr=False)
class Endpoint:
    """All that the rules know besides the body."""

    model: str
    place: Place
    host: Provider
    capabilities: Capabilities
    others: Callable[[str], Capabilities]  # What another model accepts here, for fallbacks.
    trusts_caller: bool = False  # The body's own fields best show what the host reads.
    host_is_assumed: bool = False  # The call named no provider.
    doubts: tuple[Note, ...] = ()  # Why the host or the API may be another.
    guessed_from: str = ""  # For a guess, the id whose row it has.
    by_inner_name: bool = False  # That id was found inside the model's name.
    untaught: Capabilities | None = None  # Where an error has taught something, those without it.
