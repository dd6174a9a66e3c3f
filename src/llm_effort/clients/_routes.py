"""Tells whether a request is for a model, and where its body holds what each model is asked."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

from attrs import evolve, frozen

from .._apis import APIS, CHAT, CONVERSE, GENERATE_CONTENT, MESSAGES, RESPONSES, Api
from .._apis.bedrock import invoked_api
from .._apis.conditions import Given
from .._body.nodes import NO_FIELDS, Body, Path, as_list, as_mapping, snake_case
from .._registry.api_choice import api_at
from .._registry.hosts import BUILTIN_HOSTS
from .._registry.providers import ANY_HOST


@frozen
class Route:
    """One kind of request that carries an effort."""

    path: str  # A glob for its URL's path, in lower case.
    api: Api | None  # None if we cannot reach the place where its effort goes.
    marks: tuple[str, ...]  # The body has one of these keys.
    inside: str = ""  # The path of each model request in the body, with * for a list's items.
    given: Given = ()
    host: str | None = None  # The host to assume where the URL names none.


def _marks(api: Api) -> tuple[str, ...]:
    return (api.turns, *api.telltales, "prompt", "conversation")


_INVOKE = "*/model/*/invoke*"
# The first that fits holds. Checked 2027-01-04 against openai 3.77.0, anthropic 2.25.0,
# google-genai 3.12.0, botocore 1.45.11, mistralai 3.14.0, cohere 7.4.0 and perplexityai 0.46.1.
_ROUTES = (
    Route("*/v2/chat", CHAT, ("messages",), host="cohere-v2"),
    *(Route(path, api, _marks(api)) for api in APIS.values() for path in api.endpoints),
    # Counting tokens, and compacting.
    Route("*/messages/count_tokens", MESSAGES, ("messages",)),
    Route("*/responses/input_tokens", RESPONSES, _marks(RESPONSES)),
    Route("*/responses/compact", RESPONSES, _marks(RESPONSES), given=(("managed-context", True),)),
    Route("*:counttokens", GENERATE_CONTENT, ("generateContentRequest",), "generateContentRequest"),
    Route("*/model/*/count-tokens", CONVERSE, ("input",), "input.converse"),
    # Batches. Those that are in a file were uploaded earlier.
    Route("*/messages/batches", MESSAGES, ("requests",), "requests.*.params"),
    Route(
        "*:batchgeneratecontent",
        GENERATE_CONTENT,
        ("batch",),
        "batch.inputConfig.requests.requests.*.request",
    ),
    Route("*/batch/jobs", CHAT, ("requests", "input_files"), "requests.*.body"),
    Route("*/batches", None, ("input_file_id",)),
    Route("*/batchpredictionjobs", None, ("inputConfig",)),
    # Paths that take more than one kind of body.
    Route(_INVOKE, None, ("anthropic_version", "inferenceConfig", "schemaVersion", "messages")),
    Route("*/serving-endpoints/*/invocations", CHAT, ("messages",), host="databricks"),
    # Agents that a host runs.
    Route("*/threads/*runs", CHAT, ("assistant_id",)),
    Route("*/agents/completions", CHAT, ("messages",)),
    Route("*/v1/agent", RESPONSES, ("input",)),
    Route("*/v1/conversations*", None, ("inputs",)),
)
# Gemini's and Vertex's, Bedrock's, Azure's, and Databricks'.
_MODEL_IN_PATH = re.compile(
    r"/(?:models|tunedModels|endpoints)/(?!count-tokens:)([^/]+):\w+$|/model/(.+)/[\w-]+$"
    r"|/deployments/([^/]+)/|/serving-endpoints/([^/]+)/invocations"
)
# Any web service may have these, as /surveys/1/responses shows.
_COMMON_WORD = re.compile(r"/(?:responses|messages|interactions|batches|runs|jobs)$")
_AFTER_AN_ID = re.compile(r"/(?:\d+|[\da-f-]{16,})/\w+$")


@frozen
class Destination:
    """What a URL tells, before the body is read."""

    routes: tuple[Route, ...] = ()  # There are none if it is no model's.
    server: str = ""
    model: str | None = None  # The id in its path.
    is_known_host: bool = False
    is_surely_a_model: bool = False  # So a body that cannot be read is worth a warning.

    def route_for(self, body: Body) -> Route | None:
        """The kind of model request that a body is, if it is one."""
        endpoint = body.get("endpoint")  # A batch says what its entries are for.
        if isinstance(endpoint, str) and self.routes[0].path.startswith("*/batch"):
            return self.routes[0] if api_at(endpoint.lower()) else None
        for route in self.routes:
            if not body.keys().isdisjoint(route.marks):
                return evolve(route, api=invoked_api(body)) if route.path == _INVOKE else route
        is_named = self.is_known_host and "model" in body and not self.routes[0].inside
        return self.routes[0] if is_named else None


@lru_cache(maxsize=512)
def destination_of(url: str) -> Destination:
    """Where a POST to this URL goes."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    routes = tuple(route for route in _ROUTES if fnmatchcase(path.lower(), route.path))
    if not routes:
        return Destination()
    is_known = BUILTIN_HOSTS.locate(url[:1000]).host.name != ANY_HOST
    is_sure = is_known or not _COMMON_WORD.search(path.lower())
    if not is_sure and _AFTER_AN_ID.search(path.lower()):
        return Destination()
    found = _MODEL_IN_PATH.search(path)
    model = unquote("".join(found.groups(""))) if found else None
    return Destination(routes, parts.netloc, model, is_known, is_sure)


def requests_in(node: Any, keys: list[str], at: Path = ()) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each object at a route's `inside`, with its path as the body spells it."""
    if not keys:
        if as_mapping(node) is not NO_FIELDS:
            yield at, dict(as_mapping(node))
    elif keys[0] == "*":
        for position, item in enumerate(as_list(node)):
            yield from requests_in(item, keys[1:], (*at, position))
    else:
        for key in {keys[0], snake_case(keys[0])}:
            yield from requests_in(as_mapping(node).get(key), keys[1:], (*at, key))
