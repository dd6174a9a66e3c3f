"""Works out, once for each set of top-level keys, the endpoint and what to read from the body."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from .._apis import CHAT, MESSAGES, repair_named
from .._apis.conditions import Given, conditions_in, constant
from .._base.schema import FrozenMap
from .._base.tiers import TIERS, EffortTier, Setting
from .._body.nodes import Body, find, split
from .._body.outline import Question, Reader, Scale
from .._core.budgets import scale_for, tightest
from .._core.capabilities import Capabilities, lowest, with_facts
from .._core.formats import SAMPLING, VISIBLE, Vocabulary, resolve
from .._core.patch import questions_for
from .._registry.lookup import Endpoint, Route
from .effort_turns import held_effort_question
from .fallbacks import ENTRIES, ID_LIST, ceiling_question

# When the effort is being set, these go or stay whatever their value, which need not be read.
_ONLY_PRESENT = frozenset(SAMPLING).difference(VISIBLE)
_EITHER_API = (
    "this host may serve both Chat and Messages, and nothing tells which this body is for;"
    " pass api=, or your SDK's client as provider="
)


class Options(NamedTuple):
    """What a call says besides its body, model, tier and endpoint."""

    given: Given = ()
    ceiling: EffortTier | None = None
    can_resend: bool = False  # A refusal is not the end, so an unknown model is worth a try.


class Reading:
    """How to treat the calls that share their arguments and their body's top-level keys."""

    __slots__ = ("by_style", "endpoint", "plausible", "reader", "setting")

    def __init__(self, endpoint: Endpoint, setting: Setting | None, reader: Reader) -> None:
        self.endpoint, self.setting, self.reader = endpoint, setting, reader
        # Where the keys fit both Chat and Messages, the readings for when the turns tell which.
        self.by_style: Mapping[bool | None, Reading] | None = None
        self.plausible: tuple[str, ...] = ()  # The APIs whose SDK may be the caller.


def reading_for(
    route: Route,
    api: str | None,
    setting: Setting | None,
    keys: frozenset[str],
    options: Options,
) -> Reading:
    """The reading for the API that best fits a body with these keys."""
    best, plausible = route.apis_for(keys, api)

    def on(name: str, *doubts: str) -> Reading:
        endpoint = route.endpoint(name, doubts)
        caps = endpoint.capabilities
        if options.ceiling:
            caps = with_facts(caps, ceiling=lowest([caps.ceiling, options.ceiling]))
        if options.can_resend and setting is not None and not (caps.known or caps.tiers):
            caps = with_facts(caps, tiers=TIERS if caps.wire.level else (), off=bool(caps.wire.off))
        endpoint = evolve(endpoint, capabilities=caps)
        reader = _reader(endpoint, setting is not None, keys, options.given)
        return Reading(endpoint, setting, reader)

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


def _reader(endpoint: Endpoint, sets_effort: bool, keys: frozenset[str], given: Given) -> Reader:
    """The reader for the keys that matter here. The others only helped to tell the API."""
    caps = endpoint.capabilities
    questions, scale = _questions(caps, given), scale_for(caps)
    asked_about = {key for question in questions.values() for key in question.keys}
    showing_style = caps.shape.marks if caps.wire.protobuf else ()
    keys &= {*caps.vocabulary.watch, *asked_about, *showing_style, ENTRIES, ID_LIST}
    if ID_LIST not in keys:
        return _shared_reader(keys, sets_effort, caps.vocabulary, scale, questions)
    questions = {**questions, "fallback-ceiling": ceiling_question(endpoint.others)}
    return Reader(keys, caps.vocabulary.watch, scale, questions)


@lru_cache(maxsize=1024)
def _shared_reader(
    keys: frozenset[str],
    sets_effort: bool,
    vocabulary: Vocabulary,
    scale: Scale,
    questions: Mapping[str, Question],
) -> Reader:
    """Similar endpoints share a reader, so that mixed traffic touches little memory."""
    read = keys - _ONLY_PRESENT if sets_effort else keys
    watch = {key: vocabulary.watch[key] for key in read if key in vocabulary.watch}
    return Reader(keys, watch, scale, questions)


@lru_cache(maxsize=512)
def _questions(caps: Capabilities, given: Given) -> Mapping[str, Question]:
    """Every question that planning for this endpoint may need answered."""
    api = caps.shape
    questions = questions_for(caps, _conditions(caps))
    questions.update((name, constant(answer)) for name, answer in given if name in api.conditions)
    if api.effort_turns:
        questions["held-effort"] = held_effort_question(api.name, scale_for(caps).words)
    formats = (caps.wire, *map(resolve, caps.reads))
    if budgets := tuple(api.under_root(form.budget) for form in formats if form.under_cap):
        questions["budget-over-cap"] = _over_cap_question(budgets, caps.cap_paths)
    return FrozenMap(questions)


def _conditions(caps: Capabilities) -> Iterator[str]:
    api = caps.shape
    yield from (*caps.forbids, *caps.never, *caps.least_unless, *caps.turns_unless)
    yield from ("interleaved", "invoke-model")
    for rule in (*caps.refuses, *(repair_named(name, api).when for name in caps.history)):
        yield from conditions_in(rule)
    for kind in api.effort_turns:
        yield from kind.unless


@lru_cache(maxsize=64)
def _over_cap_question(budgets: tuple[str, ...], caps: tuple[str, ...]) -> Question:
    """Whether a budget is not below the output cap, which rounded numbers could not tell."""
    budget_paths, cap_paths = [*map(split, budgets)], [*map(split, caps)]

    def ask(body: Body) -> bool:
        for path in budget_paths:
            if isinstance(tokens := find(body, path), int | float):
                return tokens >= tightest([find(body, cap) for cap in cap_paths])
        return False

    return Question(tuple(path[0] for path in budget_paths), ask)
