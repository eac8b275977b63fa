"""Timing a call, and the time and peak memory of a command.

As a script, it runs the command that follows and adds a last line with the two figures. That
go-between is needed because a child's peak memory starts from its parent's.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

# A call is not repeated once its runs have taken this long.
_ENOUGH_SECONDS = 0.25


class Timing(NamedTuple):
    """A call that keeps its own clock returns one of these. `peak` is in bytes."""

    seconds: float
    peak: int | None = None


def measure(
    prepare: Callable[[], Callable[[], object] | None],
    clock: Callable[[], float] = time.perf_counter,
    most_runs: int = 7,
) -> Timing | None:
    """The median of a few runs, or None if there is nothing to call."""
    runs: list[Timing] = []
    while len(runs) < most_runs and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
        if (call := prepare()) is None:
            return None
        start = clock()
        result = call()
        runs.append(result if isinstance(result, Timing) else Timing(clock() - start))
    return statistics.median_low(runs)


def run_command(*command: object, env: Mapping[str, str] | None = None) -> tuple[Timing, str]:
    """From the start of a fresh process to its end, and what it printed."""
    done = subprocess.run(
        [sys.executable, "-I", __file__, *map(str, command)],
        env=os.environ | dict(env or {}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, peak = figures.split()
    return Timing(float(seconds), int(peak)), output


def _report_on(command: list[str]) -> int:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\n{time.perf_counter() - start} {peak}")
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_report_on(sys.argv[1:]))
