"""Reads what an error says, by the wordings in data/wordings.toml. Never sees the request."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from .._base.errors import wrong_type
from .._base.schema import packaged
from .._base.tiers import MINIMAL, TIERS

MAX_MESSAGE = 100_000

_LADDER = {"none", MINIMAL, *(tier.value for tier in TIERS)}
_OTHER_VALUES = {"default", "auto", "ultra", "true", "false", "off", "adaptive", "null"}
# What stands between the values of a list: conjunctions, and the class name in an enum's repr.
_FILLER = {"and", "or", "are", "is", "the", "following", "of", "one", "in", "only"}
_FILLER |= {"reasoningeffort"}
_ADVICE = ("below", "above", "lower", "higher")
_LISTING_KINDS = ("levels", "schema-levels")
# Names that providers write as words, each with the field that it stands for.
_FIELDS_IN_WORDS = {
    "reasoning effort": "reasoning_effort",
    "thinking budget": "thinking_budget",
    "thinking level": "thinking_level",
    "reasoning summaries": "reasoning.summary",
    "reasoning prompt mode": "prompt_mode",
    "effort parameter": "effort",
    "penalty is": "presence_penalty, frequency_penalty is",
}


class Finding(NamedTuple):
    """What an error says: its kind, and the details that its wording names."""

    kind: str
    names: tuple[str, ...]  # The repairs or conditions that the wording points to.
    fields: tuple[str, ...]
    level: str
    numbers: Mapping[str, int]
    levels: frozenset[str]  # The efforts that it lists as accepted.
    is_schema: bool  # That list is the host's, for all of its models.


class _Wording(NamedTuple):
    kind: str
    names: tuple[str, ...]
    says: list[re.Pattern[str]]
    about: str
    unless: str


def error_text(error: object) -> str:
    """The text of an error that came as a string, bytes, an exception or a parsed body."""
    if not isinstance(error, str | bytes | BaseException | Mapping | list):
        raise wrong_type("the error", "a string, an exception or a parsed error body", error)
    pieces, length = [], 0
    for piece in _pieces(error, depth=0):
        pieces.append(piece)
        length += len(piece) + 1
        if length > MAX_MESSAGE:
            break
    return " ".join(pieces)[:MAX_MESSAGE]


def _pieces(node: Any, depth: int) -> Iterator[str]:
    if depth > 12:
        return
    if isinstance(node, bytes):
        yield node.decode(errors="replace")
    elif isinstance(node, BaseException):
        body = getattr(node, "body", None)  # Where the openai and anthropic packages keep it.
        yield from _pieces(body if isinstance(body, Mapping | list) else str(node), depth + 1)
        yield from _pieces(_text_of(getattr(node, "response", None)) if not body else "", depth)
    elif isinstance(node, Mapping):
        if isinstance(node.get("loc"), list | tuple):  # pydantic's path to a field.
            yield ".".join(map(str, node["loc"])) + ":"
        for key, value in node.items():
            if key not in ("input", "loc"):  # `input` is the caller's own text, echoed.
                yield from _pieces(value, depth + 1)
    elif isinstance(node, list | tuple):
        for item in node:
            yield from _pieces(item, depth + 1)
    elif isinstance(node, str) and node:
        yield node if node[-1] in ".:" or not depth else f"{node};"


def _text_of(response: object) -> str:
    """The body of an HTTP library's response, which its status errors leave out."""
    try:
        return str(getattr(response, "text", ""))
    except RuntimeError:  # httpx raises for a stream that nobody has read.
        return ""


def _plain(text: str) -> str:
    """The text as the wordings expect it. Gateways nest errors, and so escape them many times."""
    text = re.sub(r"\\+", "\\\\", text)
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text).lower()
    text = re.sub(r"\\[nt]|\(default\)", " ", text)
    text = " ".join(re.sub("[\\\\\"'`‘’“”]", "", text).split())  # noqa: RUF001
    text = re.sub(r"\[(\d*)\](?=\.)", r".\1", text)
    return re.sub(r"loc: ?[\[(]([\w, ]{1,200})[\])], ?msg: ?", _as_path, text)


