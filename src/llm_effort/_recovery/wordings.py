"""Reads what an error says, by the wordings in data/wordings.toml."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from .._base.schema import EMPTY, packaged
from .._base.tiers import MINIMAL, TIERS
from .._core.formats import TABLE
from .error_text import plain, strings_in

_LADDER = {"none", MINIMAL, *(tier.value for tier in TIERS)}
_OTHER_VALUES = {"default", "auto", "ultra", "true", "false", "off", "adaptive", "null"}
# What stands between the values of a list: conjunctions, and the class name in an enum's repr.
_FILLER = {"and", "or", "are", "is", "the", "following", "of", "one", "in", "only"}
_FILLER |= {"reasoningeffort"}
_MOST_CUES = 100
_ADVICE = ("below", "above", "lower", "higher")
# What may follow a list of one value. In "expected high latency", the word is no value.
_AFTER_A_VALUE = {"for", "with", "on", "but", "got", "a", "when", "instead", "at", "here"}
_AFTER_A_VALUE |= {"effort", "reasoning", "thinking", "value", "level"}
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
    quote: str  # The part of the text that says so.
    names: tuple[str, ...] = ()  # The repairs or conditions that the wording points to.
    fields: tuple[str, ...] = ()
    level: str = ""
    numbers: Mapping[str, int] = EMPTY
    levels: frozenset[str] = frozenset()  # The efforts that it lists as accepted.
    is_schema: bool = False  # That list is the host's, for all of its models.
    is_qualified: bool = False  # It holds only for some other value, account or route.
    position: int | None = None  # That of the turn which it is about.
    only: float | None = None  # The one value that a parameter takes.
    values: tuple[str, ...] = ()  # The words that it lists as accepted, if they are no levels.
    text: str = ""


class _Wording(NamedTuple):
    kind: str
    names: tuple[str, ...]
    says: list[re.Pattern[str]]
    about: str
    unless: str
    is_conditional: bool


class _Listing(NamedTuple):
    levels: frozenset[str] = frozenset()
    is_schema: bool = False
    quote: str = ""


@cache
def _table() -> dict[str, Any]:
    """It is read only when the first error comes."""
    return packaged("wordings")


@cache
def _wordings() -> list[_Wording]:
    def compiled(pattern: str) -> re.Pattern[str]:
        for name, meaning in _table()["placeholders"].items():
            pattern = pattern.replace(f"{{{name}}}", meaning)
        # Each gap ends at the first fit and is never tried again, so the time stays linear.
        first, *rest = pattern.split("~")
        return re.compile(first + "".join(f"(?>.{{0,80}}?{part})" for part in rest))

    return [
        _Wording(
            entry["kind"],
            tuple(entry.get("names", ())),
            [*map(compiled, entry["says"])],
            entry.get("about", ""),
            entry.get("unless", "(?!)"),
            entry.get("conditional", False),
        )
        for entry in _table()["wordings"]
    ]


def finding_for(message: str, body: object) -> Finding | None:
    """What an error says in its own words, as opposed to those that it quotes from the request."""
    finding = finding_in(message)
    if finding is None:
        return None
    # A key or a value of the body is one word, and any error may name it.
    sentences = {plain(text) for text in strings_in(body) if " " in text}
    if quoted := [text for text in sentences if finding.quote in text]:
        rest = finding.text
        for text in quoted:
            rest = rest if text == finding.text else rest.replace(text, " ")
        finding = finding_in(rest)
        if finding and any(finding.quote in text for text in sentences):
            return finding._replace(is_qualified=True)
    return finding


def finding_in(message: str) -> Finding | None:
    """What an error's text says, or None if it is about something else."""
    text = plain(message)
    listing = _accepted_levels(text)
    for wording in _wordings():
        if wording.kind in _LISTING_KINDS:
            if listing.levels:
                found = Finding("levels", listing.quote, level=_refused_level(text))
                return _with_details(found, wording, listing, text)
        elif wording.kind == "values":
            if listed := _accepted_values(text):
                return _with_details(listed, wording, listing, text)
        elif matches := _matches(wording, text):
            named = {name: value for name, value in matches[0].groupdict().items() if value}
            numbers = {name: int(value) for name, value in named.items() if value.isdecimal()}
            fields = (f for match in matches for f in _fields_in(match.groupdict().get("field")))
            details = wording.names, (*dict.fromkeys(fields),), named.get("level", ""), numbers
            return _with_details(
                Finding(wording.kind, matches[0][0], *details), wording, listing, text
            )
    return None


