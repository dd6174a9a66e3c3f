"""OpenAI's Chat Completions API, which most hosts serve with fields of their own."""

from collections.abc import Callable

from .._body.edits import Edit, Tree, combine, nest
from .._body.nodes import ABSENT, as_list, as_mapping, find, first_item
from .._body.outline import Question
from .anthropic import CHAT_UPDATE, SYSTEM_MESSAGE, drop_thinking
from .api import Api, Repair, Turn, Turns
from .conditions import USUAL_QUESTIONS
from .gemini import PLACEHOLDER, RESIGNED, SIGNED
from .replies import Event, ReplyReader, Tally, kind_of, parts_of
from .turns import EMPTIED, PADDED, UNREADABLE, each_reply, prefill_question, role_of

_SIGNATURE = ("extra_content", "google", "thought_signature")  # Gemini's, on a tool call.
_OTHER_ANSWERS = ("tool_calls", "function_call", "refusal", "audio", "images")
_OTHER_CACHE_COUNTS = (
    "cached_tokens",
    "num_cached_tokens",
    "prompt_cache_hit_tokens",
    "cache_read_input_tokens",
)
_REFUSED = Edit(ABSENT, "the host refuses this field in the history")
_STAND_IN = Edit("...", "the host refuses a user turn straight after a tool's result")


def _stripping(keys: tuple[str, ...], edit: Edit = _REFUSED) -> Callable[[Turns], Tree]:
    """A repair that removes these keys from the replies, and any reply that is then empty."""

    def mend(turn: Turn) -> Tree | Edit:
        edits: Tree = {}
        for key in keys:
            if key in turn:
                edits[key] = edit
        if not turn.get("tool_calls"):
            spoke = turn.get("content") or turn.get("function_call") or turn.get("refusal")
            return EMPTIED if edits and not spoke else edits
        if find(first_item(turn["tool_calls"]), _SIGNATURE) == PLACEHOLDER:
            edits["tool_calls"] = {0: {_SIGNATURE[0]: _REFUSED}}
        return edits

    mend_each = each_reply(mend)

    def repair(turns: Turns) -> Tree:
        edits = mend_each(turns)
        for at, found in edits.items():
            if found is EMPTIED and _closes_tool_loop(turns, at):
                present = (key for key in keys if find(turns[at], (key,)) is not None)
                edits[at] = {**dict.fromkeys(present, edit), "content": _STAND_IN}
        return edits

    return repair


def _closes_tool_loop(turns: Turns, position: int) -> bool:
    return role_of(turns, position - 1) == "tool" and position + 1 < len(turns)


def _padding(filler: str, *, calls_only: bool) -> Callable[[Turns], Tree]:
    """A repair that gives replies a `reasoning_content` where they have none."""
    padding = {"reasoning_content": Edit(filler, PADDED)}

    def mend(turn: Turn) -> Tree | None:
        reasoning = turn.get("reasoning_content")
        if reasoning or reasoning == filler or (calls_only and not turn.get("tool_calls")):
            return None
        return padding

    return each_reply(mend)


def _sign_first_call(turn: Turn) -> Tree | None:
    call = first_item(turn.get("tool_calls"))
    if not call or find(call, _SIGNATURE):
        return None
    return nest(("tool_calls", 0, *_SIGNATURE), SIGNED)


def _replace_signatures(turn: Turn) -> Tree | None:
    signed = {
        position: nest(_SIGNATURE, RESIGNED)
        for position, call in enumerate(as_list(turn.get("tool_calls")))
        if find(call, _SIGNATURE) not in (None, PLACEHOLDER)
    }
    return {"tool_calls": signed} if signed else None


def _forget_reasoning(turns: Turns) -> Tree:
    """Gateways carry each maker's signed reasoning in a different part of a reply."""
    carriers = ("reasoning_details", "thinking_blocks", "reasoning_opaque")
    stripped = {
        position: edits
        for position, edits in _stripping(carriers, UNREADABLE)(turns).items()
        if any(find(turns[position], (key,)) is not None for key in carriers)
    }
    blocks = each_reply(drop_thinking)(turns)
    return combine(combine(stripped, blocks), each_reply(_replace_signatures)(turns))


