"""How two sides of a cohort, and the groups within them, spread over one attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sdviz.analysis.bins import Bins, Span
from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition
from sdviz.core.parsing import analysable_column, read_value
from sdviz.core.question import class_name
from sdviz.core.rule import Rule
from sdviz.errors import SdvizError
from sdviz.tables.schema import Column

MOST_LEVELS = 15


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
    """`bins` is None where the attribute is nominal, and each label is then a level."""

    column: Column
    bins: Bins | None
    labels: tuple[str, ...]
    above: Side
    below: Side

    @property
    def edges(self) -> Floats:
        return self.bins.drawn_edges if self.bins else np.arange(-0.5, len(self.labels))

    @property
    def note(self) -> str:
        """Who is left out for lack of a value, if anyone."""
        missing = [f"{s.missing:,} {s.name}" for s in (self.above, self.below) if s.missing]
        if not missing:
            return ""
        return (
            f"Not shown, for lack of {self.column.title}: {' and '.join(missing)}. "
            "Percentages are of those shown."
        )


def distribution(
    cohort: Cohort,
    attribute: str,
    rules: Sequence[Rule] = (),
    width: float | None = None,
    split: Split | None = None,
) -> Distribution:
    """Count each unit once. A `width` that does not suit the column gives way to the default."""
    column = analysable_column(cohort.schema, attribute)
    values = cohort.unit_values(column.name)
    bins = None
    if column.kind == "numeric":
        span = Span.of(values)
        bins = Bins(
            span, width if width is not None and width in span.widths else span.default_width
        )
        labels, places = bins.labels, bins.place(values)
    else:
        labels, places = _levels(column, values)

    # One count serves both sides: slot 0 takes the missing, and sides lie one after the other.
    (above_name, above), (below_name, below) = _sides(cohort, split)
    size = len(labels) + 1
    slots = places + 1 + size * (below + 2 * ~(above | below)).astype(np.int32)
    everyone, *groups = (
        np.bincount(chosen, minlength=3 * size).reshape(3, size)
        for chosen in (slots, *(slots.compress(cohort.cover(rule)) for rule in rules))
    )
    sides = [
        Side(name, everyone[i, 1:], tuple(group[i, 1:] for group in groups), int(everyone[i, 0]))
        for i, name in enumerate((above_name, below_name))
    ]
    return Distribution(column, bins, labels, *sides)


def _levels(column: Column, codes: Values) -> tuple[tuple[str, ...], Ints]:
    """The levels that occur, in their own order. Too many unordered ones share a last bar."""
    counts = np.bincount(codes[codes >= 0], minlength=len(column.levels))
    shown = np.flatnonzero(counts)
    rest = len(shown) - MOST_LEVELS if len(shown) > MOST_LEVELS + 1 and not column.ordered else 0
    if rest:
        shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    places = np.append(np.full(len(counts), len(shown)), -1)
    places[shown] = np.arange(len(shown))
    labels = [column.levels[code] for code in shown] + [f"{rest:,} others"] * bool(rest)
    return tuple(labels), places[codes]


def _sides(cohort: Cohort, split: Split | None) -> list[tuple[str, Mask]]:
    census = cohort.census
    if split is None:
        return [(census.positive_name, cohort.positive), (census.negative_name, ~cohort.positive)]
    column = analysable_column(cohort.schema, split.column)
    pair = read_value(column, split.above), read_value(column, split.below)
    if pair[0] == pair[1]:
        raise SdvizError("Choose two different values to stand above and below the axis.")
    values = cohort.unit_values(column.name)
    return [
        (class_name(column, v), Condition(column.name, "=", v).holds(values, column)) for v in pair
    ]
