"""The files and tables in memory, within a bound on their size."""

import gc
import hashlib
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass

from sdviz.applied.opened import Opened
from sdviz.dashboard.service.reading import Attempt
from sdviz.errors import SdvizError
from sdviz.study.file import File
from sdviz.tables.options import ReadOptions

# Counted for every entry, so that many tiny ones are bounded too.
_OVERHEAD = 500_000
# A file has one table for each way of reading it. Of large ones, only the last few are kept.
_LARGE, _MOST_LARGE = 20_000_000, 2


class Dropped(SdvizError):
    """The file is not in memory, or is not this visitor's. The two look the same from outside."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is no longer in memory. Open the file again: your work is kept.")


@dataclass(frozen=True, eq=False)
class Source:
    """A file's bytes. With no `owner`, its id is all that is needed, and it is never dropped."""

    file: File
    data: bytes
    owner: str | None


@dataclass(frozen=True, eq=False)
class Reading:
    """A source as read with some options. `opened` is None if that failed.

    It is None too if the hold-out does not fit the table as read, and then `unfit` says why.
    """

    file: File
    options: ReadOptions
    attempt: Attempt
    opened: Opened | None
    unfit: str = ""


class Store:
    """Sources are under their ids and readings under their jobs' keys, oldest in use first."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._items: OrderedDict[str, Source | Reading] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._lock = threading.RLock()

    def add(self, name: str, data: bytes, owner: str | None, id: str | None = None) -> File:
        """Hold a file, by default under an id that cannot be guessed."""
        file = File(id or secrets.token_urlsafe(18), name, hashlib.sha256(data).hexdigest())
        with self._lock:
            self._put(file.id, Source(file, data, owner), len(data))
        return file

    def require_room(self, size: int) -> None:
        if size > self.most_bytes:
            raise SdvizError(
                f"It is larger than the {self.most_bytes / 1e9:g} GB that sdviz may hold. "
                "Start sdviz with more --memory, or save fewer rows and columns."
            )

    def source(self, id: str, visitor: str) -> Source | None:
        with self._lock:
            found = self._items.get(id)
            if not isinstance(found, Source) or found.owner not in (None, visitor):
                return None
            self._items.move_to_end(id)
            return found

    def uploads(self, visitor: str) -> list[File]:
        with self._lock:
            items = self._items.values()
            return [
                item.file for item in items if isinstance(item, Source) and item.owner == visitor
            ]

    def readings(self, file: File) -> list[Reading]:
        with self._lock:
            return [r for r in self._items.values() if isinstance(r, Reading) and r.file == file]

    def has(self, key: str) -> bool:
        return key in self._items

    def get(self, key: str) -> Reading | None:
        with self._lock:
            if isinstance(found := self._items.get(key), Reading):
                self._items.move_to_end(key)
                return found
            return None

    def set(self, key: str, reading: Reading) -> None:
        table = reading.attempt.table
        size = int(table.frame.memory_usage(deep=True).sum()) if table else 0
        if reading.opened and reading.opened.held_count:
            size *= 2  # its two parts are copies
        with self._lock:
            if reading.file.id in self._items:
                self._put(key, reading, size)

    @property
    def size(self) -> int:
        return sum(self._sizes.values())

    def _put(self, key: str, item: Source | Reading, size: int) -> None:
        self._items[key], self._sizes[key] = item, size + _OVERHEAD
        held = len(self._items)
        same_file = [k for k, other in self._items.items() if other.file == item.file]
        large = [k for k in same_file if k != item.file.id and self._sizes[k] > _LARGE]
        for old in large[:-_MOST_LARGE]:
            self._drop(old)
        for old in self._expendable(key):
            if self.size > self.most_bytes and old in self._items:
                self._drop(old)
        if len(self._items) < held:
            gc.collect()  # an opened table's caches refer back to it

    def _expendable(self, newest: str) -> list[str]:
        """What may go to make room, in order: the newcomer's owner pays first."""
        own = self._items[newest].file.id

        def owner(key: str) -> str | None:
            source = self._items[self._items[key].file.id]
            return source.owner if isinstance(source, Source) else None

        keys = [
            key
            for key, item in self._items.items()
            if key not in (newest, own) and (isinstance(item, Reading) or item.owner is not None)
        ]
        return sorted(keys, key=lambda key: owner(key) != owner(own))

    def _drop(self, key: str) -> None:
        for gone in [k for k, item in self._items.items() if key in (k, item.file.id)]:
            del self._items[gone], self._sizes[gone]
