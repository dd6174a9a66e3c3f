"""The reasoning settings of another effort, model or host go."""

from ..._body.nodes import dotted, holders_of, snake_case
from ..._body.outline import Found
from ..._core.removals import STALE
from ..draft import Draft


def stale(draft: Draft) -> None:
    """Remove each reasoning setting that is no part of the effort, and that this host lacks."""
    caps, effort, request = draft.caps, draft.effort, draft.request
    names = [name for name in draft.outline.by_name if name in caps.vocabulary.names]
    if not names:
        return
    staying = {own.path for own in effort.fields if effort.is_own}
    fields = {own.path for own in request.fields}
    # A model that does not reason still passes a lenient host's options, if nothing is written.
    has_options = caps.reasons or (effort.is_own and caps.tolerates)
    options = caps.kept_options if has_options else ()
    ours = map(caps.shape.under_root, caps.wire.paths) if effort.is_own else effort.values
    holders = holders_of((*options, *ours, *(own.name for own in effort.fields)))

    for name in names:
        for found in draft.outline.by_name[name]:
            if found.path in fields:
                is_stale = found.path not in staying
            elif name in map(snake_case, options) or (name in holders and found.is_object):
                is_stale = False
            else:
                is_stale = not _gets_benefit_of_doubt(found, draft)
            if is_stale:
                draft.remove(found.path, STALE)


def _gets_benefit_of_doubt(found: Found, draft: Draft) -> bool:
    """With no tier a null does no harm. And a host that the table lacks may have any option."""
    request, is_own = draft.request, draft.effort.is_own
    if is_own and found.value is None:
        return True
    is_trusted = request.endpoint.trusts_caller and (is_own or draft.caps.reasons)
    return is_trusted and request.could_be_the_hosts(dotted(found.path))
