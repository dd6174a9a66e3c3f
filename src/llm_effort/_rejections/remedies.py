"""The remedy for each kind of error. Each first checks that the request held the cause."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .._body.edits import Edit, Tree, combine, nest
from .._body.nodes import ABSENT, Body, as_list, as_word, find, split
from .._budgets import share_of, tightest
from .._capabilities import Capabilities
from .._formats import SAMPLING, resolve
from .._own_fields import OwnField
from .._plan.request import Request
from .._schema import EMPTY
from .._tiers import MINIMAL, STANDARD_BUDGETS, TIERS, EffortTier, Setting, squeezed
from .fields import cap_named, parameters_named, settings_named
from .lessons import Lesson, adding, cannot_stop, from_listed_levels, not_tolerating
from .wordings import Finding

_REFUSED = "the provider refused it"
# The smallest budgets that models are known to have, for an error that gives no bounds.
_LOWER_BOUNDS = (128, 512, 1024)


class Refusal(NamedTuple):
    """A refused request, with what its error says and what earlier ones have taught."""

    body: Body
    request: Request
    finding: Finding
    taught: Mapping[str, Any]

    @property
    def caps(self) -> Capabilities:
        return self.request.caps

    def held(self, kind: str) -> OwnField | None:
        """The request's first level, budget or switch."""
        return next((own for own in self.request.fields if own.kind == kind), None)

    def turns(self) -> Any:
        return as_list(self.body.get(self.caps.shape.turns))


class Remedy(NamedTuple):
    """What to do: make the edits, learn the lesson, and then translate at the setting."""

    lesson: Lesson = EMPTY  # type: ignore[assignment]
    edits: Tree = EMPTY  # type: ignore[assignment]
    setting: Setting | None = None


def _writing(path: Any, value: object) -> Tree:
    return nest(path, Edit(value, _REFUSED))


# ---- The conversation ----


def _unreadable_reasoning(refusal: Refusal) -> Remedy | None:
    api = refusal.caps.shape
    edits = api.forget_reasoning(refusal.turns()) if api.forget_reasoning else {}
    return Remedy(edits={api.turns: edits}) if edits else None


def _missing_thinking(refusal: Refusal) -> Remedy | None:
    """A tool loop that began without thinking can only go on without it."""
    is_on = any(own.means for own in refusal.request.fields)
    return Remedy(setting=False) if is_on and refusal.request.may_stop else None


def _repair(refusal: Refusal) -> Remedy | None:
    caps, strips = refusal.caps, refusal.finding.names[0].startswith("strip")

    def undoes(other: str) -> bool:
        return other.startswith(("pad", "space") if strips else "strip-reasoning")

    if any(map(undoes, refusal.taught.get("history", ()))):
        return None
    for name in refusal.finding.names:
        repair = caps.shape.repairs.get(name)
        if repair and (edits := repair.edits(refusal.turns())):
            history = dict.fromkeys([*(other for other in caps.history if not undoes(other)), name])
            return Remedy({"history": [*history]}, {caps.shape.turns: edits})
    return None


def _effort_turn(refusal: Refusal) -> Remedy | None:
    caps = refusal.caps
    if not refusal.request.outline.answers.get("held-effort"):
        return None
    turns = [kind.name for kind in caps.shape.effort_turns]
    return Remedy({"outranked_by": [name for name in caps.outranked_by if name not in turns]})


def _unwanted_include(refusal: Refusal) -> Remedy | None:
    included = as_list(refusal.body.get("include"))
    kept = [item for item in included if item != "reasoning.encrypted_content"]
    return None if len(kept) == len(included) else Remedy(edits=_writing(("include",), kept))


# ---- Conflicts ----


def _conflict(refusal: Refusal) -> Remedy | None:
    caps, name = refusal.caps, refusal.finding.names[0]
    question = caps.shape.conditions.get(name)
    if not (question and question.ask(refusal.body) and refusal.request.may_stop):
        return None
    if any(own.means is False for own in refusal.request.fields):
        return None
    lesson = {**adding(caps, "forbids", name), "off": True}
    if not refusal.request.fields:
        lesson["off_by_default"] = False
    return Remedy(lesson, setting=False)


