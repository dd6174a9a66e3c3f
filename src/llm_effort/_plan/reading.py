"""Works out, once for each set of top-level keys, the endpoint and what to read from the body."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import TypeAlias

from .._apis import CHAT, MESSAGES, repair_named
from .._apis.conditions import conditions_in, constant
from .._body.nodes import Body, find, split
from .._body.outline import Question, Reader
from .._budgets import scale_for, tightest
from .._capabilities import Capabilities
from .._formats import SAMPLING, VISIBLE, resolve
from .._patch import questions_for
from .._registry.lookup import Endpoint, Route
from .._schema import EMPTY
from .._tiers import Setting
from .effort_turns import held_effort_question
from .fallbacks import ID_LIST, ceiling_question

# Conditions that are known from outside the body, such as from a header, with their answers.
Given: TypeAlias = tuple[tuple[str, bool], ...]

# When the effort is being set, these go or stay whatever their value, which need not be read.
_ONLY_PRESENT = frozenset(SAMPLING).difference(VISIBLE)
_EITHER_API = (
    "this host may serve both Chat and Messages, and nothing tells which this body is for;"
    " pass api=, or your SDK's client as provider="
)


class Reading:
    """How to treat the calls that share their arguments and their body's top-level keys."""

    __slots__ = ("by_style", "endpoint", "plausible", "reader", "setting")

    def __init__(
        self,
        endpoint: Endpoint,
        setting: Setting | None,
        keys: frozenset[str],
        given: Given,
    ) -> None:
        self.endpoint, self.setting = endpoint, setting
        caps = endpoint.capabilities
        questions = _questions(caps, given)
        if ID_LIST in keys:
            questions = {**questions, "fallback-ceiling": ceiling_question(endpoint.others)}
        idle = _ONLY_PRESENT if setting is not None else ()
        watch = caps.vocabulary.watch
        read = {key: watch[key] for key in keys if key in watch and key not in idle}
        self.reader = Reader(keys, read, scale_for(caps), questions)
        # Where the keys fit both Chat and Messages, the readings for when the turns tell which.
        self.by_style: Mapping[bool | None, Reading] = EMPTY
        self.plausible: tuple[str, ...] = ()


def reading_for(
    route: Route,
    api: str | None,
    setting: Setting | None,
    keys: frozenset[str],
    given: Given,
) -> Reading:
    """The reading for the API that best fits a body with these keys."""
    best, plausible = route.apis_for(keys, api)

    def on(name: str, *doubts: str) -> Reading:
        return Reading(route.endpoint(name, doubts), setting, keys, given)

    reading = on(best[0])
    if MESSAGES.name in best and CHAT.name in best:
        others = [name for name in best if name != MESSAGES.name]
        by_style: dict[bool | None, Reading] = {True: on(MESSAGES.name), False: on(others[0])}
        # Most makers' usual API is Chat, which is then no doubtful guess.
        if route.host.relays and route.maker_api == MESSAGES.name:
            reading = on(best[0], _EITHER_API)
        reading.by_style = by_style
    reading.plausible = plausible
    return reading


@lru_cache(maxsize=256)
def _questions(caps: Capabilities, given: Given) -> Mapping[str, Question]:
    """Every question that planning for this endpoint may need answered."""
    api = caps.shape
    questions = questions_for(caps, _conditions(caps))
    questions.update((name, constant(answer)) for name, answer in given if name in api.conditions)
    if api.effort_turns:
        questions["held-effort"] = held_effort_question(caps, scale_for(caps))
    formats = (caps.wire, *map(resolve, caps.reads))
    if budgets := [split(api.under_root(form.budget)) for form in formats if form.under_cap]:
        ask = partial(_is_over_cap, budgets, [*map(split, caps.cap_paths)])
        questions["budget-over-cap"] = Question(tuple(path[0] for path in budgets), ask)
    return questions


def _conditions(caps: Capabilities) -> Iterator[str]:
    api = caps.shape
    yield from (*caps.forbids, *caps.never, *caps.least_unless, *caps.turns_unless)
    yield from ("interleaved", "invoke-model")
    for rule in (*caps.refuses, *(repair_named(name, api).when for name in caps.history)):
        yield from conditions_in(rule)
    for kind in api.effort_turns:
        yield from kind.unless


def _is_over_cap(budgets: list[tuple[str, ...]], caps: list[tuple[str, ...]], body: Body) -> bool:
    cap = tightest([find(body, path) for path in caps])
    return any(isinstance(n := find(body, path), int | float) and n >= cap for path in budgets)
