"""One module for each API, behind one record. They know no host or model."""

from .anthropic import MESSAGES
from .api import Api, ApiName, Repair
from .bedrock import CONVERSE
from .gemini import GENERATE_CONTENT, INTERACTIONS
from .ollama import OLLAMA
from .openai_chat import CHAT
from .openai_responses import RESPONSES

__all__ = [
    "APIS",
    "CHAT",
    "CONVERSE",
    "GENERATE_CONTENT",
    "MESSAGES",
    "REPAIRS",
    "RESPONSES",
    "Api",
    "ApiName",
    "repair_named",
]

APIS: dict[str, Api] = {
    api.name: api
    for api in (CHAT, RESPONSES, MESSAGES, CONVERSE, GENERATE_CONTENT, INTERACTIONS, OLLAMA)
}
REPAIRS = {name: repair for api in reversed(APIS.values()) for name, repair in api.repairs.items()}


def repair_named(name: str, api: Api) -> Repair:
    """The API's own form of a repair, or else another's, as relays mix their turns."""
    return api.repairs.get(name, REPAIRS[name])
