"""One reasoning-effort setting for every model: `translate_request(body, model, tier)`."""

from ._apis import ApiName
from ._base.notes import Note
from ._base.tiers import EffortTier, Setting, SettingLike, TierLike
from ._body.nodes import ABSENT, Absent, Body
from ._core.capabilities import Capabilities, clamp
from ._core.formats import Format
from ._core.mappers import to_anthropic_thinking, to_gemini_thinking, to_reasoning_effort
from ._core.patch import Budget, Patch
from ._core.removals import Removal
from ._errors import (
    ArgumentError,
    EffortError,
    EffortWarning,
    NoValidRequestError,
    StrictError,
)
from ._registry.registry import Registry, capabilities_for, register_model, register_provider
from ._translate.functions import translate_request

# Many programs use none of these, so each is loaded when it is first asked for.
lazy from ._body.changes import Change
lazy from ._recovery.recover import Recovery, recover
lazy from ._registry.keywords import HostFields, RowFields
lazy from ._response.outcome import Outcome, read_response
lazy from ._translate.explain import explain_request
lazy from ._translate.kwargs import translate_kwargs
lazy from ._translate.next_turns import effort_turns
lazy from ._translate.translation import Translation

__all__ = [
    "ABSENT",
    "Absent",
    "ApiName",
    "ArgumentError",
    "Body",
    "Budget",
    "Capabilities",
    "Change",
    "EffortError",
    "EffortTier",
    "EffortWarning",
    "Format",
    "HostFields",
    "NoValidRequestError",
    "Note",
    "Outcome",
    "Patch",
    "Recovery",
    "Registry",
    "Removal",
    "RowFields",
    "Setting",
    "SettingLike",
    "StrictError",
    "TierLike",
    "Translation",
    "capabilities_for",
    "clamp",
    "effort_turns",
    "explain_request",
    "read_response",
    "recover",
    "register_model",
    "register_provider",
    "to_anthropic_thinking",
    "to_gemini_thinking",
    "to_reasoning_effort",
    "translate_kwargs",
    "translate_request",
]
