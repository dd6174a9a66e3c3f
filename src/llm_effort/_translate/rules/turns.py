"""While a history has effort turns, they hold the effort.

The top-level effort stays where it was, as a provider's prompt cache starts there.
"""

from ..._base.notes import Code, Note
from ..._base.tiers import Setting, setting_name
from ..draft import Draft, ListRepair
from ..effort import Effort
from ..effort_turns import HeldEffort, clamping, dropping, setting_in, takes_effort_turns, turn_word
from ..own_effort import asked_for
from ..writer import written


def top_level(draft: Draft) -> None:
    """Keep the top-level effort as the turns found it. If they must go, it takes theirs."""
    held: HeldEffort | None = draft.outline.answers.get("held-effort")
    if not held:
        return
    first, last = setting_in(held.first, draft.caps), setting_in(held.last, draft.caps)
    base = _base(draft)
    if not _may_stay(held, draft):
        wanted = last if draft.setting is None and base is not False else None
    elif draft.setting is None:
        wanted = first if base is None and held.opens else None
    else:
        wanted = first if base is None else base
    if wanted is not None:
        draft.write(wanted)


def _base(draft: Draft) -> Setting | None:
    """The body's own top-level effort. With a tier, an off that no turn can lift is stale."""
    asked = asked_for(draft.request)
    base = asked.setting if asked else None
    is_stale = draft.setting is not None and not draft.caps.shape.effort_turns[0].may_be_off
    return None if base is False and is_stale else base


def _may_stay(held: HeldEffort, draft: Draft) -> bool:
    if draft.setting is False or not (held.has_native and takes_effort_turns(draft.request)):
        return False
    return _base(draft) is not False or draft.caps.shape.effort_turns[0].may_be_off


def held_turns(draft: Draft) -> None:
    """Clamp the effort turns where they stand, or drop them if the request cannot carry them."""
    held: HeldEffort | None = draft.outline.answers.get("held-effort")
    if not held:
        return
    request, caps, setting = draft.request, draft.caps, draft.setting
    began_off = False in (_base(draft), setting_in(held.first, caps))
    if not _may_stay(held, draft) or (draft.effort.tier is False and not began_off):
        draft.repairs.append(ListRepair("drop-turns", (caps.shape.turns,), dropping(caps)))
        return
    draft.repairs.append(ListRepair("clamp-turns", (caps.shape.turns,), clamping(request)))

    last = setting_in(held.last, caps)
    word = turn_word(last, request)
    in_force = last if word is None else setting_in(word, caps)
    if setting is None:
        notes = draft.effort.notes
    elif word == turn_word(setting, request):
        notes = written(setting, request).notes
    else:
        text = (
            f"the history's last effort turn holds it at {setting_name(in_force)}; to change it,"
            " append what effort_turns returns before the next user turn"
        )
        notes = (Note(Code.OUTRANKED, text),)
    draft.held = Effort(setting, in_force, in_force, notes=notes)
