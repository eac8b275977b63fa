"""Several searches, or several cross-validations, in one table."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from sdviz.display import Display, Grid, Tabular
from sdviz.errors import SdvizError
from sdviz.evidence.validation import CrossValidation
from sdviz.result import Result


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    results: Mapping[str, Result | CrossValidation]

    def to_frame(self) -> pd.DataFrame:
        """The results' own rows, each after its result's name."""
        frames = {name: result.to_frame() for name, result in self.results.items()}
        return pd.concat(frames, names=["name"]).reset_index("name").reset_index(drop=True)

    def display(self) -> Display:
        shown = {name: result.display() for name, result in self.results.items()}
        grids = {name: each.grids[0] for name, each in shown.items() if each.grids}
        stacked = []
        if grids:
            # Only some lists may have a permutation p.
            widest = max(grids.values(), key=lambda grid: len(grid.header))
            rows = [
                [name, *(cells.get(heading, "–") for heading in widest.header)]
                for name, grid in grids.items()
                for cells in (dict(zip(grid.header, row, strict=True)) for row in grid.rows)
            ]
            words = [0, *(place + (place >= 0) for place in widest.words)]
            stacked.append(Grid(["", *widest.header], rows, words))
        heading, notices, notes = (
            _merged({name: list(getattr(each, part)) for name, each in shown.items()})
            for part in ("heading", "notices", "notes")
        )
        return Display(heading, stacked, notices, notes)


def compare(results: Mapping[str, Result] | Mapping[str, CrossValidation]) -> Comparison:
    """Stack the results of `mine` and `check`, or those of `crossval`, under their names."""
    kinds = set(map(type, results.values())) if isinstance(results, Mapping) else set()
    if kinds not in ({Result}, {CrossValidation}):
        raise SdvizError(
            "Give a mapping of names to results: all from mine or check, or all from crossval."
        )
    return Comparison({str(name): result for name, result in results.items()})


def _merged(texts: Mapping[str, list[str]]) -> list[str]:
    """Each text once, after the names of those that have it, unless all do."""
    holders: dict[str, list[str]] = {}
    for name, own in texts.items():
        for text in own:
            holders.setdefault(text, []).append(name)
    return [
        text if len(names) == len(texts) else f"{', '.join(names)}: {text}"
        for text, names in holders.items()
    ]
