"""A body's own level changes only if the model refuses it, or it is typed loosely."""

from ..._base.tiers import MINIMAL, Setting, setting_name, squeezed, tier_of_setting
from ..draft import Draft
from ..own_fields import OwnField
from ..request import Request


def levels(draft: Draft) -> None:
    """Mend each of the body's own levels where it stands."""
    if draft.effort.is_own and draft.effort.fields and draft.caps.reasons:
        draft.keep([_mended(own, draft.request) for own in draft.effort.fields])


def _mended(own: OwnField, request: Request) -> OwnField | None:
    if own.kind != "level":
        return own
    if own.means is False:
        return _in_the_hosts_word_for_off(own, request)
    if own.setting is None:  # A word such as "default", or one that only the host knows.
        is_hosts_word = own.means is None or own.value in request.caps.wire.on.values()
        return (
            own if is_hosts_word or not (_knows_levels(request) and request.is_main(own)) else None
        )
    word = squeezed(own.value)
    if not (request.find("tolerated", "level", word) or is_offered(own, request)):
        return nearest_level(own, own.setting, request)
    any_case = own.format.protobuf if own.format and request.is_sure else True
    if own.value == word or (any_case and own.value.lower() == word):
        return own
    is_hosts_spelling = word in request.caps.spellings.values()
    return own._replace(value=word if is_hosts_spelling else setting_name(own.setting))


def _in_the_hosts_word_for_off(own: OwnField, request: Request) -> OwnField:
    """A host may take a word such as "off", and then ignore it."""
    caps, path = request.caps, own.field.path
    is_unknown = request.endpoint.trusts_caller and (caps.open_weights or not caps.known)
    words = [form.off[path] for form in caps.formats if path in form.off]
    if is_unknown or not words or own.value in (*words, *caps.spellings.values()):
        return own
    return own._replace(value=words[0])


def _knows_levels(request: Request) -> bool:
    return request.caps.is_described and bool(request.caps.tiers)


def is_offered(own: OwnField, request: Request) -> bool:
    """Whether a field names one of the model's own levels, as far as those are known."""
    caps, word = request.caps, squeezed(own.value)
    if own.setting == MINIMAL and caps.least == word:
        return True
    if _knows_levels(request):
        tier = tier_of_setting(own.setting or False)
        return own.setting in caps.tiers and squeezed(caps.word_for(tier)) == word
    return not request.find("refused", "level", str(own.setting))


def nearest_level(own: OwnField, setting: Setting, request: Request) -> OwnField | None:
    """The field at the level that the clamp gives for a setting."""
    if level := request.level_for(setting):
        return own._replace(value=own.in_its_case(level[1]), means=level[0])
    # The model takes no level, so the field can only be its switch.
    on = request.caps.wire.on
    return own._replace(value=on[own.field.path], means=True) if own.field.path in on else None
