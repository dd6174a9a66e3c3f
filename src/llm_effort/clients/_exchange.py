"""One call of an attached client: what to send first, and what to send after each refusal.

It does no I/O, so every adapter and the transport share it, sync or async.
"""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from .._apis import CHAT, MESSAGES
from .._apis.anthropic import BETA_HEADER, betas_in, conditions_in_headers
from .._base.errors import ArgumentError, StrictError
from .._base.notes import Code, Note
from .._base.warn import warn_in_program
from .._body.edits import Edit, Tree, rewrite
from .._body.nodes import Path
from .._translate.translation import Translation
from ._link import Link
from ._model_request import ModelRequest, model_of
from ._outgoing import Outgoing
from ._routes import Destination, Route, destination_of, requests_in

MAX_REMEDIES = 4
REFUSED = (400, 422)
# Some servers crash on a level that they lack. Only a known wording tells that from an outage.
CURABLE = (*REFUSED, 500)
_OUT_OF_REACH = "its effort is in a file or a field that we cannot reach"


class Exchange:
    """`request` is what to send now. `parts` are the model requests in its body, by path."""

    def __init__(
        self,
        link: Link,
        outgoing: Outgoing,
        server: str,
        body: Any,
        parts: Mapping[Path, ModelRequest],
    ) -> None:
        self._link, self._outgoing, self._body, self._parts = link, outgoing, body, parts
        self.server = server
        self._answers: list[Any] = []
        self._own_attempt: int | None = None  # The one that was the caller's request, unchanged.
        self._has_fallen_back = False
        self.request = self._next_request()

    def goes_on_after(self, answer: Any) -> bool:
        """Take what the client returned or raised, and say whether there is more to send."""
        self._answers.append(answer)
        status, error = self._outgoing.refusal_in(answer)
        if status not in CURABLE:
            self._own_attempt = None  # What matters now is this answer, and no earlier refusal.
            for part in self._parts.values() if status in range(200, 300) else ():
                part.succeeded(self._outgoing, answer)
            return False
        if self._has_fallen_back:
            return False
        if not (self._recovers(error) or (status in REFUSED and self._falls_back())):
            return False
        self.request = self._next_request()
        return True

    def outcome(self) -> Any:
        """Return or raise the last answer. Of several refusals, it is that of the caller's own."""
        answer = self._answers[-1 if self._own_attempt is None else self._own_attempt]
        self._answers.clear()  # An error's traceback leads back here.
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _recovers(self, error: object) -> bool:
        """An error about a batch does not say which model it speaks of, so it has no remedy."""
        part, left = self._parts.get(()), MAX_REMEDIES - len(self._answers)
        return part is not None and left >= 0 and part.recovers(error, is_last_try=left == 0)

    def _falls_back(self) -> bool:
        """Go back to the caller's own request, once, if that is within the ceiling."""
        parts = self._parts.values()
        if self._own_attempt is not None or not all(part.own_is_allowed() for part in parts):
            return False
        for part in parts:
            part.fall_back()
        self._has_fallen_back = True
        return True

    def _next_request(self) -> Any:
        """Make the request from the parts as they stand, and report it."""
        parts = self._parts.values()
        body, headers = self._whole_body(), self._further_headers()
        if body is None and BETA_HEADER not in headers and self._own_attempt is None:
            self._own_attempt = len(self._answers)
        request = self._outgoing.rebuilt(body, headers)
        for warning in dict.fromkeys([part.warning for part in parts if part.warning]):
            _tell(self._link, warning)
        if self._link.on_request:
            for part in parts:
                self._link.on_request(part.translation())
        return request

    def _whole_body(self) -> dict[str, Any] | None:
        """The body with each part in its place, or None if all are as the caller wrote them."""
        edits: Tree = {}
        for path, part in self._parts.items():
            if part.body != part.own:
                if not path:
                    return part.body
                _put(edits, path, part.body)
        return rewrite(self._body, edits) if edits else None

    def _further_headers(self) -> dict[str, str]:
        needed = [beta for part in self._parts.values() for beta in part.betas]
        if not (needed or self._answers):
            return {}
        given, headers = self._outgoing.headers(), {}
        own = betas_in(given)
        if not {*needed} <= {*own}:
            headers[BETA_HEADER] = ",".join(dict.fromkeys([*own, *needed]))
        for name, key in given.items() if self._answers else ():
            # Under the old key, a host would answer with the old refusal.
            if name.endswith("idempotency-key") and isinstance(key, str):
                headers[name] = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{key} {len(self._answers)}"))
        return headers


def _put(edits: Tree, path: Path, value: object) -> None:
    """Add an edit to a tree in place, which keeps a batch of many entries linear."""
    for key in path[:-1]:
        edits = edits.setdefault(key, {})
    edits[path[-1]] = Edit(value, "")


def open_exchange(link: Link, outgoing: Outgoing) -> Exchange | None:
    """The exchange for a request, or None if it is for no model."""
    destination: Any = destination_of(outgoing.url)
    setting = link.setting()
    body: Any = None
    route = destination.routes[0]
    try:
        body = outgoing.body()
        route = destination.route_for(body) if isinstance(body, dict) else None
        if route is None:
            return None
        parts = _parts_of(link, setting, outgoing, destination, route, body)
        return Exchange(link, outgoing, destination.server, body, parts)
    except ArgumentError as reason:
        if body is None and not destination.is_surely_a_model:
            return None
        note = Note(Code.UNTRANSLATED, f"the request is sent as it is: {reason}")
    _tell(link, note)
    if link.on_request:
        model = body.get("model") if isinstance(body, dict) else None
        link.on_request(
            Translation(
                body=body or {},
                requested=setting,
                tier=None,
                changes=(),
                notes=(note,),
                model=model if isinstance(model, str) else destination.model or "",
                provider=destination.server,
                api=(route.api or CHAT).name,
                guess=False,
                headers={},
            )
        )
    return Exchange(link, outgoing, destination.server, body, {})


def _parts_of(
    link: Link,
    setting: Any,
    outgoing: Outgoing,
    destination: Destination,
    route: Route,
    body: dict[str, Any],
) -> dict[Path, ModelRequest]:
    """Translate each model request in a body."""
    found: Sequence[tuple[Path, dict[str, Any]]] = [((), body)]
    if route.inside:
        found = [*requests_in(body, route.inside.split("."))]
    if route.api is None or not found:
        raise ArgumentError(_OUT_OF_REACH)
    assumed = None if destination.is_known_host else outgoing.host or route.host
    provider = link.provider or assumed or outgoing.url
    given = route.given
    if route.api is MESSAGES:
        given += conditions_in_headers(outgoing.headers())
    options = link.options._replace(given=link.options.given + given) if given else link.options
    parts = {}
    for path, own in found:
        model = model_of(own, body, destination.model, provider, link)
        parts[path] = ModelRequest(link, setting, own, model, provider, route.api, options)
    return parts


def _tell(link: Link, text: str) -> None:
    if link.strict:
        raise StrictError(text)
    warn_in_program(text)
