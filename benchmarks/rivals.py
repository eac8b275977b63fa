"""Time the whole warm `mine` call beside a rival's search alone, and check that they agree.

    python benchmarks/rivals.py WORKLOADS DRIVERS --python RIVAL_PYTHON

WORKLOADS holds the CSV files that docs/performance.md describes. DRIVERS holds a script for each
rival, run by the Python that has the rivals installed. A driver takes
`CSV TARGET POSITIVE DEPTH TOP exhaustive|beam` and prints JSON with `seconds`, `warm_seconds` if
it had time to repeat, and the `quality` of each rule in `top`.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

import sdviz

EXHAUSTIVE = ("VIKAMINE", "peer_vikamine.py", "exhaustive", "sdmap", 3)
BEAM = ("SubDisc", "peer_subdisc.py", "beam", "beam", 4)
WORKLOADS = dict.fromkeys(("w1", "w2", "w3"), EXHAUSTIVE) | dict.fromkeys(
    ("w4_303", "w4_10k", "w4_100k"), BEAM
)


def time_sdviz(path: Path, method: str, depth: int) -> tuple[float, list[float]]:
    table = sdviz.read_table(path)
    seconds = []
    for _ in range(8):
        start = time.perf_counter()
        found = sdviz.mine(
            table,
            "y",
            "pos",
            method=method,
            depth=depth,
            measure="wracc",
            min_tp=1,
            negations=False,
        )
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:]), [group.quality for group in found]


def time_rival(command: list[object]) -> tuple[float, list[float]]:
    settings = os.environ | {"PEER_REPEATS": "7", "PEER_THREADS": "2"}
    done = subprocess.run(list(map(str, command)), env=settings, capture_output=True, check=True)
    report = json.loads(done.stdout.splitlines()[-1])
    seconds = min(report["seconds"], report.get("warm_seconds", report["seconds"]))
    return seconds, [rule["quality"] for rule in report["top"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("drivers", type=Path)
    parser.add_argument("--python", required=True)
    given = parser.parse_args()
    print(
        "| Workload | Rival | Its search | sdviz | Ratio | Best WRAcc agrees | Ranks that agree |"
    )
    for name, (rival, driver, mode, method, depth) in WORKLOADS.items():
        path = given.workloads / f"{name}.csv"
        theirs, wanted = time_rival(
            [given.python, given.drivers / driver, path, "y", "pos", depth, 10, mode]
        )
        ours, found = time_sdviz(path, method, depth)
        same = [abs(a - b) < 1e-6 for a, b in zip(found, wanted, strict=False)]
        print(
            f"| {name} | {rival} | {theirs * 1e3:,.0f} ms | {ours * 1e3:.1f} ms "
            f"| {theirs / ours:.0f}x | {same[0]} | {sum(same)} of {len(same)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
