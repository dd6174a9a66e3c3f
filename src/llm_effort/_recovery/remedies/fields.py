"""Remedies for errors about a whole field, or about the word in one that is no level."""

from ..._body.nodes import as_word, dotted, find, split
from ..._core.formats import OPTIONS, SAMPLING, everywhere
from ..lessons import cannot_stop
from .budgets import wants_budget
from .names import cap_named, parameters_named, settings_named
from .refusal import Refusal, Remedy, refusing, rejecting, writing


def refused_field(refusal: Refusal) -> Remedy | None:
    """Rename the output cap, or take out the reasoning fields and parameters that are named."""
    names, request = refusal.names, refusal.request
    if (other := cap_named(names, request)) and "cap" not in refusal.taught:
        return Remedy({"cap": other})
    rejected = rejecting(settings_named(names, request), refusal)
    refused = refusing(parameters_named(names, request), "always", refusal)
    if rejected and refused:
        return Remedy({**rejected.lesson, **refused.lesson})
    is_whole = not {"thinking", "reasoning"}.isdisjoint(names)
    return rejected or refused or (not_reasoning(refusal) if is_whole else None)


def listed_values(refusal: Refusal) -> Remedy | None:
    """Learn that a switch or an option refuses its word."""
    request, finding = refusal.request, refusal.finding
    switches = {own.path: own for own in request.fields if own.kind == "switch"}
    options = (*request.outline.at(path) for path in everywhere(OPTIONS))
    for path in (*switches, *(found.path for found in options)):
        word = as_word(find(refusal.body, path))
        if not isinstance(word, str) or word.lower() in finding.values:
            continue
        names = (
            dotted(path[-2:]) if path in switches else path[-1],
            f" {word} ",
            f" {word}.",
            f" {word},",
        )
        if not any(name.lower() in finding.text for name in names):
            continue
        own = switches.get(path)
        if own and own.means is False:
            return Remedy(cannot_stop(refusal.caps))
        if own and word == "adaptive" and refusal.caps.wire.style == "anthropic":
            return wants_budget(refusal)  # There `enabled` needs a budget.
        return rejecting([f"{dotted(path)}={word}"], refusal)
    return None


def moved_field(refusal: Refusal) -> Remedy | None:
    """The level is wanted in the API's own field, so it is carried over as it is."""
    remedy, level, caps = refused_field(refusal), refusal.held("level"), refusal.caps
    if not (remedy and level and caps.wire.level) or level.format:
        return remedy
    path = split(caps.shape.under_root(caps.wire.level[0]))
    return remedy._replace(edits=writing(path, find(refusal.body, level.path)))


def not_reasoning(refusal: Refusal) -> Remedy | None:
    """Learn that the model does not reason, or only that it refuses to be told so."""
    fields = refusal.request.fields
    if not any(own.means for own in fields):
        return rejecting([own.name for own in fields], refusal)
    return Remedy(
        {"reasons": False, "tolerates": [w for w in refusal.caps.tolerates if w in SAMPLING]}
    )
