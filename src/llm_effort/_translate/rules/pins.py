"""Some endpoints need a sampling parameter at one value while the model reasons."""

from ..._body.edits import Edit
from ..draft import Draft
from .settle import as_spelled


def pins(draft: Draft) -> None:
    """Write the required values beside an effort of ours."""
    effort = draft.effort
    if effort.values and not effort.is_own:
        for pin in draft.request.find(
            "required", "parameter", "", draft.caps.modes_at(effort.tier)
        ):
            path = as_spelled(draft.caps.shape.paths_of(pin.name)[0], draft)
            draft.edits[path] = Edit(pin.values[0], effort.reason)
