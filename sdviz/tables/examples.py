"""The bundled examples, and a table together with what is known about how to explore it."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sdviz.errors import SdvizError, suggestion
from sdviz.tables.frames import as_table
from sdviz.tables.reading import read_table
from sdviz.tables.schema import Table

EXAMPLES = ("heart",)


@dataclass(frozen=True)
class Stage:
    """The attributes known at one step of a work-up, those of earlier steps included."""

    name: str
    title: str
    columns: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with a title and, where someone has chosen them, the question to open on."""

    title: str
    table: Table
    credit: str = ""
    target: str | None = None
    positive: str | None = None
    stages: tuple[Stage, ...] = ()
    stage: str | None = None


def bundled(folder: str) -> Path:
    """Find `assets` or `data`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def example(name: str = "heart") -> pd.DataFrame:
    """A bundled table, with its units and display names."""
    return example_dataset(name).table.frame


def example_dataset(name: str = "heart") -> Dataset:
    if name not in EXAMPLES:
        raise SdvizError(f"There is no example '{name}'. {suggestion(name, EXAMPLES)}")
    about = json.loads((bundled("data") / f"{name}.json").read_text(encoding="utf-8"))
    frame = read_table(bundled("data") / f"{name}.csv", **about["reading"])
    stages: list[Stage] = []
    for stage in about["stages"]:
        earlier = stages[-1].columns if stages else ()
        stages.append(Stage(stage["name"], stage["title"], (*earlier, *stage["adds"])))
    return Dataset(
        about["title"],
        as_table(frame),
        about["credit"],
        about["target"],
        about["positive"],
        tuple(stages),
        about["stage"],
    )
