"""The whole warm `mine` call beside a rival's search alone, with a check that they agree."""

import json
import statistics
import sys
import timeit
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import sdviz
from benchmarks import markdown
from benchmarks.timing import run_command

ARGUMENTS = ("WORKLOADS", "DRIVERS", "PYTHON")
HELP = """compare with other tools. WORKLOADS holds the CSV files that docs/performance.md
describes. DRIVERS holds a script for each rival, run by the PYTHON that has the rivals installed. A
driver takes `CSV TARGET POSITIVE DEPTH TOP exhaustive|beam` and prints JSON with `seconds`,
`warm_seconds` if it had time to repeat, `peak_rss_mb` after its first search, and the `quality` of
each rule in `top`"""
_TOP = 10


class Task(NamedTuple):
    rival: str
    driver: str
    mode: str
    method: str
    depth: int


EXHAUSTIVE = Task("VIKAMINE", "peer_vikamine.py", "exhaustive", "sdmap", 3)
BEAM = Task("SubDisc", "peer_subdisc.py", "beam", "beam", 4)
WORKLOADS = dict.fromkeys(("w1", "w2", "w3"), EXHAUSTIVE) | dict.fromkeys(
    ("w4_303", "w4_10k", "w4_100k"), BEAM
)


def report(workloads: Path, drivers: Path, python: Path) -> str:
    """Each peak is that of a fresh process which reads the CSV file and searches once."""
    rows = []
    for name, task in WORKLOADS.items():
        path = workloads / f"{name}.csv"
        rival = _rival(python, drivers, path, task)
        theirs = min(rival["seconds"], rival.get("warm_seconds", rival["seconds"]))
        ours, qualities = _warm(path, task)
        pairs = zip(qualities, rival["top"], strict=True)
        agreed = sum(abs(quality - rule["quality"]) < 1e-6 for quality, rule in pairs)
        their_peak, our_peak = rival["peak_rss_mb"] * 2**20, _peak(path, task)
        times = [markdown.duration(theirs), markdown.duration(ours), f"{theirs / ours:.0f}×"]
        peaks = [*map(markdown.megabytes, (their_peak, our_peak)), f"{our_peak / their_peak:.0%}"]
        rows.append([name, task.rival, *times, f"{agreed} of {_TOP}", *peaks])
    heads = ["Workload", "Rival", "Its search", "sdviz", "Ratio", "Equal WRAcc"]
    return markdown.table("Beside other tools", [*heads, "Its peak", "sdviz's", "Share"], rows)


def _rival(python: Path, drivers: Path, path: Path, task: Task) -> dict[str, Any]:
    command = (python, drivers / task.driver, path, "y", "pos", task.depth, _TOP, task.mode)
    _, output = run_command(*command, env={"PEER_REPEATS": "7", "PEER_THREADS": "2"})
    return json.loads(output.splitlines()[-1])


def _warm(path: Path, task: Task) -> tuple[float, list[float]]:
    settings = {"method": task.method, "depth": task.depth, "measure": "wracc", "min_tp": 1}
    search = partial(sdviz.mine, sdviz.read_table(path), "y", "pos", negations=False, **settings)
    qualities = [group.quality for group in search()]
    return statistics.median(timeit.repeat(search, number=1, repeat=7)), qualities


def _peak(path: Path, task: Task) -> int:
    options = f"--method={task.method} --depth={task.depth} --measure=wracc --min-tp=1"
    options += " --no-negations --target=y --positive=pos"
    return run_command(sys.executable, "-m", "sdviz", "mine", path, *options.split())[0].peak
