"""A body as JSON text, for the SDKs that have serialised it before we meet it."""

import json
from typing import Any

from .._errors import ArgumentError


def parsed(content: str | bytes | bytearray) -> Any:
    """A body that an SDK has already serialised."""
    try:
        return json.loads(content)
    except ValueError, RecursionError:
        raise ArgumentError("the body cannot be read as JSON") from None


def serialised(body: object) -> bytes:
    """A body as compact JSON, with its text as it was."""
    try:
        text = json.dumps(body, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError, RecursionError:  # 1e400 has been read as infinity, which JSON lacks.
        raise ArgumentError(
            "the body has a number or a depth that cannot be written back"
        ) from None
    # A lone surrogate has no UTF-8, and its escape is the same in Python and in JSON.
    return text.encode(errors="backslashreplace")
