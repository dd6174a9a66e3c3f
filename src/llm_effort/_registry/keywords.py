"""The keyword arguments of a row and of a host, for type checkers. A test ties them to the schema.

Values are checked when they are given, so a field's type here is only as narrow as is useful.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from typing_extensions import TypedDict

from .._base.tiers import TierLike
from .._core.formats import Format

type _Words = Collection[str] | None
type _Tiers = Collection[TierLike] | None
type _Table = Mapping[Any, Any] | None
type _Format = str | Format | Mapping[str, Any]


class RowFields(TypedDict, total=False):
    """The fields of `register_model`. docs/row-fields.md explains each."""

    provider: str | None
    like: str | None
    tiers: _Tiers
    ceiling: TierLike | None
    aliases: _Table
    spellings: _Table
    lacks: _Tiers
    reasons: bool | None
    off: bool | None
    least: str | int | None
    least_unless: _Words
    default: TierLike | None
    off_by_default: bool | None
    budgets: str | _Table
    min_budget: int | None
    max_budget: int | None
    with_level: bool | None
    implied_budget: int | None
    needs_room: _Table
    format: _Format | None
    reads: Collection[_Format] | None
    cap: str | None
    keeps: _Words
    rejects: _Words
    tolerates: _Words
    off_refuses: _Tiers
    refuses: _Table
    allows: _Table
    pins: _Table
    forbids: _Words
    never: _Words
    outranked_by: _Words
    turns_unless: _Words
    history: _Words
    usual: _Words
    open_weights: bool | None
    on: _Table
    family: str | None
    sample: str | None
    source: str | None
    checked: str | date | None


class HostFields(TypedDict, total=False):
    """The fields of `register_provider`. docs/adding-a-host.md explains each."""

    like: str | None
    format: _Format | None
    names: _Words
    urls: _Words
    ids: _Words
    apis: _Table
    url_paths: _Table
    defaults: _Table
    models: Sequence[Mapping[str, Any]] | None
    gateway: bool | None
    off_for_any: bool | None
    relays: bool | None
    forwards: bool | None
    passes_fields: bool | None
    many_servers: bool | None
    deployments: bool | None
    upstream_segment: int | None
    betas_in_body: bool | None
    sdk_keywords: _Words
    source: str | None
    checked: str | date | None
