"""What an adapter tells the exchange about one request, and how it makes the next."""

import enum
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar


class Layer(enum.IntEnum):
    """Where a request is met. It passes these in order, so the first is nearest to the caller."""

    SDK = 0
    HTTP_CLIENT = 1
    TRANSPORT = 2


class Untouchable(Exception):
    """We cannot read or change a request. The message says why."""


class Outgoing(ABC):
    """One POST in its SDK's own form, `original`, which is never changed.

    `url` has no query and no user part, as either may hold a key.
    """

    layer: ClassVar[Layer] = Layer.SDK
    host: ClassVar[str | None] = None  # The host to assume where the URL names none.
    original: Any
    url: str

    @abstractmethod
    def body(self) -> Any:
        """The body, parsed. Raises Untouchable."""

    @abstractmethod
    def headers(self) -> Mapping[str, Any]:
        """The headers that it will be sent with, by their names in lower case."""

    @abstractmethod
    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        """A request like the original, with this body or else its own, and these further headers.

        Raises Untouchable.
        """

    @abstractmethod
    def refusal_in(self, answer: Any) -> tuple[object, object]:
        """The HTTP status and the error, of what the SDK returned or raised."""


def parsed(content: str | bytes) -> Any:
    """A body that an SDK has already serialised."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise Untouchable("its body cannot be read as JSON") from None


def serialised(body: object) -> bytes:
    """A body as compact JSON, with its text as it was."""
    try:
        text = json.dumps(body, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except (ValueError, RecursionError):  # 1e400 has been read as infinity, which JSON lacks.
        raise Untouchable("its body has a number or a depth that cannot be written back") from None
    # A lone surrogate has no UTF-8, and its escape is the same in Python and in JSON.
    return text.encode(errors="backslashreplace")
