"""Remedies for errors about the reasoning or the effort turns in a conversation."""

from ..._apis.signed import forgetting, signed_turns
from ..._body.nodes import as_list, find
from .refusal import Refusal, Remedy, writing


def unreadable_reasoning(refusal: Refusal) -> Remedy | None:
    """Another model or account signed the reasoning. That says nothing about this model."""
    api, turns, finding = refusal.caps.shape, refusal.turns(), refusal.finding
    signed = signed_turns(turns, api)
    ids = {position: find(turns[position], ("id",)) for position in signed}
    named = [
        at for at, name in ids.items() if isinstance(name, str) and name.lower() in finding.text
    ]
    last = max(named, default=finding.position)
    # What came after the refused turn may well have been signed by this model.
    refused = [at for at in signed if last is not None and at <= last and not refusal.is_last_try]
    edits = forgetting(refused or signed, turns, api)
    return Remedy(edits={api.turns: edits}) if edits else None


def missing_thinking(refusal: Refusal) -> Remedy | None:
    """A tool loop that began without thinking can only go on without it."""
    is_on = any(own.means for own in refusal.request.fields)
    return Remedy(setting=False) if is_on and refusal.request.may_stop else None


def needs_repair(refusal: Refusal) -> Remedy | None:
    """Make the first of the named repairs that changes something, in place of its opposite."""
    caps, strips = refusal.caps, refusal.finding.names[0].startswith("strip")

    def undoes(other: str) -> bool:
        return other.startswith(("pad", "space") if strips else "strip-reasoning")

    if any(map(undoes, refusal.taught.get("history", ()))):
        return None
    for name in refusal.finding.names:
        repair = caps.shape.repairs.get(name)
        if repair and (edits := repair.edits(refusal.turns())):
            history = dict.fromkeys([*(other for other in caps.history if not undoes(other)), name])
            return Remedy({"history": [*history]}, {caps.shape.turns: edits})
    return None


def effort_turn(refusal: Refusal) -> Remedy | None:
    """Learn that the model takes no effort turns, so that translation leaves them out."""
    caps = refusal.caps
    if not refusal.request.outline.answers.get("held-effort"):
        return None
    turns = [kind.name for kind in caps.shape.effort_turns]
    return Remedy({"outranked_by": [name for name in caps.outranked_by if name not in turns]})


def unwanted_include(refusal: Refusal) -> Remedy | None:
    """Stop asking for encrypted reasoning from a model that has none."""
    included = as_list(refusal.body.get("include"))
    kept = [item for item in included if item != "reasoning.encrypted_content"]
    return None if len(kept) == len(included) else Remedy(edits=writing(("include",), kept))
