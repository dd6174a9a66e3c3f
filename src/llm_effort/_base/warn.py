"""Issues warnings in bounded memory.

`warnings.warn` records every text that it has shown in the calling module, for ever. Our texts
name the model, and a gateway meets any number of ids, so we keep those records ourselves.
"""

import sys
import warnings
from types import FrameType
from typing import Any

from .._errors import EffortWarning
from .cache import Cache

_MOST_RECORDS = 256  # For one module. Past this, a warning may be shown a second time.
_RECORDS = Cache[dict[Any, Any]](64)
_INSTALLED = ("site-packages", "dist-packages")


def warn_at(frame: FrameType, text: str) -> None:
    """Warn at the line that a frame is running, under the program's own filters."""
    module = frame.f_globals.get("__name__", "")
    shown = _RECORDS.get(module)
    if shown is None or len(shown) > _MOST_RECORDS:
        shown = _RECORDS.put(module, {})
    file = frame.f_code.co_filename
    warnings.warn_explicit(text, EffortWarning, file, frame.f_lineno, module, shown)


def warn_in_program(text: str) -> None:
    """Warn at the program's own line, however many SDKs and frameworks lie between it and us.

    In a thread or a task that a framework started there is none, so the outermost line serves.
    """
    frame = sys._getframe(1)
    while frame.f_back and _is_in_a_library(frame):
        frame = frame.f_back
    warn_at(frame, text)


def _is_in_a_library(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    if package == "llm_effort" or package in sys.stdlib_module_names:
        return True
    file = frame.f_code.co_filename
    return _INSTALLED[0] in file or _INSTALLED[1] in file
