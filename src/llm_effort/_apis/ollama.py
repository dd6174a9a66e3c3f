"""Ollama's native API."""

from .._body.nodes import as_mapping
from .api import Api
from .conditions import USUAL_QUESTIONS, is_set
from .replies import Event, ReplyReader, Tally


def _is_reply(event: Event) -> bool:
    return isinstance(event.get("done"), bool) and ("message" in event or "response" in event)


def _read_reply(event: Event, tally: Tally) -> None:
    message = as_mapping(event.get("message", event))
    tally.think(message.get("thinking"))
    tally.say(message.get("content", message.get("response")))
    tally.answer(message.get("tool_calls") or message.get("images"))
    tally.stop_for(event.get("done_reason") or event.get("done"))


OLLAMA = Api(
    name="ollama",
    reply=ReplyReader(_is_reply, _read_reply, ("length",)),
    home="ollama",
    turns="messages",
    marks=("model", "messages", "prompt", "options", "keep_alive", "format"),
    endpoints=("*/api/chat", "*/api/generate"),
    cap_paths=("options.num_predict",),
    sampling={
        "temperature": ("options.temperature",),
        "top_p": ("options.top_p",),
        "presence_penalty": ("options.presence_penalty",),
        "frequency_penalty": ("options.frequency_penalty",),
    },
    conditions={**USUAL_QUESTIONS, "temperature": is_set("options.temperature")},
)
