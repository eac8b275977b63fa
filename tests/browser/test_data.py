import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import serving

MESSY = Path(__file__).parents[1] / "tables" / "messy"


@pytest.fixture
def data_page(visit, heart_link):
    return visit(f"{heart_link}#data").settle()


def ward(path, rows=400, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(30, 90, rows),
            "sex": rng.choice(["female", "male"], rows),
            "pain": rng.choice(["none", "mild", "severe"], rows),
            "site": rng.integers(1, 4, rows),
            "hba1c": rng.normal(6, 0.7, rows).round(1),
        }
    )
    table["died"] = np.where(rng.random(rows) < np.where(table.age > 70, 0.8, 0.1), "yes", "no")
    table["autopsy"] = np.where(table.died == "yes", rng.choice(["done", "refused"], rows), "none")
    table.loc[:9, "hba1c"] = 999
    table.to_csv(path, index=False)
    return table


def column(page, name):
    return next(row for row in page.rows("column-list") if row["rule"] == name)


def edit(page, name):
    return page.click(f"#column-list [row-id='{name}'] [col-id=name]")


def steps(page):
    lines = (line.split("\t") for line in page.text("#steps").splitlines())
    return {step: int(count) for step, count in lines}


def test_from_a_semicolon_decimal_comma_cp1252_upload_to_a_plot(data_page):
    page = data_page.upload(MESSY / "semicolon-decimal-comma-cp1252.csv")
    cholesterol = column(page, "cholesterol")
    assert (cholesterol["kind"], cholesterol["missing"]) == ("numeric", "2")
    assert "decimal comma" in cholesterol["changes"]
    assert {"001", "5.5", "Hôpital Nord"} <= set(page.rows("preview")[0].values())
    assert "confirm its outcome" in page.click("#to-explore").text("#page")
    page.click("#to-data").click("#confirm").ready().choose("attribute", "cholesterol")

    clean = pd.read_csv(MESSY / "clean.csv")
    bins = pd.cut(clean.cholesterol, range(3, 10), right=False)
    above, below = (
        t["y"][1:-1] for t in page.traces("distribution") if t["meta"]["group"] == "all"
    )
    assert above == bins[clean.diagnosis == "yes"].value_counts(sort=False).tolist()
    assert below == (-bins[clean.diagnosis == "no"].value_counts(sort=False)).tolist()


def test_the_readers_questions_are_answered_on_the_page(data_page):
    page = data_page.upload(MESSY / "notes-sheet-and-title.xlsx")
    if page.page.locator("#reading-problem").count():
        page.click("text=Sheet: Patients")
    assert steps(page)["Analysed"] == 18
    page.click("text=Reading options").type("#read-header_row", "2").click("#read-again")
    assert "no column names in row 2" in page.text("#reading-problem")
    assert "--" not in page.text("#reading-problem")
    assert page.rows("preview")[1]["c1"] == "patient_id"
    assert steps(page.click("text=Undo my last change"))["Analysed"] == 18
    assert "line 19" in page.upload(MESSY / "extra-field.csv").text("#reading-problem")
    assert "rows to leave out: 19" in page.text("#reading-problem")
    assert "not a table" in page.upload(MESSY / "picture.csv").text("#reading-problem")


def test_correct_columns_cut_a_number_restrict_and_define_stages(data_page, tmp_path):
    table = ward(tmp_path / "ward.csv")
    page = data_page.upload(tmp_path / "ward.csv")
    assert (page.text("#target"), page.text("#positive")) == ("died", "yes")
    assert page.text("#leaks").startswith("autopsy may give the outcome away")
    assert column(page.click("#leaks button"), "autopsy")["kind"] == "nominal, left out"

    edit(page, "hba1c").page.fill("#edit-missing", "999")
    page.page.fill("#edit-unit", "%")
    page.page.fill("#edit-label", "HbA1c")
    assert column(page.click("#edit-apply"), "hba1c")["missing"] == "10"
    edit(page, "site").choose("edit-kind", "nominal").click("#edit-apply")
    assert column(page, "site")["values"] == "'1', '2', '3'"
    edit(page, "pain").click("#edit-down").click("#edit-apply")
    assert column(page, "pain")["values"] == "'none', 'mild', 'severe'"

    page.choose("target", "HbA1c").type("#cut", "6.5").type("#where", "sx = female")
    assert "Did you mean 'sex'" in page.text("#question-problem")
    women = table[table.sex == "female"]
    known = women[women.hba1c != 999]
    assert steps(page.type("#where", "sex = female")) == {
        "Read": 400,
        "Outside the population": 400 - len(women),
        "Outcome unknown": len(women) - len(known),
        "Analysed": len(known),
    }

    for number, name in enumerate(["age", "pain"]):
        row = f".stage >> nth={number}"
        page.click("#stage-add").type(f"{row} >> .dash-input-element", f"with {name}")
        page.click(f"{row} >> .dash-dropdown").click(f".dash-dropdown-content >> text={name}")
        page.page.keyboard.press("Escape")
    page.click("#confirm").ready().click("#stage label:has-text('B')")
    assert page.text("#columns-help") == "Stage B: with pain."
    assert page.study()["question"]["columns"] == ["age", "pain"]
    high = (known.hba1c > 6.5).sum()
    assert page.text("#census").startswith(f"{high} with HbA1c > 6.5 %, {len(known) - high} with")

    before = page.rows(), page.text("#census")
    page.page.reload()
    assert (page.ready().rows(), page.text("#census")) == before


