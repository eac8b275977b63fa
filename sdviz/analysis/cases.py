"""Typical and extreme cases: the positives that are most like a query.

Similarity is the share of the query's attributes on which a case agrees with it, or with another
case. Agreements are counted in whole numbers, so that ties are exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sdviz.core.arrays import Ints, Mask
from sdviz.core.cohort import Cohort
from sdviz.core.condition import Condition, column_values, is_known
from sdviz.core.rule import MIRRORED, Rule
from sdviz.errors import SdvizError, suggestion
from sdviz.search.settings import require_count
from sdviz.tables.schema import Table

RETRIEVALS = {
    "typical": "Typical",
    "extreme": "Extreme, as similar as the typical",
    "greedy": "Extreme, giving up some similarity",
}
MOST_CASES = 200
# Bounded greedy chooses among this many times the number of cases asked for.
_BOUND = 2

ALL_ALIKE = (
    "Every case matches the whole query, so none is more typical than another. "
    "Add supporting factors to tell them apart."
)
NO_CHOICE = "The cases nearest to the query are alike on all its attributes, so these are too."
NOBODY = "The group has no true positives, so there are no cases to show."


@dataclass(frozen=True)
class Cases:
    """`rows` are positions in the table, in the order chosen from a pool of `pool_size` cases.

    `matches[i][j]` says whether case i agrees with the query on `attributes[j]`.
    """

    rows: tuple[int, ...]
    attributes: tuple[str, ...]
    matches: tuple[tuple[bool, ...], ...]
    diversity: float
    pool_size: int
    notice: str

    @property
    def similarities(self) -> tuple[float, ...]:
        return tuple(sum(case) / len(case) for case in self.matches)

    @property
    def mean_similarity(self) -> float | None:
        return sum(self.similarities) / len(self.rows) if self.rows else None


def cases(
    cohort: Cohort,
    rule: Rule,
    query: Sequence[Condition],
    count: int = 5,
    retrieval: str = "typical",
    all_positives: bool = False,
) -> Cases:
    """Choose among the rule's true positives, or among all positives.

    Ties go to the more similar case, then to the earlier row. A bag is shown by its row nearest
    to the query, which for a true positive is one that meets the rule.
    """
    require_count("The number of cases", count, MOST_CASES)
    if retrieval not in RETRIEVALS:
        raise SdvizError(
            f"There is no retrieval '{retrieval}'. {suggestion(retrieval, RETRIEVALS)}"
        )
    if not query:
        raise SdvizError("The query is empty. Keep at least one factor.")
    asked = Rule(tuple(query))
    for each in (rule, asked):
        cohort.require_analysable(each.columns, each)
    pool = _pool(cohort, rule, all_positives)
    compared = [_compare(cohort.table, name, query, pool) for name in asked.columns]
    matches, kinds = (np.array(part) for part in zip(*compared, strict=True))

    agreed = matches.sum(axis=0)
    order = np.argsort(-agreed, kind="stable")
    order = order[~pd.Index(cohort.units_at(pool[order])).duplicated()]
    chosen = order[:count]
    if retrieval != "typical" and len(order) > 1:
        chosen = _extreme(order, agreed, kinds, len(chosen), greedy=retrieval == "greedy")

    diversity, notice = _diversity(kinds[:, chosen]), ""
    if not len(order):
        notice = NOBODY
    elif len(order) > 1 and matches[:, order].all():
        notice = ALL_ALIKE
    elif retrieval != "typical" and len(chosen) > 1 and not diversity:
        notice = NO_CHOICE
    shown = tuple(map(tuple, matches[:, chosen].T.tolist()))
    return Cases(tuple(pool[chosen].tolist()), asked.columns, shown, diversity, len(order), notice)


def _pool(cohort: Cohort, rule: Rule, all_positives: bool) -> Ints:
    if all_positives:
        return cohort.positions(cohort.positive)
    met = rule.holds(cohort.table)
    rows = cohort.positions(cohort.positive & cohort.units(met))
    return rows[met[rows]]


def _compare(table: Table, name: str, query: Sequence[Condition], rows: Ints) -> tuple[Mask, Ints]:
    """Whether each row agrees with the query on a column, and a number that like rows share.

    Values named by `=` and `IN` are alternatives. Bounds and `!=` must all hold.
    """
    column, values = table.schema.column(name), column_values(table, name)[rows]
    tests = [(c.op, c.holds(values, column)) for c in query if c.column == name]
    required = [met for op, met in tests if op not in ("=", "in")]
    if named := [met for op, met in tests if op in ("=", "in")]:
        required.append(np.logical_or.reduce(named))
    if column.kind == "numeric" and all(op in MIRRORED for op, _ in tests):
        bounds_below = sum(met if op[0] == ">" else ~met for op, met in tests)
        values = np.where(is_known(values), bounds_below, -1)
    return np.logical_and.reduce(required), pd.factorize(values)[0].astype(np.int32)


def _extreme(order: Ints, agreed: Ints, kinds: Ints, count: int, greedy: bool) -> Ints:
    """Add one case at a time, each as unlike those before it as the retrieval allows."""
    if greedy:
        candidates, settled = order[: _BOUND * count], 1
    else:
        least = agreed[order[count - 1]]
        candidates = order[agreed[order] >= least]
        settled = max(1, int(np.count_nonzero(agreed[candidates] > least)))
    kinds = np.ascontiguousarray(kinds[:, candidates])
    weights = agreed[candidates] if greedy else 1
    differences = np.zeros(len(candidates), np.int64)
    chosen: list[int] = []
    for step in range(count):
        scores = weights * differences
        scores[chosen] = -1
        chosen.append(step if step < settled else int(scores.argmax()))
        differences += (kinds != kinds[:, chosen[-1:]]).sum(axis=0)
    return candidates[chosen]


def _diversity(kinds: Ints) -> float:
    """The mean dissimilarity over all pairs of cases."""
    attributes, count = kinds.shape
    differences = int(np.count_nonzero(kinds[:, :, None] != kinds[:, None, :]))
    return differences / (attributes * count * (count - 1)) if count > 1 else 0.0
