"""Tables about a points score: how it performs, and which rules fire in its errors."""

from dataclasses import asdict

import pandas as pd

from sdviz.analysis.scoring.mistakes import Firing
from sdviz.analysis.scoring.running import ScoreRun
from sdviz.api.shown.wrapping import Items
from sdviz.core import formats
from sdviz.core.rule import value_text
from sdviz.display import Display, Grid, Tabular, counts

_SHARES = ("sensitivity", "specificity")


class ScoreRunTable(Tabular, ScoreRun):
    def to_frame(self) -> pd.DataFrame:
        """One row, so that the runs of several scores can be stacked."""
        shares = {name: getattr(self.performance, name) for name in _SHARES}
        frame = pd.DataFrame([{"diagnosis": self.diagnosis, **asdict(self.performance), **shares}])
        return frame.astype(dict.fromkeys(_SHARES, float))

    def display(self) -> Display:
        counted = asdict(self.performance)
        header = [*(name.replace("_", " ") for name in counted), *_SHARES]
        shares = [formats.percent(getattr(self.performance, name)) for name in _SHARES]
        grid = Grid(header, [[*counts(*counted.values()), *shares]], words=())
        heading = [f"{self.cohort.census}.", f"The score for {self.diagnosis}."]
        note = "Unassessed cases lack a value for some rule, and are counted without its points."
        return Display(heading, [grid], self.notices, [note] * bool(self.performance.unassessed))


class FiringsTable(Items[Firing]):
    def to_frame(self) -> pd.DataFrame:
        """One row for each of the score's rules. `place` counts from 0, as `with_points` does."""
        own = ("place", "in_errors", "errors", "in_others", "others")
        rows = [
            [f.rule.condition, f.rule.points, *(getattr(f, name) for name in own)] for f in self
        ]
        return pd.DataFrame(rows, columns=["condition", "points", *own])

    def display(self) -> Display:
        census = self.census
        sides = [f"the group's {census.positive_name}", f"all {census.negative_name}"]
        rows = [
            [
                f"{f.in_errors:,} of {f.errors:,} ({formats.percent(f.error_share)})",
                f"{f.in_others:,} of {f.others:,} ({formats.percent(f.other_share)})",
                *(str(f.place), value_text(f.rule.points), f.rule.condition),
            ]
            for f in self
        ]
        grid = Grid([*sides, "place", "points", "condition"], rows)
        return Display([f"{census}.", "Where each of the score's rules fires."], [grid])
