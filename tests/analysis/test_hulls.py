import numpy as np
import pytest
from scipy.spatial import ConvexHull

import sdviz
from sdviz.analysis import hulls
from sdviz.analysis.hulls import Corner, area_under, compare, heights_of
from sdviz.core.convex import upper_hull
from sdviz.core.measures import Qg
from tests import oracle
from tests.synthetic import small_table


def hull_of(*points):
    return tuple(Corner(fp, tp, None) for fp, tp in upper_hull([(0, 0), *points, (60, 40)]))


def test_t7_worked_example():
    points = [(0, 10), (2, 18), (5, 20), (6, 24), (10, 30), (20, 33), (30, 38)]
    hull = hull_of(*points)
    assert [(c.fp, c.tp) for c in hull] == [(0, 0), (0, 10), (2, 18), (10, 30), (30, 38), (60, 40)]
    assert area_under(hull) == pytest.approx(0.8625)
    best = [max(points, key=lambda p, g=g: Qg(g)(p[1], p[0], 40, 60)) for g in (1, 5, 20)]
    assert best == [(0, 10), (2, 18), (10, 30)]


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_hull_equals_scipy_on_brute_force(seed):
    table = small_table(seed)
    found = sdviz.hull(table, "y", 1)
    pos, neg = found.census.positives, found.census.negatives
    rules = [(fp, tp) for tp, fp, _ in oracle.every_rule(table, 3, 1)]
    points = np.array([(neg, 0), (0, 0), (neg, pos), *rules])
    corners = sorted(set(map(tuple, points[ConvexHull(points).vertices].tolist())) - {(neg, 0)})
    assert [(c.fp, c.tp) for c in found.exact] == corners
    for swept in (found.qg, found.qc):
        assert (heights_of(swept) <= heights_of(found.exact) + 1e-9).all()


@pytest.mark.parametrize("stage", "AB")
def test_qg_lies_above_qc_at_no_false_positives_as_the_paper_found(heart, stages, stage):
    found = sdviz.hull(heart, "diagnosis", "CHD", columns=stages[stage])
    assert heights_of(found.qg)[0] > heights_of(found.qc)[0]
    assert (found.settings.cuts, found.settings.min_tp) == ("all", 1)


def test_every_corner_is_its_rule_and_the_ends_have_none(heart):
    found = sdviz.hull(heart, "diagnosis", "CHD").to_dict()
    for name in ("qg", "qc", "exact"):
        first, *inner, last = found[name]
        assert first == {"fp": 0, "tp": 0, "rule": None}
        assert last == {"fp": 164, "tp": 139, "rule": None}
        checked = sdviz.check(heart, [corner["rule"] for corner in inner], "diagnosis", "CHD")
        assert [(g.fp, g.tp) for g in checked] == [(c["fp"], c["tp"]) for c in inner]


def test_over_budget_there_is_no_exact_hull_and_it_says_so(heart, monkeypatch):
    monkeypatch.setattr(hulls, "BUDGET", 1e6)
    found = sdviz.hull(heart, "diagnosis", "CHD")
    assert found.to_dict()["exact"] is None
    assert "32 cut-offs a column" in found.basis
    assert "too large for the exact hull" in found.basis


@pytest.mark.parametrize(
    ("by_g", "by_c", "sentence"),
    [
        ([(0, 10)], [(0, 10)], "The q_g and q_c hulls are the same on this data."),
        (
            [(0, 20), (5, 30)],
            [(0, 10), (5, 30)],
            "q_g is ahead only at FP 0 to 4 (20 TP against 10, at FP 0), and q_c nowhere.",
        ),
        (
            [(0, 10), (1, 20), (30, 40)],
            [(0, 12), (1, 20)],
            "q_c is ahead only at FP 0 (12 TP against 10), "
            "and q_g only at FP 2 to 59 (40 TP against 29.8, at FP 30).",
        ),
    ],
)
def test_the_sentence_falls_whichever_way_the_hulls_do(by_g, by_c, sentence):
    assert compare(hull_of(*by_g), hull_of(*by_c)) == sentence