def _is_reply(event: Event) -> bool:
    # The openai package's stream helper adds events of its own, which repeat the chunks.
    is_helpers = kind_of(event).startswith(("content.", "refusal.", "tool_calls.", "logprobs."))
    return is_helpers or isinstance(event.get("choices"), list | tuple)


def _read_reply(event: Event, tally: Tally) -> None:
    choice = first_item(event.get("choices"))
    if not choice.get("index"):  # Of several choices, the first is read.
        # Perplexity sends both, in a stream and in a whole response.
        key = (
            "delta"
            if "delta" in choice and (tally.is_stream or "message" not in choice)
            else "message"
        )
        _read_message(as_mapping(choice.get(key)), tally)
        tally.say(choice.get("text"))
        tally.stop_for(choice.get("finish_reason"))
    if usage := as_mapping(event.get("usage") or find(event, ("x_groq", "usage"))):
        for key in _OTHER_CACHE_COUNTS:
            tally.count(usage.get("reasoning_tokens"), usage.get(key))
        tally.count(
            find(usage, ("completion_tokens_details", "reasoning_tokens")),
            find(usage, ("prompt_tokens_details", "cached_tokens")),
        )
    if "timings" in event and tally.cached_tokens is None:
        tally.count(cached=find(event, ("timings", "cache_n")))


def _read_message(message: Event, tally: Tally) -> None:
    # A gateway may give the same reasoning under several of these keys.
    text = message.get("reasoning_content") or message.get("reasoning")
    tally.think(
        text, "extra_content" in message and find(message, ("extra_content", "google", "thought"))
    )
    for detail in parts_of(message.get("reasoning_details") or message.get("thinking_blocks")):
        shown = detail.get("text") or detail.get("summary") or detail.get("thinking")
        # Gemini signs a reply whether or not it has reasoned.
        sealed = detail.get("format") != "google-gemini-v1" and detail.get("data")
        tally.think(None if text else shown, detail.get("signature") or sealed)
    content = message.get("content")
    tally.say(content)
    for part in () if type(content) is str else parts_of(content):
        if kind_of(part) == "thinking":
            tally.think(part.get("thinking"))
            for inner in parts_of(part.get("thinking")):
                tally.think(inner.get("text"))
        else:
            tally.say(part.get("text"))
            tally.answer(kind_of(part) != "text")
    tally.answer(as_mapping(content) or any(map(message.get, _OTHER_ANSWERS)))


CHAT = Api(
    name="openai-chat",
    reply=ReplyReader(_is_reply, _read_reply, ("length", "model_length"), shows_reasoning=False),
    home="compatible",
    turns="messages",
    marks=(
        *("model", "messages", "max_tokens", "max_completion_tokens", "response_format"),
        *("tool_choice", "stream_options", "parallel_tool_calls", "seed", "user", "store"),
        *("functions", "temperature"),
    ),
    endpoints=("*/chat/completions", "*/v2/chat"),
    base_paths=("*/openai*", "*/openapi*", "*/compat*"),
    hint_paths=("*/v1/",),  # The openai package prints its base URL this way.
    cap_paths=("max_completion_tokens", "max_tokens"),
    extensible=True,
    effort_varies=True,
    conditions={
        **USUAL_QUESTIONS,
        "prefill": prefill_question("messages", lambda turn, body: True),
        "managed-context": Question(
            ("reasoning",), lambda body: find(body, ("reasoning", "mode")) == "pro"
        ),
    },
    repairs={
        "strip-reasoning-content": Repair(_stripping(("reasoning_content",))),
        "strip-reasoning": Repair(_stripping(("reasoning_content", "reasoning"))),
        "strip-reasoning-details": Repair(_stripping(("reasoning_details", "thinking_blocks"))),
        "pad-with-tools": Repair(_padding("", calls_only=False), "thinking+tools"),
        "pad-calls": Repair(_padding("", calls_only=True), "thinking"),
        "space-calls": Repair(_padding(" ", calls_only=True), "thinking"),
        "space-all": Repair(_padding(" ", calls_only=False), "thinking"),
        "sign-calls": Repair(each_reply(_sign_first_call)),
    },
    forget_reasoning=_forget_reasoning,
    effort_turns=(CHAT_UPDATE, SYSTEM_MESSAGE),
    awaits_tool=lambda turn: bool(turn.get("tool_calls")) or turn.get("role") == "tool",
    sdk_keywords=("reasoning_effort",),
    sdk_lacks=("top_k",),
)
