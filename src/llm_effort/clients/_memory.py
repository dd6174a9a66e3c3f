"""What a link remembers between requests, in bounded memory.

Each step is one operation on a dict, so threads and forks need no lock.
"""

import math
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._registry.endpoints import Place
from .._registry.registry import Registry, tables_of
from .._registry.tables import MAX_LESSONS

LESSON_SECONDS = 3600


class Recent[K, V]:
    """The values that were put last. The oldest go once there are too many."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.values: dict[K, V] = {}

    def put(self, key: K, value: V) -> None:
        """Keep a value, as the newest."""
        self.values.pop(key, None)
        self.values[key] = value
        if len(self.values) > self._size:
            for old in [*self.values][: 1 + self._size // 10]:
                self.values.pop(old, None)


class _Taught(NamedTuple):
    """A registry with lessons laid over it, and how long that stays true."""

    registry: Registry
    base: Registry
    version: object
    until: float


class Lessons:
    """The facts that errors have stated and a success has proved, each for an hour."""

    def __init__(self) -> None:
        self._lessons = Recent[Place, tuple[Mapping[str, Any], float]](MAX_LESSONS)
        self.version: object = None  # It is a new object after each lesson.
        self._taught: _Taught | None = None

    def learn(self, place: Place, facts: Mapping[str, Any]) -> None:
        """Keep all that is now known of a place. It ends with the oldest part, to be safe."""
        now = time.monotonic()
        _, until = self._lessons.values.get(place, (None, now))
        self._lessons.put(place, (facts, until if until > now else now + LESSON_SECONDS))
        self.version = object()

    def over(self, base: Registry) -> Registry:
        """A registry with the lessons that still hold. It is kept, as it owns the caches."""
        taught, version, now = self._taught, self.version, time.monotonic()
        if not (
            taught and taught.base is base and taught.version is version and now < taught.until
        ):
            live = {place: kept for place, kept in [*self._lessons.values.items()] if kept[1] > now}
            facts = {place: facts for place, (facts, _) in live.items()}
            until = min((until for _, until in live.values()), default=math.inf)
            registry = Registry(tables_of(base).with_lessons(facts)) if facts else base
            taught = self._taught = _Taught(registry, base, version, until)
        return taught.registry
