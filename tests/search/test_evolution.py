"""The two evolutionary searches, and their parts."""

import pickle

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.core.cohort import make_cohort
from sdviz.core.question import Question
from sdviz.search.cgba import Breeder, Gene
from sdviz.search.fuzzy import fit_labels, fuzzy_confidence, unit_degrees
from sdviz.search.indexing import build_index
from sdviz.search.methods import run
from sdviz.search.pareto import crowding_distances, front_numbers
from sdviz.search.settings import Settings
from sdviz.search.work import Cancelled, Progress, Workers
from sdviz.tables.frames import as_table
from sdviz.tables.schema import Column
from tests.synthetic import small_bags, small_table

both_methods = pytest.mark.parametrize("method", ["cgba", "nmeef"])
BRIEF = {"generations": 15, "evaluations": 1500}


def labels_of(values, count=3):
    return fit_labels(np.unique(values).astype(float), Column("x", "numeric"), count)


def test_tuning_moves_an_interval_to_its_best_bounds():
    table = pd.DataFrame({"x": range(1, 9), "y": [0, 0, 1, 1, 1, 1, 0, 0]})
    with Workers() as workers:
        index = build_index(make_cohort(as_table(table), Question("y", 1)), "all", True, 1, workers)
        breeder = Breeder(index, Settings(min_confidence=0))
        two_to_four = (Gene(0, 1, 3),)
        before, after = breeder.score([two_to_four, breeder.tune(two_to_four)])
    assert (-before.unfitness, -after.unfitness) == pytest.approx((1 / 6, 1 / 2))
    assert str(sdviz.mine(table, "y", 1, method="cgba")[0].rule) == "2 < x <= 6"


def test_memberships():
    labels, values = labels_of([0, 10]), np.array([6, -3, 12, np.nan])
    degrees = np.array([labels.membership(label, values) for label in range(3)]).T
    assert degrees == pytest.approx(np.array([[0, 0.8, 0.2], [1, 0, 0], [0, 0, 1], [0, 0, 0]]))


@pytest.mark.parametrize("count", [3, 5, 7])
def test_the_crisp_range_is_where_a_label_is_strongest(count):
    rng = np.random.default_rng(count)
    for values in (rng.lognormal(0, 2, 60), np.arange(4 * count - 3.0), np.array([0, 1e-3, 9])):
        labels = labels_of(values, count)
        strongest = np.argmax([labels.membership(j, values) for j in range(count)], axis=0)
        assert np.searchsorted(labels.cuts, values).tolist() == strongest.tolist()


def test_a_bag_has_the_degree_of_its_best_instance():
    rows = [(0, 9, 1), (0, 2, 8), (1, 7, 4), (2, 10, 10), (2, 0, 0), (3, 6, 2)]
    table = pd.DataFrame(rows, columns=["bag", "x", "z"]).assign(y=[1, 1, 1, 0, 0, 0])
    cohort = make_cohort(as_table(table), Question("y", 1, bag="bag"))
    x, z = labels_of(table.x), labels_of(table.z)
    memberships = [x.membership(2, cohort.values("x")), z.membership(0, cohort.values("z"))]
    assert unit_degrees(cohort, memberships) == pytest.approx([0.8, 0.2, 0, 0.2])
    assert fuzzy_confidence(cohort, memberships) == pytest.approx(0.8333, abs=1e-4)
    (crisp,) = sdviz.check(table, f"x > {x.cuts[1]} AND z <= {z.cuts[0]}", "y", 1, bag="bag")
    assert (crisp.tp, crisp.fp) == (1, 0)

    twice = make_cohort(as_table(table), Question("y", 1, bag="bag", min_instances=2))
    assert unit_degrees(twice, [np.array([0.9, 0.3, 1, 0.1, 0.5, 1])]).tolist() == [0.3, 0, 0.1, 0]


