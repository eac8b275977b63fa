"""Reading files in a process of their own.

A damaged file can crash a parser written in C, and a huge one can exhaust memory. Either then
ends only that process. It also lets a reading be cancelled, and keeps the GIL free for pages.
"""

import multiprocessing
import queue
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from sdviz.dashboard.service.jobs import explain
from sdviz.dashboard.service.reading import Attempt, attempt
from sdviz.search.work import Progress
from sdviz.tables.options import ReadOptions
from sdviz.tables.reading import Glimpse

# After a larger file the process is ended, which gives its memory back to the system.
_REUSED_UP_TO_BYTES = 5_000_000


class Readers:
    def __init__(self) -> None:
        self._idle: queue.SimpleQueue[_Reader] = queue.SimpleQueue()

    def read(self, data: bytes, name: str, options: ReadOptions, progress: Progress) -> Attempt:
        progress.report(f"Reading {name}", float("nan"))
        try:
            reader = self._idle.get_nowait()
        except queue.Empty:
            reader = _Reader()
        reusable = False
        try:
            result = reader.read(data, name, options, progress)
            reusable = len(data) <= _REUSED_UP_TO_BYTES
            return result
        except (EOFError, OSError):
            problem = (
                f"{name}: Reading it failed. The file may be damaged, or too large for this "
                "computer's memory. Save it again as CSV, with only the columns that you need."
            )
            return Attempt(Glimpse(), None, problem)
        finally:
            self._idle.put(reader) if reusable else reader.end()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().end()


class _Reader:
    def __init__(self) -> None:
        # Forking a process that has threads can deadlock the child.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def read(self, data: bytes, name: str, options: ReadOptions, progress: Progress) -> Attempt:
        self._pipe.send((name, options))
        self._pipe.send_bytes(data)
        while not self._pipe.poll(0.05):
            progress.check()
        result: Attempt = self._pipe.recv()
        return result

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends this
    with suppress(EOFError, OSError):
        while True:
            name, options = pipe.recv()
            pipe.send(_guarded(pipe.recv_bytes(), name, options))


def _guarded(data: bytes, name: str, options: ReadOptions) -> Attempt:
    try:
        return attempt(data, name, options)
    except Exception as error:
        return Attempt(Glimpse(), None, f"{name}: {explain(error)}")