def _refusing(names: list[str], rule: str, refusal: Refusal) -> Remedy | None:
    """The remedy that takes these sampling parameters out, under a rule of `refuses`."""
    caps = refusal.caps
    if not names:
        return None
    lesson = {
        "refuses": {**caps.refuses, rule: [*dict.fromkeys([*caps.refuses.get(rule, ()), *names])]},
        "allows": {name: values for name, values in caps.allows.items() if name not in names},
        "pins": {name: value for name, value in caps.pins.items() if name not in names},
        **not_tolerating(caps, *names),
    }
    return Remedy(lesson)


def _sampling_pair(refusal: Refusal) -> Remedy | None:
    held = parameters_named(["temperature", "top_p"], refusal.request)
    return _refusing(held[1:], "temperature", refusal)


def _sampling_while_thinking(refusal: Refusal) -> Remedy | None:
    names = parameters_named(refusal.finding.fields, refusal.request)
    is_on = any(own.means for own in refusal.request.fields)
    return _refusing(names, "thinking" if is_on else "always", refusal)


def _level_beside_off(refusal: Refusal) -> Remedy | None:
    level, switch = refusal.held("level"), refusal.held("switch")
    if not (level and switch and switch.means is False):
        return None
    is_tier = isinstance(level.means, EffortTier)
    lesson = adding(refusal.caps, "off_refuses", level.means) if is_tier else {}
    return Remedy(lesson, _writing(level.path, ABSENT))


def _two_efforts(refusal: Refusal) -> Remedy | None:
    """Keep the field that decides, which is the first to name an effort."""
    fields = refusal.request.fields
    kept = next((own for own in fields if own.setting is not None), None)
    others = [own for own in fields if own is not kept]
    sized = [own for own in others if own.kind != "switch"]
    if not (kept and others):
        return None
    edits: Tree = {}
    for own in sized or others:
        # A budget goes with the switch that stands beside it.
        is_block = own.path[:-1] and own.path[:-1] != kept.path[:-1] and own.path[-2] == "thinking"
        edits = combine(edits, _writing(own.path[:-1] if is_block else own.path, ABSENT))
    return Remedy(edits=edits)


# ---- The thinking shape and the budget ----


def _claudes_format(caps: Capabilities) -> Lesson:
    """The format that has both of Claude's shapes, unless the endpoint's own has them."""
    return {} if caps.wire.budget and caps.wire.level else {"format": "anthropic"}


def _holds(refusal: Refusal, word: str) -> bool:
    return any(own.kind == "switch" and own.value == word for own in refusal.request.fields)


def _wants_adaptive(refusal: Refusal) -> Remedy | None:
    caps = refusal.caps
    if not _holds(refusal, "enabled") or refusal.taught.get("budgets"):
        return None
    # Every model that thinks adaptively has these four levels.
    tiers = caps.tiers if caps.tiers and not caps.budgets else ("low", "medium", "high", "max")
    lesson = {"tiers": tiers, "budgets": {}, **not_tolerating(caps, "budget")}
    if "adaptive" not in caps.wire.on.values():
        lesson["format"] = "anthropic"
    lesson |= adding(caps, "rejects", "thinking.type=enabled", "thinking.budget_tokens")
    return Remedy(lesson | not_tolerating(caps, "budget"))


def _wants_budget(refusal: Refusal) -> Remedy | None:
    caps = refusal.caps
    is_claudes = _holds(refusal, "adaptive") or _holds(refusal, "enabled")
    is_cause = refusal.held("level") if caps.wire.protobuf else is_claudes
    if not is_cause or (refusal.held("budget") and not caps.wire.protobuf):
        return None
    if refusal.taught.get("budgets") == {}:
        return None
    # Not every budget model goes above the standard budget for high.
    tiers = caps.tiers if caps.budgets else TIERS[:3] if caps.wire.protobuf else TIERS
    lesson: Lesson = {"tiers": tiers, "budgets": caps.budgets or STANDARD_BUDGETS}
    lesson |= not_tolerating(caps, "level")
    if is_claudes:
        lesson |= {**_claudes_format(caps), "off": "off" not in caps.rejects}
    return Remedy(lesson)


