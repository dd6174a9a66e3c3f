"""Remedies for errors about two things that a model refuses together."""

from ..._base.tiers import EffortTier
from ..._body.edits import Tree, combine
from ..._body.nodes import ABSENT, split
from ..._translate.own_fields import OwnField
from ..lessons import adding
from .names import parameters_named
from .refusal import Refusal, Remedy, refusing, writing


def conflict(refusal: Refusal) -> Remedy | None:
    """The body forbids reasoning, as a forced tool may. The body wins, so reasoning goes off."""
    caps, name = refusal.caps, refusal.finding.names[0]
    question = caps.shape.conditions.get(name)
    if not (question and question.ask(refusal.body) and refusal.request.may_stop):
        return None
    if any(own.means is False for own in refusal.request.fields):
        return None
    lesson = {**adding(caps, "forbids", name), "off": True}
    if not refusal.request.fields:
        lesson["off_by_default"] = False
    return Remedy(lesson, setting=False)


def sampling_pair(refusal: Refusal) -> Remedy | None:
    """Of temperature and top_p, the temperature stays."""
    held = parameters_named(["temperature", "top_p"], refusal.request)
    return refusing(held[1:], "temperature", refusal)


def sampling_while_thinking(refusal: Refusal) -> Remedy | None:
    """If the request names no effort, the model thinks by default, so the rule always holds."""
    names = parameters_named(refusal.finding.fields, refusal.request)
    is_on = any(own.means for own in refusal.request.fields)
    return refusing(names, "thinking" if is_on else "always", refusal)


def level_beside_off(refusal: Refusal) -> Remedy | None:
    """Off stays, and the level beside it goes. If off was only the default, the level wins."""
    caps, level, switch = refusal.caps, refusal.held("level"), refusal.held("switch")
    if level and level.means and not switch:
        edits: Tree = {}
        # The switch is added only with a new lesson, as another error may remove it again.
        is_news = not (caps.off_by_default or "off_by_default" in refusal.taught)
        for path, value in caps.wire.on.items() if is_news else ():
            edits = combine(edits, writing(split(caps.shape.under_root(path)), value))
        return Remedy({"off_by_default": True}, edits or writing(level.path, ABSENT))
    if not (level and switch and switch.means is False):
        return None
    is_tier = isinstance(level.means, EffortTier)
    lesson = adding(caps, "off_refuses", level.means) if is_tier else {}
    return Remedy(lesson, writing(level.path, ABSENT))


def _into_the_main_field(own: OwnField, refusal: Refusal) -> Remedy | None:
    """The host has made the second effort out of an option, so only its main field will do."""
    if refusal.request.is_main(own) or own.name not in refusal.finding.text:
        return None
    return Remedy(adding(refusal.caps, "rejects", own.name))


def two_efforts(refusal: Refusal) -> Remedy | None:
    """Keep the field that decides, which is the first to name an effort."""
    fields = refusal.request.fields
    kept = next((own for own in fields if own.setting is not None), None)
    others = [own for own in fields if own is not kept]
    sized = [own for own in others if own.kind != "switch"]
    if kept and not others:
        return _into_the_main_field(kept, refusal)
    if not kept:
        return None
    edits: Tree = {}
    for own in sized or others:
        # A budget goes with the switch that stands beside it.
        is_block = own.path[:-1] and own.path[:-1] != kept.path[:-1] and own.path[-2] == "thinking"
        edits = combine(edits, writing(own.path[:-1] if is_block else own.path, ABSENT))
    return Remedy(edits=edits)
