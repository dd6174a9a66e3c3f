"""Finds the model requests in what a client is about to send, and translates each."""

from collections.abc import Sequence
from typing import Any

from .._apis import CHAT, MESSAGES
from .._base.errors import ArgumentError
from .._base.notes import Code, Note
from .._base.schema import EMPTY
from .._base.tiers import Setting
from .._body.edits import rewrite
from .._body.nodes import Path
from .._registry.registry import Registry, tables_of
from .._translate.functions import plan_of, reading_of
from .._translate.reading import Options
from .._translate.translation import Translation
from ._link import BLOCK, Link
from ._model_request import ModelRequest, model_of
from ._outgoing import Outgoing
from ._routes import Route, requests_in

_OUT_OF_REACH = "its effort is in a file or a field that we cannot reach"


def usual_request(
    link: Link, setting: Setting | None, registry: Registry, outgoing: Outgoing
) -> Any:
    """The request to send if there is nothing to weigh, report or remember, and else None.

    Most calls are like that, and a `ModelRequest` for each would double what we add to them.
    """
    destination = outgoing.destination
    api = destination.usual_api
    if api is None or link.on_request or link.unreadable.values or BLOCK.get():
        return None
    try:
        body = outgoing.body = outgoing.read_body()
        if type(body) is not dict or api.turns not in body:
            return None
        if api.threads and api.threads.key in body:
            return None
        provider, options = _context(link, outgoing, destination.routes[0])
        model: Any = body.get("model")
        if destination.model or type(model) is not str:
            model = model_of(body, body, destination.model, provider, link)
        tables = tables_of(registry)
        reading = reading_of(body, model, setting, provider, api.name, tables, options)
        plan, edits = plan_of(body, reading, tables)
        is_contested = plan.replaces_own_effort and setting is not None and not link.override
        if plan.warning or plan.headers or is_contested:
            return None
        translated = rewrite(body, edits)
        return outgoing.rebuilt(translated if translated != body else None, EMPTY)
    except ArgumentError:  # The long way reports it.
        return None


def _context(link: Link, outgoing: Outgoing, route: Route) -> tuple[Any, Options]:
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
        body = outgoing.body = outgoing.body or outgoing.read_body()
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
    provider, options = _context(link, outgoing, route)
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