def test_fronts_and_crowding():
    scores = np.array([(1, 0.55), (0.8, 0.7), (0.6, 0.75), (0.4, 0.8), (0.6, 0.6)])
    fronts = front_numbers(scores)
    assert fronts.tolist() == [0, 0, 0, 0, 1]
    expected = [np.inf, 1.4667, 1.0667, np.inf, np.inf]
    assert crowding_distances(scores, fronts) == pytest.approx(expected, abs=1e-4)


def test_fronts_with_ties_equal_peeling():
    scores = np.random.default_rng(0).integers(0, 6, (80, 2)).astype(float)
    beats = (scores[:, None] >= scores).all(axis=2) & (scores[:, None] > scores).any(axis=2)
    fronts = front_numbers(scores)
    assert fronts.tolist() == [fronts[beats[:, i]].max(initial=-1) + 1 for i in range(80)]


@both_methods
@pytest.mark.parametrize("seed", range(8))
def test_rules_keep_to_the_limits_and_read_back(method, seed):
    bags = {"bag": "bag", "min_instances": 1 + seed // 4} if seed % 2 else {}
    table, depth = (small_bags if bags else small_table)(seed), 1 + seed % 3
    question = {"target": "y", "positive": 1, "depth": depth, "measure": "qc", **bags}
    settings = {"method": method, "min_tp": 2, "top": 4, "min_confidence": 0.1, "seed": -seed}
    found = sdviz.mine(table, **question, **settings, **BRIEF, population=1 + 7 * seed)
    assert len(found) in range(seed > 0, 5)
    assert all(g.tp >= 2 and 1 <= len(g.rule.columns) <= depth for g in found)
    assert all(bool(g.label) == (method == "nmeef") for g in found)
    assert sdviz.check(table, [str(g.rule) for g in found], **question).subgroups == found.subgroups


@both_methods
def test_a_rule_planted_in_bags_is_found(method):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 9, (900, 6)), columns=list("abcdef"))
    table["bag"] = rng.integers(0, 200, 900)
    table["y"] = ((table.b > 6) & (table.e <= 2)).groupby(table.bag).transform("any")
    best = sdviz.mine(table, "y", True, bag="bag", method=method)[0]
    assert str(best.rule) == "b > 6 AND e <= 2"
    assert best.to_dict()["label"] == ("b is High AND e is Low" if method == "nmeef" else "")


def test_the_front_is_kept_whole_and_only_confident_rules_are_listed(heart_dataset):
    cohort = make_cohort(heart_dataset.table, Question("diagnosis", "CHD"))
    findings = run(cohort, Settings(method="nmeef", **BRIEF))
    stored = pickle.dumps(findings)
    assert len(stored) < 20_000
    front = pickle.loads(stored).pareto.front
    sure = {group.rule for group, confidence in front if confidence > 0.6}
    assert sure == {findings.rule(i) for i in range(len(findings.rules))}
    assert 0 < len(sure) < len(front)
    points = sorted({(group.tp, group.quality) for group, _ in front})
    assert (np.diff(points, axis=0) * [1, -1] > 0).all()


@both_methods
def test_an_empty_result_names_the_confidence_limit(method):
    table = pd.DataFrame({"x": np.arange(90) % 3, "y": np.arange(90) < 30})
    found = sdviz.mine(table, "y", True, method=method, **BRIEF)
    assert len(found) == 0
    assert "confidence above 0." in found.notices[0]
    assert "the highest is 0.33" in found.notices[0]


@both_methods
def test_the_seed_steers_the_search(heart, method):
    def rules(seed):
        settings = {"generations": 2, "evaluations": 100, "min_confidence": 0, "seed": seed}
        return sdviz.mine(heart, "diagnosis", "CHD", method=method, **settings).subgroups

    assert rules(1) == rules(1) != rules(2)


@both_methods
def test_progress_is_reported_and_a_cancel_is_heard(heart, method):
    class CancelHalfway(Progress):
        def report(self, step, fraction):
            if step.startswith("Evolving") and fraction > 0.5:
                self.cancel()
            super().report(step, fraction)

    with pytest.raises(Cancelled):
        sdviz.mine(heart, "diagnosis", "CHD", method=method, progress=CancelHalfway(), **BRIEF)
