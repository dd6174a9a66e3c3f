"""The output cap has two names, and some endpoints read only one."""

from ..._body.edits import Edit
from ..._body.nodes import ABSENT
from ..draft import Draft
from ..request import tightest

_NAMES = ("max_tokens", "max_completion_tokens")


def one_cap(draft: Draft) -> None:
    """Move the output cap to the field that this endpoint reads. Of two, the tighter stays."""
    api, outline = draft.caps.shape, draft.outline
    wanted = api.cap or draft.caps.cap
    present = [key for key in _NAMES if (key,) in outline and key in api.cap_paths]
    if not wanted or not present:
        return
    target = present[0] if wanted == "either" else wanted
    if present == [target]:
        return
    counts = [draft.request.count_at(outline[key,]) for key in present]
    count = min(counts, key=lambda count: (tightest([count]), count is None))
    reason = f"this endpoint takes its output cap as {target}"
    draft.edits[target,] = Edit(count, reason)
    draft.edits.update({(key,): Edit(ABSENT, reason) for key in present if key != target})
