"""What every method promises."""

import numpy as np
import pandas as pd
import pytest

import sdviz
from sdviz.core.cohort import Census, make_cohort
from sdviz.core.question import Question
from sdviz.result import ranked
from sdviz.search import indexing
from sdviz.search.effort import TooLong
from sdviz.search.methods import METHODS, run
from sdviz.search.settings import Settings
from sdviz.tables.frames import as_table
from tests.oracle import select
from tests.synthetic import planted_cohort, small_bags

every_method = pytest.mark.parametrize("method", METHODS)


def lenient(method):
    """Three fuzzy labels are too coarse for these tables to reach the default confidence."""
    return {"method": method} | (
        {"fuzzy_labels": 5, "min_confidence": 0} if method == "nmeef" else {}
    )


@every_method
def test_the_printed_rule_selects_the_patients_reported(method):
    table, _ = planted_cohort(0, 700)
    found = sdviz.mine(table, "ill", True, **lenient(method), top=20, where="age > 33")
    again = sdviz.check(table, found.to_frame().rule, "ill", True, where="age > 33")
    assert len(found) >= (2 if method == "nmeef" else 5)
    assert again.subgroups == found.subgroups
    for group in found.to_dict()["subgroups"]:
        ill = table.ill[select(table, group["conditions"]) & (table.age > 33)]
        assert (group["tp"], group["fp"]) == (ill.sum(), (~ill).sum())


@every_method
@pytest.mark.parametrize("least", [1, 2])
def test_bags_are_counted_and_tested_alike_in_search_and_check(method, least):
    rng = np.random.default_rng(least)
    visits = pd.DataFrame({"bag": np.arange(200).repeat(rng.integers(1, 9, 200))})
    visits = visits.assign(x=rng.normal(size=len(visits)), z=rng.integers(0, 9, len(visits)))
    visits["y"] = ((visits.x > 0.3) & (visits.z > 3)).groupby(visits.bag).transform("sum") >= least
    visits = visits.assign(x=visits.x.mask(rng.random(len(visits)) < 0.05)).sample(frac=1)
    question = {"target": "y", "positive": True, "bag": "bag", "min_instances": least}
    found = sdviz.mine(visits, **question, **lenient(method))
    assert found[0].confirmed or method == "nmeef"
    assert sdviz.check(visits, [g.rule for g in found], **question).subgroups == found.subgroups


@every_method
def test_bags_of_one_row_are_rows(heart, method):
    bags = sdviz.mine(heart.assign(k=range(303)), "diagnosis", "CHD", method=method, bag="k")
    rows = sdviz.mine(heart, "diagnosis", "CHD", method=method)
    assert len(rows) > 0
    pd.testing.assert_frame_equal(bags.to_frame(), rows.to_frame())


@every_method
def test_threads_and_row_order_change_nothing(method):
    table = planted_cohort(1, 20_000)[0].iloc[:, [0, 1, 2, 3, 7, 8, 15, 17]]
    settings = Settings(**lenient(method))
    results = [
        ranked(run(make_cohort(as_table(rows), Question("ill", True)), settings, None, n), settings)
        for rows, n in ((table, 1), (table, 5), (table.sample(frac=1, random_state=0), 2))
    ]
    assert results[0] == results[1] == results[2]
    assert len(results[0]) > 0


@every_method
def test_a_table_with_nothing_to_split_gives_an_empty_list(method):
    table = pd.DataFrame({"x": 1.0, "z": "a", "y": [0, 1, 0, 1]})
    found = sdviz.mine(table, "y", 1, method=method)
    assert found.to_frame().empty
    assert "No rule covers" in found.notices[0]


@every_method
def test_no_negations(method):
    settings = {"bag": "bag", "negations": False, "top": 50, **lenient(method)}
    found = sdviz.mine(small_bags(0), "y", 1, **settings)
    assert len(found) > 0
    assert not any("!=" in str(group.rule) for group in found)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"method": "beem"}, "Did you mean 'beam'"),
        ({"measure": "accuracy"}, "no measure 'accuracy'"),
        ({"g": 0}, "g must be a number above 0"),
        ({"c": float("nan")}, "c must be a number above 0"),
        ({"depth": 0}, "depth must be a whole number from 1"),
        ({"top": 2.5}, "top must be a whole number"),
        ({"cuts": "many"}, "cuts must be 'all' or"),
        ({"discretise": "fayad-irani"}, "Did you mean 'fayyad-irani'"),
        ({"bins": 1}, "bins must be a whole number from 2"),
        ({"fuzzy_labels": 4}, "fuzzy_labels must be 3, 5 or 7"),
        ({"population": 0}, "population must be a whole number"),
        ({"min_confidence": 70}, "min_confidence must be at least 0 and below 1"),
        ({"min_support": float("nan")}, "min_support must be at least 0"),
        ({"columns": []}, "no attribute to search"),
        ({"ignore": "agee"}, "Did you mean 'age'"),
    ],
)
def test_a_bad_setting_names_its_fault(heart, setting, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        sdviz.mine(heart, "diagnosis", "CHD", **setting)


def test_the_larger_of_support_and_least_tp_applies():
    census = Census(40, 60, 0, 0, "ill", "well", "row")
    assert Settings(min_support=0.07, min_tp=1).min_tp_for(census) == 7
    assert Settings(min_support=0.07, min_tp=9).min_tp_for(census) == 9


def test_an_index_too_large_for_memory_is_refused(heart, monkeypatch):
    monkeypatch.setattr(indexing, "MOST_INDEX_BYTES", 1000)
    with pytest.raises(sdviz.SdvizError, match="Use fewer cuts or columns"):
        sdviz.mine(heart, "diagnosis", "CHD")


def test_a_search_of_hours_says_so_and_offers_one_that_is_not(heart):
    settings = {"method": "sdmap", "cuts": "all", "depth": 7}
    with pytest.raises(TooLong, match=r"could take \d+ days. Use cuts 8.*--force") as refused:
        sdviz.mine(heart, "diagnosis", "CHD", **settings)
    assert refused.value.smaller == {"cuts": 8}
