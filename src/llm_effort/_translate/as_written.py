"""Tells whether a request keeps its ceiling with no translation at all."""

from .._body.nodes import Body, as_list, find
from .._errors import ArgumentError
from .draft import Draft
from .effort import is_within
from .effort_turns import setting_in
from .own_effort import most_of
from .request import Request
from .rules.ceiling import costly_options, why_over
from .rules.fallbacks import fallbacks
from .rules.rivals import rivals


def is_within_ceiling(body: Body, request: Request) -> bool:
    """The table may be wrong about what the host reads, so every effort in the body counts."""
    try:
        draft = Draft(request, None)
    except ArgumentError:  # Its effort cannot be read.
        return request.ceiling is None
    rivals(draft)
    costly_options(draft)
    fallbacks(draft)
    if draft.edits or any(repair(as_list(find(body, path))) for _, path, repair in draft.repairs):
        return False
    limit, caps = request.ceiling, request.caps
    if limit is None:
        return True
    efforts = [most_of(own, request) for own in request.fields if own.kind != "switch"]
    if held := request.outline.answers.get("held-effort"):
        efforts.append(setting_in(held.last, caps))
    budgets = (own.tokens for own in request.fields if own.kind == "budget")
    is_small = all(tokens <= caps.budget_for(limit) for tokens in budgets)
    return (
        is_small
        and not why_over(limit, draft)
        and all(is_within(effort, limit) for effort in efforts)
    )
