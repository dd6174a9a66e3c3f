"""One call's `FinalRequestOptions`, with the settings of its client."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from ..._apis.anthropic import CONDITION_HEADERS, conditions_in_headers
from ..._apis.conditions import Given
from ..._base.cache import Cache
from ..._body.nodes import as_list, as_mapping
from ..._body.text import parsed
from ..._errors import ArgumentError
from ..._translate.kwargs import is_sentinel, without_sentinels
from .._outgoing import Outgoing
from .._routes import Destination, destination_of

_SETTINGS = "_llm_effort_settings"


@frozen
class Settings:
    """What a client's base URL and headers mean, as the SDK is slow to give either."""

    base_url: object
    custom_headers: object
    conditions: Given
    places: Cache[tuple[str, Destination]]  # The whole URL and its meaning, for each path.
    ways: Cache[Any]  # The shortcut fills this.


def settings_of(client: Any) -> Settings:
    """A client's settings as they now stand."""
    kept: Settings | None = client.__dict__.get(_SETTINGS)
    if kept and kept.base_url is client.base_url and kept.custom_headers == client._custom_headers:
        return kept
    conditions = conditions_in_headers(_lowered(client.default_headers))
    kept = Settings(client.base_url, dict(client._custom_headers), conditions, Cache(32), Cache(32))
    client.__dict__[_SETTINGS] = kept
    return kept


def condition_headers(headers: Mapping[str, Any] | None) -> tuple[tuple[str, str], ...]:
    """Those of a call's own headers that may change what its body means."""
    found: tuple[tuple[str, str], ...] = ()
    for name, value in headers.items() if headers else ():
        if type(value) is str and name.lower() in CONDITION_HEADERS:
            found += ((name, value),)
    return found


def body_in(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords with `extra_body` laid over them, as the SDK would send them."""
    data, extra = fields["json_data"], fields.get("extra_json")
    if fields.get("files") or not (type(data) is dict or isinstance(data, Mapping)):
        raise ArgumentError("its body is not JSON that the SDK has yet to serialise")
    return without_sentinels({**data, **extra} if extra else data)


def put_body(fields: dict[str, Any], body: dict[str, Any]) -> None:
    """Change options in place. The SDK made them for this call, and a copy is slow."""
    fields["json_data"], fields["extra_json"] = body, None


def _place_of(url: str, base: Any) -> tuple[str, Destination]:
    path = url.partition("?")[0]
    if "://" not in path:
        path = f"{base.scheme}://{base.netloc.decode()}{base.path}{path.lstrip('/')}"
    return path, destination_of(path)


def _lowered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    headers = {name.lower(): value for layer in layers for name, value in layer.items()}
    return {name: value for name, value in headers.items() if not is_sentinel(value)}


class RequestOptions(Outgoing):
    """A call as an exchange sees it."""

    _refused: Any = None

    def __init__(self, client: Any, options: Any) -> None:
        kept, url = settings_of(client), options.url
        self._client, self.original, self._settings = client, options, kept
        place = kept.places.get(url) or kept.places.put(url, _place_of(url, kept.base_url))
        self.url, self.destination = place

    def read_body(self) -> Any:
        return body_in(self.original.__dict__)

    def headers(self) -> Mapping[str, Any]:
        return _lowered(self._client.default_headers, self.original.headers or {})

    def conditions(self) -> Given:
        has_own = condition_headers(self.original.headers)
        return super().conditions() if has_own else self._settings.conditions

    def rebuilt(self, body: dict[str, Any] | None, headers: Mapping[str, str]) -> Any:
        options = self.original
        if self.body is None:
            return options
        body = self.body if body is None else body
        if self._refused is None and not headers:
            put_body(options.__dict__, body)
            return options
        update: dict[str, Any] = {"json_data": body, "extra_json": None}
        if self._refused is not None:
            update |= {"json_data": _refilled(body, self._refused), "idempotency_key": None}
        if headers:
            others = {k: v for k, v in (options.headers or {}).items() if k.lower() not in headers}
            spelled = {name.lower(): name for name in self._client.default_headers}
            update["headers"] = others | {spelled.get(k, k): v for k, v in headers.items()}
        return (getattr(options, "model_copy", None) or options.copy)(update=update)

    def refusal_in(self, answer: Any) -> tuple[object, object]:
        if not isinstance(answer, Exception):
            return 200, None
        if self._refused is None:
            self._refused = answer
        return getattr(answer, "status_code", None), answer


def _refilled(body: dict[str, Any], first_refusal: Any) -> dict[str, Any]:
    """The first attempt used up any generator deep in the body, so its items are read back."""
    spent = [key for key, value in body.items() if _holds_an_iterator(value)]
    sent = parsed(first_refusal.request.content) if spent else {}
    return body | {key: sent[key] for key in spent}


def _holds_an_iterator(node: object) -> bool:
    inner = (*as_list(node), *as_mapping(node).values())
    return isinstance(node, Iterator) or any(map(_holds_an_iterator, inner))
