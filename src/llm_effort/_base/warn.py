"""Issues warnings in bounded memory.

`warnings.warn` records every text that it has shown in the calling module, for ever. Our texts
name the model, and a gateway meets any number of ids, so we keep those records ourselves.
"""

import sys
import warnings
from typing import Any

from .cache import Cache
from .errors import EffortWarning

_MOST_RECORDS = 256  # For one module. Past this, a warning may be shown a second time.
_RECORDS = Cache[dict[Any, Any]](64)


def warn(text: str) -> None:
    """Warn at the line that called our caller, under the program's own filters."""
    frame = sys._getframe(2)
    module = frame.f_globals.get("__name__", "")
    shown = _RECORDS.get(module)
    if shown is None or len(shown) > _MOST_RECORDS:
        shown = _RECORDS.put(module, {})
    file = frame.f_code.co_filename
    warnings.warn_explicit(text, EffortWarning, file, frame.f_lineno, module, shown)
