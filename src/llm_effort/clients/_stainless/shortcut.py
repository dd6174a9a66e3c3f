"""The short way for a usual call, which has nothing to weigh, report or remember.

Most calls are like that, and an exchange for each would double what we add to them. Any other
call, and any that fails, is handed over to one.
"""

from typing import Any

from attrs import frozen

from ..._apis import Api
from ..._base.tiers import Setting
from ..._body.edits import rewrite
from ..._errors import ArgumentError
from ..._registry.registry import Registry, tables_of
from ..._translate.functions import plan_of, reading_of
from .._exchange import Begun
from .._hooks import Arguments
from .._link import BLOCK, Link
from .._model_request import model_of
from .._opening import context_of
from .._outgoing import Layer
from .._sending import UNDER_WAY
from .options import RequestOptions, body_in, condition_headers, put_body, settings_of


@frozen
class _Way:
    """What a link's calls share if they have the same client, path and conditions."""

    api: Api | None  # None unless each body is one request to a model.
    server: str = ""
    model: str | None = None  # The id in the path.
    provider: Any = None
    options: Any = None


def _new_way(link: Link, outgoing: RequestOptions) -> _Way:
    to = outgoing.destination
    if not to.routes or to.routes[0].inside:
        return _Way(None)
    return _Way(to.routes[0].api, to.server, to.model, *context_of(link, outgoing, to.routes[0]))


class Shortcut:
    """Translates a usual call's options in place. They are then `request`, which is else None."""

    layer = Layer.SDK
    request: Any = None
    error: Exception | None = None  # What the client raised for it.
    _read: tuple[dict[str, Any], dict[str, Any]] | None = None  # The options' fields and the body.
    _asked: tuple[Setting | None, Registry] | None = None  # A tier's function is called only once.

    def __init__(self, link: Link, client: Any, args: Arguments) -> None:
        if len(args) != 2 or link.on_request or link.unreadable.values:
            return
        fields = args[1].__dict__
        if fields["method"] != "post" or BLOCK.get() or UNDER_WAY.get():
            return
        ways, headers = settings_of(client).ways, fields["headers"]
        key = (fields["url"], link.provider, link.options, condition_headers(headers))
        way = ways.get(key) or ways.put(key, _new_way(link, RequestOptions(client, args[1])))
        if (api := way.api) is None:
            return

        try:
            own = body_in(fields)
        except ArgumentError:  # The exchange reports it.
            return
        self._read = fields, own
        if api.turns not in own or (api.threads and api.threads.key in own):
            return

        setting, registry = self._asked = link.setting(), link.registry
        tables = tables_of(registry)
        model: Any = own.get("model")
        try:
            if way.model or type(model) is not str:
                model = model_of(own, own, way.model, way.provider, link)
            reading = reading_of(own, model, setting, way.provider, api.name, tables, way.options)
            plan, edits = plan_of(own, reading, tables)
        except ArgumentError:
            return
        is_contested = plan.replaces_own_effort and setting is not None and not link.override
        if not (plan.warning or plan.headers or is_contested):
            put_body(fields, rewrite(own, edits))
            self.request, self.server = args[1], way.server

    def hand_over(self) -> Begun | None:
        """Put the caller's own body back, and give what an exchange must go on from."""
        if self._read:
            put_body(*self._read)  # As it was read, which has used up any generator in it.
        error, self.error = self.error, None  # Its traceback leads back here.
        return Begun(*self._asked, error) if self._asked else None
