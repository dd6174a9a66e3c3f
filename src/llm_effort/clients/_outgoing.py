"""What an adapter tells the exchange about one request, and how it makes the next."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar


class Layer(enum.IntEnum):
    """Where a request is met. It passes these in order, so the first is nearest to the caller."""

    SDK = 0
    HTTP_CLIENT = 1
    TRANSPORT = 2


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
        """The body, parsed. Raises ArgumentError if it cannot."""

    @abstractmethod
    def headers(self) -> Mapping[str, Any]:
        """The headers that it will be sent with, by their names in lower case."""

    @abstractmethod
    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        """A request like the original, with this body or else its own, and these further headers.

        Raises ArgumentError if it cannot.
        """

    @abstractmethod
    def refusal_in(self, answer: Any) -> tuple[object, object]:
        """The HTTP status and the error, of what the SDK returned or raised."""
