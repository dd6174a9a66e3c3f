"""What a setting becomes on an endpoint, in words for a note or a picker."""

from functools import lru_cache

from .._base.notes import Code, Note
from .._base.tiers import MINIMAL, EffortTier, Setting, setting_name, tier_of_setting
from .._core.capabilities import Capabilities, clamp, with_facts
from .._core.mappers import can_switch_on

_CHOOSE = "choose another effort or model"


@lru_cache(maxsize=2048)
def shortfall(setting: Setting, caps: Capabilities) -> tuple[Note, ...]:
    """The note, with its remedy, for a setting that this endpoint does not run at."""
    text, wanted = outcome(setting, caps), tier_of_setting(setting)
    if text == setting_name(setting):
        return ()
    sent = clamp(wanted, caps)
    if setting is not False and sent and _is_capped(wanted, caps):
        return (lowered(setting, sent, is_capped=True),)
    remedy = _CHOOSE
    if setting in caps.withheld:
        remedy = (
            f"its row has {setting}, but `lacks` rules that out on {caps.provider} ({caps.api});"
            " use another API or host, or give the row lacks=[]"
        )
    return (Note(Code.CLAMPED, f"{text}; {remedy}"),)


def lowered(asked: Setting, sent: Setting, is_capped: bool) -> Note:
    """The note for an effort that the ceiling, or else the model, has changed."""
    remedy = "for more, raise the ceiling" if is_capped else _CHOOSE
    return Note(Code.CLAMPED, f"{_change(asked, sent, is_capped)}; {remedy}")


def only_a_switch(setting: Setting) -> Note:
    """The note for a model that has a switch and no tiers."""
    return Note(Code.CLAMPED, f"{_switched_on(setting)}; {_CHOOSE}")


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
        is_kept = setting == MINIMAL or sent is setting
        return name if is_kept else _change(setting, sent, _is_capped(wanted, caps))
    if can_switch_on(caps):
        return _switched_on(setting)
    return f"{name} has no effect: this model has no working effort control here"


def _is_capped(tier: EffortTier, caps: Capabilities) -> bool:
    return bool(caps.ceiling) and clamp(tier, caps) is not clamp(
        tier, with_facts(caps, ceiling=None)
    )


def _change(asked: Setting, sent: Setting, is_capped: bool) -> str:
    cause = "under your ceiling" if is_capped else "on this model"
    return f"{setting_name(asked)} → {setting_name(sent)} {cause}"


def _switched_on(setting: Setting) -> str:
    return f"{setting_name(setting)} → on: this model has only an on/off switch"
