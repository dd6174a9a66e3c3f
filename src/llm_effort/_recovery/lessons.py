"""Turns what an error or a catalog says into facts about a model. Never sees a request.

A *lesson* is a table of row facts. Each of them replaces what the tables say, so a lesson that
adds to a list repeats the entries that are there.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from .._base.tiers import MINIMAL, TIERS, EffortTier
from .._core.capabilities import Capabilities
from .wordings import Finding

Lesson: TypeAlias = dict[str, Any]


def adding(caps: Capabilities, name: str, *entries: object) -> Lesson:
    """The lesson that adds entries to one of a model's lists, and stops tolerating them."""
    listed = dict.fromkeys([*getattr(caps, name), *entries])
    return {name: [*listed], **not_tolerating(caps, *map(str, entries))}


def not_tolerating(caps: Capabilities, *words: str) -> Lesson:
    """The lesson that takes back what the table says a host lets pass."""
    kept = [word for word in caps.tolerates if word not in words]
    return {} if len(kept) == len(caps.tolerates) else {"tolerates": kept}


def cannot_stop(caps: Capabilities) -> Lesson:
    """The lesson that off is refused."""
    return {**adding(caps, "rejects", "off"), "off": False, "off_by_default": False}


def narrowed(lesson: Lesson, earlier: Mapping[str, Any]) -> Lesson:
    """The lesson without any tier that an earlier one ruled out, so that a loop cannot circle."""
    if "tiers" not in lesson or "tiers" not in earlier:
        return lesson
    return {**lesson, "tiers": [t for t in lesson["tiers"] if EffortTier(t) in earlier["tiers"]]}


def off_is_a_level(caps: Capabilities) -> bool:
    """Where off has a switch of its own, a list of levels says nothing about it."""
    return any(caps.wire.off.get(path) == "none" for path in caps.wire.level)


def _tiers_in(words: set[str], caps: Capabilities) -> list[EffortTier]:
    return [tier for tier in TIERS if {tier.value, caps.spellings.get(tier.value)} & words]


def facts_from_levels(levels: Iterable[object], caps: Capabilities) -> Lesson:
    """The facts in a full list of the words that one model's effort field takes."""
    words = {level.lower() for level in levels if isinstance(level, str)}
    tiers = _tiers_in(words, caps)
    if not tiers and not words & {"none", "default"}:
        return {}
    facts: Lesson = {"tiers": tiers}
    if MINIMAL in words:
        facts["least"] = MINIMAL
    elif isinstance(caps.least, str):
        facts["least"] = ""
    if "none" in words or off_is_a_level(caps):
        facts["off"] = "none" in words
    return facts


def from_listed_levels(finding: Finding, caps: Capabilities) -> Lesson:
    """The lesson in an error's list of levels."""
    words = {*finding.levels}
    facts = facts_from_levels(words, caps)
    if finding.is_schema and len(facts.get("tiers", ())) == len(TIERS):
        return {}
    shared = [tier for tier in caps.tiers if tier in facts.get("tiers", ())]
    # A schema only rules levels out. One that would rule out all of them is the model's own list.
    if finding.is_schema and caps.known and (shared or not caps.tiers):
        facts["tiers"] = shared
        for name in ("off", "least"):
            if facts.get(name):
                del facts[name]
    if facts.get("off") is False and not (caps.known and not caps.guess and not caps.off):
        facts |= cannot_stop(caps)
    if "off" in caps.rejects:  # An earlier error has said so, and lessons only narrow.
        facts["off"] = False
    return facts | not_tolerating(caps, *{MINIMAL, *map(str, TIERS)} - words)


def lesson_without_request(finding: Finding | None, caps: Capabilities) -> Lesson:
    """What an error teaches whatever the request held: its list of levels, and that off is out."""
    if finding is None or finding.kind not in ("levels", "cannot-stop"):
        return {}
    lesson = from_listed_levels(finding, caps) if finding.levels else {}
    is_news = caps.off or caps.guess or not caps.known
    return lesson | cannot_stop(caps) if finding.kind == "cannot-stop" and is_news else lesson
