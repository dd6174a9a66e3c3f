"""What the rules know about one call. None of it changes while they run."""

import math
from collections.abc import Iterable

from .._apis import APIS
from .._base.tiers import MINIMAL, TIERS, EffortTier, Setting, nearest_tier, tier_of_setting
from .._body.outline import Found, Outline
from .._core.capabilities import Knowledge, clamp, lowest, with_facts
from .._core.formats import LITERAL_EXTRA
from .._core.restrictions import Restriction, Subject, Verdict
from .._registry.endpoints import Endpoint
from .own_fields import OwnField, own_fields

# For each API, the top-level keys that belong to the others.
_FOREIGN_TO = {
    api.name: {
        *api.foreign,
        *(k for other in APIS.values() for k in (*other.marks, *other.telltales)),
    }
    - {*api.marks, *api.telltales}
    for api in APIS.values()
}


def tightest(counts: Iterable[object]) -> float:
    """The lowest of some caps. Null and a negative number both mean that there is no cap."""
    return min((n for n in counts if isinstance(n, int | float) and n >= 0), default=math.inf)


class Request:
    """An endpoint and a body's outline.

    `caps` are the endpoint's for this body, `ceiling` is theirs unless it limits nothing, and
    `conditions` are those that the body meets as the caller wrote it.
    """

    __slots__ = ("caps", "ceiling", "conditions", "endpoint", "fields", "outline")

    def __init__(self, endpoint: Endpoint, outline: Outline) -> None:
        caps = endpoint.capabilities
        conditions = frozenset([name for name, answer in outline.answers.items() if answer])
        if others := outline.answers.get("fallback-models"):
            caps = with_facts(caps, ceiling=lowest(each.ceiling for each in (caps, *others)))
        if caps.least and caps.restrictions.find("refused", "least", given=conditions):
            caps = with_facts(caps, least=None)
        self.endpoint, self.outline, self.caps, self.conditions = (
            endpoint,
            outline,
            caps,
            conditions,
        )
        self.ceiling = None if caps.ceiling is EffortTier.MAX else caps.ceiling
        self.fields = own_fields(outline, caps)

    def find(
        self, verdict: Verdict, about: Subject, name: str = "", modes: Iterable[str] = ()
    ) -> list[Restriction]:
        """The endpoint's restrictions that hold for this body, in these modes."""
        given = self.conditions.union(modes) if modes else self.conditions
        return self.caps.restrictions.find(verdict, about, name, given)

    @property
    def cap(self) -> float:
        """The output cap that reasoning counts against, which is infinite if there is none."""
        places = (*self.outline.at(path) for path in self.caps.cap_paths)
        return tightest(map(self.count_at, places))

    def count_at(self, found: Found) -> object:
        """The value of an output cap, which must be a number or null if it is needed."""
        if found.value is not None and type(found.value) not in (int, float):
            raise self.outline.error(found.path, "a number of tokens")
        return found.value

    @property
    def is_sure(self) -> bool:
        """Whether what the model's row lacks is known to be refused."""
        return self.caps.knowledge is Knowledge.SURE

    @property
    def may_stop(self) -> bool:
        """Whether nothing known rules out switching reasoning off."""
        return self.caps.off or not (self.is_sure or self.find("refused", "level", "off"))

    def adder(self, what: str) -> str:
        """The function that adds a model or a provider to the registry that this call uses."""
        has_registry = "registry-passed" in self.conditions
        return f"registry.with_{what}" if has_registry else f"register_{what}"

    def is_main(self, own: OwnField) -> bool:
        """Whether a field is in the format that we would write, as opposed to one also read."""
        return own.format is self.caps.formats[0] or own.format == self.caps.formats[0]

    def is_misplaced(self, own: OwnField) -> bool:
        """Whether a level was surely meant for this model, but stands where no host reads it."""
        is_astray = own.path[0] in (LITERAL_EXTRA, *self.caps.shape.foreign)
        return own.kind == "level" and is_astray and not self.could_be_read(own)

    def could_be_read(self, own: OwnField) -> bool:
        """Whether the table, or for want of facts the body itself, says that a field is read."""
        caps = self.caps
        if caps.rejects_field(own.name.removeprefix(f"{caps.shape.root}."), own.value):
            return False
        if own.format:
            return True
        if not self.endpoint.trusts_caller or own.is_shorthand or not caps.reasons:
            return False
        if own.is_portable and self.endpoint.host_is_assumed and caps.known:
            return False
        return self.could_be_the_hosts(own.name)

    def could_be_the_hosts(self, path: str) -> bool:
        """Whether a host might define this field, or it can only be left from another API."""
        api, key = self.caps.shape, path.split(".")[0]
        if not api.extensible or key in _FOREIGN_TO[api.name]:
            return False
        if key == LITERAL_EXTRA:  # A relay may unpack it, as LiteLLM does.
            return self.endpoint.host.relays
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
            offered = tuple(t for t in offered if not self.find("refused", "level", t.value))
            if not offered:
                return None
            tier = nearest_tier(wanted, offered, {}, caps.ceiling)
        if setting in (False, MINIMAL) and isinstance(caps.least, str) and caps.least:
            return tier, caps.least
        return tier, caps.word_for(tier)
