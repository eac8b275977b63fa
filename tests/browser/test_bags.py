import numpy as np
import pandas as pd

import sdviz
from sdviz.search.methods import METHODS
from tests.browser.test_data import steps
from tests.oracle import select


def assert_counted_in_bags(page, table, bag, ill, least=1):
    assert page.rows()
    for row in page.rows():
        (group,) = sdviz.check(table.assign(ill=ill), row["rule"], "ill", True, bag="")
        met = pd.Series(select(table, group.to_dict()["conditions"]))
        assert int(row["size"]) == (met.groupby(table[bag]).sum() >= least).sum()


def test_repeat_visits_are_pointed_out_and_can_be_counted_as_patients(visit, heart_link, tmp_path):
    rng = np.random.default_rng(0)
    visits = pd.DataFrame({"patient_id": np.arange(120).repeat(rng.integers(1, 6, 120))})
    visits["crp"] = rng.integers(0, 100, len(visits))
    visits["sepsis"] = np.where(visits.crp > 80, "yes", "no")
    visits.to_csv(tmp_path / "visits.csv", index=False)
    page = visit(f"{heart_link}#data").settle().upload(tmp_path / "visits.csv")
    assert "counted as separate patients" in page.text("#bag-help")
    assert "disagree" in page.click("#count-bags").text("#question-problem")
    assert steps(page.click("#any_positive label"))["Bags"] == 120

    highest = visits.groupby("patient_id").crp.max()
    page.click("#confirm").ready()
    assert page.text("#census").startswith(f"{(highest > 80).sum()} with sepsis = yes")
    ill = visits.patient_id.map(highest > 80)
    assert_counted_in_bags(page, visits, "patient_id", ill)
    above, group = (sum(trace["y"][1:-1]) for trace in page.traces("distribution")[:2])
    assert above == group == (highest > 80).sum()
    assert "highest crp" in page.text("#distribution-note")
    page.click("summary:has-text('Options')").choose("summary", "its mean value")
    assert "mean crp" in page.text("#distribution-note")
    assert_counted_in_bags(
        page.choose("min_instances", "at least 2 rows"), visits, "patient_id", ill, 2
    )
    page.choose("attribute", "bag size")
    assert sum(abs(y) for trace in page.traces("distribution") for y in trace["y"]) == 120


def test_each_multiple_instance_method_on_musk(visit, heart_link):
    musk = sdviz.example("musk")
    page = visit(f"{heart_link}#data").settle().click("[data-open=musk]").ready()
    assert page.text("#census").startswith("47 musk, 45")
    page.click("text=More settings").choose("depth", "2").choose("method", "Exhaustive top k")
    page.choose("discretise", "equal-frequency")
    for title in (None, *(METHODS[name].title for name in ("cgba", "nmeef"))):
        if title:
            page.choose("method", title)
        settings = page.study()["settings"]
        expected = [str(g.rule) for g in sdviz.mine(musk, "class", "musk", **settings)]
        listed = [row["rule"] for row in page.rows() if row["rank"]]
        assert listed == expected[: len(listed)] != []
        assert_counted_in_bags(page, musk, "molecule", musk["class"] == "musk")

    page.click("text=Labels and front")
    assert len(page.traces("membership")) == 3
    assert set(listed) <= set(page.traces("pareto")[0]["customdata"])
