"""A flask-caching backend that is bounded by size. Its own bound only the number of entries."""

import pickle
from typing import Any

from cachetools import LRUCache
from flask import Flask
from flask_caching import Cache
from flask_caching.backends.base import BaseCache


def result_cache(server: Flask, most_bytes: int) -> Cache:
    backend = f"{__name__}.{BoundedCache.__name__}"
    return Cache(server, config={"CACHE_TYPE": backend, "CACHE_ARGS": [most_bytes]})


class BoundedCache(BaseCache):
    """Drops what was used longest ago. The caller holds a lock."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self._pickles: LRUCache[str, bytes] = LRUCache(most_bytes, getsizeof=len)

    @classmethod
    def factory(cls, app: Flask, config: Any, args: list[Any], kwargs: Any) -> "BoundedCache":
        return cls(*args)

    def has(self, key: str) -> bool:
        return key in self._pickles

    def get(self, key: str) -> Any:
        return pickle.loads(self._pickles[key]) if key in self._pickles else None

    def set(self, key: str, value: Any, timeout: Any = None) -> bool:
        self._pickles[key] = pickle.dumps(value)
        return True
