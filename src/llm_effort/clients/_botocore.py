"""boto3 and botocore, for Bedrock's runtime. A call is met before it is serialised and signed."""

import importlib
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .._body.nodes import find
from .._body.text import parsed, serialised
from ._hooks import Arguments, Keywords, Place, argument, is_async, package_of
from ._link import Link
from ._outgoing import Outgoing
from ._routes import destination_of
from ._sending import send_through, send_through_async

_SERVICE = "bedrock-runtime"
# The end of each operation's path.
_OPERATIONS = {
    "Converse": "converse",
    "ConverseStream": "converse-stream",
    "InvokeModel": "invoke",
    "InvokeModelWithResponseStream": "invoke-with-response-stream",
    "CountTokens": "count-tokens",
}


def places_in(target: Any) -> list[Place]:
    """The one method that all of a client's operations call."""
    if inspect.ismodule(target):
        if target.__name__ not in ("botocore", "boto3"):
            return []
        target = importlib.import_module("botocore.client").BaseClient
    elif "botocore.client" not in package_of(target) or _service_of(target) != _SERVICE:
        return []
    through = send_through_async if is_async(target, "_make_api_call") else send_through
    return [Place(target, "_make_api_call", partial(_call, through))]


def _service_of(client: Any) -> Any:
    return client.meta.service_model.service_name


def _call(
    through: Callable[..., Any],
    link: Link,
    client: Any,
    call: Any,
    args: Arguments,
    kwargs: Keywords,
) -> Any:
    operation_name = argument(0, "operation_name", args, kwargs)
    api_params = argument(1, "api_params", args, kwargs)
    if operation_name not in _OPERATIONS or _service_of(client) != _SERVICE:
        return call(operation_name, api_params)
    parameters = _Parameters(client, operation_name, api_params)
    return through(link, parameters, partial(call, operation_name))


class _Parameters(Outgoing):
    """Converse's parameters are its body. InvokeModel has its own, serialised, under `body`."""

    host = "bedrock"

    def __init__(self, client: Any, operation: str, parameters: dict[str, Any]) -> None:
        content = parameters.get("body")
        if hasattr(content, "read"):  # A file can be read only once.
            parameters = {**parameters, "body": content.read()}  # type: ignore[union-attr]
        self.original = parameters
        self._is_serialised = isinstance(parameters.get("body"), str | bytes | bytearray)
        model = parameters.get("modelId")
        self.url = f"{client.meta.endpoint_url.rstrip('/')}/model/{model}/{_OPERATIONS[operation]}"
        self.destination = destination_of(self.url)

    def read_body(self) -> Any:
        return parsed(self.original["body"]) if self._is_serialised else self.original

    def headers(self) -> Mapping[str, Any]:
        return {}  # Bedrock takes its betas in the body.

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        if body is None:
            return self.original
        return {**self.original, "body": serialised(body)} if self._is_serialised else body

    def refusal_in(self, answer: Any) -> tuple[object, object]:
        if not isinstance(answer, Exception):
            return 200, None
        response = getattr(answer, "response", None)
        return find(response, ("ResponseMetadata", "HTTPStatusCode")), answer
