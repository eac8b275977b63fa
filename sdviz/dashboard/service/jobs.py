"""Work that runs off the request thread, with its results in a cache."""

import hashlib
import logging
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar, cast

from sdviz.errors import SdvizError
from sdviz.search.effort import TooLong
from sdviz.search.work import Cancelled, Progress

T = TypeVar("T")
# The work that gives each result, by its key.
Tasks = Mapping[str, Callable[[Progress], T]]

# A page that still waits asks again well within this time, even from a background tab.
_ABANDONED_SECONDS = 300


@dataclass(frozen=True)
class Status:
    """`text` is the step that is running, or the reason for a failure.

    `smaller` is set where a search was refused as too long, to the settings offered instead.
    """

    state: Literal["waiting", "running", "done", "cancelled", "failed"]
    text: str = ""
    fraction: float = 0.0
    smaller: dict[str, int] | None = None


class Results(Protocol):
    def has(self, key: str, /) -> bool: ...
    def get(self, key: str, /) -> Any: ...
    def set(self, key: str, result: Any, /) -> object: ...


def key_of(*values: object) -> str:
    """For frozen values whose text says all about them."""
    return hashlib.sha256(repr(values).encode()).hexdigest()


class _Job(Progress):
    future: Future[None]

    def __init__(self) -> None:
        super().__init__()
        self.tabs: set[str] = set()
        self.asked_at = time.monotonic()
        self.failure: Status | None = None

    def check(self) -> None:
        if time.monotonic() - self.asked_at > _ABANDONED_SECONDS:
            self.cancel()
        super().check()


class Jobs(Generic[T]):
    """Tabs that want the same result share one job, which stops when none wants it any more."""

    def __init__(self, cache: Results, at_once: int) -> None:
        self._cache = cache
        self._pool = ThreadPoolExecutor(at_once, thread_name_prefix="sdviz-job")
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.RLock()

    def result(self, key: str) -> T | None:
        with self._lock:
            return cast(T | None, self._cache.get(key))

    def first(self, tasks: Tasks[T]) -> T | None:
        """The result of the first task, if there is one and it is done."""
        return next(map(self.result, tasks), None)

    def want(self, tab: str, tasks: Tasks[T], patience: float = 0.0) -> Status:
        """Say all that a tab wants now, and wait up to `patience` seconds for it."""
        with self._lock:
            for key, job in list(self._jobs.items()):
                if key not in tasks:
                    job.tabs.discard(tab)
                if not job.tabs:
                    self._jobs.pop(key).cancel()
            jobs = [self._join(tab, k, task) for k, task in tasks.items() if not self._cache.has(k)]
        wait([job.future for job in jobs], patience)
        for job in jobs:
            if not job.future.done():
                return Status("running", job.step, job.fraction)
            if job.failure:
                return job.failure
        return Status("done")

    def close(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                job.cancel()
        self._pool.shutdown(cancel_futures=True)

    def _join(self, tab: str, key: str, task: Callable[[Progress], T]) -> _Job:
        if key not in self._jobs:
            job = self._jobs[key] = _Job()
            job.future = self._pool.submit(self._run, key, task, job)
        job = self._jobs[key]
        job.tabs.add(tab)
        job.asked_at = time.monotonic()
        return job

    def _run(self, key: str, task: Callable[[Progress], T], job: _Job) -> None:
        result = None
        try:
            job.check()
            result = task(job)
        except Cancelled:
            pass
        except Exception as error:
            # The job stays listed, so that whoever waits for it can read why it failed.
            smaller = error.smaller if isinstance(error, TooLong) else None
            job.failure = Status("failed", explain(error), smaller=smaller)
            return
        with self._lock:
            if result is not None:
                self._cache.set(key, result)
            if self._jobs.get(key) is job:
                del self._jobs[key]


def explain(error: Exception) -> str:
    """A reason fit for the page. A fault is logged without its message, which may quote a cell."""
    if isinstance(error, TooLong):
        return f"{error.summary}."
    if isinstance(error, SdvizError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer attributes or cut-offs."
    trace = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("sdviz").error("Unexpected %s\n%s", type(error).__name__, trace)
    return "Something went wrong inside sdviz. The details are in the window that started it."
