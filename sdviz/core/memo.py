"""A small store of results that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Memo(Generic[T]):
    """Keeps the `size` results last asked for. A copy, such as one sent to a worker, starts empty.

    `functools.lru_cache` on a method could not be pickled, and would keep its owner alive.
    """

    def __init__(self, size: int) -> None:
        self._kept: LRUCache[Hashable, T] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._kept:
                return self._kept[key]
        result = compute()
        with self._lock:
            self._kept[key] = result
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._kept.maxsize,)
