import json

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.cli import main
from sdviz.core.cohort import make_cohort
from sdviz.core.question import Question
from sdviz.evidence.folds import fold_numbers
from sdviz.search.methods import METHODS
from sdviz.search.work import Cancelled, Progress
from sdviz.tables.examples import bundled
from sdviz.tables.frames import as_table

QUICK = {"depth": 2, "top": 3, "generations": 4, "evaluations": 200, "population": 20}


@pytest.fixture(scope="module")
def visits():
    rng = np.random.default_rng(0)
    who = rng.permutation(np.arange(61).repeat(rng.integers(1, 5, 61)))
    y = (who % 3 == 0).astype(int)
    x, z = (rng.normal(size=(2, len(who))) + [[2], [0.5]] * y).round(2)
    return pd.DataFrame({"who": who, "x": x, "z": z, "c": rng.choice(list("pqr"), len(y)), "y": y})


def row_folds(table, folds, seed=0, positive=1):
    cohort = make_cohort(as_table(table), Question("y", positive, bag="who"))
    return pd.Series(fold_numbers(cohort, folds, seed)[cohort.bags], table.index)


def test_folds_are_stratified_seeded_and_keep_bags_whole(visits):
    dealt = visits.assign(fold=row_folds(visits, 4))
    assert (dealt.groupby("who").fold.nunique() == 1).all()
    bags = dealt.drop_duplicates("who")
    counts = pd.crosstab(bags.fold, bags.y, margins=True).iloc[:-1]
    assert (counts.max() - counts.min() <= 1).all()
    assert dealt.fold.equals(row_folds(visits[::-1], 4, positive=0).sort_index())
    assert not dealt.fold.equals(row_folds(visits, 4, seed=1))


def test_the_means_are_those_of_mining_each_training_part(visits):
    result = sdviz.crossval(visits, "y", folds=3, bag="who", depth=2, top=3)
    folds, rows = row_folds(visits, 3), []
    for positive, fold in np.ndindex(2, 3):
        parts = {"training": visits[folds != fold], "held_out": visits[folds == fold]}
        for group in sdviz.mine(parts["training"], "y", positive, bag="who", depth=2, top=3):
            query = " and ".join(
                f"{c.column} {'==' if c.op == '=' else c.op} {c.value!r}"
                for c in group.rule.conditions
            )
            for name, part in parts.items():
                covered = part.eval(query).groupby(part.who).any()
                ill = part.groupby("who").y.first() == positive
                tpr, fpr = covered[ill].mean(), covered[~ill].mean()
                rows.append((name, positive, fold, (1 + tpr - fpr) / 2, tpr, ill[covered].mean()))
    table = pd.DataFrame(rows, columns=["part", "y", "fold", *result.to_dict()["training"]])
    means = table.groupby(["part", "y", "fold"]).mean().groupby("part").mean()
    for name, expected in means.iterrows():
        assert result.to_dict()[name] == pytest.approx(expected.to_dict())
    assert (result.classes, result.empty_runs) == (("y = 0", "y = 1"), 0)


@pytest.mark.parametrize(
    "keywords",
    [
        *({"method": name} for name in METHODS),
        *({"method": "sdmap", "discretise": how} for how in ("fayyad-irani", "equal-frequency")),
        {"start": "x > 0"},
    ],
    ids=str,
)
def test_held_out_values_never_reach_the_search(visits, keywords):
    changed, held = visits.copy(), row_folds(visits, 2) == 0
    changed.loc[held, ["x", "z"]] = 40 - 9.123 * visits.loc[held, ["x", "z"]]
    changed.loc[held, "c"] = "a new level"
    before, after = (
        sdviz.crossval(table, "y", 1, folds=2, bag="who", **QUICK, **keywords).runs
        for table in (visits, changed)
    )
    assert before[0].rules
    assert (before[0].rules, before[0].training) == (after[0].rules, after[0].training)
    assert before[1].rules != after[1].rules


def test_empty_runs_are_counted_and_left_out():
    # The level reaches the least TP only in the runs that hold out neither of its two rows.
    table = pd.DataFrame({"c": ["rare"] * 2 + [None] * 10 + ["usual"] * 12})
    table["y"] = [1] * 12 + [0] * 12
    result = sdviz.crossval(table, "y", 1, folds=4, min_tp=2)
    assert 0 < result.empty_runs < 4
    assert result.rules_covering_nobody == 4 - result.empty_runs
    assert result.to_dict()["held_out"] == {
        "unusualness": 0.5,
        "sensitivity": 0,
        "confidence": None,
    }
    assert result.training.sensitivity == pytest.approx(2 / 9)
    assert f"left out of the means: {result.empty_runs}" in repr(result)
    assert sdviz.crossval(table, "y", 1, folds=4, min_tp=3).held_out.unusualness is None


def test_which_classes_take_a_turn(heart):
    def classes(target, **asked):
        return set(sdviz.crossval(heart, target, folds=2, depth=1, **asked).classes)

    assert classes("thallium", negative="normal") == {"fixed defect", "reversible defect"}
    assert classes("thallium", where='thallium != "fixed defect"') == {
        "normal",
        "reversible defect",
    }
    assert classes("age > 55") == {"age > 55 years"}
    errors = sdviz.ScoreErrors(sdviz.example_score())
    assert classes("diagnosis", positive="CHD", errors=errors).isdisjoint({"CHD", "healthy"})


@pytest.mark.parametrize(
    ("target", "keywords", "message"),
    [
        ("resting_ecg", {}, "Only 4 rows are 'ST-T abnormality'.*at most 4 folds"),
        ("age", {}, "41 values, too many"),
        ("sex", {"folds": 1}, "2 or more"),
        ("sex", {"seed": -1}, "seed must be"),
        ("sex", {"any_positive": True}, "Name the positive"),
    ],
)
def test_refusals(heart, target, keywords, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        sdviz.crossval(heart, target, **keywords)


def test_progress_rises_and_a_cancel_stops_it(heart):
    class Halfway(Progress):
        def report(self, step, fraction):
            assert fraction >= self.fraction
            super().report(step, fraction)
            if fraction >= 0.5:
                self.cancel()

    progress = Halfway()
    with pytest.raises(Cancelled):
        sdviz.crossval(heart, "diagnosis", "CHD", folds=4, depth=1, progress=progress)
    assert progress.step == "CHD, fold 3 of 4"


def test_the_command_gives_what_the_function_gives(capsys):
    path = str(bundled("data") / "heart.csv")
    options = "--target diagnosis --folds 3 --seed 4 --method sdmap --discretise equal-frequency"
    assert main(["crossval", path, *options.split(), "--bins", "3", "--json"]) == 0
    keywords = {"folds": 3, "seed": 4, "method": "sdmap", "discretise": "equal-frequency"}
    table = sdviz.read_table(path)
    printed = json.loads(capsys.readouterr().out)
    assert printed == sdviz.crossval(table, "diagnosis", bins=3, **keywords).to_dict()
    assert printed != sdviz.crossval(table, "diagnosis", **keywords).to_dict()
