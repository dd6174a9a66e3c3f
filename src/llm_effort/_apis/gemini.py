"""Google's two APIs: generateContent, whose keys come in two styles, and Interactions."""

from .._body.edits import Edit, Tree
from .._body.nodes import as_list, as_mapping, find
from .api import Api, Repair, Turn, Turns
from .conditions import USUAL_QUESTIONS, is_set
from .turns import UNREADABLE, each_reply, prefill_question

# Google documents this value for a function call that has no signature of its own.
PLACEHOLDER = "skip_thought_signature_validator"
SIGNED = Edit(PLACEHOLDER, "the host refuses a function call that has no signature")
RESIGNED = Edit(PLACEHOLDER, "the host cannot read this signature")
_CAMEL, _SNAKE = "thoughtSignature", "thought_signature"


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


GENERATE_CONTENT = Api(
    name="gemini",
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
    home="google",
    turns="input",
    marks=("model", "input", "generation_config", "system_instruction", "previous_interaction_id"),
    telltales=("input", "previous_interaction_id"),
    endpoints=("*/interactions",),
    cap_paths=("generation_config.max_output_tokens",),
    conditions=USUAL_QUESTIONS,
    forget_reasoning=_drop_thoughts,
)
