"""How two sides of a cohort, and the groups within them, spread over one attribute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sdviz.analysis.bins import Bins, Span
from sdviz.core import formats
from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.bags import commonest, summary_word
from sdviz.core.cohort import Cohort, count_codes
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
    spread = spread_of(
        cohort, column, cohort.unit_values(column.name, summary), rules, width, split
    )
    if cohort.bags is None:
        return spread
    return replace(spread, summary=word if column.kind == "numeric" else "commonest")


def spread_of(
    cohort: Cohort,
    column: Column,
    values: Values,
    rules: Sequence[Rule] = (),
    width: float | None = None,
    split: Split | None = None,
) -> Distribution:
    """The distribution of any value that each unit has."""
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
    side = below.view(np.uint8) + np.uint8(2) * ~(above | below)
    slots = side * np.int32(size)
    slots += places
    slots += 1
    counts = _counts(slots, 3 * size, [cohort.cover(rule) for rule in rules])
    everyone, *groups = counts.reshape(-1, 3, size)
    sides = [
        Side(name, everyone[i, 1:], tuple(group[i, 1:] for group in groups), int(everyone[i, 0]))
        for i, name in enumerate((above_name, below_name))
    ]
    split_by = cohort.schema.column(split.column).title if split else ""
    return Distribution(column, bins, labels, sides[0], sides[1], cohort.census.unit, "", split_by)


def _counts(slots: Ints, size: int, covers: list[Mask]) -> Ints:
    """The units in each slot: all of them in the first row, and then those in each cover.

    Each unit gets a bit for each of eight covers, so that one pass counts them all.
    """
    lot = covers[:8]
    cells = np.left_shift(slots, len(lot), dtype=np.int64)
    cells += sum((cover * np.uint8(1 << i) for i, cover in enumerate(lot)), np.uint8(0))
    patterns = np.bincount(cells, minlength=size << len(lot)).reshape(size, -1)
    in_cover = np.arange(patterns.shape[1]) >> np.arange(len(lot))[:, None] & 1
    rest = _counts(slots, size, covers[8:])[1:] if covers[8:] else ()
    return np.vstack([patterns.sum(axis=1), in_cover @ patterns.T, *rest])


def _levels(column: Column, codes: Values) -> tuple[tuple[str, ...], Ints]:
    """The levels that occur, in their own order. Too many unordered ones share a last bar."""
    counts = count_codes(codes, len(column.levels))
    shown = np.flatnonzero(counts)
    rest = len(shown) - MOST_LEVELS if len(shown) > MOST_LEVELS + 1 and not column.ordered else 0
    if rest:
        shown = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    places = np.append(np.full(len(counts), len(shown)), -1)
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
