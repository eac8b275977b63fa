import json
import math
import re
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.contingency_tables import StratifiedTable

import sdviz

CHD = ("diagnosis", "CHD")
PURE = "chest_pain = asymptomatic AND vessels > 0 AND thallium != normal AND st_depression > 0.5"


def test_gaps_are_left_out_and_counted(heart):
    result = sdviz.estimates(heart, "vessels > 0", *CHD, is_cohort=True)
    (found,) = result
    known = heart.dropna(subset="vessels")
    table = pd.crosstab(known.vessels <= 0, known.diagnosis != "CHD").to_numpy()
    tp, fp, fn, tn = table.ravel()
    assert (found.tp, found.fp, found.fn, found.tn) == (tp, fp, fn, tn)
    assert (found.unassessed_positives, found.unassessed_negatives) == (1, 3)
    assert {name: figure.value for name, figure in found.asked.items()} == pytest.approx(
        {
            "sensitivity": tp / (tp + fn),
            "specificity": tn / (tn + fp),
            "odds_ratio": tp * tn / (fp * fn),
            "risk": tp / (tp + fp),
            "risk_in_rest": fn / (fn + tn),
            "negative_predictive_value": tn / (fn + tn),
            "risk_ratio": tp / (tp + fp) / (fn / (fn + tn)),
        }
    )
    assert found.log_p == pytest.approx(math.log(fisher_exact(table, "greater").pvalue))
    assert found.cells(result.census)["CHD in the rest"] == f"{fn} of {fn + tn}"
    assert "4 patients (1 CHD, 3 healthy) could not be assessed" in found.notes[0]
    assert f"Of all 139, the rule finds {tp / 139:.0%}" in found.notes[1]


def test_no_risk_is_given_for_a_case_control_sample(heart):
    result = sdviz.estimates(heart, "age > 55", *CHD)
    assert result[0].risk is result[0].risk_ratio is result[0].negative_predictive_value is None
    for shown in (repr(result), json.dumps(result.to_dict()), result.to_frame().to_csv()):
        assert not re.search("risk|predictive", shown, re.IGNORECASE)


def test_the_bands_in_the_note_give_the_adjusted_ratio(heart):
    (found,) = sdviz.estimates(heart, "vessels > 0", *CHD, adjust_for=["age", "thallium"])
    notes = " ".join(found.notes)
    assert "age (5 bands: up to 45, 52, 57, 62 years and above) and thallium" in notes
    assert "leaves out 2 patients with no value for age or thallium" in notes
    known = heart.dropna(subset=["vessels", "thallium"])
    cell = 2 * (known.vessels <= 0) + (known.diagnosis != "CHD")
    strata = cell.groupby([pd.cut(known.age, [0, 45, 52, 57, 62, 200]), known.thallium])
    other = StratifiedTable([np.bincount(part, minlength=4).reshape(2, 2) for _, part in strata])
    expected = (other.oddsratio_pooled, *other.oddsratio_pooled_confint())
    assert astuple(found.adjusted_odds_ratio) == pytest.approx(expected)


def test_adjusting_removes_a_numeric_confounder_in_a_large_table():
    rng = np.random.default_rng(0)
    age = rng.normal(size=50_000)
    grey, ill = rng.logistic(size=(2, len(age))) < 1.5 * age
    table = pd.DataFrame({"age": age, "grey": grey, "ill": ill})
    (found,) = sdviz.estimates(table, "grey = True", "ill", "True", adjust_for="age")
    assert found.odds_ratio.low > 3
    assert found.adjusted_odds_ratio.low < 1 < found.adjusted_odds_ratio.high


@pytest.mark.parametrize("common", [0, 100])
def test_a_value_that_most_share_is_a_band_apart(heart, common):
    table = heart.assign(dose=np.where(heart.age > 65, heart.age, common))
    (found,) = sdviz.estimates(table, "sex = male", *CHD, adjust_for="dose")
    assert "dose (2 bands" in found.notes[0]


def test_bag_size_is_allowed_for_unasked():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 9, 600)
    ill = rng.random(600) < sizes / 9
    table = pd.DataFrame({"patient": np.arange(600).repeat(sizes), "ill": ill.repeat(sizes)})
    table["noise"] = rng.random(len(table))
    question = (table, "noise > 0.7", "ill", "True")
    (found,) = sdviz.estimates(*question, bag="patient")
    assert found.tp + found.fp + found.fn + found.tn == 600
    assert found.adjusted_for == ("bag size",)
    assert found.adjusted_odds_ratio.low < 1 < found.odds_ratio.low
    (found,) = sdviz.estimates(*question, bag="patient", min_instances=2, adjust_for="noise")
    assert found.unassessed == np.count_nonzero(sizes < 2)
    assert "for lack of 2 rows" in found.notes[0]
    assert any("a bag's mean noise" in note for note in found.notes)
    with pytest.raises(sdviz.SdvizError, match="'patient', which is the bag column"):
        sdviz.estimates(*question, bag="patient", adjust_for="patient")


def test_the_outcome_is_no_adjuster(heart):
    with pytest.raises(sdviz.SdvizError, match="'diagnosis', which is the outcome"):
        sdviz.estimates(heart, "age > 55", *CHD, adjust_for="Diagnosis")


def test_adjusting_for_the_rule_itself_is_explained(heart):
    (found,) = sdviz.estimates(heart, "sex = male", *CHD, adjust_for="sex")
    assert found.adjusted_odds_ratio is None
    assert "The rule itself uses sex" in found.notes[1]
    assert "not estimable" in found.notes[2]


def test_an_adjuster_with_no_value_among_those_compared_leaves_everyone_out(heart):
    table = heart.assign(psa=heart.age.where(heart.sex == "male"))
    (found,) = sdviz.estimates(table, "age > 55", *CHD, where="sex = female", adjust_for="psa")
    assert found.adjusted_odds_ratio is None
    assert "leaves out 97 patients" in found.notes[1]


def test_infinite_and_inestimable_figures_in_every_form(heart):
    result = sdviz.estimates(heart, [PURE, "age > 200", "age > 0"], *CHD, adjust_for="sex")
    pure, nobody, everyone = json.loads(json.dumps(result.to_dict(), allow_nan=False))["subgroups"]
    assert (pure["odds_ratio"]["value"], pure["odds_ratio"]["text"]) == (None, "∞ (20.9 to ∞)")
    assert nobody["odds_ratio"] is everyone["odds_ratio"] is None
    np.testing.assert_equal(result.to_frame().odds_ratio.tolist(), [np.inf, np.nan, np.nan])
    assert len({tuple(group.cells(result.census)) for group in result}) == 1
    text = repr(result)
    assert "Rule 1: The odds ratio is infinite, because nobody in the group is 'healthy'" in text
    assert "Rule 2: No ratio is estimable, because the rule covers nobody" in text
    assert text.count("compares patients alike in sex") == 1


def test_the_example_in_the_docs_prints_what_it_shows(capsys):
    page = (Path(__file__).parents[2] / "docs/estimates.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.strip() in page
