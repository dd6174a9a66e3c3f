"""Models differ in their words for on and off, such as `enabled` and `adaptive`."""

from ..draft import Draft
from ..own_fields import OwnField


def switches(draft: Draft) -> None:
    """Put each of the body's own switches in the word that this model has for it."""
    caps, request, effort = draft.caps, draft.request, draft.effort
    if not (effort.is_own and effort.fields and caps.reasons and request.is_sure):
        return
    if caps.wire.with_budget or not request.endpoint.trusts_caller:
        draft.keep([_mended(own, draft) for own in effort.fields])


def _mended(own: OwnField, draft: Draft) -> OwnField | None:
    caps, form, path = draft.caps, draft.caps.wire, own.field.path
    if not (own.kind == "switch" and isinstance(own.value, str) and draft.request.is_main(own)):
        return own
    if own.means is False:
        return own._replace(value=caps.spellings.get("off", form.off.get(path, own.value)))
    has_budget = any(other.kind == "budget" and other.format for other in draft.effort.fields)
    tables = [form.with_budget if has_budget and form.with_budget else form.on]
    tables += (table for other in caps.formats[1:] for table in (other.on, other.with_budget))
    words = [table[path] for table in tables if path in table]
    if own.value in words:
        return own
    return own._replace(value=words[0]) if words else None
