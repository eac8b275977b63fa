from dataclasses import replace

import numpy as np
import pandas as pd

import sdviz
from sdviz.study.saving import study_bytes
from tests.browser.driver import serving
from tests.hospitals import hospitals, study_of


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def report_of(explorer, folder):
    explorer.click("#report-menu summary")
    return explorer.download("#get-report", folder)


def test_a_study_outlives_its_server(visit, tmp_path):
    table = written(hospitals(), tmp_path / "wards.csv")
    with serving() as server:
        first = visit(server.link).upload(table).choose("hold-kind", "a site or period")
        first.page.fill("#hold-rule", "hospital = Budapest")
        assert "Held out\t101" in first.click("#set-aside").text("#steps")
        first.click("#confirm").ready().click("#to-subgroup").type("#group-name", "<i>Silent</i>")
        first.click("#to-evidence").click("text=This table is a cohort").tick("adjust", "age")
        assert "Hold-out" not in first.click("#shuffle").text("#estimates")
        first.choose("folds", "3 folds").confirm("#unseal-box button")
        shown = [first.text(part) for part in ("#estimates", "#crossval", "#hold-out-text")]
        for part in ("<i>Silent</i>", "permutation p", "Holds in the hold-out", "Risk ratio"):
            assert part in shown[0]
        report = report_of(first, tmp_path).read_bytes()
        study = first.download("#save-study", tmp_path)

    with serving() as server:
        again = visit(server.link).ready().upload(study)
        assert "This study was made on wards.csv" in again.text("#page")
        again.upload(table).ready().click("#to-evidence")
        assert [again.text(part) for part in ("#estimates", "#crossval", "#hold-out-text")] == shown
        assert report_of(again, tmp_path).read_bytes() == report

    sdviz.write_report(study, table, tmp_path / "command.html")
    assert (tmp_path / "command.html").read_bytes() == report
    again.page.context.set_offline(True)
    again.page.goto((tmp_path / "command.html").as_uri())
    figures = again.page.locator("figure").count()
    assert again.page.locator(".js-plotly-plot").count() == figures >= 4
    assert "<i>Silent</i>" in again.text("article >> nth=0")


def test_a_bad_study_leaves_the_work_alone_and_a_good_one_can_be_undone(explorer, tmp_path):
    saved = explorer.download("#save-study", tmp_path)
    work = explorer.choose("attribute", "sex").click("#stage >> text=A").study()
    (damaged := tmp_path / "cut.json").write_bytes(saved.read_bytes()[:-200])
    assert "cut.json is damaged" in explorer.upload(damaged).text("#upload")
    assert explorer.study() == work
    assert "Stage C" in explorer.upload(saved).ready().text("#columns-help")
    assert explorer.click("#undo-replace").ready().study() == work


def test_a_study_is_applied_to_other_data_and_tried_on_a_second_file(explorer, tmp_path):
    frame = hospitals()
    study = replace(study_of(frame), confirmed=True)
    (tmp_path / "study.json").write_bytes(study_bytes(study))
    explorer.upload(written(frame[:150], tmp_path / "north.csv")).upload(tmp_path / "study.json")
    assert "made on other data" in explorer.text("#news")
    explorer.click("#confirm").ready().click("#to-evidence").choose("hold-kind", "a second file")
    explorer.upload(written(frame[150:], tmp_path / "south.csv"), "#hold-file")
    assert "Sealed: south.csv" in explorer.text("#hold-out-text")
    text = explorer.confirm("#unseal-box button").text("#estimates")
    for part in (frame[:150], frame[150:]):
        members = part.query("sex == 'male' and age > 60")
        assert f"{(members.diagnosis == 'CHD').sum()} of {len(members)}" in text
    explorer.click("#report-menu summary")
    assert len(pd.read_excel(explorer.download("#get-xlsx", tmp_path), engine="openpyxl")) == 4


def test_the_banner_offers_the_test_against_chance(explorer, tmp_path):
    random = np.random.default_rng(1)
    noise = pd.DataFrame(random.integers(0, 9, (120, 4)), columns=list("abcd"))
    noise["outcome"] = random.choice(["ill", "well"], 120)
    explorer.upload(written(noise, tmp_path / "noise.csv")).click("#confirm").ready()
    assert "No group listed is confirmed" in explorer.text("#list-notice")
    rows = explorer.click("#offer-test").rows()
    positive = explorer.study()["question"]["positive"]
    expected = sdviz.mine(noise, "outcome", positive, permutations=1000)
    assert [row["permuted"] for row in rows] == [f"{g.p_permutation:.2g}" for g in expected]
    assert "chance alone" in [trace["name"] for trace in explorer.traces("hull")]
