"""Independent answers, by pandas and brute force. Nothing here uses the engine."""

import operator
from itertools import combinations

import numpy as np

OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
    "in": lambda cells, values: cells.isin(values),
}


def select(table, conditions):
    """The rows that meet conditions given as in the JSON output."""
    met = np.ones(len(table), dtype=bool)
    for condition in conditions:
        cells = table[condition["column"]]
        met &= (OPERATORS[condition["op"]](cells, condition["value"]) & cells.notna()).to_numpy()
    return met


def every_condition(table, columns):
    for name in columns:
        cells = table[name]
        values = sorted(cells.dropna().unique())
        if len(values) == 2:
            tests = [("=", value) for value in values]
        elif cells.dtype == "category":
            tests = [(op, value) for op in ("=", "!=") for value in values if len(values) > 2]
        else:
            tests = [(op, value) for value in values[:-1] for op in ("<=", ">")]
        for op, value in tests:
            yield select(table, [{"column": name, "op": op, "value": value}])


def every_rule(table, depth, min_tp, bag=None, min_instances=1):
    """(TP, FP, length) of each rule on outcome `y` in which every condition changes the cover."""
    masks = list(every_condition(table, [c for c in table if c not in ("y", bag)]))
    units = np.arange(len(table)) if bag is None else table[bag].factorize()[0]
    positive = np.bincount(units, table.y) > 0
    counts = {(): (int(positive.sum()), int((~positive).sum()))}
    for length in range(1, depth + 1):
        for rule in combinations(range(len(masks)), length):
            rows = np.logical_and.reduce([masks[i] for i in rule])
            covered = np.bincount(units, rows) >= min_instances
            tp, fp = counts[rule] = int(covered[positive].sum()), int(covered[~positive].sum())
            shorter = combinations(rule, length - 1)
            if tp >= min_tp and all(counts[part] != (tp, fp) for part in shorter):
                yield tp, fp, length


def quality(measure, tp, fp, pos, neg, g=1.0, c=2.0):
    size, total = tp + fp, pos + neg
    base, share = pos / total, tp / size
    return {
        "qg": tp / (fp + g),
        "qc": tp - c * fp,
        "wracc": size / total * (share - base),
        "nwracc": (1 + tp / pos - fp / neg) / 2,
        "binomial": (share - base) * np.sqrt(size * total / (total - size) / base / (1 - base)),
    }[measure]