def _with_details(finding: Finding, wording: _Wording, listing: _Listing, text: str) -> Finding:
    """Add what may stand anywhere in the text."""
    found = {name: re.search(pattern, text) for name, pattern in _table()["details"].items()}
    position, only = found["position"], found["only"]
    return finding._replace(
        levels=listing.levels,
        is_schema=listing.is_schema,
        is_qualified=bool(found["caller"] or (found["condition"] and not wording.is_conditional)),
        position=int(position[1]) if position else None,
        only=float(only[1]) if only else None,
        text=text,
    )


def _matches(wording: _Wording, text: str) -> list[re.Match[str]]:
    if not re.search(wording.about, text) or re.search(wording.unless, text):
        return []
    if wording.kind == "field":
        for words, field in _FIELDS_IN_WORDS.items():
            text = re.sub(rf"\b{words}\b", field, text)
    return [*pattern.finditer(text) for pattern in wording.says]


def _fields_in(listed: str | None) -> list[str]:
    return [name.strip(".") for name in re.split(", ?| and ", listed)] if listed else []


def _refused_level(text: str) -> str:
    """The level that an error names as refused, beside its list of accepted ones."""
    found = (*_matches(w, text) for w in _wordings() if w.kind == "level")
    return next(filter(None, (match.groupdict().get("level") for match in found)), "")


def _accepted_levels(text: str) -> _Listing:
    """The text's list of accepted efforts, if it has one."""
    for wording in (wording for wording in _wordings() if wording.kind in _LISTING_KINDS):
        for cue in _matches(wording, text)[:_MOST_CUES]:
            listed, length = _list_at(text[cue.end() : cue.end() + 300])
            near = text[max(cue.start() - 300, 0) : cue.end() + 300]
            # A word such as "expected" before a single level may be about anything.
            is_weak = len(listed) == 1 and wording.kind == "schema-levels"
            if listed and _is_about_effort(listed, near, is_weak):
                is_whole = listed >= {"none", MINIMAL, "low", "medium", "high"}
                is_hosts = wording.kind == "schema-levels" or "invalid value" in near
                is_schema = is_whole or (is_hosts and "model" not in near)
                return _Listing(listed, is_schema, text[cue.start() : cue.end() + length])
    return _Listing()


def _accepted_values(text: str) -> Finding | None:
    """The text's list of the words that a switch or an option takes, if it has one."""
    known = {*TABLE["effort"]["option_words"], *_OTHER_VALUES, "enabled", "disabled"}
    for wording in (wording for wording in _wordings() if wording.kind in _LISTING_KINDS):
        for cue in _matches(wording, text)[:_MOST_CUES]:
            words = re.findall("[a-z_]+", text[cue.end() : cue.end() + 300])
            words = [word for word in words if word not in _FILLER]
            if listed := (*takewhile(known.__contains__, words),):
                quote = text[max(cue.start() - 20, 0) : cue.end()]
                return Finding("values", quote, values=listed)
    return None


def _list_at(text: str) -> tuple[frozenset[str], int]:
    """The values that a text starts with, and where the last one ends."""
    listed, end = set(), 0
    for found in re.finditer(r"[a-z_]+|[.;](?=\s|$)|\}|\d[\d,]{2}", text):
        word = found[0]
        if word in _LADDER or word in _OTHER_VALUES:
            listed.add(word)
            end = found.end()
        elif word in _ADVICE or (word[0].isdigit() and listed == {"max"}):
            return frozenset(), 0  # "high or below" and "supports max 16,384" are no lists.
        elif word not in _FILLER:
            is_adjective = word.isalpha() and text[end : found.start()] in (" ", "-")
            if is_adjective and len(listed) < 3 and word.removesuffix("s") not in _AFTER_A_VALUE:
                return frozenset(), 0
            break
    return frozenset(listed), end


def _is_about_effort(listed: frozenset[str], near: str, is_weak: bool) -> bool:
    """Other fields take low, medium and high too, so the words around the list must agree."""
    about_else = "verbosity|quality|detail\\b|context_size|resolution|fidelity|priority"
    if re.search(about_else, near) and "effort" not in near:
        return False
    is_named = bool(re.search("effort|reasoning|think|思考|推理", near))
    if (is_weak or listed == {"max"}) and not is_named:
        return False
    is_ladder = bool(listed & _LADDER - {"none"}) or listed == {"none", "default"}
    return is_ladder and (is_named or listed <= _LADDER)
