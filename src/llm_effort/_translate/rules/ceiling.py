"""No request leaves above its ceiling in silence.

The clamp keeps what we write under it. This holds the body's own effort, and the model's default.
"""

from ..._base.notes import Code
from ..._base.tiers import EffortTier, Setting, squeezed, tier_of_setting
from ..._body.nodes import Body, as_mapping, split
from ..._body.outline import Question
from ..._core.capabilities import Capabilities, clamp
from ..._core.formats import TABLE
from ..draft import Draft
from ..effort import Effort, is_within
from ..own_effort import most_of
from ..own_fields import OwnField
from ..request import Request
from .levels import is_offered, nearest_level


def ceiling(draft: Draft) -> None:
    """Lower the body's own fields where they stand. If that is not enough, write an effort."""
    request, caps, limit = draft.request, draft.caps, draft.request.ceiling
    if not (limit and draft.effort.is_own and caps.reasons):
        return
    draft.keep([_lowered(own, limit, request) for own in draft.effort.fields])

    effort = draft.effort
    is_settable = caps.tiers or caps.implied_budget or (caps.off and caps.wire.any_level)
    # A level could switch an unknown model on, unless the body has done that already.
    is_safe = caps.known or any(own.means is not False for own in effort.fields)
    if (
        is_settable
        and is_safe
        and not (is_within(effort.at_most, limit) or _is_lowest(effort, caps))
    ):
        # Where the default is not known, high stands in for it, so that a ceiling buys no more.
        marked = (own.setting for own in effort.fields if own.kind == "mark" and own.setting)
        draft.write(min(limit, tier_of_setting(next(marked, caps.default or EffortTier.HIGH))))


def _is_lowest(effort: Effort, caps: Capabilities) -> bool:
    """Whether no effort that we could write would be lower, as the clamp has been at its level."""
    if effort.tier:
        return all(own.kind in ("switch", "level") for own in effort.fields)
    return effort.at_most is caps.default and caps.tiers[:1] == (caps.default,)


def _lowered(own: OwnField, limit: EffortTier, request: Request) -> OwnField | None:
    if own.kind in ("switch", "mark") or own.means is False:
        return own
    if own.kind == "budget":
        most = request.caps.budget_for(limit)
        return own if 0 < own.tokens <= most else own.with_tokens(most, request.caps)
    if own.setting is None:
        is_safe = own.means or is_within(most_of(own, request), limit)
        return own if is_safe else nearest_level(own, limit, request)
    # A word that is only tolerated runs as some other level, which may be above the ceiling.
    if is_within(own.setting, limit) and is_offered(own, request):
        return own
    nearest = nearest_level(own, own.setting, request)
    would_raise = (
        nearest
        and nearest.setting
        and tier_of_setting(nearest.setting) >= tier_of_setting(own.setting)
    )
    if nearest and would_raise and request.find("tolerated", "level", squeezed(own.value)):
        return nearest._replace(value=own.value)
    return nearest


def costly_options(draft: Draft) -> None:
    """Remove an option that spends more than its tier does, such as OpenAI's pro mode."""
    for path, word in TABLE["effort"]["above_their_tier"].items() if draft.request.ceiling else ():
        for found in draft.outline.at(draft.caps.shape.under_root(path)):
            if squeezed(str(found.value)) == word and not draft.is_removed(found.path):
                draft.remove(found.path, "it spends more than your ceiling allows")
                text = f"{path} {word} is removed under your ceiling; to keep it, lift the ceiling"
                draft.note(Code.CLAMPED, text)


def over_ceiling(draft: Draft) -> None:
    """Say so if the request may still run above the ceiling."""
    limit = draft.request.ceiling
    if limit and (why := why_over(limit, draft)):
        draft.note(Code.OVER_CEILING, f"your ceiling of {limit} cannot be kept, as {why}")


def why_over(limit: EffortTier, draft: Draft) -> str:
    """Why the draft's effort may run above a ceiling, or nothing if it cannot."""
    effort, answers = draft.in_force, draft.outline.answers
    if effort.at_most is None:
        return "nothing here limits how much it thinks; use another model"
    most = effort.at_most or effort.tier or False  # A level may count even with no switch on.
    if not is_within(most, limit):
        return f"the model's lowest tier is {most}"
    if answers.get("case-twin"):
        return "some hosts obey an effort field in another letter case; write it in lower case"
    if not all(
        is_within(_runs_at(effort, caps), limit) for caps in answers.get("fallback-models", ())
    ):
        return "a model that the request may fall back to can run above it; remove that model"
    return ""


def _runs_at(effort: Effort, other: Capabilities) -> Setting | None:
    """The most that another model makes of this effort."""
    if not other.reasons or (effort.tier is False and other.off):
        return False
    if effort.tier is not None:
        return clamp(tier_of_setting(effort.tier), other)
    return False if other.off_by_default and not effort.values else other.default


def case_twin_question(caps: Capabilities) -> Question:
    """Whether a key is an effort field's in another case. Servers written in Go read it as that."""
    paths = [split(path) for form in caps.formats if not form.protobuf for path in form.paths]
    keys = {*path for path in paths}

    def has_twin(node: Body) -> bool:
        return any(key not in keys and str(key).lower() in keys for key in node)

    def ask(body: Body) -> bool:
        return has_twin(body) or any(has_twin(as_mapping(body[key])) for key in keys if key in body)

    return Question((caps.shape.turns, *caps.shape.marks, *keys), ask)
