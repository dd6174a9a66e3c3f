"""Tells which API a request is for, from its URL's path and its top-level keys.

Effort fields never count, as they may be left from another host.
"""

from collections.abc import Iterable, Set
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from .._apis import APIS, Api
from .providers import Provider


class ApiChoice(NamedTuple):
    """The APIs that fit a request equally well, the most usual first."""

    best: tuple[str, ...]
    # Those that fit as well until the URL's path is taken as a hint. An SDK of any may be calling.
    plausible: tuple[str, ...]


def _fits(path: str, globs: Iterable[str]) -> bool:
    return bool(path) and any(fnmatchcase(path, glob) for glob in globs)


@lru_cache(maxsize=256)
def api_at(path: str) -> Api | None:
    """The API that a request's whole URL is for, given its path in lower case."""
    return next((api for api in APIS.values() if _fits(path.rstrip("/"), api.endpoints)), None)


def choose_api(
    keys: Set[str], host: Provider, path: str, usual: tuple[str, ...], only: tuple[str, ...]
) -> ApiChoice:
    """Rank the host's APIs. `usual` are the model's own, and `only` all that its client speaks."""
    if named := api_at(path):
        return ApiChoice((named.name,), (named.name,))

    def is_named(api: Api) -> bool:
        its = host.url_paths.get(api.name, "")  # The SDKs print a base URL with a closing slash.
        return _fits(path, [*api.base_paths, its, f"{its}/" if its else ""])

    def is_told(api: Api) -> bool:
        return not keys.isdisjoint(api.telltales)

    candidates = [APIS[name] for name in dict.fromkeys([*usual, *host.apis])]
    if not any(api.turns in keys and is_told(api) for api in candidates):
        # The request may be for an API that the table does not list on this host.
        candidates += [api for api in APIS.values() if is_told(api) or is_named(api)]
    if only:
        candidates = [api for api in candidates if api.name in only] or [APIS[only[0]]]
    has_turns = any(api.turns in keys for api in APIS.values())

    def evidence(api: Api) -> tuple[bool, bool, int]:
        """Holding the turns counts above all, then being named by the path, then the keys."""
        holds_turns = api.turns in keys or not has_turns
        marks = sum(key in keys for key in api.marks) + 2 * sum(k in keys for k in api.telltales)
        incomplete = host.relays and not keys >= {*api.requires}
        return holds_turns, is_named(api), marks - incomplete

    def hinted(api: Api) -> tuple[bool, bool, int]:
        holds_turns, named, marks = evidence(api)
        return holds_turns, named, marks + _fits(path, api.hint_paths)

    def best_by(scores: dict[str, tuple[bool, bool, int]]) -> tuple[str, ...]:
        return tuple(name for name, score in scores.items() if score == max(scores.values()))

    best = best_by({api.name: hinted(api) for api in candidates})
    return ApiChoice(best, (*best, *best_by({api.name: evidence(api) for api in candidates})))
