"""Google's two APIs: generateContent, whose keys come in two styles, and Interactions."""

from typing import Any

from .._body.edits import Edit, Tree
from .._body.nodes import as_list, as_mapping, find, first_item, snake_case
from .api import Api, Repair, Turn, Turns
from .conditions import USUAL_QUESTIONS, is_set
from .replies import Event, ReplyReader, Tally, kind_of, parts_of
from .turns import UNREADABLE, each_reply, prefill_question

# Google documents this value for a function call that has no signature of its own.
PLACEHOLDER = "skip_thought_signature_validator"
SIGNED = Edit(PLACEHOLDER, "the host refuses a function call that has no signature")
RESIGNED = Edit(PLACEHOLDER, "the host cannot read this signature")
_CAMEL, _SNAKE = "thoughtSignature", "thought_signature"
_OTHER_ANSWERS = ("functionCall", "executableCode", "inlineData", "fileData")
_OTHER_STEPS = ("_call", "image", "audio", "video", "document")


def _sign_first_call(turn: Turn) -> Tree | None:
    """Only a turn's first function call needs a signature."""
    for position, part in enumerate(as_list(turn.get("parts"))):
        fields = part if type(part) is dict else as_mapping(part)
        camel = fields.get("functionCall") is not None
        if camel or fields.get("function_call") is not None:
            if fields.get(_CAMEL) or fields.get(_SNAKE):
                return None
            # An empty signature is filled where it stands. A new one is spelled as the call is.
            camel = _SNAKE not in fields and (camel or _CAMEL in fields)
            return {"parts": {position: {_CAMEL if camel else _SNAKE: SIGNED}}}
    return None


def _replace_signatures(turn: Turn) -> Tree | None:
    signed = {
        position: {key: RESIGNED}
        for position, part in enumerate(as_list(turn.get("parts")))
        for key in (_CAMEL, _SNAKE)
        if find(part, (key,)) not in (None, PLACEHOLDER)
    }
    return {"parts": signed} if signed else None


def _drop_thoughts(steps: Turns) -> Tree:
    return {at: UNREADABLE for at, step in enumerate(steps) if find(step, ("type",)) == "thought"}


def _either(node: Event, key: str) -> Any:
    """A value under its key on the wire, or else under the SDK's."""
    return node[key] if key in node else node.get(snake_case(key))


def _is_reply(event: Event) -> bool:
    keys = ("candidates", "usageMetadata", "promptFeedback")
    return any(_either(event, key) is not None for key in keys)


def _read_reply(event: Event, tally: Tally) -> None:
    candidate = first_item(event.get("candidates"))
    if not candidate.get("index"):  # Of several candidates, the first is read.
        for part in parts_of(find(candidate, ("content", "parts"))):
            (tally.think if part.get("thought") else tally.say)(part.get("text"))
            if not part.get("thought"):
                tally.answer(any(_either(part, key) for key in _OTHER_ANSWERS))
        tally.stop_for(_either(candidate, "finishReason"))
    if usage := as_mapping(_either(event, "usageMetadata")):
        tally.count(_either(usage, "thoughtsTokenCount"), _either(usage, "cachedContentTokenCount"))


def _is_interaction(event: Event) -> bool:
    is_whole = "status" in event and ("steps" in event or event.get("object") == "interaction")
    return is_whole or kind_of(event, "event_type").startswith(("step.", "interaction."))


def _read_interaction(event: Event, tally: Tally) -> None:
    steps = parts_of(event.get("steps"))
    steps += (as_mapping(event[key]) for key in ("step", "delta") if key in event)
    for step in steps:
        kind, content = kind_of(step), step.get("summary") or step.get("content")
        is_thought = kind.startswith("thought")
        for part in parts_of(content) or [as_mapping(content) or step]:
            (tally.think if is_thought else tally.say)(part.get("text"))
            tally.answer(not is_thought and kind_of(part).endswith(_OTHER_STEPS))
    interaction = as_mapping(event.get("interaction", event))
    if interaction.get("status") != "in_progress":
        tally.stop_for(interaction.get("status"))
    usage = as_mapping(interaction.get("usage"))
    tally.count(usage.get("total_thought_tokens"), usage.get("total_cached_tokens"))


GENERATE_CONTENT = Api(
    name="gemini",
    reply=ReplyReader(_is_reply, _read_reply, ("MAX_TOKENS", 2)),  # An enum may come as its number.
    home="google",
    turns="contents",
    marks=(
        *("model", "contents", "generationConfig", "generation_config", "system_instruction"),
        *("safety_settings", "tool_config", "cached_content"),
    ),
    telltales=("contents", "generationConfig"),
    endpoints=("*:generatecontent", "*:streamgeneratecontent"),
    cap_paths=("generationConfig.maxOutputTokens",),
    sampling={
        "temperature": ("generationConfig.temperature",),
        "top_p": ("generationConfig.topP",),
        "top_k": ("generationConfig.topK",),
        "presence_penalty": ("generationConfig.presencePenalty",),
        "frequency_penalty": ("generationConfig.frequencyPenalty",),
    },
    conditions={
        "tools": USUAL_QUESTIONS["tools"],
        "prefill": prefill_question("contents", lambda turn, body: True),
        "temperature": is_set("generationConfig.temperature"),
    },
    repairs={"sign-calls": Repair(each_reply(_sign_first_call))},
    forget_reasoning=each_reply(_replace_signatures),
)

INTERACTIONS = Api(
    name="gemini-interactions",
    reply=ReplyReader(_is_interaction, _read_interaction, ("incomplete",)),
    home="google",
    turns="input",
    marks=("model", "input", "generation_config", "system_instruction", "previous_interaction_id"),
    telltales=("input", "previous_interaction_id"),
    endpoints=("*/interactions",),
    cap_paths=("generation_config.max_output_tokens",),
    conditions=USUAL_QUESTIONS,
    forget_reasoning=_drop_thoughts,
)
