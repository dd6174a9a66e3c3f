"""One record for all that a row can say is refused, tolerated or required, and when.

Rows have eleven fields for this, as those are short to write. The rules see only the record.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from .._apis.conditions import CONDITIONS, words_in
from .._base.tiers import MINIMAL
from .formats import SAMPLING

# What is *allowed* is accepted and obeyed. What is *tolerated* passes, but may do nothing.
type Verdict = Literal["refused", "allowed", "tolerated", "required"]
type Subject = Literal[
    "request",  # At any effort.
    "reasoning",
    "effort-turns",
    "least",  # The model's effort below its lowest tier.
    "level",  # `name` is a tier, minimal or off.
    "kind",  # `name` is level, budget or small-budget.
    "field",  # `name` is the path of a reasoning field.
    "parameter",  # `name` is a sampling parameter.
]


class Restriction(NamedTuple):
    """A verdict on one thing. It holds when all the modes and conditions in `when` do."""

    verdict: Verdict
    about: Subject
    name: str = ""
    when: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()  # Those that it is limited to, or the bounds of a range.


class Restrictions:
    """The restrictions of one endpoint."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self.all = (*_on_the_effort(facts), *_on_the_rest(facts))
        self._filed: dict[tuple[Verdict, Subject], list[Restriction]] = {}
        for each in self.all:
            self._filed.setdefault((each.verdict, each.about), []).append(each)

    def find(
        self, verdict: Verdict, about: Subject, name: str = "", given: frozenset[str] = frozenset()
    ) -> list[Restriction]:
        """Those that hold, given some modes and conditions. Without a name, those on any."""
        filed = self._filed.get((verdict, about))
        if not filed:
            return []
        return [r for r in filed if (not name or name == r.name) and given.issuperset(r.when)]


def _under_each(conditions: Iterable[str], about: Subject) -> Iterator[Restriction]:
    return (Restriction("refused", about, when=words_in(name)) for name in conditions)


def _on_the_effort(facts: Mapping[str, Any]) -> Iterator[Restriction]:
    yield from _under_each(facts["never"], "request")
    yield from _under_each(facts["forbids"], "reasoning")
    yield from _under_each(facts["turns_unless"], "effort-turns")
    yield from _under_each(facts["least_unless"], "least")
    yield from (Restriction("refused", "level", tier.value) for tier in facts["lacks"])
    for tier in facts["off_refuses"]:
        yield Restriction("refused", "level", tier.value, ("off",))
    for entry in facts["rejects"]:
        path, _, word = entry.partition("=")
        about: Subject = "level" if entry in ("off", MINIMAL) else "field"
        yield Restriction("refused", about, path, values=(word,) if word else ())


def _on_the_rest(facts: Mapping[str, Any]) -> Iterator[Restriction]:
    for rule, names in facts["refuses"].items():
        yield from (Restriction("refused", "parameter", name, words_in(rule)) for name in names)
    for name, values in facts["allows"].items():
        bounds = min(values, default=1), max(values, default=0)  # An empty list allows nothing.
        yield Restriction("allowed", "parameter", name, values=bounds)
    for name, value in facts["pins"].items():
        yield Restriction("required", "parameter", name, ("thinking",), (value,))
    yield from map(_tolerated, facts["tolerates"])


def _tolerated(word: str) -> Restriction:
    if word in SAMPLING:
        return Restriction("tolerated", "parameter", word)
    if word in CONDITIONS:
        return Restriction("tolerated", "reasoning", when=words_in(word))
    is_a_kind = word in ("level", "budget", "small-budget")
    return Restriction("tolerated", "kind" if is_a_kind else "level", word)
