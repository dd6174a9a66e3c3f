"""The three mappers, from a setting and Capabilities to a Patch. They never see an id or a body.

Every translation that sets an effort goes through the one whose style the endpoint's format has.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from attrs import evolve

from .._apis.conditions import CONDITIONS, applies_in, conditions_in
from .._base.errors import ArgumentError
from .._base.schema import FrozenMap
from .._base.tiers import MINIMAL, EffortTier, Setting, SettingLike, parse_setting, tier_of_setting
from .._body.nodes import snake_case
from .budgets import Budget
from .capabilities import Capabilities, checked_capabilities, clamp, with_facts
from .formats import OPTIONS, Format, Vocabulary, resolve
from .patch import STALE, Patch, Removal


def to_reasoning_effort(tier: SettingLike, capabilities: Capabilities) -> Patch:
    """An OpenAI-style patch: a flat or nested level, or an on/off switch."""
    return _patch_for(_checked(tier), _in_style(capabilities, "flat", "openai-chat"))


def to_anthropic_thinking(tier: SettingLike, capabilities: Capabilities) -> Patch:
    """An Anthropic-style patch: `output_config.effort`, or `thinking.budget_tokens`."""
    return _patch_for(_checked(tier), _in_style(capabilities, "anthropic", "anthropic-messages"))


def to_gemini_thinking(tier: SettingLike, capabilities: Capabilities) -> Patch:
    """A Gemini-style patch: `thinkingLevel`, or `thinkingBudget`."""
    return _patch_for(_checked(tier), _in_style(capabilities, "gemini", "gemini"))


def map_setting(setting: Setting, caps: Capabilities) -> Patch:
    """The patch from the mapper of this endpoint's own style."""
    mappers = {
        "openai": to_reasoning_effort,
        "anthropic": to_anthropic_thinking,
        "gemini": to_gemini_thinking,
    }
    return mappers[caps.wire.style](setting, caps)


def _checked(tier: SettingLike) -> Setting:
    setting = parse_setting(tier)
    if setting is None:
        raise ArgumentError("a mapper needs a tier or False; without one, use translate_request")
    return setting


def _in_style(capabilities: Capabilities, plain: str, api: str) -> Capabilities:
    """Keep the capabilities' own format if it is of this style, and else take the plain one."""
    caps = checked_capabilities(capabilities)
    fits = caps.format is not None and caps.wire.style == resolve(plain).style
    if fits and caps.api:
        return caps
    form = caps.format if fits else plain
    return with_facts(caps, format=form, api=api, keeps=caps.keeps or OPTIONS)


@lru_cache(maxsize=512)
def _patch_for(setting: Setting, caps: Capabilities) -> Patch:
    form = caps.wire
    if setting is False and caps.off and form.off:
        return _patch(False, off_writes(caps), caps, "reasoning off")
    tier = clamp(tier_of_setting(setting), caps)
    if tier is None:
        return _without_tiers(setting, caps)
    if setting is False or setting == MINIMAL:
        return _least(tier, caps)

    level, reason = level_writes(caps.word_for(tier), form), f"effort {tier}"
    if not caps.budgets:
        return _patch(tier, {**form.on, **level}, caps, reason)
    if not form.budget:  # The host turns the level into a budget, whose minimum must still fit.
        return with_budget(_patch(tier, {**form.on, **level}, caps, reason), "", caps.least_budget)
    tokens = caps.budget_for(tier)
    beside = level if caps.with_level and not form.exclusive else {}
    writes = {**form.with_budget, form.budget: tokens, **beside}
    return with_budget(_patch(tier, writes, caps, reason), _budget_path(caps), tokens)


def _least(lowest: EffortTier, caps: Capabilities) -> Patch:
    """The least effort short of off: `least` if the format can carry it, else the lowest tier."""
    form, reason = caps.wire, "the model's least effort"
    if caps.budgets and form.budget:
        tokens = max(caps.least if isinstance(caps.least, int) else 0, caps.least_budget)
        patch = _patch(lowest, {**form.with_budget, form.budget: tokens}, caps, reason)
        return with_budget(patch, _budget_path(caps), tokens) if caps.off else patch
    word = caps.least if isinstance(caps.least, str) and caps.least else caps.word_for(lowest)
    return _patch(lowest, {**form.on, **level_writes(word, form)}, caps, reason)


def can_switch_on(caps: Capabilities) -> bool:
    """Whether a model without tiers has a switch here. One that cannot stop needs none."""
    return caps.reasons and caps.off and bool(caps.wire.on or _takes_any_level(caps))


def _takes_any_level(caps: Capabilities) -> bool:
    return caps.wire.any_level and EffortTier.LOW not in caps.lacks


