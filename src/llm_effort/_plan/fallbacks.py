"""Keeps a ceiling on the other models that a request may fall back to.

Anthropic's `fallbacks` entries can each set an effort of their own. A gateway's `models` list
cannot, so there the whole request gets the lowest of their ceilings.
"""

from collections.abc import Callable, Hashable, Iterator

from .._body.edits import Edit, Tree, combine, nest
from .._body.nodes import Body, as_list, as_mapping, as_word, find, split
from .._body.outline import Question
from .._capabilities import Capabilities, clamp, lowest, with_facts
from .._formats import TABLE
from .._registry.ids import MAX_ID
from .._tiers import SETTING_WORDS, EffortTier, squeezed, tier_of_setting

ENTRIES, ID_LIST = TABLE["effort"]["fallbacks"]
_REASON = "a fallback model is held to your ceiling too"

CapabilitiesOf = Callable[[str], Capabilities]


def _is_id(model: object) -> bool:
    return isinstance(model, str) and len(model.strip()) > 0 and len(model) <= MAX_ID


def ceiling_question(caps_of: CapabilitiesOf) -> Question:
    """The lowest ceiling among the ids that a gateway may route to."""

    def ask(body: Body) -> Hashable:
        return lowest(
            caps_of(model).ceiling for model in as_list(body.get(ID_LIST)) if _is_id(model)
        )

    return Question((ID_LIST,), ask)


def _limited_entries(
    body: Body, main: Capabilities, caps_of: CapabilitiesOf
) -> Iterator[tuple[int, Body, Capabilities]]:
    """Each entry that is under a ceiling, the main model's or its own."""
    for position, entry in enumerate(map(as_mapping, as_list(body.get(ENTRIES)))):
        if _is_id(entry.get("model")):
            caps = caps_of(entry["model"])
            ceiling = lowest([main.ceiling, caps.ceiling])
            if ceiling not in (None, EffortTier.MAX):
                yield position, entry, with_facts(caps, ceiling=ceiling)


def lowered_entries(
    in_force: EffortTier | None, main: Capabilities, caps_of: CapabilitiesOf, body: Body
) -> Tree:
    """The edits to `fallbacks` that keep each entry under its ceiling.

    An entry without an effort takes the request's, which is `in_force`, if its model has that
    level. Otherwise it runs at its model's default.
    """
    edits: Tree = {}
    for position, entry, caps in _limited_entries(body, main, caps_of):
        ceiling, form = caps.ceiling or EffortTier.MAX, main.wire
        found: Tree = {}
        takes_level = not caps.known or (caps.tiers and (caps.with_level or not caps.budgets))
        for path in map(split, form.level):
            word = as_word(find(entry, path))
            inherits = as_mapping(entry.get(path[0], {})).get(path[-1], True) is True
            inherits = inherits and entry.get(path[0], {}) is not None and in_force in caps.tiers
            if word is not None:
                runs_at = tier_of_setting(SETTING_WORDS.get(squeezed(str(word))) or EffortTier.MAX)
            else:
                runs_at = (in_force if inherits else caps.default) or EffortTier.MAX
            if runs_at > ceiling and (takes_level or word is not None):
                wanted = (
                    ceiling if word is not None or caps.default else min(ceiling, EffortTier.HIGH)
                )
                found = nest(path, Edit(caps.word_for(clamp(wanted, caps) or wanted), _REASON))
        tokens = find(entry, split(form.budget)) if form.budget else None
        if isinstance(tokens, int) and tokens > caps.budget_for(ceiling):
            found = combine(
                found, nest(split(form.budget), Edit(caps.budget_for(ceiling), _REASON))
            )
        if found:
            edits[position] = found
    return {ENTRIES: edits} if edits else {}