def _as_path(location: re.Match[str]) -> str:
    return ".".join(location[1].replace(",", " ").split()) + ": "


@cache
def _wordings() -> list[_Wording]:
    """The table, which is read only when the first error comes."""
    table = packaged("wordings")

    def compiled(pattern: str) -> re.Pattern[str]:
        for name, meaning in table["placeholders"].items():
            pattern = pattern.replace(f"{{{name}}}", meaning)
        return re.compile(pattern.replace("~", ".{0,80}?"))

    return [
        _Wording(
            entry["kind"],
            tuple(entry.get("names", ())),
            [*map(compiled, entry["says"])],
            entry.get("about", ""),
            entry.get("unless", "(?!)"),
        )
        for entry in table["wordings"]
    ]


def finding_in(message: str) -> Finding | None:
    """What an error's text says, or None if it is about something else."""
    text = _plain(message)
    levels, is_schema = _accepted_levels(text)
    for wording in _wordings():
        if wording.kind in _LISTING_KINDS:
            if levels:
                return Finding("levels", (), (), _refused_level(text), {}, levels, is_schema)
        elif matches := _matches(wording, text):
            named = {name: value for name, value in matches[0].groupdict().items() if value}
            numbers = {name: int(value) for name, value in named.items() if value.isdigit()}
            fields = (f for match in matches for f in _fields_in(match.groupdict().get("field")))
            level = named.get("level", "")
            return Finding(
                wording.kind, wording.names, tuple(fields), level, numbers, levels, is_schema
            )
    return None


def _matches(wording: _Wording, text: str) -> list[re.Match[str]]:
    if not re.search(wording.about, text) or re.search(wording.unless, text):
        return []
    if wording.kind == "field":
        for words, field in _FIELDS_IN_WORDS.items():
            text = re.sub(rf"\b{words}\b", field, text)
    return [match for pattern in wording.says for match in pattern.finditer(text)]


def _fields_in(listed: str | None) -> list[str]:
    return [name.strip(".") for name in re.split(", ?| and ", listed)] if listed else []


def _refused_level(text: str) -> str:
    """The level that an error names as refused, beside its list of accepted ones."""
    found = (m for w in _wordings() if w.kind == "level" for m in _matches(w, text))
    return next(filter(None, (match.groupdict().get("level") for match in found)), "")


def _accepted_levels(text: str) -> tuple[frozenset[str], bool]:
    """The words in the text's list of accepted efforts, and whether it is a host's schema."""
    for wording in (wording for wording in _wordings() if wording.kind in _LISTING_KINDS):
        for cue in _matches(wording, text):
            listed = _list_at(text[cue.end() : cue.end() + 300])
            near = text[max(cue.start() - 300, 0) : cue.end() + 300]
            if listed and _is_about_effort(listed, near):
                is_whole = listed >= {"none", MINIMAL, "low", "medium", "high"}
                is_hosts = wording.kind == "schema-levels" or "invalid value" in near
                return listed, is_whole or (is_hosts and "model" not in near)
    return frozenset(), False


def _list_at(text: str) -> frozenset[str]:
    listed = set()
    for word in re.findall(r"[a-z_]+|[.;](?=\s|$)|\}|\d[\d,]{2}", text):
        if word in _LADDER or word in _OTHER_VALUES:
            listed.add(word)
        elif word in _ADVICE or (word[0].isdigit() and listed == {"max"}):
            return frozenset()  # "high or below" and "supports max 16,384" are no lists.
        elif word not in _FILLER:
            break
    return frozenset(listed)


def _is_about_effort(listed: frozenset[str], near: str) -> bool:
    """Other fields take low, medium and high too, so the words around the list must agree."""
    about_else = "verbosity|quality|detail\\b|context_size|resolution|fidelity|priority"
    if re.search(about_else, near) and "effort" not in near:
        return False
    is_named = bool(re.search("effort|reasoning|think|思考", near))
    if listed == {"max"} and not is_named:
        return False
    is_ladder = bool(listed & _LADDER - {"none"}) or listed == {"none", "default"}
    return is_ladder and (is_named or listed <= _LADDER)
