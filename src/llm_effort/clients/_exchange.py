"""One call of an attached client: what to send first, and what to send after each refusal.

It does no I/O, so every adapter and the transport share it, sync or async.
"""

import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._apis.anthropic import BETA_HEADER, betas_in
from .._base.schema import EMPTY
from .._base.tiers import Setting
from .._base.warn import warn_in_program
from .._body.edits import Edit, Tree, rewrite
from .._body.nodes import Path
from .._errors import ArgumentError, StrictError
from .._registry.registry import Registry
from ._link import Link
from ._model_request import ModelRequest
from ._opening import parts_of, untranslated
from ._outgoing import Outgoing

MAX_REMEDIES = 4
REFUSED = (400, 422)
# Some servers crash on a level that they lack. Only a known wording tells that from an outage.
CURABLE = (*REFUSED, 500)
_SUCCESS = frozenset(range(200, 300))

type Parts = Mapping[Path, ModelRequest]  # The model requests in a body, by their paths.


class Begun(NamedTuple):
    """What an adapter has asked of the link, and the error if it has sent the first attempt."""

    setting: Setting | None
    registry: Registry
    error: Exception | None


class Exchange:
    """`request` is what to send now, until the exchange `is_over`."""

    is_over = False
    _own_attempt: int | None = None  # The one that was the caller's request, unchanged.
    _has_fallen_back = False
    _answers: tuple[Any, ...] = ()

    def __init__(self, link: Link, outgoing: Outgoing, begun: Begun | None) -> None:
        self._link, self._outgoing = link, outgoing
        self.layer, self.server = outgoing.layer, outgoing.destination.server
        setting, registry, error = begun or (link.setting(), link.registry, None)
        self._open(setting, registry)
        if error is not None:
            self.take(error)

    def _open(self, setting: Setting | None, registry: Registry) -> None:
        """Translate each model request in the body, or say why that cannot be done."""
        link, outgoing = self._link, self._outgoing
        try:
            self._parts = parts_of(link, setting, registry, outgoing)
            self.request = self._next_request(self._parts)
            return
        except ArgumentError as reason:
            account = untranslated(setting, outgoing, reason)
        _tell(link, account.notes[0])
        if link.on_request:
            link.on_request(account)
        self._parts = {}
        self.request = self._next_request(self._parts)

    def take(self, answer: Any) -> None:
        """Take what the client returned or raised, and make the next request if there is one."""
        self._answers += (answer,)
        self.is_over = not self._goes_on_after(answer)

    def _goes_on_after(self, answer: Any) -> bool:
        parts = self._parts
        status, error = self._outgoing.refusal_in(answer)
        if status not in CURABLE:
            self._own_attempt = None  # What matters now is this answer, and no earlier refusal.
            for part in parts.values() if status in _SUCCESS else ():
                part.succeeded(self._outgoing, answer)
            return False
        if self._has_fallen_back:
            return False
        if not (self._recovers(parts, error) or (status in REFUSED and self._falls_back(parts))):
            return False
        self.request = self._next_request(parts)
        return True

    def outcome(self) -> Any:
        """Return or raise the last answer. Of several refusals, it is that of the caller's own."""
        answer = self._answers[-1 if self._own_attempt is None else self._own_attempt]
        self._answers = ()  # An error's traceback leads back here.
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _recovers(self, parts: Parts, error: object) -> bool:
        """An error about a batch does not say which model it speaks of, so it has no remedy."""
        part, left = parts.get(()), MAX_REMEDIES - len(self._answers)
        return part is not None and left >= 0 and part.recovers(error, is_last_try=left == 0)

    def _falls_back(self, parts: Parts) -> bool:
        """Go back to the caller's own request, once, if that is within the ceiling."""
        if self._own_attempt is not None or not all(p.own_is_allowed() for p in parts.values()):
            return False
        for part in parts.values():
            part.fall_back()
        self._has_fallen_back = True
        return True

    def _next_request(self, parts: Parts) -> Any:
        """Make the request from the parts as they stand, and report it."""
        changed = {path: part.body for path, part in parts.items() if part.body != part.own}
        body = _with_parts(self._outgoing.body, changed) if changed else None
        betas = [*part.betas for part in parts.values()]
        headers = self._further_headers(betas) if betas or self._answers else EMPTY
        request = self._outgoing.rebuilt(body, headers)
        if body is None and BETA_HEADER not in headers and self._own_attempt is None:
            self._own_attempt = len(self._answers)
        for warning in dict.fromkeys([part.warning for part in parts.values() if part.warning]):
            _tell(self._link, warning)
        if self._link.on_request:
            for part in parts.values():
                self._link.on_request(part.translation())
        return request

    def _further_headers(self, needed: list[str]) -> dict[str, str]:
        given, headers = self._outgoing.headers(), {}
        own = betas_in(given)
        if not {*needed} <= {*own}:
            headers[BETA_HEADER] = ",".join(dict.fromkeys([*own, *needed]))
        for name, key in given.items() if self._answers else ():
            # Under the old key, a host would answer with the old refusal.
            if name.endswith("idempotency-key") and isinstance(key, str):
                headers[name] = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{key} {len(self._answers)}"))
        return headers


def _with_parts(body: Any, parts: Mapping[Path, dict[str, Any]]) -> Any:
    """A body with these parts in their places."""
    if () in parts:
        return parts[()]
    edits: Tree = {}
    for path, part in parts.items():
        node = edits  # Each is added in place, which keeps a batch of many entries linear.
        for key in path[:-1]:
            node = node.setdefault(key, {})
        node[path[-1]] = Edit(part, "")
    return rewrite(body, edits)


def _tell(link: Link, text: str) -> None:
    if link.strict:
        raise StrictError(text)
    warn_in_program(text)
