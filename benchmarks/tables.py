"""The tables that are timed. Made-up ones are written once, as files that every interface opens."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import sdviz
from sdviz.analysis.outcomes import class_columns, likely_question
from sdviz.tables.frames import as_table

SIZES = (300, 10_000, 100_000, 1_000_000)
_MOST_EXCEL_CELLS = 400_000
# Named after this file's text, so that a change here makes new tables.
_VERSION = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
FOLDER = Path(tempfile.gettempdir()) / f"sdviz-benchmarks-{_VERSION}"


@dataclass(frozen=True)
class Source:
    """A file and its question. `rows` is set in the series of tables that differ only in length."""

    name: str
    path: Path
    target: str = "outcome"
    positive: str | float | None = "ill"
    rows: int | None = None

    def saved_as(self, suffix: str) -> Path | None:
        """The same table as a `.parquet` or `.xlsx` file, if there is one."""
        path = self.path.with_suffix(suffix)
        return path if path.exists() else None


def patients(rows: int, columns: int = 30, share_ill: float = 0.3, codes: int = 0) -> pd.DataFrame:
    """An ID, a date, the outcome, and measurements, counts and categories as 6 : 1 : 2.

    One measurement in twenty is missing. Three planted groups have four times the risk.
    """
    random = np.random.default_rng(0)
    days = np.datetime64("2015-01-01") + random.integers(0, 3650, rows)
    table = {"patient_id": np.arange(rows), "visit": days.astype(str)}
    ninth = (columns - 3) // 9
    for n in range(columns - 3 - 3 * ninth):
        values = random.normal(100, 20, rows).round(n % 4)
        table[f"lab_{n}"] = np.where(random.random(rows) < 0.05, np.nan, values)
    for n in range(ninth):
        table[f"count_{n}"] = random.poisson(4, rows)
    for n in range(2 * ninth):
        levels = [f"type {letter}" for letter in "abcdefg"[: 2 + n % 6]]
        table[f"sign_{n}"] = pd.Categorical(random.choice(levels, rows))
    if codes:
        shares = 1 / np.arange(50, codes + 50)
        drawn = random.choice(codes, rows, p=shares / shares.sum())
        table["code"] = pd.Categorical.from_codes(drawn, [f"K{n}" for n in range(codes)])
    planted = (
        ((table["lab_0"] > 110) & (table["sign_0"] == "type a"))
        | ((table["lab_1"] < 90) & (table["lab_2"] > 105))
        | ((table["count_0"] > 4) & (table["lab_3"] > 100) & (table["sign_1"] != "type b"))
    )
    risk = 1 + 3 * planted
    ill = random.random(rows) < share_ill * risk / risk.mean()
    return pd.DataFrame(table | {"outcome": np.where(ill, "ill", "well")})


MADE_UP: dict[str, Callable[[], pd.DataFrame]] = {
    **{f"{rows:,}": partial(patients, rows) for rows in SIZES},
    "wide": partial(patients, 500, columns=2_000),
    "codes": partial(patients, 100_000, codes=5_000),
    "rare": partial(patients, 100_000, share_ill=0.01),
}


def made_up(name: str, folder: Path = FOLDER) -> Source:
    """One of `MADE_UP`, written unless it is there already."""
    stem = name.replace(",", "")
    path = folder / f"{stem}.csv"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        frame = MADE_UP[name]()
        frame.to_parquet(path.with_suffix(".parquet"))
        if frame.size <= _MOST_EXCEL_CELLS:
            frame.to_excel(path.with_suffix(".xlsx"), index=False, engine="xlsxwriter")
        # The CSV file gets its name last, so an interrupted run leaves nothing that looks whole.
        draft = path.with_suffix(".draft")
        pyarrow.csv.write_csv(
            pa.Table.from_pandas(frame), draft, pyarrow.csv.WriteOptions(quoting_style="none")
        )
        draft.replace(path)
    return Source(name, path, rows=int(stem) if stem.isdigit() else None)


def real(path: Path) -> Source:
    """A file with the outcome that the dashboard would propose for it."""
    table = as_table(sdviz.read_table(path))
    question = likely_question(table, class_columns(table))
    return Source(path.name.partition(".")[0], path, question.target, question.positive)