def plain_tier(setting: Setting, caps: Capabilities) -> EffortTier:
    """The level to send a model that has none of its own. Every host knows low to high."""
    return min(tier_of_setting(setting), caps.ceiling or EffortTier.MAX, EffortTier.HIGH)


def _without_tiers(setting: Setting, caps: Capabilities) -> Patch:
    """Switch the model on if it has a switch. Otherwise there is only clearing to do."""
    form, writes = caps.wire, {}
    if not caps.reasons:
        return _patch(False if setting is False else None, {}, caps, "")
    if can_switch_on(caps) and setting is not False:
        level = level_writes(plain_tier(setting, caps).value, form)
        writes = {**form.on, **(level if _takes_any_level(caps) else {})}
    patch = _patch(None, writes, caps, "reasoning on")
    if not (caps.implied_budget and form.budget):
        return patch
    # The host's own budget needs stating only where a ceiling or the output cap is below it.
    if caps.ceiling is None or caps.ceiling is EffortTier.MAX:
        return with_budget(patch, _budget_path(caps), caps.implied_budget, only_under_cap=True)
    tokens = min(caps.implied_budget, caps.budget_for(caps.ceiling))
    return with_budget(patch, _budget_path(caps), tokens)


def level_writes(word: str, form: Format) -> dict[str, Any]:
    """A level, at each path where the format carries it."""
    return dict.fromkeys(form.level, word.upper() if form.protobuf else word)


def off_writes(caps: Capabilities) -> dict[str, Any]:
    """The format's values for off, as this model spells them."""
    return {path: caps.spellings.get("off", value) for path, value in caps.wire.off.items()}


def _budget_path(caps: Capabilities) -> str:
    return caps.shape.under_root(caps.wire.budget)


def with_budget(patch: Patch, path: str, tokens: int, *, only_under_cap: bool = False) -> Patch:
    """The patch with a budget that must fit the output cap, and less for when it cannot."""
    caps = patch.capabilities
    has_less = caps.tiers or (caps.off and caps.wire.off)
    budget = Budget(path, tokens, caps.least_budget, caps.cap_paths, (), only_under_cap)
    return evolve(patch, budget=budget, otherwise=_patch_for(False, caps) if has_less else None)


def modes_of(tier: Setting | None, caps: Capabilities) -> set[str]:
    """The modes that a request at this effort is in, as a row's rules name them."""
    return {"off"} if tier is False or not caps.reasons else {"thinking", str(tier)}


def _patch(
    tier: Setting | None, values: Mapping[str, Any], caps: Capabilities, reason: str
) -> Patch:
    """Complete a format's writes with everything that must go, or be pinned, beside them."""
    api = caps.shape
    writes = {api.under_root(path): value for path, value in values.items()}
    kept = tuple(api.under_root(path) for path in caps.keeps if caps.reasons)
    removals = (
        *_stale(caps.vocabulary, tuple(writes), kept),
        *refusals(modes_of(tier, caps), caps),
    )
    if writes and tier is not False:
        writes |= {api.paths_of(name)[0]: value for name, value in caps.pins.items()}
    return Patch(tier, FrozenMap(writes), removals, reason, caps)


@lru_cache(maxsize=128)
def _stale(
    vocabulary: Vocabulary, written: tuple[str, ...], kept: tuple[str, ...]
) -> tuple[Removal, ...]:
    """Every reasoning setting of any host, but for what this one uses."""
    staying = [snake_case(path) for path in (*written, *kept)]

    def holds_what_stays(path: str) -> bool:
        return any(other.startswith(f"{snake_case(path)}.") for other in staying)

    return tuple(
        Removal(path, STALE, spares_objects=holds_what_stays(path))
        for path in vocabulary.paths
        if path not in kept
    )


def refusals(modes: set[str], caps: Capabilities) -> Iterator[Removal]:
    """What this endpoint is known to refuse in these modes."""
    api = caps.shape
    for entry in caps.rejects:
        path, _, word = entry.partition("=")
        yield Removal(api.under_root(path), "refused by this model", word=word)
    if "off" in modes and caps.reasons:
        for path in caps.wire.off_clears:
            yield Removal(api.under_root(path), "refused with reasoning off")
    for rule, parameters in caps.refuses.items():
        if applies_in(rule, modes):
            when = tuple(conditions_in(rule))
            reason = "refused while reasoning" if "thinking" in rule else "refused by this model"
            reason += "".join(f", given {CONDITIONS[name].says}" for name in when)
            for name in parameters:
                for path in api.paths_of(name):
                    yield Removal(path, reason, when, parameter=name)
