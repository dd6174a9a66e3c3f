"""Finds the signed reasoning in a conversation, and forgets it in some turns only."""

from collections.abc import Collection

from .._body.changes import changes
from .._body.edits import Tree
from .api import Api, Turns


def signed_turns(turns: Turns, api: Api) -> dict[int, int]:
    """The position of each turn that holds signed reasoning, with a hash of that reasoning."""
    found = {}
    for position, turn in enumerate(turns):
        if edits := api.forget_reasoning([turn]):
            found[position] = hash(repr([change.before for change in changes([turn], edits)]))
    return found


def forgetting(positions: Collection[int], turns: Turns, api: Api) -> Tree:
    """The edits that take the signed reasoning out of these turns, and leave the others'."""
    spared = signed_turns(turns, api).keys() - positions
    return api.forget_reasoning([{} if at in spared else turn for at, turn in enumerate(turns)])
