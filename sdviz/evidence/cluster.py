"""The executor for a Dask cluster. Importing this needs the extra `cluster`."""

import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import cycle
from typing import TypeVar

from distributed import Client, KilledWorker

from sdviz.errors import SdvizError
from sdviz.search.work import Progress

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

# How long to wait for the scheduler, and then for a worker.
PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.2


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    advice = "Check the address, such as tcp://127.0.0.1:8786, and that 'dask scheduler' runs."
    # Given anything but an address, Dask would start a cluster or take one from its settings.
    if not isinstance(address, str) or not address.strip():
        raise SdvizError(f"{address!r} is not the address of a scheduler. {advice}")
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise SdvizError(f"No Dask scheduler answers at '{address}'. {advice}") from None
    with client:
        yield Cluster(client, address)


@dataclass(frozen=True)
class Cluster:
    client: Client
    address: str

    def map(
        self,
        job: Callable[[S, T, Progress], R],
        shared: S,
        items: Sequence[tuple[str, T]],
        progress: Progress,
        job_bytes: int,
    ) -> list[R]:
        """A cancel drops the jobs that have not started. The others run to their end."""
        client, futures = self.client, []
        try:
            self._require_worker()
            self._require_same_version()
            # As a task, the data outlives any worker and goes when this client does. Scattered
            # data would be lost with the workers that hold it.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                data = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
            # Dealt out at once. Were jobs queued, Dask would drop a worker's copy of the data
            # between two of them, and send it again.
            futures = [
                client.submit(
                    partial(_run, job, item),
                    data,
                    pure=False,
                    workers=worker,
                    allow_other_workers=True,
                )
                for (_, item), worker in zip(items, cycle(client.nthreads()))
            ]
            results = []
            for (step, _), future in zip(items, futures, strict=True):
                while True:
                    progress.report(step, sum(each.done() for each in futures) / len(items))
                    with suppress(TimeoutError):
                        future.exception(_POLL_SECONDS)  # only to wait
                        break
                    self._require_worker()
                results.append(future.result())
            return results
        except (OSError, CancelledError, KilledWorker) as error:
            raise SdvizError(
                f"The cluster at '{self.address}' stopped before the work was done "
                f"({type(error).__name__}). Look at its logs, or run without a scheduler."
            ) from error
        finally:
            for future in futures:
                future.release()

    def _require_worker(self) -> None:
        try:
            self.client.wait_for_workers(1, PATIENCE_SECONDS)
        except TimeoutError:
            raise SdvizError(
                f"The scheduler at '{self.address}' has no worker. "
                f"Start one with 'dask worker {self.address}'."
            ) from None

    def _require_same_version(self) -> None:
        ours = version("sdviz")
        theirs = self.client.run(version, "sdviz", on_error="return").values()
        if any(not isinstance(each, OSError) and each != ours for each in theirs):
            raise SdvizError(
                f"A worker of '{self.address}' lacks sdviz {ours}, and could give other numbers. "
                "Install that version on the scheduler and on every worker."
            )


def _run(job: Callable[[S, T, Progress], R], item: T, shared: S) -> R:
    try:
        return job(shared, item, Progress())
    except SdvizError as error:
        # Its subclasses take other arguments than their message, so they cannot be unpickled.
        raise SdvizError(str(error)) from None
