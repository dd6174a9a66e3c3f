"""Finds the model requests in what a client is about to send, and translates each."""

from collections.abc import Sequence
from typing import Any

from .._apis import CHAT, MESSAGES
from .._base.notes import Code, Note
from .._base.tiers import Setting
from .._body.nodes import Path
from .._errors import ArgumentError
from .._registry.registry import Registry
from .._translate.reading import Options
from .._translate.translation import Translation
from ._link import Link
from ._model_request import ModelRequest, model_of
from ._outgoing import Outgoing
from ._routes import Route, requests_in

_OUT_OF_REACH = "its effort is in a file or a field that we cannot reach"


def context_of(link: Link, outgoing: Outgoing, route: Route) -> tuple[Any, Options]:
    """The provider and the options for the requests on a route."""
    assumed = None if outgoing.destination.is_known_host else outgoing.host or route.host
    given = route.given + outgoing.conditions() if route.api is MESSAGES else route.given
    options = link.options.plus(given) if given else link.options
    return link.provider or assumed or outgoing.url, options


def parts_of(
    link: Link, setting: Setting | None, registry: Registry, outgoing: Outgoing
) -> dict[Path, ModelRequest]:
    """Each model request in a body, by its path. Raises ArgumentError if they are out of reach."""
    destination = outgoing.destination
    try:
        body = outgoing.body = outgoing.read_body()
    except ArgumentError:
        if destination.is_surely_a_model:
            raise
        return {}
    route = destination.route_for(body) if isinstance(body, dict) else None
    if route is None:
        return {}
    found: Sequence[tuple[Path, dict[str, Any]]] = [((), body)]
    if route.inside:
        found = [*requests_in(body, route.inside.split("."))]
    if route.api is None or not found:
        raise ArgumentError(_OUT_OF_REACH)
    provider, options = context_of(link, outgoing, route)
    parts = {}
    for path, own in found:
        model = model_of(own, body, destination.model, provider, link)
        parts[path] = ModelRequest(
            link, setting, registry, own, model, provider, route.api, options
        )
    return parts


def untranslated(setting: Setting | None, outgoing: Outgoing, reason: Exception) -> Translation:
    """The account of a model request that is sent as it is."""
    destination, body = outgoing.destination, outgoing.body or {}
    model = body.get("model")
    return Translation(
        body=body,
        requested=setting,
        tier=None,
        changes=(),
        notes=(Note(Code.UNTRANSLATED, f"the request is sent as it is: {reason}"),),
        model=model if isinstance(model, str) else destination.model or "",
        provider=destination.server,
        api=(destination.routes[0].api or CHAT).name,
        guess=False,
        headers={},
    )
