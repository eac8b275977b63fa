"""Tables about one group's conditions: what each adds, other cut-offs, and its factors."""

from dataclasses import dataclass, field

import pandas as pd

from sdviz.analysis.contributions import Contribution, Curve
from sdviz.analysis.factors import Factor, Factors
from sdviz.api.arguments import text_of
from sdviz.api.shown.wrapping import Items
from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.core.rule import value_text
from sdviz.display import Display, Grid, Tabular, counts


class ContributionsTable(Items[Contribution]):
    def to_frame(self) -> pd.DataFrame:
        """One row for each condition."""
        own = ("removed_positives", "removed_negatives", "unassessed", "p_adjusted", "confirmed")
        rows = [
            [text_of(c.condition), c.without.tp, c.without.fp, *(getattr(c, name) for name in own)]
            for c in self
        ]
        return pd.DataFrame(rows, columns=["condition", "tp_without", "fp_without", *own])

    def display(self) -> Display:
        census = self.census
        header = [
            f"if dropped: {census.counted.lower()}",
            f"if dropped: % {census.positive_name}",
            f"removes {census.positive_name} / {census.negative_name}",
            *("lack this value", "adjusted p", "adds to the rest?", "condition"),
        ]
        rows = [
            [
                f"{each.without.size:,}",
                formats.percent(each.without.share),
                " / ".join(counts(each.removed_positives, each.removed_negatives)),
                f"{each.unassessed:,}",
                formats.p_value(each.log_p_adjusted),
                "Yes, beyond chance" if each.confirmed else "Not confirmed",
                text_of(each.condition),
            ]
            for each in self
        ]
        return Display([f"{census}."], [Grid(header, rows, words=(-2, -1))])


@dataclass(frozen=True, repr=False, kw_only=True)
class CurveTable(Tabular, Curve):
    census: Census = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each cut-off."""
        columns = {"cut": self.cuts, "tp": self.tp, "fp": self.fp, "share": self.shares}
        frame = pd.DataFrame(columns).astype({"share": float})
        return frame.assign(present=frame.index == self.present)

    def display(self) -> Display:
        points = zip(self.cuts, self.tp, self.fp, self.shares, strict=True)
        rows = [
            [value_text(cut), *counts(tp, fp), formats.percent(share), "now" * (i == self.present)]
            for i, (cut, tp, fp, share) in enumerate(points)
        ]
        header = ["cut-off", "TP", "FP", f"% {self.census.positive_name}", ""]
        heading = [f"{self.census}.", f"The group at other cut-offs of {text_of(self.condition)}."]
        return Display(heading, [Grid(header, rows)])


@dataclass(frozen=True, repr=False, kw_only=True)
class FactorsTable(Tabular, Factors):
    census: Census = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each factor, the principal ones first."""
        own = ("positives", "known_positives", "negatives", "known_negatives", "phi", "p")
        rows = [
            [text_of(factor.condition), kind, *(getattr(factor, name) for name in own)]
            for kind, factor in self._kinds()
        ]
        return pd.DataFrame(rows, columns=["factor", "kind", *own])

    def display(self) -> Display:
        census = self.census
        sides = [f"the group's {census.positive_name}", f"all {census.negative_name}"]
        rows = [
            [
                f"{f.positives:,} of {f.known_positives:,} ({formats.percent(f.positive_share)})",
                f"{f.negatives:,} of {f.known_negatives:,} ({formats.percent(f.negative_share)})",
                *(f"{f.phi:.2f}", formats.p_value(f.log_p), kind, text_of(f.condition)),
            ]
            for kind, f in self._kinds()
        ]
        grid = Grid([*sides, "phi", "p", "kind", "factor"], rows, words=(-2, -1))
        note = "Exploratory: these p-values are not adjusted. Only known values are counted."
        return Display([f"{census}."], [grid], notes=[note])

    def _kinds(self) -> list[tuple[str, Factor]]:
        return [(kind, f) for kind in ("principal", "supporting") for f in getattr(self, kind)]
