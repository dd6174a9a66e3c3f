"""The three mappers, from a setting and Capabilities to a Patch. They never see an id or a body.

Every translation that sets an effort goes through the one whose style the endpoint's format has.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .._base.schema import FrozenMap
from .._base.tiers import MINIMAL, EffortTier, Setting, SettingLike, parse_setting, tier_of_setting
from .._errors import ArgumentError
from .capabilities import Capabilities, checked_capabilities, clamp, with_facts
from .formats import OPTIONS, Format, resolve
from .patch import Budget, Patch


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


class _Writes(NamedTuple):
    """A patch, with its paths as a format has them."""

    tier: Setting | None
    values: Mapping[str, Any]
    reason: str
    tokens: int | None = None  # A budget that must fit under the output cap.


@lru_cache(maxsize=2048)
def _patch_for(setting: Setting, caps: Capabilities) -> Patch:
    tier, values, reason, tokens = _writes_for(setting, caps)
    api, path = caps.shape, caps.wire.budget
    writes = {api.under_root(path): value for path, value in values.items()}
    budget = Budget(path and api.under_root(path), tokens, caps.least_budget) if tokens else None
    return Patch(tier, FrozenMap(writes), setting, reason, caps, budget)


def _writes_for(setting: Setting, caps: Capabilities) -> _Writes:
    form = caps.wire
    if setting is False and caps.off and form.off:
        return _Writes(False, off_writes(caps), "reasoning off")
    tier = clamp(tier_of_setting(setting), caps)
    if tier is None:
        return _without_tiers(setting, caps)
    if setting is False or setting == MINIMAL:
        return _least(tier, caps)

    level = {**level_writes(caps.word_for(tier), form), **form.tiers.get(tier, {})}
    reason = f"effort {tier}"
    if not caps.budgets:
        return _Writes(tier, {**form.on, **level}, reason)
    if not form.budget:  # The host turns the level into a budget, whose minimum must still fit.
        return _Writes(tier, {**form.on, **level}, reason, caps.least_budget)
    tokens = caps.budget_for(tier)
    beside = level if caps.with_level and not form.exclusive else {}
    return _Writes(tier, {**form.with_budget, form.budget: tokens, **beside}, reason, tokens)


def _least(lowest: EffortTier, caps: Capabilities) -> _Writes:
    """The least effort short of off: `least` if the format can carry it, else the lowest tier."""
    form, reason = caps.wire, "the model's least effort"
    if caps.budgets and form.budget:
        tokens = max(caps.least if isinstance(caps.least, int) else 0, caps.least_budget)
        values = {**form.with_budget, form.budget: tokens}
        return _Writes(lowest, values, reason, tokens if caps.off else None)
    word = caps.least if isinstance(caps.least, str) and caps.least else caps.word_for(lowest)
    values = {**form.on, **level_writes(word, form), **form.tiers.get(lowest, {})}
    return _Writes(lowest, values, reason)


def can_switch_on(caps: Capabilities) -> bool:
    """Whether a model without tiers has a switch here. One that cannot stop needs none."""
    return caps.reasons and caps.off and bool(caps.wire.on or _takes_any_level(caps))


def _takes_any_level(caps: Capabilities) -> bool:
    return caps.wire.any_level and not caps.restrictions.find("refused", "level", "low")


def plain_tier(setting: Setting, caps: Capabilities) -> EffortTier:
    """The level to send a model that has none of its own. Every host knows low to high."""
    return min(tier_of_setting(setting), caps.ceiling or EffortTier.MAX, EffortTier.HIGH)


def _without_tiers(setting: Setting, caps: Capabilities) -> _Writes:
    """Switch the model on if it has a switch. Otherwise there is only clearing to do."""
    form, values = caps.wire, {}
    if not caps.reasons:
        return _Writes(False if setting is False else None, {}, "")
    if can_switch_on(caps) and setting is not False:
        level = level_writes(plain_tier(setting, caps).value, form)
        values = {**form.on, **(level if _takes_any_level(caps) else {})}
    if not (caps.implied_budget and form.budget) or caps.ceiling in (None, EffortTier.MAX):
        return _Writes(None, values, "reasoning on")
    # The budget that the host would assume is all that a ceiling can lower.
    tokens = min(caps.implied_budget, caps.budget_for(caps.ceiling))
    return _Writes(None, {**values, form.budget: tokens}, "reasoning on", tokens)


def level_writes(word: str, form: Format) -> dict[str, Any]:
    """A level, at each path where the format carries it."""
    return dict.fromkeys(form.level, word.upper() if form.protobuf else word)


def off_writes(caps: Capabilities) -> dict[str, Any]:
    """The format's values for off, as this model spells them."""
    return {path: caps.spellings.get("off", value) for path, value in caps.wire.off.items()}
