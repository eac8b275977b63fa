"""Groups where they were found, beside the same groups in the hold-out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.core.subgroup import Subgroup
from sdviz.display import Display, Grid, Tabular
from sdviz.evidence.estimates import CAVEAT, Estimates, merged_notes
from sdviz.evidence.replication import Replication


class _Line(NamedTuple):
    sample: str
    found: Estimates
    test: str
    log_p: float
    verdict: str


@dataclass(frozen=True)
class Validated:
    """`subgroup` and `discovery` are counted in the explored patients."""

    name: str
    subgroup: Subgroup
    discovery: Estimates
    held_out: Replication

    def lines(self) -> tuple[_Line, _Line]:
        group, again = self.subgroup, self.held_out
        return (
            _Line("discovery", self.discovery, *group.deciding_test, group.verdict),
            _Line("hold-out", again.found, "corrected", again.log_p, again.verdict),
        )


@dataclass(frozen=True, repr=False)
class Validation(Tabular):
    """`tried` is the number by which the hold-out's p is multiplied."""

    groups: tuple[Validated, ...]
    census: Census
    held_census: Census
    tried: int
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.groups)

    def __iter__(self) -> Iterator[Validated]:
        return iter(self.groups)

    def __getitem__(self, place: int) -> Validated:
        return self.groups[place]

    def to_frame(self) -> pd.DataFrame:
        """Two rows for each rule. `test` names the kind of `p` that the verdict rests on."""
        return pd.DataFrame(
            {
                "name": group.name,
                "rule": str(group.subgroup.rule),
                "sample": line.sample,
                "verdict": line.verdict,
                "test": line.test,
                "p": math.exp(line.log_p),
                **line.found.numbers(),
                "notes": " ".join(line.found.notes),
            }
            for group in self
            for line in group.lines()
        )

    def display(self) -> Display:
        if not self.groups:
            return Display([*self.heading, "No subgroups."], notices=self.notices)
        lines = [line for group in self for line in group.lines()]
        names = [name for group in self for name in (group.name, f"{group.name} held out")]
        rules = [text for group in self for text in (str(group.subgroup.rule), "")]
        cells = [line.found.cells(self.census) for line in lines]
        # Bags may differ in size in one sample only, which then has an adjusted ratio too.
        figures = max([list(written) for written in cells], key=len)
        rows = [
            [
                *(name, line.verdict.partition(":")[0]),
                f"{formats.p_value(line.log_p)} ({line.test})",
                *(written.get(figure, "–") for figure in figures),
                rule,
            ]
            for name, line, written, rule in zip(names, lines, cells, rules, strict=True)
        ]
        grid = Grid(["", "Verdict", "p", *figures, "rule"], rows, words=(0, 1, -1), wide=True)
        notes = [self.correction, CAVEAT, *merged_notes(names, [line.found for line in lines])]
        return Display(self.heading, [grid], self.notices, notes)

    @property
    def heading(self) -> list[str]:
        return [f"Discovery: {self.census}.", f"Hold-out: {self.held_census}."]

    @property
    def correction(self) -> str:
        allowed = f"is multiplied by {self.tried:,}, the groups tried there"
        return (
            f"The hold-out's p {allowed if self.tried > 1 else 'is for one group alone'}. "
            "If others were tried before, give the total as tried=N."
        )
