"""Turns what an error says into facts about a model. Never sees a request.

A *lesson* is a table of row facts. Each of them replaces what the tables say, so a lesson that
adds to a list repeats the entries that are there.
"""

from collections.abc import Mapping
from typing import Any

from .._base.tiers import MINIMAL, TIERS, EffortTier
from .._core.capabilities import Capabilities
from .._errors import checked_text
from .._registry.levels import facts_from_levels
from .._registry.tables import Tables
from .error_text import MAX_MESSAGE, error_text
from .wordings import Finding, finding_in

type Lesson = dict[str, Any]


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


def narrowed(lesson: Mapping[str, Any], earlier: Mapping[str, Any]) -> Mapping[str, Any]:
    """The lesson without any tier that an earlier one ruled out, so that a loop cannot circle."""
    if "tiers" not in lesson or "tiers" not in earlier:
        return lesson
    return {**lesson, "tiers": [t for t in lesson["tiers"] if EffortTier(t) in earlier["tiers"]]}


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
    if facts.get("off") is False and (caps.off or not caps.is_described):
        facts |= cannot_stop(caps)
    if "off" in caps.rejects:  # An earlier error has said so, and lessons only narrow.
        facts["off"] = False
    return facts | not_tolerating(caps, *{MINIMAL, *map(str, TIERS)} - words)


def taught_by(
    error: object, model: str, provider: object, api: str | None, tables: Tables
) -> Tables:
    """The tables with what an error teaches, on one API of the host or else on all of them."""
    if isinstance(error, str):
        checked_text("the message", error, MAX_MESSAGE)
    finding = finding_in(error_text(error))
    first = tables.endpoint(model, provider, api)
    others = [] if api else [name for name in first.host.apis if name != first.place.api]
    for endpoint in [first, *(tables.endpoint(model, provider, name) for name in others)]:
        tables = tables.with_lesson(endpoint, _without_request(finding, endpoint.capabilities))
    return tables


def _without_request(finding: Finding | None, caps: Capabilities) -> Lesson:
    """What an error teaches whatever the request held: its list of levels, and that off is out."""
    if finding is None or finding.kind not in ("levels", "cannot-stop"):
        return {}
    lesson = from_listed_levels(finding, caps) if finding.levels else {}
    is_news = caps.off or not caps.is_described
    return lesson | cannot_stop(caps) if finding.kind == "cannot-stop" and is_news else lesson
