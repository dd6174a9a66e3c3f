"""Works out, once for each set of top-level keys, the endpoint and what to read from the body."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from attrs import evolve, frozen

from .._apis import APIS, CHAT, MESSAGES, repair_named
from .._apis.conditions import CONDITIONS, Given, constant, words_in
from .._base.schema import EMPTY
from .._base.tiers import TIERS, EffortTier, Setting, parse_ceiling
from .._body.outline import Question, Reader
from .._core.capabilities import Capabilities, lowest, with_facts
from .._core.formats import SAMPLING, TABLE, Vocabulary
from .._errors import ArgumentError
from .._registry.endpoints import Endpoint
from .._registry.lookup import Route
from .effort_turns import held_effort_question
from .rules.ceiling import case_twin_question
from .rules.fallbacks import ENTRIES, ID_LIST, models_question


@frozen(eq=False, repr=False)
class Options:
    """What a call says besides its body, model, tier and endpoint.

    They are part of a cache's key and compare by identity, so only `options_with` makes them.
    """

    given: Given
    ceiling: EffortTier | None
    can_resend: bool  # A refusal is not the end, so an unknown model is worth a try.

    def plus(self, given: Given) -> Options:
        """The options for a request that is known to meet these conditions too."""
        return options_with(self.given + given, self.ceiling, self.can_resend)


options_with = cache(Options)  # Each argument has only a few values.
_WITH_A_REGISTRY = options_with((("registry-passed", True),), None, False)
_WITHOUT = options_with((), None, False)


def options_for(registry: object, ceiling: object, can_resend: bool = False) -> Options:
    """The options in a public function's arguments."""
    options = _WITHOUT if registry is None else _WITH_A_REGISTRY
    if ceiling is None and not can_resend:
        return options
    return options_with(options.given, parse_ceiling(ceiling), can_resend)


@frozen(eq=False, repr=False)
class Reading:
    """How to treat the calls that share their arguments and their body's top-level keys."""

    endpoint: Endpoint
    setting: Setting | None
    reader: Reader
    plausible: tuple[str, ...] = ()  # The APIs whose SDK may be the caller.
    # Where the keys fit both Chat and Messages, the readings for when the turns tell which.
    by_style: Mapping[bool | None, Reading] = EMPTY


def reading_for(
    route: Route, api: str | None, setting: Setting | None, keys: frozenset[str], options: Options
) -> Reading:
    """The reading for the API that best fits a body with these keys."""
    _check_is_a_request(keys)
    best, plausible = route.apis_for(keys, api)

    def on(name: str, is_doubtful: bool = False) -> tuple[Endpoint, Setting | None, Reader]:
        endpoint = _with_options(route.endpoint(name, is_doubtful), setting, options)
        return endpoint, setting, reader_for(endpoint, keys, options.given)

    if not (MESSAGES.name in best and CHAT.name in best):
        return Reading(*on(best[0]), plausible)
    other = next(name for name in best if name != MESSAGES.name)
    # Most makers' usual API is Chat, which is then no doubtful guess.
    is_doubtful = route.host.relays and route.maker_api == MESSAGES.name
    by_style: dict[bool | None, Reading] = {
        True: Reading(*on(MESSAGES.name)),
        False: Reading(*on(other)),
    }
    return Reading(*on(best[0], is_doubtful), plausible, by_style)


def _check_is_a_request(keys: frozenset[str]) -> None:
    """An effort on the envelope around a request would be ignored, or refused."""
    for key in TABLE["effort"]["envelopes"]:
        if key in keys and not any(api.turns in keys for api in APIS.values()):
            raise ArgumentError(
                f"the body is an envelope, such as a batch's line; translate what is in its {key!r}"
            )


def _with_options(endpoint: Endpoint, setting: Setting | None, options: Options) -> Endpoint:
    def adjusted(caps: Capabilities) -> Capabilities:
        if options.ceiling:
            caps = with_facts(caps, ceiling=lowest([caps.ceiling, options.ceiling]))
        if options.can_resend and setting is not None and not caps.known:
            off = bool(caps.wire.off) and not caps.restrictions.find("refused", "level", "off")
            caps = with_facts(caps, tiers=caps.tiers or (TIERS if caps.wire.level else ()), off=off)
        return caps

    caps, untaught = adjusted(endpoint.capabilities), endpoint.untaught
    if caps is endpoint.capabilities and untaught is None:
        return endpoint
    return evolve(endpoint, capabilities=caps, untaught=untaught and adjusted(untaught))


def reader_for(
    endpoint: Endpoint, keys: frozenset[str], given: Given, every_parameter: bool = False
) -> Reader:
    """The reader for the keys that matter here. The others only helped to tell the API."""
    caps = endpoint.capabilities
    questions, watched, relevant = _interests(caps, given)
    if every_parameter:
        watched = watched.union(SAMPLING)
    make: Callable[..., Reader] = _reader
    if ID_LIST in keys or ENTRIES in keys:  # Its question is about this endpoint alone.
        questions = {**questions, "fallback-models": models_question(endpoint.others)}
        make = _reader.__wrapped__
    watched &= keys
    return make((keys & relevant) | watched, watched, caps.vocabulary, caps.words, questions)


@lru_cache(maxsize=2048)
def _reader(
    keys: frozenset[str],
    watched: frozenset[str],
    vocabulary: Vocabulary,
    words: frozenset[str],
    questions: Mapping[str, Question],
) -> Reader:
    """Similar endpoints share a reader, so that mixed traffic touches little memory."""
    return Reader(keys, {key: vocabulary.watch[key] for key in watched}, words, questions)


@lru_cache(maxsize=1024)
def _interests(
    caps: Capabilities, given: Given
) -> tuple[Mapping[str, Question], frozenset[str], frozenset[str]]:
    """What the rules may ask, the keys whose values they read, and those that count if present."""
    api, restrictions = caps.shape, caps.restrictions.all
    rules = [each.when for each in restrictions if each.verdict == "refused"]
    rules += (words_in(repair_named(name, api).when) for name in caps.history)
    rules += (("interleaved", "invoke-model"), *(kind.unless for kind in api.effort_turns))
    names = [name for rule in rules for name in rule if name in api.conditions]
    questions = {"always": constant(True), **{name: api.conditions[name] for name in names}}
    for name, answer in given:
        if name in api.conditions or name not in CONDITIONS:
            questions[name] = constant(answer)
    if api.effort_turns:
        questions["held-effort"] = held_effort_question(api.name, caps.words)
    if caps.ceiling:
        questions["case-twin"] = case_twin_question(caps)

    restricted = {each.name for each in restrictions if each.verdict != "tolerated"}
    watched = frozenset(caps.vocabulary.watch) - ({*SAMPLING} - restricted)
    asked_about = (*question.keys for question in questions.values())
    showing_style = api.marks if caps.wire.protobuf else ()
    return (
        frozendict(questions),
        watched,
        frozenset([*asked_about, *showing_style, ENTRIES, ID_LIST]),
    )
