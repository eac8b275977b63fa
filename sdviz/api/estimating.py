"""Sensitivity, specificity and ratios, with their intervals, for given rules."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from sdviz.api.arguments import AskedOfGroup, RuleLike, cohort_of, rules_of
from sdviz.api.mining import _repeat_notices
from sdviz.core.cohort import Census
from sdviz.core.rule import Rule
from sdviz.evidence import estimates as _estimates
from sdviz.evidence.estimates import CAVEAT, Estimates, merged_notes

_LINE = 100


@dataclass(frozen=True, repr=False)
class EstimatesTable:
    """The estimates of each of the `rules`, in their order."""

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
            "positives": self.census.positives,
            "negatives": self.census.negatives,
            "excluded": self.census.excluded,
            "outside": self.census.outside,
            "unit": self.census.unit,
            "notices": list(self.notices),
            "subgroups": [{"rule": rule, **group.to_dict()} for rule, group in self._named()],
        }

    def to_frame(self) -> pd.DataFrame:
        """One row for each rule. A figure's limits are in the columns `_low` and `_high`."""
        return pd.DataFrame(
            {"rule": rule, **group.numbers(), "notes": " ".join(group.notes)}
            for rule, group in self._named()
        )

    def __repr__(self) -> str:
        if not self.groups:
            return f"{self.census}.\nNo subgroups."
        names = [f"Rule {place + 1}" for place in range(len(self))]
        rules = [f"{name}: {rule}" for name, rule in zip(names, self.rules, strict=True)]
        table = pd.DataFrame([group.cells(self.census) for group in self], index=names).T
        notes = [*self.notices, CAVEAT, *merged_notes(names, self.groups)]
        wrapped = [textwrap.fill(note, _LINE, subsequent_indent="  ") for note in notes]
        return "\n".join(
            [f"{self.census}.", "", *rules, "", table.to_string(line_width=_LINE), "", *wrapped]
        )

    def _named(self) -> Iterator[tuple[str, Estimates]]:
        return zip(map(str, self.rules), self.groups, strict=True)


def estimates(
    table: pd.DataFrame,
    rules: RuleLike | Iterable[RuleLike],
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
    columns = [adjust_for] if isinstance(adjust_for, str) else list(map(str, adjust_for))
    parsed = tuple(rules_of(cohort, rules))
    groups = tuple(_estimates.estimates(cohort, rule, is_cohort, columns) for rule in parsed)
    notices = _repeat_notices(cohort.table, cohort.census.unit)
    return EstimatesTable(parsed, groups, cohort.census, notices)
