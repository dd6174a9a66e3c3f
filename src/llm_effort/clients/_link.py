"""A link: the settings that an attached client's requests get, and what its errors have taught."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self
from weakref import WeakSet

from .._base.tiers import Setting, SettingLike, TierLike, parse_setting
from .._errors import wrong_type
from .._registry.addresses import address_of
from .._registry.endpoints import Place
from .._registry.registry import Default, Registry, capabilities_for, chosen
from .._translate.reading import options_for
from .._translate.translation import Translation
from ._memory import Lessons, Recent

type TierSource = SettingLike | Callable[[], SettingLike | None] | None

# The setting of the innermost `effort` block. It is in a tuple, as None is a setting too.
BLOCK: ContextVar[tuple[Setting | None] | None] = ContextVar("effort", default=None)


@contextmanager
def effort(tier: SettingLike | None) -> Iterator[None]:
    """Give this effort to the requests of attached clients in this task or thread.

    It beats a request's own effort and the attached tier, but not a ceiling.
    """
    with BLOCK.set((parse_setting(tier),)):
        yield


class Link:
    """What `attach` returns. As a context manager, it detaches at the end of the block."""

    def __init__(
        self,
        tier: TierSource,
        *,
        override: bool | None = None,
        ceiling: TierLike | None = None,
        provider: object = None,
        registry: Registry | None = None,
        strict: bool = False,
        on_request: Callable[[Translation], object] | None = None,
    ) -> None:
        if not (override is None or isinstance(override, bool)):
            raise wrong_type("override", "True, False or None", override)
        if not (on_request is None or callable(on_request)):
            raise wrong_type("on_request", "a function", on_request)
        self.tier = tier
        self.override, self.strict, self.on_request = override, strict, on_request
        self.provider = address_of(provider)
        capabilities_for("any", provider=self.provider, registry=registry)  # A bad one fails now.
        self.options = options_for(registry, ceiling, can_resend=True)
        self._given_registry = registry
        self.lessons = Lessons()
        self.unreadable = Recent[tuple[Place, int], None](10_000)  # Hashes of refused reasoning.
        self.threads = Recent[str, Any](10_000)
        self.hooks: WeakSet[Any] = WeakSet()  # Weak, so that a link keeps no client alive.

    @property
    def tier(self) -> TierSource:
        """The attached tier, or the function that gives it. A new one holds at once."""
        return self._tier

    @tier.setter
    def tier(self, tier: TierSource) -> None:
        self._tier = tier if callable(tier) else parse_setting(tier)

    def setting(self) -> Setting | None:
        """The attached tier, for the request that is about to be sent."""
        return parse_setting(self._tier()) if callable(self._tier) else self._tier

    @property
    def base_registry(self) -> Registry:
        """The registry that it was given, or else the default one as it now stands."""
        return chosen(self._given_registry)

    @property
    def registry(self) -> Registry:
        """That registry, with what this link has learned in the last hour."""
        base = self._given_registry or Default.registry
        return self.lessons.over(base) if self.lessons.version else base

    def detach(self) -> None:
        """Leave the target, and any copies of it, as they were."""
        for hook in [*self.hooks]:
            hook.release(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()
