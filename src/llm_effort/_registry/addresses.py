"""Reads a `provider` argument: a name, a URL, or an SDK's client. Imports no SDK."""

from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from .._errors import ArgumentError


class Address(NamedTuple):
    """Where a client sends its requests, and which APIs it can speak there."""

    provider: str
    apis: tuple[str, ...] = ()
    has_extra_body: bool = True  # Its SDK has that keyword, for the fields that it lacks.


class _Sdk(NamedTuple):
    url: str  # The attributes that lead from a client to its base URL.
    apis: tuple[str, ...]
    provider: str = ""  # The provider, where the SDK says more than its URL does.
    has_extra_body: bool = True


# By the package that defines the client. Checked 2027-01-02 against openai 3.77.0,
# anthropic 2.25.0, google-genai 3.12.0, botocore 1.45.11, ollama 0.6.5, cohere 7.4.0 and
# mistralai 3.14.0.
_SDKS = {
    "openai": _Sdk("base_url", ("openai-chat", "openai-responses")),
    "anthropic": _Sdk("base_url", ("anthropic-messages",)),
    "google.genai": _Sdk("_api_client._http_options.base_url", ("gemini", "gemini-interactions")),
    "botocore": _Sdk(
        "meta.endpoint_url", ("bedrock-converse", "anthropic-messages", "openai-chat")
    ),
    "ollama": _Sdk("_client.base_url", ("ollama",)),
    "cohere": _Sdk("", ("openai-chat",), provider="cohere-v2"),
    "mistralai": _Sdk("", ("openai-chat",), provider="mistral", has_extra_body=False),
}
_ANY_SDK = _Sdk("base_url", ())


@lru_cache(maxsize=64)
def _sdk_of(kind: type) -> _Sdk:
    for ancestor in kind.__mro__:
        for package, sdk in _SDKS.items():
            if f"{ancestor.__module__}.".startswith(f"{package}."):
                return sdk
    return _ANY_SDK


def address_of(provider: Any) -> str | Address | None:
    """A `provider` argument as a hashable value that holds no client."""
    if provider is None or isinstance(provider, Address):
        return provider
    if isinstance(provider, str):
        return str.__str__(provider)
    if hasattr(provider, "scheme"):
        return str(provider.geturl() if hasattr(provider, "geturl") else provider)
    kind: Any = type(provider)
    sdk = _sdk_of(kind)
    try:
        return Address(
            sdk.provider or str(attrgetter(sdk.url)(provider)), sdk.apis, sdk.has_extra_body
        )
    except AttributeError:  # The value is not shown, as a client's repr may hold its key.
        raise ArgumentError(
            f"provider must be a name, a base URL or an SDK's client, not {kind.__name__}"
        ) from None
