"""What the APIs' modules share for reading a response, whole or as a stream's events."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .._body.nodes import as_list, as_mapping, as_word

type Event = Mapping[str, Any]


class Tally:
    """What the parts of one response have shown so far. Any value may be of the wrong type."""

    def __init__(self, is_stream: bool) -> None:
        self.is_stream = is_stream
        self.thoughts: list[str] = []
        self.texts: list[str] = []
        # A stream's closing event may repeat the reasoning that its deltas have given.
        self.repeated: list[str] = []
        self.has_hidden_reasoning = False  # It is signed or encrypted.
        self.may_have_reasoned = False
        self.has_answered = False  # With anything that is not in `texts`.
        self.stop: object = None
        self.reasoning_tokens: int | None = None
        self.cached_tokens: int | None = None

    def think(self, text: object, signature: object = None) -> None:
        """Add a piece of reasoning."""
        if isinstance(text, str) and text:
            self.thoughts.append(text)
        if signature:
            self.has_hidden_reasoning = True

    def say(self, text: object) -> None:
        """Add a piece of text, which may still turn out to be inside think tags."""
        if isinstance(text, str):
            self.texts.append(text)

    def answer(self, has_answered: object = True) -> None:
        """Note a tool call or media."""
        self.has_answered = self.has_answered or bool(has_answered)

    def stop_for(self, reason: object) -> None:
        """Note why the model stopped, if this part says."""
        self.stop = as_word(reason) or self.stop

    def count(self, reasoning: object = None, cached: object = None) -> None:
        """Note the counts that a part gives. A later count replaces an earlier one."""
        if type(reasoning) is int:
            self.reasoning_tokens = reasoning
        if type(cached) is int:
            self.cached_tokens = cached


class ReplyReader(NamedTuple):
    """How to tell one API's responses and events, and how to read each."""

    fits: Callable[[Event], object]
    read: Callable[[Event, Tally], None]
    cut_off: tuple[object, ...]  # The reasons for stopping that mean the output cap.
    shows_reasoning: bool = True  # So a finished response with no sign of any had none.


def parts_of(value: object) -> list[Event]:
    """The objects in a list."""
    return [item if type(item) is dict else as_mapping(item) for item in as_list(value)]


def kind_of(part: Event, key: str = "type") -> str:
    """A part's type, or nothing if it has none."""
    kind = part.get(key)
    return kind if isinstance(kind, str) else ""
