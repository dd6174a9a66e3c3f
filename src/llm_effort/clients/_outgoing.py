"""What an adapter tells the exchange about one request, and how it makes the next."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from .._apis.anthropic import conditions_in_headers
from .._apis.conditions import Given
from ._routes import Destination


class Layer(enum.IntEnum):
    """Where a request is met. It passes these in order, so the first is nearest to the caller."""

    SDK = 0
    HTTP_CLIENT = 1
    TRANSPORT = 2


class Outgoing(ABC):
    """One POST in its SDK's own form, `original`. The caller's own values in it are never changed.

    `url` has no query and no user part, as either may hold a key.
    """

    layer: ClassVar[Layer] = Layer.SDK
    host: ClassVar[str | None] = None  # The host to assume where the URL names none.
    original: Any
    url: str
    destination: Destination  # What `destination_of` makes of that URL.

    body: Any = None  # What `read_body` has given, once the exchange has asked for it.

    @abstractmethod
    def read_body(self) -> Any:
        """The body, parsed. Raises ArgumentError if it cannot."""

    @abstractmethod
    def headers(self) -> Mapping[str, Any]:
        """The headers that it will be sent with, by their names in lower case."""

    def conditions(self) -> Given:
        """The conditions that its headers make a Messages request meet."""
        return conditions_in_headers(self.headers())

    @abstractmethod
    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        """A request like the original, with this body or else its own, and these further headers.

        Raises ArgumentError if it cannot.
        """

    @abstractmethod
    def refusal_in(self, answer: Any) -> tuple[object, object]:
        """The HTTP status and the error, of what the SDK returned or raised."""
