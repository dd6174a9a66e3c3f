"""One reasoning-effort setting for every model: `translate_request(body, model, tier)`."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._apis import ApiName
from ._base.errors import (
    ArgumentError,
    EffortError,
    EffortWarning,
    NoValidRequestError,
    StrictError,
)
from ._base.notes import Note
from ._base.tiers import EffortTier, Setting, SettingLike, TierLike
from ._body.nodes import ABSENT, Absent, Body
from ._core.capabilities import Capabilities, clamp
from ._core.formats import Format
from ._core.mappers import to_anthropic_thinking, to_gemini_thinking, to_reasoning_effort
from ._core.patch import Budget, Patch
from ._core.removals import Removal
from ._registry.registry import Registry, capabilities_for, register_model, register_provider
from ._translate.functions import translate_request

# Many programs use none of these, so each is loaded when it is first asked for.
_LATER = {
    "Change": "._body.changes",
    "Recovery": "._recovery.recover",
    "recover": "._recovery.recover",
    "HostFields": "._registry.keywords",
    "RowFields": "._registry.keywords",
    "Outcome": "._response.outcome",
    "read_response": "._response.outcome",
    "explain_request": "._translate.explain",
    "translate_kwargs": "._translate.kwargs",
    "effort_turns": "._translate.next_turns",
    "Translation": "._translate.translation",
}
if TYPE_CHECKING:
    from ._body.changes import Change
    from ._recovery.recover import Recovery, recover
    from ._registry.keywords import HostFields, RowFields
    from ._response.outcome import Outcome, read_response
    from ._translate.explain import explain_request
    from ._translate.kwargs import translate_kwargs
    from ._translate.next_turns import effort_turns
    from ._translate.translation import Translation
else:

    def __getattr__(name):
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LATER[name], __name__), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_LATER})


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
