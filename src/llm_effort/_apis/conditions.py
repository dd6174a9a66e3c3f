"""The things that a body can say that conflict with reasoning. Rows name them in their rules.

This module names the conditions and builds the questions that several APIs share. Each API's
record says how to tell them in its own bodies.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .._base.tiers import TIERS
from .._body.nodes import Body, as_mapping, as_word, find, split
from .._body.outline import Question

# Conditions that are known from outside the body, such as from a header, with their answers.
type Given = tuple[tuple[str, bool], ...]


class Condition(NamedTuple):
    """How a message describes a condition, and what the caller can do about it."""

    says: str
    way_out: str = "change the request"


_CHOOSE_AUTO = 'set tool_choice to "auto" and ask for the tool in the prompt'
_USE_RESPONSES = 'send a Responses API request (api="openai-responses")'

CONDITIONS = {
    "always": Condition("a request on this API", _USE_RESPONSES),
    "forced-tool": Condition("a forced tool_choice", _CHOOSE_AUTO),
    "required-tool": Condition('a tool_choice of "required"', _CHOOSE_AUTO),
    "named-tool": Condition("a tool_choice that names a tool", _CHOOSE_AUTO),
    "prefill": Condition(
        "a prefill (a last turn from the assistant)", "end the conversation with a user turn"
    ),
    "tools": Condition("tools on this API", _USE_RESPONSES),
    "no-stream": Condition("a request that does not stream", "set stream"),
    "parallel-tools": Condition("parallel tool calls"),
    "unstored": Condition("store false"),
    "temperature": Condition("a temperature"),
    "greedy": Condition("a temperature of 0 and a top_p other than 1"),
    "versioned": Condition("API version 2026-10-21"),
    "interleaved": Condition("the interleaved-thinking beta"),
    "invoke-model": Condition("an anthropic_version in the body"),
    "no-invoke-model": Condition("no anthropic_version in the body"),
    "thread-without-turns": Condition("a thread that began without the beta for effort turns"),
    "managed-context": Condition("pro mode, several agents, or automatic truncation or compaction"),
}

# A rule such as "thinking+tools" joins modes, which the effort decides, with conditions.
MODES = ("thinking", "off", *(tier.value for tier in TIERS))


@cache
def words_in(rule: str) -> tuple[str, ...]:
    """The modes and the conditions that must all hold for a rule to apply."""
    return tuple(rule.split("+"))


@cache
def constant(answer: bool) -> Question:
    """A question whose answer does not depend on the body."""
    return Question((), lambda _: answer)


def is_set(path: str) -> Question:
    """Whether the body holds anything but null at a path."""
    keys = split(path)
    if len(keys) == 1:
        return Question(keys, lambda body: body.get(path) is not None)
    return Question(keys[:1], lambda body: find(body, keys) is not None)


def _forcing(choice: object) -> str:
    """Whether a tool choice of any API is "required", "named" or neither."""
    if isinstance(word := as_word(choice), str):
        return "required" if word.lower() in ("required", "any") else ""
    fields = as_mapping(choice)
    kind = as_word(fields.get("type"))
    mode = as_word(as_mapping(fields.get("allowed_tools", fields)).get("mode"))
    if kind == "any" or "any" in fields or mode == "required":
        return "required"
    return "named" if kind in ("tool", "function", "custom") or "tool" in fields else ""


def forced_tool_questions(path: str) -> dict[str, Question]:
    """The three conditions on a tool choice, for an API that keeps it at this path."""
    keys = split(path)

    def forces(*kinds: str) -> Callable[[Body], bool]:
        return lambda body: _forcing(find(body, keys)) in kinds

    return {
        "forced-tool": Question(keys[:1], forces("required", "named")),
        "required-tool": Question(keys[:1], forces("required")),
        "named-tool": Question(keys[:1], forces("named")),
    }


# The questions for an API that keeps these things at the top, under OpenAI's names.
USUAL_QUESTIONS = {
    **forced_tool_questions("tool_choice"),
    "tools": Question(
        ("tools", "functions"), lambda body: bool(body.get("tools") or body.get("functions"))
    ),
    "no-stream": Question(
        ("stream", "stream_options"),
        # Only a streaming request may have `stream_options`.
        lambda body: not body.get("stream", body.get("stream_options") is not None),
    ),
    "parallel-tools": Question(
        ("parallel_tool_calls",), lambda body: bool(body.get("parallel_tool_calls"))
    ),
    "unstored": Question(("store",), lambda body: body.get("store") is False),
    "temperature": is_set("temperature"),
    "greedy": Question(
        ("temperature",), lambda body: body.get("temperature") == 0 and body.get("top_p") != 1
    ),
}
