"""What one model accepts on one endpoint, and the clamp. Never sees a model id or a body.

An *endpoint* is one API on one host. A *fact* is a field of `Capabilities` that rows can set.
"""

import enum
import math
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from typing import Annotated, Any

from attrs import asdict, astuple, evolve, fields, frozen

from .._apis import APIS, REPAIRS, Api, ApiName
from .._apis.conditions import CONDITIONS, MODES
from .._base.schema import (
    EMPTY,
    FrozenMap,
    choose,
    one_of,
    one_or_more,
    structure,
    structure_fields,
)
from .._base.tiers import (
    MINIMAL,
    STANDARD_BUDGETS,
    TIERS,
    EffortTier,
    Setting,
    TierLike,
    at_or_below,
    nearest_tier,
    squeezed,
)
from .._body.nodes import snake_case
from .._errors import wrong_type
from .formats import (
    OPTIONS,
    RIVALS,
    SAMPLING,
    Format,
    Vocabulary,
    checked_path,
    parse_format,
    resolve,
    vocabulary_with,
)
from .restrictions import Restrictions

_TURN_NAMES = dict.fromkeys(kind.name for api in APIS.values() for kind in api.effort_turns)
_GROUPS = {"sampling": SAMPLING, "any-level": (MINIMAL, *(tier.value for tier in TIERS))}
_TOLERABLE = (
    *_GROUPS,
    *chain(*_GROUPS.values()),
    "level",
    "budget",
    "small-budget",
    *CONDITIONS,
)


def _tolerated(value: object) -> tuple[str, ...]:
    """A row's `tolerates`, with each name of a group replaced by its members."""
    kind: Any = tuple[Annotated[str, one_of(_TOLERABLE)], ...]
    return tuple(*_GROUPS.get(name, [name]) for name in structure(value, kind))


def _rule(value: object) -> str:
    return "+".join(choose(word, [*MODES, *CONDITIONS]) for word in str(value).split("+"))


def _budgets(value: object) -> Mapping[EffortTier, int]:
    standard = isinstance(value, str) and value.lower() == "standard"
    kind: Any = Mapping[EffortTier, int]
    budgets: Mapping[EffortTier, int] = structure(STANDARD_BUDGETS if standard else value, kind)
    return budgets


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e9:
        raise wrong_type("it", "a number", value)
    return value


def _rejected(value: object) -> str:
    """One of `rejects`: off, minimal, a path, or `path=word` for one value of it."""
    checked_path(value.partition("=")[0] if isinstance(value, str) else value)
    return str(value)


CheckedApi = Annotated[str, one_of(APIS)]
_Conditions = tuple[Annotated[str, one_of(CONDITIONS)], ...]
_Parameter = Annotated[str, one_of(SAMPLING)]
_Number = Annotated[float, _number]
_Format = Annotated[str | Format, parse_format]


class Knowledge(enum.IntEnum):
    """How well the tables know a model."""

    UNKNOWN = 0
    GUESSED = 1  # From its family, or from an id inside its name.
    TAUGHT = 2  # An error has said what kind of model it is.
    SURE = 3  # A row describes this very model, so what the row lacks is known to be refused.


