import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from sdviz.core.cohort import make_cohort
from sdviz.core.memo import Memo
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.tables.frames import as_table

TABLE = pd.DataFrame({"x": np.arange(203.0), "y": np.resize([0, 1, None], 203).astype(float)})
X = TABLE.x[TABLE.y.notna()].to_numpy()


def test_only_the_latest_results_are_kept():
    memo = Memo(2)
    found = [memo.get(key, lambda turn=turn: turn) for turn, key in enumerate("abacab")]
    assert found == [0, 1, 0, 3, 0, 5]


def test_a_remembered_cover_is_not_spoilt_by_callers_or_lent_to_other_rows():
    cohort = make_cohort(as_table(TABLE), Question("y", 1))
    rule = parse_rule("x > 100", cohort.schema)
    cohort.cover(rule)[:] = False
    assert cohort.cover(rule).tolist() == (X > 100).tolist()
    assert pickle.loads(pickle.dumps(cohort)).cover(rule).tolist() == (X > 100).tolist()
    part = cohort.with_outcome(cohort.positive, X > 50, ("a", "b"))
    assert part.cover(rule).tolist() == (X[X > 50] > 100).tolist()


def test_threads_share_a_cohort():
    cohort, cuts = make_cohort(as_table(TABLE), Question("y", 1)), [*range(100)] * 3
    with ThreadPoolExecutor(4) as pool:
        covers = pool.map(cohort.cover, [parse_rule(f"x > {cut}", cohort.schema) for cut in cuts])
    assert np.array_equal(list(covers), np.less.outer(cuts, X))
