"""Remedies for errors about the word in a level field."""

from ..._base.tiers import MINIMAL, TIERS, EffortTier, squeezed
from ..._body.nodes import ABSENT, as_word, find
from ..._translate.own_fields import OwnField
from ..lessons import adding, cannot_stop, from_listed_levels, not_tolerating
from .refusal import Refusal, Remedy, rejecting, writing


def off_refused(refusal: Refusal) -> Remedy | None:
    """Learn that the model must reason, so that off becomes its least effort."""
    if not any(own.means is False for own in refusal.request.fields):
        return listed_levels(refusal) if refusal.finding.levels else None
    caps, finding = refusal.caps, refusal.finding
    lesson = from_listed_levels(finding, caps) if finding.levels else {}
    return Remedy(lesson | cannot_stop(caps))


def listed_levels(refusal: Refusal) -> Remedy | None:
    """Learn the levels that the error lists, if the request held one that is not among them."""
    caps, finding = refusal.caps, refusal.finding
    levels = (own for own in refusal.request.fields if own.kind == "level")
    refused = next((own for own in levels if _word_in(own, refusal) not in finding.levels), None)
    if refused is None:
        return _level_in_turns(refusal)
    if finding.level not in ("", _word_in(refused, refusal)):
        return None
    lesson = from_listed_levels(finding, caps)
    if refused.means is False and "none" in finding.levels:
        return Remedy(lesson, writing(refused.path, "none"))
    if refused.means is False:
        lesson |= cannot_stop(caps)
    if refused.setting is None:  # It names no effort that we know, so the model's default is left.
        return Remedy(lesson, writing(refused.path, ABSENT))
    if lesson.get("tiers") == []:
        lesson |= {"lacks": TIERS, **not_tolerating(caps, "level")}
    return Remedy(lesson)


def _level_in_turns(refusal: Refusal) -> Remedy | None:
    """The refused level may stand in an effort turn, and not at the top."""
    held, finding = refusal.request.outline.answers.get("held-effort"), refusal.finding
    if held and {held.first, held.last} - finding.levels:
        return Remedy(from_listed_levels(finding, refusal.caps))
    return None


def refused_level(refusal: Refusal) -> Remedy | None:
    """Strike out one level. If the error does not name it, it is the one that was sent."""
    caps, named = refusal.caps, refusal.finding.level
    levels = (own for own in refusal.request.fields if own.kind == "level")
    own = next((own for own in levels if named in ("", _word_in(own, refusal))), None)
    if own is None:
        return None
    if own.means is False:
        return Remedy(cannot_stop(caps))
    if own.means == MINIMAL:
        lesson = {**adding(caps, "rejects", MINIMAL), "least": ""}
        return Remedy(lesson)
    if not isinstance(own.means, EffortTier):
        return Remedy(edits=writing(own.path, ABSENT))
    if own.means is EffortTier.LOW and not named:  # With nothing below, the field is the cause.
        return rejecting([own.name], refusal)
    return Remedy(adding(caps, "lacks", own.means))


def no_levels(refusal: Refusal) -> Remedy | None:
    """The model takes no level at all, though it may still have a switch."""
    level = refusal.held("level")
    if not (level and level.means):
        return None
    return Remedy({"lacks": TIERS, "least": "", **not_tolerating(refusal.caps, "level")})


def _word_in(own: OwnField, refusal: Refusal) -> str:
    return squeezed(str(as_word(find(refusal.body, own.path))))
