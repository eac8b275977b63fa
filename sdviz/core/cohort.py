"""A table with a question asked of it. Only this module knows if a unit is a row or a bag."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from sdviz.core import formats
from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.bags import commonest, group_into_bags, summarised
from sdviz.core.bands import count_bands, size_bands
from sdviz.core.compiled import kernel
from sdviz.core.condition import Condition, column_values, is_known
from sdviz.core.memo import Memo
from sdviz.core.parsing import analysable_column
from sdviz.core.question import Outcome, Question, bag_column, outcome_of, population
from sdviz.core.rule import Rule
from sdviz.core.significance import Tally, log_p, log_rules_tried, sparse_log_p
from sdviz.errors import SdvizError
from sdviz.tables.schema import Schema, Table

# Enough for eight groups and their columns, at a bit for each row.
_REMEMBERED_TESTS = 64


@dataclass(frozen=True)
class Census:
    """Who is counted, and what the two sides are called.

    `excluded` rows have no known outcome. `outside` rows fail `where`, or belong to a class that
    is neither positive nor negative.
    """

    positives: int
    negatives: int
    excluded: int
    outside: int
    positive_name: str
    negative_name: str
    unit: str

    @property
    def counted(self) -> str:
        """A heading for a number of units."""
        return "Bags" if self.unit == "bag" else "Patients"

    def to_dict(self) -> dict[str, object]:
        counts = ("positives", "negatives", "excluded", "outside", "unit")
        return {name: getattr(self, name) for name in counts}

    def __str__(self) -> str:
        sides = ((self.positives, self.positive_name), (self.negatives, self.negative_name))
        text = ", ".join(formats.count_of(n, name) for n, name in sides)
        if self.unit == "bag":
            text += " (in bags)"
        left_out = (
            (self.excluded, "with an unknown outcome"),
            (self.outside, "outside the question"),
        )
        if reasons := [f"{n:,} row{'s' * (n > 1)} {why}" for n, why in left_out if n]:
            text += f"; left out: {' and '.join(reasons)}"
        return text


@dataclass(frozen=True, eq=False)
class Cohort:
    """The analysed `rows` of a table, as units that are each positive or negative.

    `bags` gives the unit of each analysed row, by the column `bag`; both are None where each row
    is a unit. `analysable` columns could be searched, and `columns` are those that are.
    """

    table: Table
    rows: Ints | slice
    bags: Ints | None
    min_instances: int
    positive: Mask
    census: Census
    outcome_columns: tuple[str, ...]
    analysable: tuple[str, ...]
    columns: tuple[str, ...]
    bag: str | None = None
    _distinct_counts: dict[str, int] = field(default_factory=dict, repr=False)

    @property
    def schema(self) -> Schema:
        return self.table.schema

    def values(self, name: str) -> Values:
        """A column's value in each analysed row."""
        return column_values(self.table, name)[self.rows]

    def unit_values(self, name: str, summary: str = "max") -> Values:
        """One value for each unit: a summary of a bag's numbers, or its commonest level."""
        values = self.values(name)
        if self.bags is None:
            return values
        if self.schema.column(name).kind == "nominal":
            return commonest(values, self.bags)
        return summarised(values, self.bags, summary)

    @property
    def has_repeats(self) -> bool:
        """Some unit has several rows. Bags of one row each are analysed exactly as rows are."""
        return self.bags is not None and len(self.bags) > len(self.positive)

    def distinct(self, name: str) -> tuple[Values, Ints]:
        """A column's known values or codes, ascending, and the rows that hold each."""
        values, column = self.values(name), self.schema.column(name)
        found: Values
        if column.kind == "nominal":
            counts = count_codes(values, len(column.levels))
            found, counts = np.flatnonzero(counts), counts[counts > 0]
        else:
            found, counts = count_runs(np.sort(values))
        self._distinct_counts[name] = len(found)
        return found, counts

    def units(self, rows: Mask, least: int | None = None) -> Mask:
        """The units that enough of the given rows belong to: `least`, or else `min_instances`."""
        return self._units(rows[self.rows], least)

    def _units(self, rows: Mask, least: int | None = None) -> Mask:
        if self.bags is None:
            return rows
        counts = np.bincount(self.bags[rows], minlength=len(self.positive))
        return counts >= (least or self.min_instances)

    def cover(self, rule: Rule, known: tuple[str, ...] = ()) -> Mask:
        """The units that meet the rule, in rows that also have a value in the `known` columns."""
        return self._units(self._rows((*rule.conditions, *known)))

    def _rows(self, tests: tuple[Condition | str, ...]) -> Mask:
        count = len(self.positive if self.bags is None else self.bags)
        met = np.full(-(-count // 8), 255, np.uint8)
        for test in tests:
            met &= self._tested.get(test, partial(self._passing, test))
        return np.unpackbits(met, count=count).view(bool)

    def _passing(self, test: Condition | str) -> Values:
        """A bit for each analysed row: whether it meets the condition, or has the column."""
        if isinstance(test, str):
            return np.packbits(is_known(column_values(self.table, test))[self.rows])
        return np.packbits(Rule((test,)).holds(self.table)[self.rows])

    @cached_property
    def _tested(self) -> Memo[Values]:
        # Not a field, so that `replace` never hands it to a cohort of other rows.
        return Memo(_REMEMBERED_TESTS)

    @cached_property
    def worked_out(self) -> Memo[Any]:
        """For an analysis to keep its last few steps that have a value for every unit."""
        return Memo(4)

    def require_analysable(self, columns: tuple[str, ...], text: object) -> None:
        """Refuse a rule that looks at the outcome or at the bag's name."""
        for name in columns:
            if name not in self.analysable:
                role = "outcome" if name in self.outcome_columns else "bag column"
                raise SdvizError(
                    f"The rule '{text}' uses the {role} '{name}'. Remove that condition."
                )

    def positions(self, units: Mask) -> Ints:
        """Where the rows of these units are in the table."""
        analysed = np.arange(len(self.table.frame))[self.rows]
        return analysed[units if self.bags is None else units[self.bags]]

    def units_at(self, positions: Ints) -> Ints:
        """The unit of each of these rows of the table, or -1 for a row that is not analysed."""
        units = np.full(len(self.table.frame), -1)
        units[self.rows] = np.arange(len(self.positive)) if self.bags is None else self.bags
        return units[positions]

    def deciding_values(self, name: str, rows: Mask, highest: bool) -> Floats:
        """The number that a bound must admit for each unit to be covered, given these rows.

        For a bag it is the `min_instances`-th highest or lowest. NaN where no bound would do.
        """
        values = np.where(rows[self.rows], self.values(name), np.nan)
        if self.bags is None:
            return values
        order = np.lexsort((-values if highest else values, self.bags))
        places = self.sizes.cumsum() - self.sizes + self.min_instances - 1
        chosen = values[order[np.minimum(places, len(order) - 1)]]
        return np.where(self.sizes >= self.min_instances, chosen, np.nan)

    def with_outcome(self, positive: Mask, kept: Mask, names: tuple[str, str]) -> "Cohort":
        """The `kept` units under another outcome. The first outcome stays out of any search."""
        rows, positive = self.positions(kept), positive[kept]
        positives = int(np.count_nonzero(positive))
        census = replace(
            self.census,
            positives=positives,
            negatives=len(positive) - positives,
            outside=self.census.outside + int(self.sizes[~kept].sum()),
            positive_name=names[0],
            negative_name=names[1],
        )
        bags = None if self.bags is None else (kept.cumsum() - 1)[self.bags[kept[self.bags]]]
        return replace(
            self, rows=rows, bags=bags, positive=positive, census=census, _distinct_counts={}
        )

    def count(self, units: Mask) -> tuple[int, int]:
        """The positives and the negatives among these units."""
        positives = int(np.count_nonzero(units & self.positive))
        return positives, int(np.count_nonzero(units)) - positives

    @cached_property
    def sizes(self) -> Ints:
        """The rows in each unit."""
        return np.ones(len(self.positive), np.int8) if self.bags is None else np.bincount(self.bags)

    @cached_property
    def stratum(self) -> Ints:
        """Each unit's band of like size. A larger bag has more chances to meet any rule."""
        return (
            np.zeros(len(self.positive), np.int8) if self.bags is None else size_bands(self.sizes)
        )

    @cached_property
    def strata(self) -> list[Mask]:
        """The units in each stratum."""
        return [self.stratum == each for each in range(self.stratum.max() + 1)]

    @cached_property
    def patchy(self) -> frozenset[str]:
        """The analysable columns that some bag has in only a part of its rows."""
        bags = self.bags
        if bags is None or not self.has_repeats:
            return frozenset()

        def is_patchy(name: str) -> bool:
            gaps = np.bincount(bags[~is_known(self.values(name))], minlength=len(self.sizes))
            return bool(((gaps > 0) & (gaps < self.sizes)).any())

        return frozenset(filter(is_patchy, self.analysable))

    @cached_property
    def known_bands(self) -> Ints:
        """The stratum of a bag with 0, 1, 2... known rows, for a rule on a patchy column."""
        return count_bands(self.sizes)

    @property
    def is_stratified(self) -> bool:
        """Bags differ in their chances to meet some rule."""
        return len(self.strata) > 1 or bool(self.patchy)

    def strata_for(self, columns: tuple[str, ...]) -> tuple[Ints, int]:
        """Each unit's stratum in a test of these columns, and the number of strata.

        Only a row with all of them known can meet a rule. Unless one is patchy, that is every row
        of a bag that can be assessed.
        """
        if self.bags is None or self.patchy.isdisjoint(columns):
            return self.stratum, len(self.strata)
        rows = np.bincount(self.bags[self._rows(columns)], minlength=len(self.positive))
        return self.known_bands[rows], int(self.known_bands[-1]) + 1

    def tally(self, rule: Rule) -> Tally:
        """Count the rule among the units for which all its columns are known."""
        return self.tally_among(self.cover(rule), self.cover(Rule(()), rule.columns), rule.columns)

    def tally_among(self, covered: Mask, among: Mask, columns: tuple[str, ...] = ()) -> Tally:
        """Count in the strata for these columns, or else in those of size."""
        stratum, count = self.strata_for(columns)

        def counted(units: Mask) -> Ints:
            if count == 1:
                return np.array([[np.count_nonzero(units)]])
            return np.bincount(stratum.compress(units), minlength=count)[None]

        sides = (self.positive, ~self.positive)
        return Tally(*(counted(units & side) for units in (covered, among) for side in sides))

    def log_p(self, tally: Tally, columns: tuple[str, ...]) -> Floats:
        """The one-sided test of counts taken in the strata for these columns."""
        return log_p(tally) if self.patchy.isdisjoint(columns) else sparse_log_p(tally)

    @cached_property
    def writable_conditions(self) -> int:
        """The conditions that could be written on any analysable column, ticked or not."""
        total = 0
        for name in self.analysable:
            if name not in self._distinct_counts:
                self.distinct(name)
            count = self._distinct_counts[name]
            by_level = self.schema.column(name).kind == "nominal" and count > 2
            total += 2 * (count if by_level else max(count - 1, 0))
        return total

    def log_p_adjusted(self, logs: Floats, lengths: list[int], depth: int) -> Floats:
        """log p of each rule, allowing for every rule that a search might have tried."""
        tried = {k: log_rules_tried(self.writable_conditions, k, depth) for k in set(lengths)}
        thresholds = np.log(float(self.sizes.max())) if self.min_instances > 1 else 0.0
        adjusted: Floats = logs + np.array([tried[k] for k in lengths]) + thresholds
        return np.minimum(adjusted, 0.0)


def make_cohort(table: Table, question: Question) -> Cohort:
    outcome = outcome_of(table, question)
    inside = population(table, question)
    analysed = inside & (outcome.positive | outcome.negative)
    rows = slice(None) if analysed.all() else np.flatnonzero(analysed)
    positive = outcome.positive[rows]
    excluded = int(np.count_nonzero(inside & ~outcome.known))
    outside = len(analysed) - len(positive) - excluded
    _require_both_sides(positive, outcome, question)

    bag = bag_column(table.schema, question)
    bags = None
    if question.min_instances < 1 or (bag is None and question.min_instances > 1):
        raise SdvizError("min_instances must be 1 or more, and above 1 it needs a bag column.")
    if bag is not None:
        labels = table.frame[bag].iloc[rows]
        bags, positive = group_into_bags(labels, positive, question.any_positive)
        _require_both_sides(positive, outcome, question, "bag")

    taken = (*outcome.columns, bag)
    analysable = tuple(c.name for c in table.schema.columns if c.analysable and c.name not in taken)
    positives = int(np.count_nonzero(positive))
    census = Census(
        positives,
        len(positive) - positives,
        excluded,
        outside,
        outcome.positive_name,
        outcome.negative_name,
        "row" if bag is None else "bag",
    )
    columns = _searched(table.schema, analysable, question)
    return Cohort(
        table,
        rows,
        bags,
        question.min_instances,
        positive,
        census,
        outcome.columns,
        analysable,
        columns,
        bag,
    )


def _require_both_sides(
    positive: Mask, outcome: Outcome, question: Question, unit: str = "row"
) -> None:
    if positive.any() and not positive.all():
        return
    absent = outcome.negative_name if positive.any() else outcome.positive_name
    among = f" among those where {question.where}" if question.where else ""
    raise SdvizError(
        f"No {unit} is '{absent}'{among}, so there is nothing to compare. "
        "Choose an outcome that some have and some do not."
    )


def _searched(schema: Schema, analysable: tuple[str, ...], question: Question) -> tuple[str, ...]:
    chosen = set(analysable)
    if question.columns is not None:
        chosen = {analysable_column(schema, name).name for name in question.columns}
    chosen -= {schema.column(name).name for name in question.ignore}
    return tuple(name for name in analysable if name in chosen)


@kernel
def count_codes(codes: Ints, levels: int) -> Ints:
    """The rows of each level. The missing, at -1, are not counted."""
    counts = np.zeros(levels + 1, np.int64)
    for code in codes:
        counts[code + 1] += 1
    return counts[1:]


@kernel
def count_runs(ascending: Floats) -> tuple[Floats, Ints]:
    """The distinct numbers, and how often each occurs."""
    found, counts = np.empty(len(ascending)), np.empty(len(ascending), np.int64)
    runs = start = 0
    for i in range(len(ascending)):
        if np.isnan(ascending[i]):
            break
        if i + 1 == len(ascending) or ascending[i + 1] != ascending[i]:
            found[runs], counts[runs] = ascending[i], i + 1 - start
            runs, start = runs + 1, i + 1
    return found[:runs], counts[:runs]
