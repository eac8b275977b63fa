"""Time and peak memory of opening a 30-column CSV file: `python benchmarks/reading.py [ROWS ...]`.

Each file is opened in a fresh process, so the figures include starting Python and its imports.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

OPEN = """
import resource, sys
from sdviz.tables.reading import read_table
assert read_table(sys.argv[1]).shape == (int(sys.argv[2]), 30)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak if sys.platform == "darwin" else peak * 1024)
"""
BLOCK = 50_000


def patients(first: int, rows: int) -> pd.DataFrame:
    """An ID, a date, 18 measurements with gaps, 4 counts and 6 categories."""
    random = np.random.default_rng(first)
    days = np.datetime64("2015-01-01") + random.integers(0, 3650, rows)
    columns = {"patient_id": np.arange(first, first + rows), "visit": days.astype(str)}
    for number in range(18):
        values = random.normal(100, 20, rows).round(1 + number % 3)
        columns[f"lab_{number}"] = np.where(random.random(rows) < 0.05, np.nan, values)
    for number in range(4):
        columns[f"count_{number}"] = random.poisson(4, rows)
    for number in range(6):
        columns[f"sign_{number}"] = random.choice(["none", "mild", "severe"], rows)
    return pd.DataFrame(columns)


def write(path: Path, rows: int) -> None:
    # In blocks, because a child's peak memory starts from its parent's.
    with path.open("wb") as file:
        for first in range(0, rows, BLOCK):
            block = pa.Table.from_pandas(patients(first, min(BLOCK, rows - first)))
            style = pyarrow.csv.WriteOptions(include_header=first == 0, quoting_style="none")
            pyarrow.csv.write_csv(block, file, style)


def main() -> None:
    print(f"{'rows':>10} {'file MB':>8} {'seconds':>8} {'peak MB':>8}")
    for rows in [int(argument) for argument in sys.argv[1:]] or [100, 250_000, 500_000, 1_000_000]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "patients.csv"
            write(path, rows)
            start = time.perf_counter()
            peak = subprocess.check_output(
                [sys.executable, "-c", OPEN, str(path), str(rows)], cwd=Path(__file__).parents[1]
            )
            seconds = time.perf_counter() - start
            size = path.stat().st_size
        print(f"{rows:>10,} {size / 1e6:>8.0f} {seconds:>8.1f} {int(peak) / 1e6:>8.0f}")


if __name__ == "__main__":
    main()
