"""What `mine` and `check` return."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self, overload

import pandas as pd

from sdviz.core import formats
from sdviz.core.cohort import Census, Cohort
from sdviz.core.measures import Measure
from sdviz.core.subgroup import FIGURES, Subgroup
from sdviz.display import Display, Grid, Tabular, counts
from sdviz.evidence.permutation import Chance
from sdviz.search.findings import LOOSER_P, Findings
from sdviz.search.settings import Settings
from sdviz.tables.schema import Schema


class Deferred:
    """Notices that can cost as much as a search, and so are worked out when first read."""

    def __init__(self, notices: Callable[[], tuple[str, ...]] | tuple[str, ...]) -> None:
        self._notices = notices

    def __iter__(self) -> Iterator[str]:
        if callable(self._notices):
            self._notices = self._notices()
        return iter(self._notices)

    def __reduce__(self) -> tuple[object, ...]:
        # The pending work holds the table, and a saved result must hold no patient's row.
        return Deferred, (tuple(self),)


@dataclass(frozen=True)
class Origin:
    """What the plots need of the search or test behind a result. It holds no rows."""

    schema: Schema
    measure: Measure
    chance: Chance | None
    findings: Findings | None = None


@dataclass(frozen=True, repr=False)
class Result(Tabular):
    """Subgroups, best first. `exact` is None where nothing was searched."""

    subgroups: tuple[Subgroup, ...]
    census: Census
    exact: bool | None
    list_notices: tuple[str, ...] = ()
    table_notices: Iterable[str] = field(default=(), compare=False)
    origin: Origin | None = field(default=None, compare=False)

    @property
    def notices(self) -> tuple[str, ...]:
        """What the reader should know about the table, and then about the list."""
        return (*self.table_notices, *self.list_notices)

    def __len__(self) -> int:
        return len(self.subgroups)

    def __iter__(self) -> Iterator[Subgroup]:
        return iter(self.subgroups)

    @overload
    def __getitem__(self, place: int) -> Subgroup: ...
    @overload
    def __getitem__(self, place: slice) -> Self: ...
    def __getitem__(self, place: int | slice) -> Subgroup | Self:
        if isinstance(place, slice):
            return replace(self, subgroups=self.subgroups[place])
        return self.subgroups[place]

    def to_dict(self) -> dict[str, object]:
        """What `--json` prints."""
        return {
            **self.census.to_dict(),
            "exact": self.exact,
            "notices": list(self.notices),
            "subgroups": [subgroup.to_dict() for subgroup in self],
        }

    def to_frame(self) -> pd.DataFrame:
        """One row for each subgroup. Fuzzy rules have a `label` column too."""
        names = ["rule", *["label"] * any(subgroup.label for subgroup in self), *FIGURES]
        frame = pd.DataFrame([subgroup.to_dict() for subgroup in self], columns=names)
        return frame.astype({"p_permutation": float})

    def display(self) -> Display:
        exactness = {True: " The search was exact.", False: " The search was heuristic.", None: ""}
        heading = f"{self.census}.{exactness[self.exact]}"
        if not self.subgroups:
            return Display([heading, "No subgroups."], notices=self.notices)
        share = f"% {self.census.positive_name}"
        shuffled = any(group.p_permutation is not None for group in self)
        tests = ["adjusted p", *["permutation p"] * shuffled]
        header = ["TP", "FP", share, "finds", "quality", *tests, "verdict", "rule"]
        rows = [
            [
                *counts(group.tp, group.fp),
                formats.percent(group.share),
                formats.percent(group.sensitivity),
                formats.number(group.quality),
                formats.p_value(group.log_p_adjusted),
                *[_p_text(group.p_permutation)] * shuffled,
                group.verdict.partition(":")[0],
                f"{group.rule}  ({group.label})" if group.label else str(group.rule),
            ]
            for group in self
        ]
        return Display([heading], [Grid(header, rows, words=(-2, -1))], self.notices)


def _p_text(p: float | None) -> str:
    return "–" if p is None else formats.p_value(math.log(p))


def untested_notices(subgroups: Iterable[Subgroup]) -> list[str]:
    """Each reason, once, why a test against chance left a group without a p."""
    reasons = dict.fromkeys(subgroup.why_no_permutation for subgroup in subgroups)
    return [f"No permutation p, so the adjusted p decides. {why}" for why in reasons if why]


def ranked(
    findings: Findings,
    settings: Settings,
    chance: Chance | None = None,
    cohort: Cohort | None = None,
) -> Result:
    """List a search's best rules by the settings' measure, and say what the reader should know.

    With `chance` the groups are judged by it. For bags, that takes the `cohort` too.
    """
    census, measure = findings.census, settings.measure_for(findings.census)
    subgroups = findings.ranked(measure, settings.top)
    if chance is not None:
        subgroups = [chance.judge(cohort, subgroup) for subgroup in subgroups]
    notices = untested_notices(subgroups)
    if not subgroups:
        notices.append(
            findings.why_empty
            or f"No rule covers at least {settings.min_tp_for(census):,} {census.positive_name} "
            "and leaves someone out. Lower the least TP, or add attributes."
        )
    elif not any(subgroup.confirmed for subgroup in subgroups):
        notices.append(
            "No group listed is confirmed: each could be chance, or have too few patients."
        )
    if findings.is_fallback:
        notices.append("In no rule does every condition earn its place; these are the best few.")
    elif places := findings.fillers(measure, settings.top):
        notices.append(
            "In few rules does every condition earn its place, so the list is filled out by a "
            f"looser test (p < {max(LOOSER_P):g}). A condition may be there by chance in "
            f"row{'s' * (len(places) > 1)} {', '.join(map(str, places))}."
        )
    return Result(tuple(subgroups), census, findings.exact, (*notices, *findings.notices))
