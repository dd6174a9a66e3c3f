"""Tells an agent what to append to its history so that a change of effort keeps the cache."""

from copy import deepcopy
from typing import Any

from .._apis import ApiName
from .._apis.turns import MODEL_ROLES, find_effort_turns
from .._base.tiers import SettingLike, TierLike
from .._body.edits import Edit, nest, rewrite
from .._body.nodes import Body, as_body, as_list, as_mapping
from .._registry.providers import ANY_HOST
from .._registry.registry import Registry, tables_of
from .effort_turns import setting_in, takes_effort_turns, turn_word
from .functions import reading_of, request_of
from .kwargs import as_wire_body
from .own_effort import asked_for
from .reading import options_for
from .request import Request


def effort_turns(
    body: Body,
    model: str,
    tier: SettingLike | None,
    *,
    provider: object = None,
    api: ApiName | None = None,
    registry: Registry | None = None,
    ceiling: TierLike | None = None,
) -> list[dict[str, Any]]:
    """What to append to the history, before the next user turn, to continue at this effort.

    `body` is the request or the SDK's keyword arguments, with the history so far. The result is
    empty if nothing changes, or if this endpoint or this point of the conversation takes no such
    turn. A conversation's first call returns one, which fixes its top-level effort.
    """
    tables = tables_of(registry)
    body = as_wire_body(as_body(body), tables)
    reading = reading_of(body, model, tier, provider, api, tables, options_for(registry, ceiling))
    request, setting = request_of(body, reading), reading.setting
    if setting is None or setting is False or not takes_effort_turns(request):
        return []
    shape, outline = request.caps.shape, request.outline
    kind, turns = shape.effort_turns[0], as_list(body.get(shape.turns))
    held = outline.answers["held-effort"]
    # Where the table is not sure that they work, it only continues what the caller has begun.
    is_certain = request.is_sure and request.endpoint.host.name != ANY_HOST
    if not (held or is_certain) or request.find("refused", "reasoning"):
        return []
    if turns and shape.awaits_tool and shape.awaits_tool(as_mapping(turns[-1])):
        return []
    if not kind.may_be_adjacent and find_effort_turns(turns[-1:], (kind,)):
        return []

    word = turn_word(setting, request)
    is_partial = any(body.get(key) for key in kind.unseen_after)
    if word is None or word == _word_in_force(request, turns, is_partial):
        return []
    return [rewrite(deepcopy(dict(kind.blank)), nest(kind.effort, Edit(word, "")))]


def _word_in_force(request: Request, turns: Any, is_partial: bool) -> str | None:
    """The effort that the conversation is at, if the body shows it and it has begun."""
    held = request.outline.answers["held-effort"]
    if held and held.has_native:
        return turn_word(setting_in(held.last, request.caps), request)
    asked = asked_for(request)
    has_begun = any(as_mapping(turn).get("role") in MODEL_ROLES for turn in turns)
    return turn_word(asked.setting, request) if asked and has_begun and not is_partial else None
