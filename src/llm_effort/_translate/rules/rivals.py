"""A field that is about something else on most hosts sets the effort on a few, and beats ours."""

from ..._base.notes import Code
from ..._base.tiers import EffortTier
from ..._body.edits import Edit
from ..._core.formats import RIVALS, EffortField
from ..draft import Draft
from ..own_fields import meaning


def rivals(draft: Draft) -> None:
    """Report such a field. Under a ceiling, lower it."""
    request, caps = draft.request, draft.caps
    for name in RIVALS:
        if name not in caps.outranked_by or not draft.outline.has(name):
            continue
        means = meaning(draft.outline[name,].value, EffortField(name, "level"), caps)
        tier = means if isinstance(means, EffortTier) else EffortTier.MAX
        if request.ceiling and tier > request.ceiling and (level := request.level_for(tier)):
            tier = level[0]
            draft.edits[name,] = Edit(level[1], "it sets the effort, and was above your ceiling")
        if draft.setting is not None and tier is not draft.in_force.tier:
            draft.note(
                Code.OUTRANKED, f"{name} sets another effort and outranks this one; remove it"
            )
