"""One reasoning-effort setting for every model: `translate_request(body, model, tier)`."""

from ._body.edits import Change
from ._body.nodes import ABSENT, Absent, Body
from ._budgets import Budget
from ._capabilities import Capabilities, clamp
from ._effort_turns import effort_turns
from ._errors import ArgumentError, EffortError, EffortWarning, NoValidRequestError, StrictError
from ._formats import Format
from ._kwargs import translate_kwargs
from ._mappers import to_anthropic_thinking, to_gemini_thinking, to_reasoning_effort
from ._patch import Patch, Removal
from ._recover import Recovery, recover
from ._registry.registry import Registry, capabilities_for, register_model, register_provider
from ._tiers import EffortTier, Setting, SettingLike, TierLike
from ._translate import Translation, explain_request, translate_request

__all__ = [
    "ABSENT",
    "Absent",
    "ArgumentError",
    "Body",
    "Budget",
    "Capabilities",
    "Change",
    "EffortError",
    "EffortTier",
    "EffortWarning",
    "Format",
    "NoValidRequestError",
    "Patch",
    "Recovery",
    "Registry",
    "Removal",
    "Setting",
    "SettingLike",
    "StrictError",
    "TierLike",
    "Translation",
    "capabilities_for",
    "clamp",
    "effort_turns",
    "explain_request",
    "recover",
    "register_model",
    "register_provider",
    "to_anthropic_thinking",
    "to_gemini_thinking",
    "to_reasoning_effort",
    "translate_kwargs",
    "translate_request",
]