def _budget_over_cap(refusal: Refusal) -> Remedy | None:
    caps, budget = refusal.caps, refusal.held("budget")
    cap = tightest(find(refusal.body, split(path)) for path in caps.shape.caps)
    if budget:
        if find(refusal.body, budget.path) < cap:
            return None
        is_claudes = budget.field.path == resolve("anthropic").budget
        least = max(caps.least_budget, resolve("anthropic").min_budget if is_claudes else 1)
        tokens = max(share_of(cap), least)
        return (
            Remedy(edits=_writing(budget.path, tokens)) if tokens < cap else Remedy(setting=False)
        )
    implied = refusal.finding.numbers.get("number")
    if implied and cap <= implied and caps.wire.budget and caps.reasons and not caps.tiers:
        return Remedy({"implied_budget": implied, "tiers": ()})
    # The host has made a budget out of the level, so only less effort can fit.
    tier = next((own.means for own in refusal.request.fields if own.setting), None)
    if cap == float("inf") or not isinstance(tier, EffortTier):
        return None
    lower = [other for other in caps.tiers or TIERS if other < tier]
    return Remedy(setting=lower[-1] if lower else False)


def _budget_range(refusal: Refusal) -> Remedy | None:
    caps, budget, numbers = refusal.caps, refusal.held("budget"), refusal.finding.numbers
    tokens: Any = find(refusal.body, budget.path) if budget else None
    if budget is None or numbers.get("number", tokens) != tokens:
        return None
    least, most = numbers.get("min"), numbers.get("max")
    if most == 0:
        return _rejecting([budget.name], refusal)
    if least is None and most is None:
        most = max((size for size in STANDARD_BUDGETS.values() if size < tokens), default=None)
        least = None if most else next((size for size in _LOWER_BOUNDS if size > tokens), None)
    is_small, is_large = least and tokens < least, most and tokens > most
    if not (is_small or is_large) or (least and most and least > most):
        return None
    lesson = {"min_budget": least or None, "max_budget": most or None}
    lesson |= not_tolerating(caps, "small-budget")
    if tokens == 0:
        lesson |= cannot_stop(caps)
    # A budget of -1 leaves the choice to the model, which the standard budget for high is near to.
    bound = min(most or STANDARD_BUDGETS[TIERS[2]], STANDARD_BUDGETS[TIERS[2]]) if tokens < 0 else 0
    return Remedy(lesson, _writing(budget.path, bound or (least if is_small else most)))


# ---- The level ----


def _cannot_stop(refusal: Refusal) -> Remedy | None:
    if not any(own.means is False for own in refusal.request.fields):
        return _levels(refusal) if refusal.finding.levels else None
    caps, finding = refusal.caps, refusal.finding
    lesson = from_listed_levels(finding, caps) if finding.levels else {}
    return Remedy(lesson | cannot_stop(caps))


def _word_in(own: OwnField, refusal: Refusal) -> str:
    return squeezed(str(as_word(find(refusal.body, own.path))))


def _levels(refusal: Refusal) -> Remedy | None:
    caps, finding = refusal.caps, refusal.finding
    levels = (own for own in refusal.request.fields if own.kind == "level")
    refused = next((own for own in levels if _word_in(own, refusal) not in finding.levels), None)
    if refused is None:
        return _level_in_turns(refusal)
    if finding.level not in ("", _word_in(refused, refusal)):
        return None
    lesson = from_listed_levels(finding, caps)
    if refused.means is False and "none" in finding.levels:
        return Remedy(lesson, _writing(refused.path, "none"))
    if refused.means is False:
        lesson |= cannot_stop(caps)
    if refused.setting is None:  # It names no effort that we know, so the model's default is left.
        return Remedy(lesson, _writing(refused.path, ABSENT))
    if lesson.get("tiers") == []:
        lesson |= {"lacks": TIERS, **not_tolerating(caps, "level")}
    return Remedy(lesson)


