"""Progress, cancelling and threads. None of them can change a result."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Costs are in word operations: one AND and popcount of 64 rows.
# Below this cost, waking a thread takes longer than the work.
_WORTH_A_THREAD = 8e6
# The most that one kernel call should do, so that a cancel is soon seen.
CHUNK_COST = 4e8


class Cancelled(Exception):
    """The search was stopped on request."""


class Progress:
    """Written by a search and read from any thread. `fraction` is of the current `step`."""

    def __init__(self) -> None:
        self.step = "Starting"
        self.fraction = 0.0
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def report(self, step: str, fraction: float) -> None:
        self.check()
        self.step, self.fraction = step, fraction


class Workers:
    """The threads of one search. Use it in a `with` block."""

    def __init__(self, progress: Progress | None = None, threads: int | None = None) -> None:
        self.progress = progress or Progress()
        self.threads = threads or min(_usable_cores(), 16)
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="sdviz-search")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, task: Callable[[T], R], items: Sequence[T], cost: float) -> list[R]:
        """Results in the order of the items, whose cost together is `cost`."""

        def run(part: tuple[int, int]) -> list[R]:
            results = []
            for item in items[slice(*part)]:
                self.progress.check()
                results.append(task(item))
            return results

        parts = self._parts(len(items), cost)
        done = self._pool.map(run, parts) if len(parts) > 1 else map(run, parts)
        return [result for results in done for result in results]

    def spread(self, task: Callable[[int, int], None], count: int, cost: float) -> None:
        """Call `task(start, stop)` on ranges that together make up `range(count)`."""
        self.map(lambda part: task(*part), self._parts(count, cost), cost)

    def _parts(self, count: int, cost: float) -> list[tuple[int, int]]:
        rounds = 1 + int(cost / CHUNK_COST / self.threads)
        parts = min(count, 1 if cost < _WORTH_A_THREAD else rounds * self.threads)
        return list(pairwise(count * i // max(parts, 1) for i in range(parts + 1)))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
