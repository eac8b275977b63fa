"""Running independent jobs, on threads or on a Dask cluster. Neither can change a result."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from sdviz.errors import SdvizError
from sdviz.search.work import Progress, Workers

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

_POLL_SECONDS = 0.1
# Fewer jobs run at once if together they would need more memory than this.
_MOST_BYTES = 2**30


class Executor(Protocol):
    def map(
        self,
        job: Callable[[S, T, Progress], R],
        shared: S,
        items: Sequence[tuple[str, T]],
        progress: Progress,
        job_bytes: int,
    ) -> list[R]:
        """`job(shared, item, progress)` for each (name of the step, item), in their order.

        A job may report how much of itself is done. It needs about `job_bytes` of memory.
        """


@dataclass(frozen=True)
class Threads:
    """`count` is by default the number that a search uses."""

    count: int | None = None

    def map(
        self,
        job: Callable[[S, T, Progress], R],
        shared: S,
        items: Sequence[tuple[str, T]],
        progress: Progress,
        job_bytes: int,
    ) -> list[R]:
        threads = min(Workers(threads=self.count).threads, 1 + _MOST_BYTES // max(job_bytes, 1))
        parts = [Progress() for _ in items]
        pool = ThreadPoolExecutor(threads, thread_name_prefix="sdviz-job")
        try:
            futures = [
                pool.submit(job, shared, item, parts[i]) for i, (_, item) in enumerate(items)
            ]
            for i, ((step, _), future) in enumerate(zip(items, futures, strict=True)):
                while True:
                    progress.report(step, (i + sum(p.fraction for p in parts[i:])) / len(items))
                    if wait([future], _POLL_SECONDS).done:
                        break
                future.result()  # a failure ends the rest at once
            return [future.result() for future in futures]
        finally:
            for part in parts:
                part.cancel()
            pool.shutdown(cancel_futures=True)


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[Executor]:
    """Threads, or given its address the workers of a Dask scheduler."""
    if scheduler is None:
        yield Threads()
        return
    try:
        from sdviz.evidence.cluster import connected
    except ModuleNotFoundError as error:
        raise SdvizError(
            f"A scheduler needs Dask, and '{error.name}' is not installed. "
            "Install the extra: pip install 'sdviz[cluster]'."
        ) from None
    with connected(scheduler) as cluster:
        yield cluster
