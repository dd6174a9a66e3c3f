"""Hosts refuse some histories for the reasoning that they hold or lack."""

from ..._apis import repair_named
from ..._apis.conditions import words_in
from ..draft import Draft, ListRepair


def history(draft: Draft) -> None:
    """Have the endpoint's repairs run over the conversation, where they apply."""
    caps, effort = draft.caps, draft.in_force
    for name in caps.history:
        repair = repair_named(name, caps.shape)
        modes = caps.modes_at(False if effort.at_most is False else effort.tier)
        if (draft.request.conditions | modes).issuperset(words_in(repair.when)):
            draft.repairs.append(ListRepair(name, (caps.shape.turns,), repair.edits))
