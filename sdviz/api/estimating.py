"""Sensitivity, specificity and ratios, with their intervals, for given rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from sdviz.api.arguments import AskedOfGroup, Rules, cohort_of, named, names_of, rule_of
from sdviz.api.notices import repeat_notices
from sdviz.core.cohort import Census
from sdviz.core.rule import Rule
from sdviz.display import Display, Grid, Tabular
from sdviz.evidence import estimates as _estimates
from sdviz.evidence.estimates import CAVEAT, Estimates, merged_notes


@dataclass(frozen=True, repr=False)
class EstimatesTable(Tabular):
    """The estimates of each of the `rules`, in their order."""

    names: tuple[str, ...]
    rules: tuple[Rule, ...]
    groups: tuple[Estimates, ...]
    census: Census
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.groups)

    def __iter__(self) -> Iterator[Estimates]:
        return iter(self.groups)

    def __getitem__(self, place: int) -> Estimates:
        return self.groups[place]

    def to_dict(self) -> dict[str, object]:
        return {
            **self.census.to_dict(),
            "notices": list(self.notices),
            "subgroups": [{"rule": rule, **group.to_dict()} for rule, group in self._named()],
        }

    def to_frame(self) -> pd.DataFrame:
        """One row for each rule. A figure's limits are in the columns `_low` and `_high`."""
        return pd.DataFrame(
            {"rule": rule, **group.numbers(), "notes": " ".join(group.notes)}
            for rule, group in self._named()
        )

    def display(self) -> Display:
        heading = f"{self.census}."
        if not self.groups:
            return Display([heading, "No subgroups."], notices=self.notices)
        rows = [
            [name, *group.cells(self.census).values(), rule]
            for name, (rule, group) in zip(self.names, self._named(), strict=True)
        ]
        grid = Grid(["", *self[0].cells(self.census), "rule"], rows, words=(0, -1), wide=True)
        notes = [CAVEAT, *merged_notes(self.names, self.groups)]
        return Display([heading], [grid], self.notices, notes)

    def _named(self) -> Iterator[tuple[str, Estimates]]:
        return zip(map(str, self.rules), self.groups, strict=True)


def estimates(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    is_cohort: bool = False,
    adjust_for: str | Iterable[str] = (),
    **asked: Unpack[AskedOfGroup],
) -> EstimatesTable:
    """Each rule's sensitivity, specificity and odds ratio, with 95% intervals.

    A group is compared with the others for whom the rule's columns are known. `is_cohort` says
    that patients were not sampled by their outcome, and adds risks, predictive values and the
    risk ratio. `adjust_for` adds a Mantel-Haenszel odds ratio over those columns.
    """
    cohort = cohort_of(table, target, positive, asked)
    columns, given = names_of(adjust_for), named(rules)
    parsed = tuple(rule_of(cohort, rule) for rule in given.values())
    groups = tuple(_estimates.estimates(cohort, rule, is_cohort, columns) for rule in parsed)
    notices = repeat_notices(cohort.table, cohort.census.unit)
    return EstimatesTable(tuple(given), parsed, groups, cohort.census, notices)
