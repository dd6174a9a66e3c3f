"""Reads a response with its API's own reader, and sums up what it shows."""

from collections.abc import Sequence

from attrs import frozen

from .._apis import APIS, CHAT, ApiName
from .._apis.cohere import COHERE_REPLY
from .._apis.replies import Event, ReplyReader, Tally
from .._body.nodes import as_list, as_mapping
from .._errors import ArgumentError
from .._registry.rows import parse_api
from .tags import split_tags

# The SDKs' stream helpers wrap each of the API's own events under one of these keys.
_WRAPPERS = ("chunk", "data")


@frozen
class Outcome:
    """What a response shows of its reasoning. None means that it does not tell."""

    reasoning: str
    reasoning_tokens: int | None
    cached_tokens: int | None
    reasoned: bool | None
    cut_off: bool  # The output cap stopped it.
    answered: bool  # It holds text, a tool call or media.


def read_response(response: object, *, api: ApiName | None = None) -> Outcome:
    """Read a parsed response, an SDK's object, or a list of a stream's events.

    A list of one event gives that event's reasoning. `api` is told from the shape unless given.
    """
    items = as_list(response)
    events = [_unwrapped(item) for item in items or [response]]
    reader = _reader_for(events, api, response)
    tally = Tally(is_stream=bool(items))
    for event in events:
        reader.read(event, tally)

    tagged, answer = split_tags("".join(tally.texts), may_lack_opening=not tally.thoughts)
    reasoning = "".join(tally.thoughts) or tagged or "".join(tally.repeated if events[1:] else ())
    is_visible = reasoning.strip() or tally.has_hidden_reasoning or any(tally.repeated)
    reasoned: bool | None = bool(is_visible or tally.reasoning_tokens)
    is_complete = reader.shows_reasoning and (tally.stop is not None or not items)
    if not reasoned and (
        tally.may_have_reasoned or not (is_complete or tally.reasoning_tokens == 0)
    ):
        reasoned = None
    return Outcome(
        reasoning=reasoning,
        reasoning_tokens=tally.reasoning_tokens or (None if reasoned else tally.reasoning_tokens),
        cached_tokens=tally.cached_tokens,
        reasoned=reasoned,
        cut_off=tally.stop in reader.cut_off,
        answered=tally.has_answered or bool(answer.strip()),
    )


def _unwrapped(item: object) -> Event:
    event = item if type(item) is dict else as_mapping(item)
    for key in _WRAPPERS:
        if key in event and "choices" in as_mapping(event[key]):
            return as_mapping(event[key])
    return event


def _reader_for(events: Sequence[Event], api: str | None, response: object) -> ReplyReader:
    apis = [*APIS.values()] if api is None else [APIS[parse_api(api)]]
    readers = [each.reply for each in apis]
    if CHAT in apis:
        readers.append(COHERE_REPLY)
    for event in events:
        for reader in readers:
            if reader.fits(event):
                return reader
    # Only its type is shown, as its value may be anyone's text.
    raise ArgumentError(
        f"this {type(response).__name__} is no response from {api or 'a model'}; pass a parsed"
        " response, an SDK's object, or a list of a stream's events"
    )
