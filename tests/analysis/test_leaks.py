import numpy as np
import pandas as pd
import pytest

from sdviz.analysis.leaks import find_leaks
from sdviz.analysis.outcomes import class_columns, count_at_each_step, likely_question
from sdviz.analysis.profile import profile
from sdviz.core.cohort import make_cohort
from sdviz.core.question import Question
from sdviz.tables.frames import as_table


@pytest.mark.parametrize(("rows", "share"), [(600, 0.4), (150_000, 0.005)])
def test_only_the_columns_that_give_the_outcome_away_are_named(rows, share):
    rng = np.random.default_rng(0)
    ill, noise = rng.random(rows) < share, rng.normal(size=rows)
    table = pd.DataFrame(
        {
            "copy": np.where(ill ^ (rng.random(rows) < 0.01), "dead", "alive"),
            "days_in_care": np.where(ill, 20, 0) + rng.integers(0, 19, rows),
            "low_when_ill": np.where(ill, -9, 0) + noise,
            "autopsy": np.where(ill & (rng.random(rows) < 0.3), noise, np.nan),
            "strong_risk_factor": noise + 1.5 * ill,
            "half_measured": np.where(rng.random(rows) < 0.5, noise, np.nan),
            "postcode": pd.Categorical(rng.integers(0, rows // 2, rows)),
            "empty": np.nan,
            "y": ill,
        }
    )
    leaks = find_leaks(make_cohort(as_table(table), Question("y", True)))
    assert [leak.column for leak in leaks] == ["copy", "days_in_care", "low_when_ill", "autopsy"]


def test_the_heart_data_has_none_and_its_outcome_is_guessed(heart_dataset):
    table = heart_dataset.table
    question = likely_question(table, class_columns(table))
    assert question == Question("diagnosis", "CHD")
    assert find_leaks(make_cohort(table, question)) == []


def test_with_only_measurements_the_guess_is_a_cut():
    table = as_table(pd.DataFrame({"a": range(30), "b": np.arange(30) / 2}))
    assert likely_question(table, class_columns(table)) == Question("b > 7")


def test_the_steps_add_up(heart_dataset, heart):
    question = Question("thallium", "normal", "fixed defect", where="sex = female")
    women = heart.thallium[heart.sex == "female"]
    assert count_at_each_step(heart_dataset.table, question) == {
        "Read": 303,
        "Outside the population": 303 - len(women),
        "Outcome unknown": women.isna().sum(),
        "In another class": (women == "reversible defect").sum(),
        "Analysed": women.isin(["normal", "fixed defect"]).sum(),
    }


def test_a_profile_counts_every_row(heart_dataset):
    for column in heart_dataset.table.schema.columns:
        found = profile(heart_dataset.table, column)
        assert sum(found.bars) + found.missing == 303
