"""The one function that writes an effort. The rules then only ever lower it."""

from .._base.notes import Code, Note
from .._base.tiers import TIERS, Setting
from .._core.capabilities import with_facts
from .._core.mappers import map_setting, plain_tier
from .effort import Effort
from .outcomes import shortfall
from .own_spelling import in_own_spelling, is_harmless
from .request import Request


def written(setting: Setting, request: Request) -> Effort:
    """A setting in this endpoint's format, through the clamp and the mapper."""
    caps = request.caps
    rival = caps.wire.yields_to
    if rival and request.outline.has(rival):
        text = f"no effort is sent, as {rival} forbids one; remove it to set the effort"
        return Effort(setting, None, None, notes=(Note(Code.OUTRANKED, text),))
    host = request.endpoint.host
    if setting is not False and not (caps.known or host.gateway or is_harmless(caps.wire, host)):
        # A host may take off for any model, and yet refuse on for one that cannot think.
        caps = with_facts(caps, off=False)

    if not (caps.known or caps.tiers) and any(map(request.is_misplaced, request.fields)):
        # The caller knows that the model takes a level, and has only put it in the wrong place.
        caps = with_facts(caps, tiers=TIERS if caps.wire.level else (), off=bool(caps.wire.off))

    patch = map_setting(setting, caps)
    notes = shortfall(setting, caps) if caps.known or caps.tiers else ()
    at_most = patch.tier
    if at_most is None and any(caps.shape.under_root(p) in patch.writes for p in caps.wire.level):
        at_most = plain_tier(setting, caps) if caps.wire.any_level else None
    elif at_most is None and patch.budget:
        at_most = request.ceiling
    plain = Effort(setting, patch.tier, at_most, patch.writes, patch.reason, notes, patch.budget)
    return in_own_spelling(plain, setting, request) if request.endpoint.trusts_caller else plain
