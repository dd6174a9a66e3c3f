"""Some fields, and Claude's effort turns, are refused without their beta."""

from functools import partial

from ..._apis.api import Turns
from ..._body.edits import Edit
from ..._body.nodes import split
from ..draft import Draft, ListRepair


def betas(draft: Draft) -> None:
    """Ask for the betas that the result needs, in a header or in the body."""
    api, request = draft.caps.shape, draft.request
    needed = [api.effort_turns[0].beta] if draft.held and api.effort_turns[0].beta else []
    for path, beta in api.betas.items():
        if draft.outline.has(path) and not draft.is_removed(split(path)):
            needed.append(beta)
    if not needed:
        return
    if api.root or (request.endpoint.host.betas_in_body and "invoke-model" in request.conditions):
        draft.repairs.append(
            ListRepair("betas", split(api.beta_list), partial(_with_betas, needed))
        )
    else:
        draft.betas += needed


def _with_betas(needed: list[str], listed: Turns) -> Edit:
    return Edit([*listed, *(b for b in needed if b not in listed)], "the body needs this beta")
