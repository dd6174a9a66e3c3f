"""Keeps a ceiling on the other models that a request may fall back to.

Anthropic's `fallbacks` entries can each set an effort of their own. A list of plain ids
cannot, so there the whole request gets the lowest of their ceilings.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from ..._base.tiers import SETTING_WORDS, EffortTier, squeezed, tier_of_setting
from ..._body.edits import Edit, Tree, combine, nest
from ..._body.nodes import Body, as_list, as_mapping, as_word, find, split
from ..._body.outline import OTHER, Question, summarise
from ..._core.capabilities import Capabilities, clamp, lowest
from ..._core.formats import TABLE, Format
from ..._registry.ids import MAX_ID
from ..draft import Draft, ListRepair

ENTRIES, ID_LIST = TABLE["effort"]["fallbacks"]
_REASON = "a fallback model is held to your ceiling too"

CapabilitiesOf = Callable[[str], Capabilities]


def _is_id(model: object) -> bool:
    return isinstance(model, str) and len(model.strip()) > 0 and len(model) <= MAX_ID


def models_question(caps_of: CapabilitiesOf) -> Question:
    """The capabilities of the ids that a gateway may pass the request on to as it is."""

    def ask(body: Body) -> Hashable:
        ids = [*as_list(body.get(ID_LIST))]
        for entry in as_list(body.get(ENTRIES)):
            # LiteLLM takes plain ids, or a table from each model to its own list of them.
            lists = () if "model" in as_mapping(entry) else as_mapping(entry).values()
            ids += (entry, *(*as_list(listed) for listed in lists))
        return frozenset(caps_of(model) for model in ids if _is_id(model))

    return Question((ID_LIST, ENTRIES), ask)


def fallbacks(draft: Draft) -> None:
    """Have each entry of `fallbacks` held to the ceiling."""
    if (ENTRIES,) in draft.outline:
        in_force = tier_of_setting(draft.effort.tier) if draft.effort.tier else None
        repair = partial(_lowered_entries, in_force, draft.caps, draft.request.endpoint.others)
        draft.repairs.append(ListRepair("fallbacks", (ENTRIES,), repair))


def _lowered_entries(
    in_force: EffortTier | None, main: Capabilities, caps_of: CapabilitiesOf, entries: Sequence[Any]
) -> Tree:
    """The edits that keep each entry of `fallbacks` under its own ceiling and the main model's."""
    edits: Tree = {}
    for position, entry in enumerate(map(as_mapping, entries)):
        caps = caps_of(entry["model"]) if _is_id(entry.get("model")) else None
        ceiling = caps and lowest([main.ceiling, caps.ceiling])
        if caps and ceiling and ceiling is not EffortTier.MAX:
            level = _lowered_level(entry, main.wire, in_force, caps, ceiling)
            if found := combine(level, _lowered_budget(entry, main.wire, caps.budget_for(ceiling))):
                edits[position] = found
    return edits


def _lowered_level(
    entry: Body, form: Format, in_force: EffortTier | None, caps: Capabilities, ceiling: EffortTier
) -> Tree:
    """An entry without a level takes the request's, `in_force`, or else its model's default."""
    if not form.level:
        return {}
    path = split(form.level[0])
    word = as_word(find(entry, path))
    if word is not None:
        runs_at = tier_of_setting(SETTING_WORDS.get(squeezed(str(word))) or EffortTier.MAX)
    elif caps.known and not (caps.tiers and (caps.with_level or not caps.budgets)):
        return {}  # Its model takes no level.
    else:
        outer = entry.get(path[0], {})
        is_reset = outer is None or path[-1] in as_mapping(outer)  # Null asks for the default.
        inherited = in_force if in_force in caps.tiers and not is_reset else None
        runs_at = inherited or caps.default or EffortTier.MAX
    if runs_at <= ceiling:
        return {}
    # Where the default is not known, high stands in for it, so that a ceiling buys no more.
    wanted = ceiling if word is not None or caps.default else min(ceiling, EffortTier.HIGH)
    return nest(path, Edit(caps.word_for(clamp(wanted, caps) or wanted), _REASON))


def _lowered_budget(entry: Body, form: Format, most: int) -> Tree:
    tokens: Any = summarise(find(entry, split(form.budget)), "", frozenset())
    is_above = tokens not in (None, OTHER) and (type(tokens) is not int or not 0 <= tokens <= most)
    return nest(split(form.budget), Edit(most, _REASON)) if is_above else {}
