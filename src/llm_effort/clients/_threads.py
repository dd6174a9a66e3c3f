"""Threads: conversations that the host keeps, and whose effort and betas may never change.

A request names its thread only by the id of the last response, so that id is read from each.
"""

import json
import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from attrs import evolve

from .._apis import Api
from .._apis.conditions import Given
from .._base.notes import Code, Note
from .._base.tiers import Setting, setting_name, tier_of_setting
from .._body.changes import Change
from .._body.nodes import Body, find
from .._translate.translation import Translation
from ._link import Link

# A whole response, or else a stream's first event that has data.
_FIRST_JSON = re.compile(rb"\A\s*(\{.*\})\s*\Z|^data: ?(\{[^\n]*\"id\"[^\n]*\})\r?\n", re.S | re.M)


class Thread(NamedTuple):
    """How a thread's last request was sent. Only the fields that must not change are kept."""

    setting: Setting | None
    tier: Setting | None
    own: dict[str, Any]
    sent: dict[str, Any]
    changes: tuple[Change, ...]
    headers: dict[str, str]
    given: Given

    @classmethod
    def like(
        cls, sent: Translation, setting: Setting | None, own: Body, api: Api, betas: Sequence[str]
    ) -> Self:
        """The thread that an accepted request belongs to."""
        fixed = api.threads.fixed if api.threads else ()
        has_beta = api.effort_turns[0].beta in betas
        return cls(
            setting,
            sent.tier,
            {key: own.get(key) for key in fixed},
            {key: sent.body[key] for key in fixed if key in sent.body},
            tuple(change for change in sent.changes if change.path.split(".")[0] in fixed),
            sent.headers,
            () if has_beta else (("thread-without-turns", True),),
        )

    def holding(self, fresh: Translation, has_effort_turns: bool) -> Translation:
        """A translation, with what the thread has fixed in place of what it would send."""
        rest = {key: value for key, value in fresh.body.items() if key not in self.own}
        changes = (change for change in fresh.changes if change.path.split(".")[0] not in self.own)
        tier, notes = fresh.tier, fresh.notes
        is_changed = any(fresh.body.get(key) != self.sent.get(key) for key in self.own)
        if is_changed and not has_effort_turns:
            tier = self.tier
        if tier is not fresh.tier:
            is_above = tier and tier_of_setting(tier) > tier_of_setting(fresh.tier or False)
            text = f"its thread holds it at {setting_name(tier)}; only a new thread can change that"
            notes = (*notes, Note(Code.OVER_CEILING if is_above else Code.OUTRANKED, text))
        return evolve(
            fresh,
            body={**rest, **self.sent},
            tier=tier,
            changes=(*self.changes, *changes),
            notes=notes,
            headers={**self.headers},
        )


def thread_of(own: Body, api: Api, link: Link) -> Thread | None:
    """The thread that a request continues, if this link has seen it and the caller kept to it."""
    previous = api.threads and find(own, (api.threads.key, api.threads.previous))
    thread: Thread | None = link.threads.values.get(previous) if type(previous) is str else None
    return thread if thread and all(own.get(k) == v for k, v in thread.own.items()) else None


def remember_thread(answer: Any, thread: Thread, link: Link) -> None:
    """File a thread under its response's id. A stream's is noted as the caller reads it."""
    seen = bytearray()

    def keep(message: object) -> bool:
        name = find(message, ("id",)) or find(message, ("message", "id"))
        link.threads.put(str(name), thread)
        return True

    def read(chunk: bytes) -> bool:
        seen.extend(chunk)
        found = _FIRST_JSON.search(seen)
        try:
            return found is not None and keep(json.loads(found[1] or found[2]))
        except ValueError, RecursionError:  # A chunk may end in a brace before the body does.
            return False

    # The SDKs return a parsed message, a stream or a raw response, and httpx its own response.
    response = getattr(answer, "http_response", None) or getattr(answer, "response", answer)
    if not hasattr(response, "iter_bytes"):
        keep(answer)
    elif response.is_stream_consumed:
        read(response.content)
    else:
        _tap(response, read)


def _tap(response: Any, read: Callable[[bytes], bool]) -> None:
    """Show `read` each decoded chunk of an HTTP response, until it has seen enough."""
    chunks, async_chunks = response.iter_bytes, response.aiter_bytes

    def tapped(*args: Any, **kwargs: Any) -> Iterator[bytes]:
        is_done = False
        for chunk in chunks(*args, **kwargs):
            is_done = is_done or read(chunk)
            yield chunk

    async def tapped_async(*args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        is_done = False
        async for chunk in async_chunks(*args, **kwargs):
            is_done = is_done or read(chunk)
            yield chunk

    response.iter_bytes, response.aiter_bytes = tapped, tapped_async
