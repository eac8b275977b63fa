"""Tables about several groups: a complementary choice, and what they cover together."""

from dataclasses import dataclass, field

import pandas as pd

from sdviz.analysis.covering import Choice, Coverage
from sdviz.api.shown.wrapping import Items
from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.display import Display, Grid, Tabular, counts


class ChoicesTable(Items[Choice]):
    def to_frame(self) -> pd.DataFrame:
        """One row for each rule, in the order chosen."""
        rows = [[str(choice.rule), choice.place, choice.weight] for choice in self]
        return pd.DataFrame(rows, columns=["rule", "place", "weight"])

    def display(self) -> Display:
        rows = [[str(c.place), formats.number(c.weight), str(c.rule)] for c in self]
        note = (
            "The place is among the rules given, from 0. In the weight, a positive that n earlier "
            "choices cover counts 1/(n + 1)."
        )
        return Display([f"{self.census}."], [Grid(["place", "weight", "rule"], rows)], notes=[note])


@dataclass(frozen=True, repr=False, kw_only=True)
class CoverageTable(Tabular, Coverage):
    names: tuple[str, ...] = field(compare=False)
    census: Census = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """One row for each rule: its own counts, and those that no other rule covers."""
        rows = [[str(rule), *self._counts(i)] for i, rule in enumerate(self.rules)]
        return pd.DataFrame(rows, columns=["rule", "tp", "fp", "only_tp", "only_fp"])

    def display(self) -> Display:
        census, names = self.census, self.names
        together = (
            f"Together: {formats.count_of(self.tp, census.positive_name)} and "
            f"{formats.count_of(self.fp, census.negative_name)}. "
            f"In no group: {formats.count_of(self.missed, census.positive_name)}."
        )
        own = [
            [name, *counts(*self._counts(i)), str(self.rules[i])] for i, name in enumerate(names)
        ]
        shared = [[name, *counts(*row)] for name, row in zip(names, self.shared_tp, strict=True)]
        grids = [
            Grid(["", "TP", "FP", "TP in no other", "FP in no other", "rule"], own, words=(0, -1)),
            Grid(["", *names], shared, words=(0,), title="TP in both"),
        ]
        return Display([f"{census}.", together], grids[: len(names)])

    def _counts(self, i: int) -> tuple[int, ...]:
        return self.shared_tp[i][i], self.shared_fp[i][i], self.only_tp[i], self.only_fp[i]
