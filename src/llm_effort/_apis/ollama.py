"""Ollama's native API."""

from .api import Api
from .conditions import USUAL_QUESTIONS, is_set

OLLAMA = Api(
    name="ollama",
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
