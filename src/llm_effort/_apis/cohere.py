"""The responses of Cohere's v2 API. Its requests are read as Chat's."""

from .._body.nodes import as_mapping, find
from .replies import Event, ReplyReader, Tally, kind_of, parts_of

_EVENTS = ("message-", "content-", "tool-plan-", "tool-call-", "citation-")


def _is_reply(event: Event) -> bool:
    return kind_of(event).startswith(_EVENTS) or ("message" in event and "finish_reason" in event)


def _read_reply(event: Event, tally: Tally) -> None:
    fields = as_mapping(event.get("delta", event))
    message = as_mapping(fields.get("message"))
    content = message.get("content")
    for part in parts_of(content) or [as_mapping(content)]:
        tally.think(part.get("thinking"))
        tally.say(part.get("text"))
    tally.answer(message.get("tool_calls"))
    tally.stop_for(fields.get("finish_reason"))
    cached = find(fields, ("usage", "cached_tokens"))
    # Its SDK makes every count a float.
    tally.count(cached=int(cached) if isinstance(cached, float) and cached.is_integer() else cached)


COHERE_REPLY = ReplyReader(_is_reply, _read_reply, ("MAX_TOKENS",))