def test_a_file_can_be_dropped_anywhere(explorer):
    picks = explorer.picks()
    explorer.page.evaluate(
        """() => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(['x,y\\n1,a\\n2,b\\n3,a\\n'], 'größe.csv'));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
        }"""
    )
    assert (steps(explorer.settle())["Read"], explorer.text("#title")) == (3, "größe.csv")
    assert explorer.click("[data-open=heart]").ready().picks() == picks


def test_two_browsers_cannot_see_or_disturb_each_others_data(visit, tmp_path):
    ward(tmp_path / "first.csv")
    ward(tmp_path / "second.csv", rows=300, seed=1)
    with serving(stderr=(log := (tmp_path / "log").open("w"))) as server, log:
        first, second = (visit(f"{server.link}#data").settle() for _ in range(2))
        first.upload(tmp_path / "first.csv").click("#leaks button").click("#confirm").ready()
        second.upload(tmp_path / "second.csv").click("#confirm").ready()
        assert "'autopsy' may give the outcome away" in second.text("#list-notice")
        before = first.rows(), first.text("#census")
        assert before[0][0]["rule"].startswith("age > ")

        # Even the whole of the first browser's state is of no use in the second.
        second.page.evaluate("s => { sessionStorage.study = s }", json.dumps(first.study()))
        second.page.reload()
        expect(second.page.locator("#page")).to_contain_text("no longer in memory")
        assert second.settle().text("#census") == ""
        second.upload(MESSY / "picture.csv")

        first.page.reload()
        assert (first.ready().rows(), first.text("#census")) == before
    assert (tmp_path / "log").read_text() == ""


def test_a_dropped_table_is_asked_for_again_and_the_work_is_kept(visit, tmp_path):
    ward(tmp_path / "first.csv")
    ward(tmp_path / "large.csv", rows=40_000)
    with serving("--memory", "0.003") as server:
        first, second = (visit(f"{server.link}#data").settle() for _ in range(2))
        first.upload(tmp_path / "first.csv").click("#leaks button").click("#confirm").ready()
        picks = first.click("#groups [row-index='0'] [col-id=pick]").picks(), first.rows()
        second.upload(tmp_path / "large.csv")
        first.click("#extent label:has-text('Whole')")
        expect(first.page.locator("#page")).to_contain_text("first.csv is no longer in memory")
        assert (first.upload(tmp_path / "first.csv").ready().picks(), first.rows()) == picks


def test_column_edits_and_a_bad_question_are_not_lost_by_moving_on(data_page, tmp_path):
    ward(tmp_path / "ward.csv")
    page = data_page.upload(tmp_path / "ward.csv")
    edit(page, "hba1c").page.fill("#edit-missing", "0, 999")
    edit(page, "age").type("#edit-unit", "years")
    assert (column(page, "hba1c")["missing"], column(page, "age")["values"]) == (
        "10",
        "30 to 89 years",
    )

    page.page.fill("#where", "agee > 30")
    assert "Did you mean" in page.click("#confirm").text("#question-problem")
    assert not page.study()["confirmed"]
    page.choose("target", "sex").type("#where", "site <= 2")
    edit(page, "site").choose("edit-kind", "nominal").click("#edit-apply")
    assert "The population no longer fits" in page.text("#news")
    assert (page.text("#target"), page.page.input_value("#where")) == ("sex", "")


def test_another_file_of_the_same_name_opens_and_says_what_was_kept(data_page, tmp_path):
    table = ward(tmp_path / "export.csv")
    page = edit(data_page.upload(tmp_path / "export.csv"), "hba1c").type("#edit-missing", "999")
    table.drop(columns="hba1c")[:50].to_csv(tmp_path / "export.csv", index=False)
    assert steps(page.upload(tmp_path / "export.csv"))["Read"] == 50
    assert "earlier export.csv were kept" in page.text("#news")


def test_a_column_left_out_takes_its_picks_out_of_view_and_stays_in_its_stage(explorer):
    page = edit(explorer.click("#to-data"), "sex").click("text=Leave it out of the search")
    page.click("#to-explore").ready()
    assert "C3" not in page.picks()
    assert "left out: C3" in page.text("#list-notice")
    page.click("#to-data").type(".stage >> nth=0 >> .dash-input-element", "history")
    assert "sex" in page.study()["stages"][0]["columns"]


def test_zeros_that_stand_apart_are_read_as_missing_with_one_click(explorer, tmp_path):
    rows = [f"{0 if n < 4 else 60 + n},{n % 2}" for n in range(40)]
    (tmp_path / "zeros.csv").write_text("\n".join(["pressure,outcome", *rows]))
    assert "0 in pressure (4 rows)" in explorer.upload(tmp_path / "zeros.csv").text("#codes")
    assert explorer.click("#codes-missing").rows("column-list")[0]["missing"] == "4"
    assert not explorer.page.is_visible("#codes")