@frozen(init=False, repr=False)
class Capabilities:
    """What a model accepts on one endpoint. docs/adding-a-model.md explains each fact."""

    # The efforts that it has.
    tiers: tuple[EffortTier, ...] = ()
    ceiling: EffortTier | None = None
    aliases: Mapping[EffortTier, EffortTier] = EMPTY
    spellings: Mapping[Annotated[str, one_of(MODES[1:])], str] = EMPTY
    lacks: tuple[EffortTier, ...] = ()
    reasons: bool = True
    off: bool = False
    least: str | int | None = None
    least_unless: _Conditions = ()
    default: EffortTier | None = None
    off_by_default: bool = False
    # Its thinking budgets.
    budgets: Annotated[Mapping[EffortTier, int], _budgets] = EMPTY
    min_budget: int = 1
    max_budget: int | None = None
    with_level: bool = False
    implied_budget: int | None = None
    needs_room: Mapping[EffortTier, float] = EMPTY
    # The fields that it reads.
    format: _Format | None = None
    reads: tuple[_Format, ...] = ()
    cap: Annotated[str, one_of(("max_tokens", "max_completion_tokens", "either"))] | None = None
    keeps: tuple[Annotated[str, one_of(OPTIONS)], ...] = ()
    rejects: tuple[Annotated[str, _rejected], ...] = ()
    tolerates: Annotated[tuple[str, ...], _tolerated] = ()
    off_refuses: tuple[EffortTier, ...] = ()
    # What conflicts with reasoning.
    refuses: Mapping[Annotated[str, _rule], tuple[_Parameter, ...]] = EMPTY
    allows: Mapping[_Parameter, Annotated[tuple[float, ...], one_or_more(_Number)]] = EMPTY
    pins: Mapping[_Parameter, _Number] = EMPTY
    forbids: _Conditions = ()
    never: _Conditions = ()
    # The conversation.
    outranked_by: tuple[Annotated[str, one_of((*RIVALS, *_TURN_NAMES))], ...] = ()
    turns_unless: _Conditions = ()
    history: Annotated[tuple[str, ...], one_or_more(Annotated[str, one_of(REPAIRS)])] = ()
    # Finding the endpoint.
    usual: tuple[CheckedApi, ...] = ()
    open_weights: bool = False

    # These are not facts. They say which endpoint this is, and how well the table knows it.
    provider: str | None = None
    api: Annotated[ApiName, one_of(APIS)] | None = None
    knowledge: Annotated[Knowledge, Knowledge] = Knowledge.SURE
    withheld: tuple[EffortTier, ...] = ()  # The tiers that it would have but for `lacks`.
    other_formats: tuple[_Format, ...] = ()  # Those of the registry's other hosts.

    def __init__(self, **facts: Any) -> None:
        given = structure_fields(facts, {**_TYPES, "known": bool, "guess": bool})
        known, guess = given.pop("known", None), given.pop("guess", None)
        if known is not None or guess is not None:
            described = Knowledge.GUESSED if guess else Knowledge.SURE
            given["knowledge"] = Knowledge.UNKNOWN if known is False else described
        tiers = given.get("tiers", given.get("budgets", ()))
        lacks, withheld = given.get("lacks", ()), given.get("withheld", ())
        given["tiers"] = tuple(t for t in TIERS if t in tiers and t not in lacks)
        given["withheld"] = tuple(t for t in lacks if t in tiers or t in withheld)
        self.__attrs_init__(**given)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Capabilities are the key of several caches, and are slow to hash field by field."""
        return hash(astuple(self, recurse=False))

    def __repr__(self) -> str:
        shown = [f.name for f in fields(Capabilities)[:-2] if getattr(self, f.name) != f.default]
        return f"Capabilities({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    @property
    def known(self) -> bool:
        """Whether a row, a guess or an error says what kind of model it is."""
        return self.knowledge > 0

    @property
    def guess(self) -> bool:
        """Whether its row is a guess."""
        return self.knowledge is Knowledge.GUESSED

    @cached_property
    def is_described(self) -> bool:
        """Whether it is known, and no guess."""
        return self.knowledge >= Knowledge.TAUGHT

    @cached_property
    def restrictions(self) -> Restrictions:
        """What it refuses, tolerates and requires."""
        return Restrictions(asdict(self, recurse=False))

    @cached_property
    def shape(self) -> Api:
        """The record of this endpoint's API."""
        return APIS[self.api or "openai-chat"]

    @cached_property
    def wire(self) -> Format:
        """The format to write, without any field that this model rejects."""
        form = resolve(self.format or "none")

        def kept(values: Mapping[str, Any]) -> Mapping[str, Any]:
            return FrozenMap({p: v for p, v in values.items() if not self.rejects_field(p, v)})

        if not self.rejects:
            return form
        return evolve(
            form,
            level=tuple(path for path in form.level if not self.rejects_field(path)),
            budget="" if self.rejects_field(form.budget) else form.budget,
            on=kept(form.on),
            with_budget=kept(form.with_budget),
            off=kept(form.off),
            tiers=FrozenMap({tier: kept(values) for tier, values in form.tiers.items()}),
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Every effort field of this host and of the others."""
        described = (form for form in (self.format, *self.reads) if isinstance(form, Format))
        formats = dict.fromkeys([*map(resolve, self.other_formats), *described])
        return vocabulary_with(tuple(formats))

    @cached_property
    def formats(self) -> tuple[Format, ...]:
        """The format that it is sent, whole, and then those that it also reads."""
        return tuple(map(resolve, (self.format or "none", *self.reads)))

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word that the rules must be able to tell apart here, squeezed."""
        refused = (
            word for each in self.restrictions.find("refused", "field") for word in each.values
        )
        words = {*map(squeezed, (*self.spellings.values(), *refused, str(self.least)))}
        known = self.vocabulary.words
        return known if words <= known else known | words

    @cached_property
    def kept_options(self) -> tuple[str, ...]:
        """The full paths of the reasoning options that it accepts."""
        return tuple(map(self.shape.under_root, self.keeps))

    def modes_at(self, tier: Setting | None) -> frozenset[str]:
        """The modes that a request at this effort is in, as a row's rules name them."""
        return frozenset(("off",) if tier is False or not self.reasons else ("thinking", str(tier)))

    @property
    def cap_paths(self) -> tuple[str, ...]:
        """The paths of the output caps that reasoning counts against."""
        return self.wire.caps or self.shape.cap_paths

    @property
    def least_budget(self) -> int:
        """The smallest budget that both the model and the host take."""
        return max(self.min_budget, self.wire.min_budget)

    def rejects_field(self, path: str, value: object = None) -> bool:
        """Whether it refuses this field, the object around it, or this value of it."""
        for refusal in self.restrictions.find("refused", "field"):
            if f"{snake_case(path)}.".startswith(f"{snake_case(refusal.name)}.") and (
                not refusal.values or str(value) in refusal.values
            ):
                return True
        return False

    def word_for(self, tier: EffortTier) -> str:
        """A tier as this endpoint spells it."""
        return self.spellings.get(tier.value, tier.value)

    def budget_for(self, tier: EffortTier) -> int:
        """The thinking tokens that a tier stands for here."""
        budgets = self.budgets or STANDARD_BUDGETS
        tokens = min(budgets[at_or_below(tier, budgets)], self.max_budget or math.inf)
        return max(int(tokens), self.least_budget)


_TYPES = {field.name: field.type for field in fields(Capabilities)}
FACT_TYPES = dict([*_TYPES.items()][: [*_TYPES].index("provider")])


def with_facts(capabilities: Capabilities, **facts: Any) -> Capabilities:
    """A copy in which these facts are replaced."""
    return _with_facts(capabilities, FrozenMap(facts))


@lru_cache(maxsize=256)
def _with_facts(capabilities: Capabilities, facts: Mapping[str, Any]) -> Capabilities:
    return shared(evolve(capabilities, **facts))


@lru_cache(maxsize=1024)
def shared(capabilities: Capabilities) -> Capabilities:
    """The first that was equal to these. A cache finds one object far sooner than its equal."""
    return capabilities


def lowest(ceilings: Iterable[EffortTier | None]) -> EffortTier | None:
    """The one ceiling that keeps the promise of all of these."""
    return min(filter(None, ceilings), default=None)


def checked_capabilities(value: object) -> Capabilities:
    """Return `value` if it is what the clamp and the mappers take."""
    if not isinstance(value, Capabilities):
        raise wrong_type("capabilities", "a Capabilities", value)
    return value


def clamp(tier: TierLike, capabilities: Capabilities) -> EffortTier | None:
    """The tier that a model runs at when asked for `tier`, or None if it has no tiers.

    A supported tier is kept. Any other goes to the nearest one below, or to the lowest.
    An alias rounds up to the next one instead, and the ceiling caps the result.
    """
    return _clamp(EffortTier(tier), checked_capabilities(capabilities))


@lru_cache(maxsize=1024)
def _clamp(tier: EffortTier, caps: Capabilities) -> EffortTier | None:
    return nearest_tier(tier, caps.tiers, caps.aliases, caps.ceiling) if caps.tiers else None
