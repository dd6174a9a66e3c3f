"""A Patch: what a mapper says to write for one effort."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import field, frozen

from .._base.tiers import Setting
from .._body.nodes import Body, as_body
from .capabilities import Capabilities
from .removals import Removal, refused_in, stale_beside
lazy from .._translate.functions import apply_patch  # The rules build on the mappers.


class Budget(NamedTuple):
    """A number of thinking tokens to write at `path`, before it is fitted to a body's cap."""

    path: str  # Empty where the host turns a level into a budget itself.
    tokens: int
    minimum: int


@frozen(cache_hash=True)
class Patch:
    """The writes that put a request at one effort.

    `tier` is that effort: a tier, False for off, or None for a model with no tiers.
    """

    tier: Setting | None
    writes: Mapping[str, Any]
    setting: Setting = field(repr=False)  # What the mapper was asked for.
    reason: str = field(repr=False)
    capabilities: Capabilities = field(repr=False)
    budget: Budget | None = field(default=None, repr=False)

    @property
    def removals(self) -> tuple[Removal, ...]:
        """Every other host's fields, and what this endpoint refuses at this effort."""
        caps = self.capabilities
        return (*stale_beside(self.writes, caps), *refused_in(caps.modes_at(self.tier), caps))

    def apply(self, body: Body) -> dict[str, Any]:
        """Return a new body at this effort, by the same rules as `translate_request`."""
        return apply_patch(self, as_body(body))
