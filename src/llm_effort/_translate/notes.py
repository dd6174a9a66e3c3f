"""What to tell the caller when a request is not quite what was asked for."""

from collections.abc import Iterator
from functools import lru_cache

from .._apis.conditions import CONDITIONS
from .._base.tiers import MINIMAL, Setting, setting_name, tier_of_setting
from .._core.capabilities import Capabilities, clamp, with_facts
from .._core.formats import VISIBLE
from .._core.mappers import can_switch_on
from .._core.patch import Patch, removed_by
from .request import Decision, Request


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


def shortfall(text: str) -> tuple[str, ...]:
    """The notes for an effort that is not the one asked for."""
    return (f"{text}; choose another effort or model",)


def hopeless(request: Request) -> str | None:
    """Why no effort makes this request valid, if that is certain. A relay may still mend it."""
    caps = request.caps
    if request.endpoint.host.relays or caps.guess:
        return None
    cannot_stop = caps.reasons and not request.may_stop
    for name in (*caps.never, *(caps.forbids if cannot_stop else ())):
        if request.outline.meets(name):
            says, way_out = CONDITIONS[name]
            return f"refuses {says} at every effort; {way_out}, or use another model"
    return None


def unknown_model(decision: Decision, request: Request) -> Iterator[str]:
    """Say what was done for a model that the table lacks, and how to describe it."""
    if request.caps.known:
        return
    if request.caps.tiers:
        done = "the tier is sent as it is"
    else:
        done = "its effort is not checked" if decision.patch.writes else "no effort is sent"
    model = request.endpoint.model
    yield (
        f"it is an unknown model, so {done}; describe it with"
        f" register_model({model!r}, like=...) or register_model({model!r}, tiers=[...])"
    )


def broken_ceiling(at_most: Setting | None, request: Request) -> Iterator[str]:
    """Say so if the request may still run above the ceiling."""
    ceiling = request.ceiling
    if ceiling is None or at_most is False:
        return
    if at_most is None:
        yield f"your ceiling of {ceiling} cannot be kept, as nothing here limits how much it thinks"
    elif tier_of_setting(at_most) > ceiling:
        yield f"your ceiling of {ceiling} cannot be kept, as the model's lowest tier is {at_most}"


def visible_losses(patch: Patch, request: Request) -> Iterator[str]:
    """Name the removed parameters without which the answer itself is different."""
    lost = {
        removal.parameter
        for path, removal in removed_by(patch, request.outline).items()
        if removal.parameter in VISIBLE
        and request.outline[path].value not in (None, "", VISIBLE[removal.parameter])
    }
    if lost:
        yield (
            f"the model refuses {' and '.join(sorted(lost))}, and the removal changes what comes"
            " back; do without, or use another model"
        )
