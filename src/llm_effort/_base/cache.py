"""A bounded cache for the hot path. Knows nothing of what it holds."""

from collections.abc import Hashable

# An entry that holds more text than this takes up further slots, in proportion.
_CHARACTERS_PER_SLOT = 200


class Cache[V]:
    """Keeps about `slots` values, and makes room by forgetting arbitrary ones.

    `functools.lru_cache` forgets the oldest, so traffic that cycles through slightly more keys
    than fit would miss every time. Here the share of misses grows with the excess.
    Each step is one operation on a dict or a list, so threads and forks need no lock.
    """

    __slots__ = ("_limit", "_slots", "_values", "get")

    def __init__(self, slots: int) -> None:
        self._limit = slots
        self._slots: list[Hashable] = []
        self._values: dict[Hashable, V] = {}
        self.get = self._values.get

    def put(self, key: Hashable, value: V, characters: int = 0) -> V:
        """Keep a value and return it. `characters` is the length of the text that it retains."""
        self._values[key] = value
        for _ in range(1 + characters // _CHARACTERS_PER_SLOT):
            self._slots.append(key)
            if len(self._slots) > self._limit:
                arbitrary = hash((key, self._slots[0])) % self._limit
                self._values.pop(self._slots.pop(arbitrary), None)
        return value