def _level_in_turns(refusal: Refusal) -> Remedy | None:
    held, finding = refusal.request.outline.answers.get("held-effort"), refusal.finding
    if held and {held.first, held.last} - finding.levels:
        return Remedy(from_listed_levels(finding, refusal.caps))
    return None


def _level(refusal: Refusal) -> Remedy | None:
    """Strike out one level. If the error does not name it, it is the one that was sent."""
    caps, named = refusal.caps, refusal.finding.level
    levels = (own for own in refusal.request.fields if own.kind == "level")
    own = next((own for own in levels if named in ("", _word_in(own, refusal))), None)
    if own is None:
        return None
    if own.means is False:
        return Remedy(cannot_stop(caps))
    if own.means == MINIMAL:
        lesson = {**adding(caps, "rejects", MINIMAL), "least": ""}
        return Remedy(lesson)
    if not isinstance(own.means, EffortTier):
        return Remedy(edits=_writing(own.path, ABSENT))
    if own.means is EffortTier.LOW and not named:  # With nothing below, the field is the cause.
        return _rejecting([own.name], refusal)
    return Remedy(adding(caps, "lacks", own.means))


def _no_levels(refusal: Refusal) -> Remedy | None:
    level = refusal.held("level")
    if not (level and level.means):
        return None
    return Remedy({"lacks": TIERS, "least": "", **not_tolerating(refusal.caps, "level")})


# ---- A whole field ----


def _rejecting(paths: list[str], refusal: Refusal) -> Remedy | None:
    root = f"{refusal.caps.shape.root}."
    inside = [path.removeprefix(root) for path in paths]
    return Remedy(adding(refusal.caps, "rejects", *inside)) if paths else None


def _field(refusal: Refusal) -> Remedy | None:
    names, request = refusal.finding.fields, refusal.request
    if (other := cap_named(names, request)) and "cap" not in refusal.taught:
        return Remedy({"cap": other})
    rejected = _rejecting(settings_named(names, request), refusal)
    refused = _refusing(parameters_named(names, request), "always", refusal)
    if rejected and refused:
        return Remedy({**rejected.lesson, **refused.lesson})
    is_whole = not {"thinking", "reasoning"}.isdisjoint(names)
    return rejected or refused or (_not_reasoning(refusal) if is_whole else None)


def _moved_field(refusal: Refusal) -> Remedy | None:
    """The level is wanted in the API's own field, so it is carried over as it is."""
    remedy, level, caps = _field(refusal), refusal.held("level"), refusal.caps
    if not (remedy and level and caps.wire.level) or level.format:
        return remedy
    path = split(caps.shape.under_root(caps.wire.level[0]))
    return remedy._replace(edits=_writing(path, find(refusal.body, level.path)))


def _not_reasoning(refusal: Refusal) -> Remedy | None:
    fields = refusal.request.fields
    if not any(own.means for own in fields):
        return _rejecting([own.name for own in fields], refusal)
    return Remedy(
        {"reasons": False, "tolerates": [w for w in refusal.caps.tolerates if w in SAMPLING]}
    )


REMEDIES: Mapping[str, Callable[[Refusal], Remedy | None]] = {
    "unreadable-reasoning": _unreadable_reasoning,
    "missing-thinking": _missing_thinking,
    "repair": _repair,
    "effort-turn": _effort_turn,
    "unwanted-include": _unwanted_include,
    "conflict": _conflict,
    "sampling-pair": _sampling_pair,
    "sampling-while-thinking": _sampling_while_thinking,
    "level-beside-off": _level_beside_off,
    "two-efforts": _two_efforts,
    "wants-adaptive": _wants_adaptive,
    "wants-budget": _wants_budget,
    "budget-over-cap": _budget_over_cap,
    "budget-range": _budget_range,
    "cannot-stop": _cannot_stop,
    "levels": _levels,
    "level": _level,
    "no-levels": _no_levels,
    "field": _field,
    "moved-field": _moved_field,
    "not-reasoning": _not_reasoning,
}
