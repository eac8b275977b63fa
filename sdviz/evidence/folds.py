"""Splitting a cohort into stratified folds. A bag is never split."""

from numbers import Integral

import numpy as np

from sdviz.core.arrays import Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.errors import SdvizError


def fold_numbers(cohort: Cohort, folds: int, seed: int) -> Ints:
    """Each unit's fold, from 0. The folds differ by at most one unit, on each side and in all.

    Only the outcomes and the seed decide it, and it is the same when the two sides swap.
    """
    _require_enough(cohort, folds)
    require_seed(seed)
    side = cohort.positive != cohort.positive[0]
    shuffled = np.random.default_rng(seed).permutation(len(side))
    numbers = np.empty(len(side), np.int64)
    numbers[shuffled[np.argsort(side[shuffled], kind="stable")]] = np.arange(len(side)) % folds
    return numbers


def part(cohort: Cohort, units: Mask) -> Cohort:
    """The same question, asked of these units alone."""
    census = cohort.census
    return cohort.with_outcome(cohort.positive, units, (census.positive_name, census.negative_name))


def require_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise SdvizError(f"seed must be a whole number of 0 or more, not {seed!r}.")


def _require_enough(cohort: Cohort, folds: int) -> None:
    if not isinstance(folds, Integral) or folds < 2:
        raise SdvizError(f"folds must be a whole number of 2 or more, not {folds!r}.")
    census = cohort.census
    count, name = min(
        (census.positives, census.positive_name), (census.negatives, census.negative_name)
    )
    if count < folds:
        fewer = f"Use at most {count:,} folds, or choose" if count > 1 else "Choose"
        raise SdvizError(
            f"Only {count:,} {census.unit}{'s are' if count > 1 else ' is'} '{name}', and each of "
            f"the {folds:,} folds needs one. {fewer} a larger class as the positive or negative."
        )
