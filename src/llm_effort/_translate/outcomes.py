"""What a setting becomes on an endpoint, in words for a note or a picker."""

from functools import lru_cache

from .._base.notes import Code, Note
from .._base.tiers import MINIMAL, Setting, setting_name, tier_of_setting
from .._core.capabilities import Capabilities, clamp, with_facts
from .._core.mappers import can_switch_on


@lru_cache(maxsize=512)
def outcome(setting: Setting, caps: Capabilities) -> str:
    """What a setting becomes on this endpoint, in a few words. Its own name if nothing changes."""
    name = setting_name(setting)
    if not caps.reasons:
        return name if setting is False else f"{name} has no effect: this model does not reason"
    if setting is False and caps.off:
        return name
    wanted = tier_of_setting(setting)
    if sent := clamp(wanted, caps):
        if setting is False:
            why = "cannot stop" if caps.known else "may not be able to stop"
            return f"off → its least effort ({caps.least or sent}): this model {why}"
        if setting == MINIMAL or sent is setting:
            return name
        uncapped = clamp(wanted, with_facts(caps, ceiling=None))
        return f"{name} → {sent} {'on this model' if sent is uncapped else 'under your ceiling'}"
    if can_switch_on(caps):
        return switched_on(setting)
    return f"{name} has no effect: this model has no working effort control here"


def switched_on(setting: Setting) -> str:
    """What a setting becomes on a model that has a switch and no tiers."""
    return f"{setting_name(setting)} → on: this model has only an on/off switch"


def shortfall(text: str) -> tuple[Note, ...]:
    """The notes for an effort that is not the one asked for."""
    return (Note(Code.CLAMPED, f"{text}; choose another effort or model"),)
