"""The hulls' corners."""

from dataclasses import dataclass, field

import pandas as pd

from sdviz.analysis.hulls import Hull, Hulls, area_under
from sdviz.display import Display, Grid, Tabular, counts

_TITLES = {"qg": "q_g", "qc": "q_c", "exact": "Exact"}


@dataclass(frozen=True, repr=False, kw_only=True)
class HullsTable(Tabular, Hulls):
    notices: tuple[str, ...] = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each corner of each hull. The two ends have no rule."""
        return pd.DataFrame(
            {"hull": name, "fp": c.fp, "tp": c.tp, "rule": c.rule and str(c.rule)}
            for name, hull in self._found().items()
            for c in hull
        )

    def display(self) -> Display:
        grids = [
            Grid(
                ["FP", "TP", "rule"],
                [[*counts(c.fp, c.tp), str(c.rule or "-")] for c in hull],
                title=f"{_TITLES[name]} hull, area {area_under(hull):.3f}",
            )
            for name, hull in self._found().items()
        ]
        return Display([f"{self.census}.", self.basis, self.comparison], grids, self.notices)

    def _found(self) -> dict[str, Hull]:
        return {name: hull for name in _TITLES if (hull := getattr(self, name))}
