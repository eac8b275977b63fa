"""Grouping rows into bags, and giving a bag one value where a picture needs one."""

import math
from typing import Any

import numpy as np
import pandas as pd

from sdviz.core.arrays import Floats, Ints, Mask, Values
from sdviz.core.condition import is_known
from sdviz.errors import SdvizError, suggestion

SUMMARIES = {"max": "highest", "min": "lowest", "mean": "mean"}


class MixedBag(SdvizError):
    """The rows of a bag disagree on the outcome. `cause` says so without naming any option."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} Give every row of a bag the same outcome, or count a bag as positive if any "
            "row is, with --any-positive (in Python, any_positive=True)."
        )
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause,)


def group_into_bags(
    labels: "pd.Series[str]", positive: Mask, any_positive: bool
) -> tuple[Ints, Mask]:
    """The bag of each row, and the outcome of each bag."""
    bags, names = pd.factorize(labels, sort=True)
    if (bags < 0).any():
        raise SdvizError(
            f"The bag column '{labels.name}' is empty in {np.count_nonzero(bags < 0):,} of the "
            "rows. Fill it in, or remove those rows."
        )
    positives = np.bincount(bags[positive], minlength=len(names))
    mixed = np.flatnonzero((positives > 0) & (positives < np.bincount(bags)))
    if len(mixed) and not any_positive:
        raise MixedBag(
            f"The rows of bag '{names[mixed[0]]}' in column '{labels.name}' disagree on the "
            f"outcome ({len(mixed):,} such in all)."
        )
    return bags, positives > 0


def summary_word(summary: str) -> str:
    if summary not in SUMMARIES:
        raise SdvizError(f"There is no summary '{summary}'. {suggestion(str(summary), SUMMARIES)}")
    return SUMMARIES[summary]


def summarised(values: Floats, bags: Ints, summary: str) -> Floats:
    """The `max`, `min` or `mean` of each bag's known numbers; NaN where it has none."""
    summary_word(summary)
    low: Floats = np.full(bags.max() + 1, np.nan)
    high = low.copy()
    np.fmin.at(low, bags, values)
    np.fmax.at(high, bags, values)
    if summary != "mean":
        return high if summary == "max" else low
    means = pd.Series(values).groupby(bags).mean().to_numpy()
    # In floats the mean of 0.1 and 0.7 is just under 0.4, and would fall in the bin below.
    largest = np.abs(means).max(initial=1e-200, where=is_known(means))
    tidy: Floats = np.clip(means.round(13 - math.ceil(math.log10(largest))), low, high)
    return tidy


def held_values(values: Values, bags: Ints) -> tuple[Ints, Values, Ints]:
    """Each pair of a bag and a known value in it, ascending, and the rows that hold the pair."""
    known = is_known(values)
    places, distinct = pd.factorize(values[known], sort=True)
    pairs, counts = np.unique(bags[known] * len(distinct) + places, return_counts=True)
    holders, places = np.divmod(pairs, max(len(distinct), 1))
    return holders, np.asarray(distinct)[places], counts


def commonest(values: Values, bags: Ints) -> Values:
    """Each bag's commonest known value. A tie goes to the earlier level or the lower number."""
    holders, held, counts = held_values(values, bags)
    order = np.lexsort((-counts, holders))
    first = order[np.diff(holders[order], prepend=-1) > 0]
    found = np.full(bags.max() + 1, np.nan if values.dtype.kind == "f" else -1)
    found[holders[first]] = held[first]
    return found
