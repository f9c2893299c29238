"""A cache for what is asked about every word."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def memoized(function: Callable[[Key], Value], size: int) -> Callable[[Key], Value]:
    """It starts afresh when full. Keeping order, as `lru_cache` does, costs more than a look-up."""

    class Memo(dict[Key, Value]):
        def __missing__(self, key: Key) -> Value:
            if len(self) >= size:
                self.clear()
            value = self[key] = function(key)
            return value

    return Memo().__getitem__
