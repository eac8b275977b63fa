"""The bundled examples, and the stages in which attributes become known."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase

import pandas as pd

from sdviz.errors import SdvizError, suggestion
from sdviz.tables.options import ReadOptions
from sdviz.tables.reading import read_file
from sdviz.tables.schema import Table

EXAMPLES = ("heart", "musk")


@dataclass(frozen=True)
class Stage:
    """The attributes known at one step of a work-up, those of earlier steps included."""

    name: str
    title: str
    columns: tuple[str, ...]


def cumulative_stages(steps: Iterable[tuple[str, Iterable[str]]]) -> tuple[Stage, ...]:
    """Stages A, B, ... from each one's title and the attributes that it adds."""
    stages: list[Stage] = []
    for name, (title, adds) in zip(ascii_uppercase, steps, strict=False):
        earlier = stages[-1].columns if stages else ()
        stages.append(Stage(name, title, tuple(dict.fromkeys((*earlier, *adds)))))
    return tuple(stages)


@dataclass(frozen=True, eq=False)
class Dataset:
    """An example: its file, how to read it, and the question and stage to open on."""

    title: str
    credit: str
    path: Path
    reading: ReadOptions
    target: str
    positive: str
    stages: tuple[Stage, ...]
    stage: Stage | None
    bag: str | None = None

    @cached_property
    def table(self) -> Table:
        table = read_file(self.path, self.reading)
        return table.with_schema(replace(table.schema, bag=self.bag))


def bundled(folder: str) -> Path:
    """Find `assets` or `data`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def example(name: str = "heart") -> pd.DataFrame:
    """A bundled table, with its units, display names and bag column."""
    return example_dataset(name).table.frame


def example_dataset(name: str = "heart") -> Dataset:
    if name not in EXAMPLES:
        raise SdvizError(f"There is no example '{name}'. {suggestion(name, EXAMPLES)}")
    about = json.loads((bundled("data") / f"{name}.json").read_text(encoding="utf-8"))
    stages = cumulative_stages((step["title"], step["adds"]) for step in about.get("stages", ()))
    return Dataset(
        about["title"],
        about["credit"],
        bundled("data") / f"{name}.csv",
        ReadOptions.from_dict(about["reading"]),
        about["target"],
        about["positive"],
        stages,
        next((stage for stage in stages if stage.name == about["stage"]), None),
        about.get("bag"),
    )
