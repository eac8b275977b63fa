"""How two sides of a cohort, and the groups within them, spread over one attribute."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sdviz.analysis.bins import Bins, Span
from sdviz.core import formats
from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.bags import commonest, summary_word
from sdviz.core.cohort import Cohort, count_codes
from sdviz.core.compiled import kernel
from sdviz.core.condition import Condition
from sdviz.core.memo import Memo
from sdviz.core.parsing import analysable_column, read_value
from sdviz.core.question import class_name
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.tables.schema import Column

MOST_LEVELS = 15
_REMEMBERED_GROUPS = 32


@dataclass(frozen=True)
class Split:
    """Two values of any column, to stand above and below the axis in place of the outcome."""

    column: str
    above: str | float
    below: str | float


@dataclass(frozen=True, eq=False)
class Side:
    """Units in each bin: all on this side, and those in each group. `missing` have no value."""

    name: str
    everyone: Ints
    groups: tuple[Ints, ...]
    missing: int

    def share(self, group: int) -> float | None:
        """The group's area over the side's. With the outcome's sides, this is TPr or FPr."""
        shown = int(self.everyone.sum())
        return int(self.groups[group].sum()) / shown if shown else None


@dataclass(frozen=True, eq=False)
class Distribution:
    """`bins` is None where the attribute is nominal, and each label is then a level.

    `summary` is the word for the one value by which a bag is counted, such as "highest". It is
    empty for rows. `split_by` is the title of the column that gives the sides, if one does.
    """

    column: Column
    bins: Bins | None
    labels: tuple[str, ...]
    above: Side
    below: Side
    unit: str = "row"
    summary: str = ""
    split_by: str = ""

    @property
    def edges(self) -> Floats:
        return self.bins.drawn_edges if self.bins else np.arange(-0.5, len(self.labels))

    @property
    def note(self) -> str:
        """How bags are counted, and who is left out for lack of a value."""
        notes = []
        if self.summary:
            side = f", on the side of its commonest {self.split_by}" * bool(self.split_by)
            notes.append(
                f"Each bag is counted once, at its {self.summary} {self.column.title}{side}."
            )
        if missing := [
            formats.count_of(s.missing, s.name) for s in (self.above, self.below) if s.missing
        ]:
            notes.append(
                f"Not shown, for lack of {self.column.title}: {' and '.join(missing)}. "
                "Percentages are of those shown."
            )
        return " ".join(notes)


def distribution(
    cohort: Cohort,
    attribute: str,
    rules: Sequence[Rule] = (),
    width: float | None = None,
    split: Split | None = None,
    summary: str = "max",
) -> Distribution:
    """Count each unit once. A `width` that does not suit the column gives way to the default.

    A bag is counted at the `max`, `min` or `mean` of its known numbers, or at its commonest level.
    """
    column, word = analysable_column(cohort.schema, attribute), summary_word(summary)

    def place() -> _Placed:
        return _Placed(cohort, column, cohort.unit_values(column.name, summary), width, split)

    placed: _Placed = cohort.worked_out.get((_Placed, column.name, summary, width, split), place)
    spread = placed.of(rules)
    if cohort.bags is None:
        return spread
    return replace(spread, summary=word if column.kind == "numeric" else "commonest")


def spread_of(cohort: Cohort, column: Column, values: Values, width: float | None) -> Distribution:
    """The distribution of any value that each unit has."""
    return _Placed(cohort, column, values, width, None).of(())


class _Placed:
    """Each unit in its bin and on its side, so that one more group costs one quick pass."""

    def __init__(
        self,
        cohort: Cohort,
        column: Column,
        values: Values,
        width: float | None,
        split: Split | None,
    ) -> None:
        # A proxy, or the cohort and what it remembers would keep each other in memory.
        self._cohort: Cohort = weakref.proxy(cohort)
        self._column, self._bins = column, None
        if column.kind == "numeric":
            span = Span.of(values)
            self._bins = Bins(span, width if width and width in span.widths else span.default_width)
            self._labels, places = self._bins.labels, self._bins.place(values)
        else:
            self._labels, places = _levels(column, values)
        (above_name, above), (below_name, below) = _sides(cohort, split)
        self._names = above_name, below_name
        self._split_by = cohort.schema.column(split.column).title if split else ""
        # Slot 0 takes the missing, and the sides lie one after the other: above, below, neither.
        self._size = len(self._labels) + 1
        self._slots = (below.view(np.uint8) + np.uint8(2) * ~(above | below)) * np.int32(self._size)
        self._slots += places
        self._slots += 1
        self._counted: Memo[Ints] = Memo(_REMEMBERED_GROUPS)

    def of(self, rules: Sequence[Rule]) -> Distribution:
        everyone, *groups = (
            self._counted.get(rule, partial(self._count, rule)) for rule in (Rule(()), *rules)
        )
        above, below = (
            Side(name, everyone[i, 1:], tuple(g[i, 1:] for g in groups), int(everyone[i, 0]))
            for i, name in enumerate(self._names)
        )
        unit = self._cohort.census.unit
        return Distribution(
            self._column, self._bins, self._labels, above, below, unit, "", self._split_by
        )

    def _count(self, rule: Rule) -> Ints:
        units = self._cohort.cover(rule) if rule.conditions else np.ones(len(self._slots), bool)
        return _count_slots(self._slots, units, 3 * self._size).reshape(3, -1)


@kernel
def _count_slots(slots: Ints, units: Mask, size: int) -> Ints:
    counts = np.zeros(size, np.int64)
    for i in range(len(slots)):
        counts[np.uint64(slots[i])] += units[i]
    return counts


def _levels(column: Column, codes: Values) -> tuple[tuple[str, ...], Ints]:
    """The levels that occur, in their own order. Too many unordered ones share a last bar."""
    counts = count_codes(codes, len(column.levels))
    shown = np.flatnonzero(counts)
    rest = len(shown) - MOST_LEVELS if len(shown) > MOST_LEVELS + 1 and not column.ordered else 0
    if rest:
        shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    places = np.append(np.full(len(counts), len(shown)), -1).astype(np.int32)
    places[shown] = np.arange(len(shown))
    labels = [column.levels[code] for code in shown] + [f"{rest:,} others"] * bool(rest)
    return tuple(labels), places.astype(np.int32).take(codes)


def _sides(cohort: Cohort, split: Split | None) -> list[tuple[str, Mask]]:
    census = cohort.census
    if split is None:
        return [(census.positive_name, cohort.positive), (census.negative_name, ~cohort.positive)]
    column = analysable_column(cohort.schema, split.column)
    pair = read_value(column, split.above), read_value(column, split.below)
    if pair[0] == pair[1]:
        raise SdvizError("Choose two different values to stand above and below the axis.")
    values = cohort.values(column.name)
    if cohort.bags is not None:
        values = commonest(values, cohort.bags)
    return [
        (class_name(column, v), Condition(column.name, "=", v).holds(values, column)) for v in pair
    ]
