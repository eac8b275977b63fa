"""Sets of groups: choosing a few that complement each other, and what they cover together."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from sdviz.core.arrays import Mask
from sdviz.core.cohort import Cohort
from sdviz.core.rule import Rule
from sdviz.search.settings import LIMITS, require_count


@dataclass(frozen=True)
class Choice:
    """`place` is among the candidates, and `weight` is the rule's score when it was chosen."""

    rule: Rule
    place: int
    weight: float


@dataclass(frozen=True)
class Coverage:
    """What a set of rules covers. `tp`, `fp` and `missed` are those of their union.

    `shared_tp[i][j]` and `shared_fp[i][j]` are covered by both rule i and rule j, so the diagonals
    hold each rule's own counts. `only_tp[i]` and `only_fp[i]` are covered by rule i and no other.
    """

    rules: tuple[Rule, ...]
    shared_tp: tuple[tuple[int, ...], ...]
    shared_fp: tuple[tuple[int, ...], ...]
    only_tp: tuple[int, ...]
    only_fp: tuple[int, ...]
    tp: int
    fp: int
    missed: int

    def overlap(self, i: int, j: int) -> float | None:
        """The Jaccard index of two rules' true positives."""
        shared = self.shared_tp
        either = shared[i][i] + shared[j][j] - shared[i][j]
        return shared[i][j] / either if either else None


def weighted_covering(cohort: Cohort, rules: Sequence[Rule], count: int = 3) -> tuple[Choice, ...]:
    """Algorithm RSS: a positive that n chosen rules cover counts 1/(n + 1) for the next.

    Negatives play no part, so the candidates should be of like specificity. Ties go to the
    earlier candidate, and a repeated one is considered once.
    """
    require_count("The number of groups", count, LIMITS["top"])
    covers = _covers(cohort, rules).compress(cohort.positive, axis=1)
    times = np.ones(covers.shape[1], np.int64)
    remaining = [rules.index(rule) for rule in dict.fromkeys(rules)]
    chosen: list[Choice] = []
    while remaining and len(chosen) < count:
        layers = [(int(n), times == n) for n in np.unique(times)]
        # Fractions, so that equal weights really tie.
        weights = [
            sum(Fraction(int(np.count_nonzero(covers[i] & layer)), n) for n, layer in layers)
            for i in remaining
        ]
        place = remaining.pop(weights.index(max(weights)))
        chosen.append(Choice(rules[place], place, float(max(weights))))
        times += covers[place]
    return tuple(chosen)


def coverage(cohort: Cohort, rules: Sequence[Rule]) -> Coverage:
    covers = _covers(cohort, rules)
    times = covers.sum(axis=0, dtype=np.min_scalar_type(len(rules)))
    once = times == 1
    pairs = combinations_with_replacement(range(len(rules)), 2)
    both = {(i, j): cohort.count(covers[i] & covers[j]) for i, j in pairs}
    shared = [[both[min(i, j), max(i, j)] for j in range(len(rules))] for i in range(len(rules))]
    only = [cohort.count(cover & once) for cover in covers]
    tp, fp = cohort.count(times > 0)
    return Coverage(
        tuple(rules),
        tuple(tuple(pair[0] for pair in row) for row in shared),
        tuple(tuple(pair[1] for pair in row) for row in shared),
        tuple(alone[0] for alone in only),
        tuple(alone[1] for alone in only),
        tp,
        fp,
        cohort.census.positives - tp,
    )


def _covers(cohort: Cohort, rules: Sequence[Rule]) -> Mask:
    covers = np.empty((len(rules), len(cohort.positive)), dtype=bool)
    for place, rule in enumerate(rules):
        cohort.require_analysable(rule.columns, rule)
        covers[place] = cohort.cover(rule)
    return covers
