"""What planning knows about one call, and what it decides about the effort."""

from typing import NamedTuple

from .._apis import APIS
from .._base.tiers import MINIMAL, TIERS, EffortTier, Setting, nearest_tier, tier_of_setting
from .._body.outline import Outline
from .._core.budgets import cap_in
from .._core.capabilities import Capabilities, clamp
from .._core.formats import resolve
from .._core.patch import Patch
from .._registry.lookup import Endpoint
from .own_fields import OwnField

# For each API, the top-level keys that belong to the others.
_FOREIGN_TO = {
    api.name: {key for other in APIS.values() for key in (*other.marks, *other.telltales)}
    - {*api.marks, *api.telltales}
    for api in APIS.values()
}


class Decision(NamedTuple):
    """How a request's top-level effort is to be set."""

    patch: Patch
    tier: Setting | None  # The effort that the result names, if it names one.
    # The most that it can run at. This also counts the model's default, and None is no limit.
    at_most: Setting | None
    notes: tuple[str, ...] = ()


class Request(NamedTuple):
    """One call. `caps` are the endpoint's, under any lower ceiling of a fallback model."""

    endpoint: Endpoint
    caps: Capabilities
    outline: Outline
    fields: list[OwnField]

    @property
    def ceiling(self) -> EffortTier | None:
        """The ceiling, unless it is max and so limits nothing."""
        return None if self.caps.ceiling is EffortTier.MAX else self.caps.ceiling

    @property
    def cap(self) -> float | None:
        """The output cap that reasoning counts against, rounded up."""
        return cap_in(self.outline, self.caps.cap_paths)

    @property
    def may_stop(self) -> bool:
        """Whether nothing known rules out switching reasoning off."""
        return self.caps.off or not (self.endpoint.sure or "off" in self.caps.rejects)

    def is_main(self, own: OwnField) -> bool:
        """Whether a field is in the format that we would write, as opposed to one also read."""
        return own.format is not None and own.format == resolve(self.caps.format or "none")

    def is_rejected(self, own: OwnField) -> bool:
        """Whether this model is known to refuse the field, or the value in it."""
        name = own.name.removeprefix(f"{self.caps.shape.root}.")
        return self.caps.rejects_field(name, own.value)

    def is_evidence(self, own: OwnField) -> bool:
        """Whether a field is taken to show what this host reads, for want of facts."""
        if not self.endpoint.trusts_caller or own.is_shorthand or not self.caps.reasons:
            return False
        if own.is_portable and self.endpoint.host_is_assumed and self.caps.known:
            return False
        return self.could_be_the_hosts(own.name)

    def could_be_the_hosts(self, path: str) -> bool:
        """Whether a host might define this field, or it can only be left from another API."""
        api = self.caps.shape
        if not api.extensible or path.split(".")[0] in _FOREIGN_TO[api.name]:
            return False
        return not api.root or path.startswith(f"{api.root}.")

    def level_for(self, setting: Setting) -> tuple[EffortTier, str] | None:
        """The tier and the word that a level field should hold, or None if no level is left.

        Unlike the clamp, this also answers for a model whose tiers the table does not know.
        """
        caps, wanted = self.caps, tier_of_setting(setting)
        tier = clamp(wanted, caps)
        if tier is None:
            # Every host knows low to high. A known model without tiers gains nothing above that.
            offered = TIERS[:3] if caps.known else TIERS
            offered = tuple(tier for tier in offered if tier not in caps.lacks)
            if not offered:
                return None
            tier = nearest_tier(wanted, offered, {}, caps.ceiling)
        if setting in (False, MINIMAL) and isinstance(caps.least, str) and caps.least:
            return tier, caps.least
        return tier, caps.word_for(tier)
