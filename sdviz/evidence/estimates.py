"""A group's figures for a paper: counts, shares and ratios, with intervals and caveats."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from sdviz.core import formats
from sdviz.core.arrays import Ints
from sdviz.core.cohort import Census, Cohort
from sdviz.core.rule import Rule
from sdviz.evidence import intervals
from sdviz.evidence.intervals import Estimate
from sdviz.evidence.strata import Strata, stratify

NOT_ESTIMABLE = "not estimable"
CAVEAT = (
    "Brackets hold 95% confidence intervals. They do not allow for the search: a rule found in "
    "these patients will usually do less well in new ones."
)

_COUNTS = ("tp", "fp", "fn", "tn", "size", "unassessed_positives", "unassessed_negatives")
_HEADINGS = {
    "sensitivity": "Sensitivity among assessed",
    "specificity": "Specificity among assessed",
    "odds_ratio": "Odds ratio",
    "adjusted_odds_ratio": "Adjusted odds ratio",
    "risk": "Risk in group (PPV)",
    "risk_in_rest": "Risk in the rest",
    "negative_predictive_value": "Negative predictive value",
    "risk_ratio": "Risk ratio",
}
_OF_A_COHORT = ("risk", "risk_in_rest", "negative_predictive_value", "risk_ratio")


@dataclass(frozen=True)
class Estimates:
    """A group against the other units that have all the rule's columns known.

    A figure is None if it is not estimable or was not asked for; `asked` tells which. `risk` is
    also the positive predictive value. `log_p` is one-sided, and not adjusted for any search.
    `adjusted_for` names what the adjusted odds ratio allows for, as people read it.
    """

    tp: int
    fp: int
    fn: int
    tn: int
    unassessed_positives: int
    unassessed_negatives: int
    log_p: float
    is_cohort: bool
    adjusted_for: tuple[str, ...]
    notes: tuple[str, ...]
    sensitivity: Estimate | None
    specificity: Estimate | None
    odds_ratio: Estimate | None
    adjusted_odds_ratio: Estimate | None
    risk: Estimate | None
    risk_in_rest: Estimate | None
    negative_predictive_value: Estimate | None
    risk_ratio: Estimate | None

    @property
    def size(self) -> int:
        return self.tp + self.fp

    @property
    def unassessed(self) -> int:
        return self.unassessed_positives + self.unassessed_negatives

    @property
    def asked(self) -> dict[str, Estimate | None]:
        """The figures that were asked for, by name, in display order."""
        wanted = dict.fromkeys(_OF_A_COHORT, self.is_cohort)
        wanted["adjusted_odds_ratio"] = bool(self.adjusted_for)
        return {name: getattr(self, name) for name in _HEADINGS if wanted.get(name, True)}

    def cells(self, census: Census) -> dict[str, str]:
        """A row of the results table. Groups that were asked alike have the same headings."""
        return {
            f"{census.positive_name} in group": f"{self.tp:,} of {self.size:,}",
            f"{census.positive_name} in the rest": f"{self.fn:,} of {self.fn + self.tn:,}",
            "Not assessed": f"{self.unassessed:,}",
            **{_HEADINGS[name]: written(figure) for name, figure in self.asked.items()},
        }

    def numbers(self) -> dict[str, float]:
        """The same row for a spreadsheet: a number in each cell, and NaN if not estimable."""
        row: dict[str, float] = {name: getattr(self, name) for name in _COUNTS}
        for name, figure in self.asked.items():
            values = astuple(figure) if figure else (math.nan,) * 3
            row.update(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
        return row

    def to_dict(self) -> dict[str, object]:
        return {
            **{name: getattr(self, name) for name in _COUNTS},
            **{name: figure and figure.to_dict() for name, figure in self.asked.items()},
            "log10_p_unadjusted": self.log_p / math.log(10),
            "adjusted_for": list(self.adjusted_for),
            "notes": list(self.notes),
        }


def written(figure: Estimate | None) -> str:
    return str(figure) if figure else NOT_ESTIMABLE


def estimates(
    cohort: Cohort, rule: Rule, is_cohort: bool = False, adjust_for: Iterable[str] = ()
) -> Estimates:
    """Risks need `is_cohort`: in a case-control sample, the sampling decides them.

    Where bags differ in size or in known rows, an adjusted odds ratio always allows for that.
    """
    cohort.require_analysable(rule.columns, rule)
    strata = stratify(cohort, adjust_for, rule)
    census, tally = cohort.census, cohort.tally(rule)
    tp, fp, pos, neg = (int(counts.sum()) for counts in tally)
    fn, tn = pos - tp, neg - fp
    notes = list(_count_notes(cohort, tp, fp, fn, tn))
    adjusted = None
    if strata:
        tables = _tables(cohort, rule, strata)
        adjusted = intervals.pooled_odds_ratio(tables)
        notes += _strata_notes(cohort, rule, strata, tables, pos + neg)
    return Estimates(
        tp,
        fp,
        fn,
        tn,
        unassessed_positives=census.positives - pos,
        unassessed_negatives=census.negatives - neg,
        log_p=float(cohort.log_p(tally, rule.columns)[0]),
        is_cohort=is_cohort,
        adjusted_for=strata.titles if strata else (),
        notes=tuple(notes),
        sensitivity=intervals.share(tp, fn),
        specificity=intervals.share(tn, fp),
        odds_ratio=intervals.odds_ratio(tp, fp, fn, tn),
        adjusted_odds_ratio=adjusted,
        risk=intervals.share(tp, fp) if is_cohort else None,
        risk_in_rest=intervals.share(fn, tn) if is_cohort else None,
        negative_predictive_value=intervals.share(tn, fn) if is_cohort else None,
        risk_ratio=intervals.risk_ratio(tp, fp, fn, tn) if is_cohort else None,
    )


def merged_notes(names: Sequence[str], groups: Sequence[Estimates]) -> list[str]:
    """Each note once: first those that hold for all groups, then others after their names."""
    holders: dict[str, list[str]] = {}
    for name, group in zip(names, groups, strict=True):
        for note in group.notes:
            holders.setdefault(note, []).append(name)
    shared = [note for note, named in holders.items() if len(named) == len(groups)]
    own = [f"{', '.join(named)}: {note}" for note, named in holders.items() if note not in shared]
    return shared + own


def _tables(cohort: Cohort, rule: Rule, strata: Strata) -> Ints:
    """(tp, fp, fn, tn) in each stratum."""
    counted = cohort.units(rule.known(cohort.table)) & (strata.of_unit >= 0)
    cell = 4 * strata.of_unit + 2 * ~cohort.cover(rule) + ~cohort.positive
    return np.bincount(cell[counted], minlength=4 * (strata.of_unit.max() + 1)).reshape(-1, 4)


def _units(count: int, census: Census) -> str:
    return f"{count:,} {census.counted.lower().removesuffix('s' * (count == 1))}"


def _count_notes(cohort: Cohort, tp: int, fp: int, fn: int, tn: int) -> Iterator[str]:
    census = cohort.census
    positive, negative = census.positive_name, census.negative_name
    missed = (census.positives - tp - fn, census.negatives - fp - tn)
    if any(missed):
        lack = "a value that the rule needs"
        if cohort.min_instances > 1:
            lack = f"{cohort.min_instances:,} rows with the values that the rule needs"
        sides = ", ".join(map(formats.count_of, missed, (positive, negative)))
        yield (
            f"{_units(sum(missed), census)} ({sides}) could not be assessed, for lack of {lack}. "
            "They are left out of this group's figures."
        )
    if missed[0] and tp:
        yield (
            f"Sensitivity is {tp:,} of the {tp + fn:,} assessed. Of all {census.positives:,}, the "
            f"rule finds {formats.percent(tp / census.positives)}."
        )
    empty_margins = {
        "nobody could be assessed": tp + fp + fn + tn,
        "the rule covers nobody": tp + fp,
        "the rule covers everyone who could be assessed": fn + tn,
        f"nobody who could be assessed is '{positive}'": tp + fn,
        f"nobody who could be assessed is '{negative}'": fp + tn,
    }
    empty_cells = {
        f"nobody in the group is '{positive}'": tp,
        f"nobody in the group is '{negative}'": fp,
        f"nobody in the rest is '{positive}'": fn,
        f"nobody in the rest is '{negative}'": tn,
    }
    if reasons := [reason for reason, count in empty_margins.items() if not count]:
        yield f"No ratio is estimable, because {reasons[0]}."
    elif reasons := [reason for reason, count in empty_cells.items() if not count]:
        value, limit = ("infinite", "lower") if tp and tn else ("0", "upper")
        yield f"The odds ratio is {value}, because {' and '.join(reasons)}. Read its {limit} limit."


def _strata_notes(
    cohort: Cohort, rule: Rule, strata: Strata, tables: Ints, assessed: int
) -> Iterator[str]:
    census = cohort.census
    units = census.counted.lower()
    yield f"The adjusted odds ratio compares {units} alike in {' and '.join(strata.phrases)}."
    if cohort.patchy:
        yield (
            "A bag that was measured more often meets a rule more easily. Only the adjusted ratio "
            "allows for that."
        )
    elif cohort.is_stratified:
        yield "A larger bag meets any rule more easily. Only the adjusted ratio allows for that."
    if used := [column.title for column in strata.columns if column.name in rule.columns]:
        yield (
            f"The rule itself uses {' and '.join(used)}. Adjusting takes away that part of its "
            "effect, so the adjusted odds ratio does not describe the whole rule."
        )
    known, compared = int(tables.sum()), int(tables[intervals.informative(tables)].sum())
    if known < assessed:
        yield (
            f"The adjusted odds ratio leaves out {_units(assessed - known, census)} with no value "
            f"for {' or '.join(column.title for column in strata.columns)}."
        )
    if not compared:
        yield (
            f"The adjusted odds ratio is not estimable: no set of like {units} has both outcomes, "
            "and both members of the group and others."
        )
    elif compared < known:
        yield (
            f"The adjusted odds ratio rests on {compared:,} of {known:,} {units}. The others are "
            f"in sets of like {units} that share one outcome, or are all in or all out of the "
            "group."
        )
