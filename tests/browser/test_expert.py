import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import sdviz
from tests.browser.heart import RAW, SICK, members

FIRST = "chest_pain = asymptomatic AND st_depression > 0.6"


def pairs(page, table):
    cells = (line.split("\t") for line in page.text(table).splitlines())
    return {name: values for name, *values in cells}


def assert_shows(page, rule):
    inside = members(rule)
    assert page.page.input_value("#rule-text") == rule
    figures = pairs(page, "#group-figures")
    assert figures["Patients"] == [str(inside.sum())]
    assert figures["CHD found"][0].split()[0] == str((inside & SICK).sum())
    name = page.page.input_value("#group-name")
    above = next(t for t in page.traces("distribution") if t["meta"]["group"] == name)
    assert sum(above["y"][1:-1]) == (inside & SICK).sum()


def saved(page, selector):
    with page.page.expect_download() as download:
        page.page.click(selector)
    return download.value.path()


def test_edit_undo_factors_cases_and_one_refinement(explorer):
    page = explorer.click("#to-subgroup")
    assert_shows(page, FIRST)
    edited = "chest_pain = asymptomatic AND st_depression > 1"
    assert_shows(page.type(".chip .number input", "1"), edited)
    pain = RAW.chest_pain == "asymptomatic"
    assert page.rows("contributions")[1]["size"] == str(pain.sum())
    sizes = page.traces("curve")[0]
    assert sizes["y"] == [(pain & (RAW.st_depression > cut)).sum() for cut in sizes["x"]]
    share = 100 * SICK[pain & (RAW.st_depression > 4)].mean()
    page.click_point(4, share, "curve", "yaxis2")
    assert_shows(page, "chest_pain = asymptomatic AND st_depression > 4")
    assert_shows(page.click("#rule-undo").click("#rule-undo"), FIRST)
    assert page.page.input_value(".chip .number input") == "0.6"
    assert_shows(page.click("#rule-redo"), edited)

    page.click("text=Factors and cases")
    found = members(edited) & SICK
    angina = next(row for row in page.rows("factors") if row["rule"] == "exercise_angina = yes")
    has = (RAW.exercise_angina == "yes")[found | ~SICK]
    chi_square = chi2_contingency(pd.crosstab(has, SICK), correction=False).statistic
    assert float(angina["phi"]) == pytest.approx((chi_square / len(has)) ** 0.5, abs=0.005)
    assert angina["pair"].split() == [f"{has[SICK].mean():.0%}", f"{has[~SICK].mean():.0%}"]
    assert "exercise_angina" in page.page.input_value("#query")
    page.click("#factors [row-id='exercise_angina = yes'] [col-id=pick]")
    assert "exercise_angina" not in page.page.input_value("#query")

    page.type("#query", "age > 60 AND sex = female")
    agreeing = (RAW.age > 60).astype(int) + (RAW.sex == "female")
    nearest = agreeing[found].sort_values(ascending=False, kind="stable")[:5]
    assert [int(row["rule"]) for row in page.rows("cases")] == nearest.index.tolist()
    assert page.page.locator("#cases .matching").count() == nearest.sum()

    page.click("#to-refine").click("#score-example")
    before = pairs(page, "#performance table")
    assert page.text("#performance").startswith("Population: everyone. 139 CHD, 164 healthy.")
    page.click("#explore-errors").ready()
    assert page.text("#census").startswith(f"{before['False alarms'][0]} false alarms")
    assert page.picks()["C1"] == "exercise_angina = yes"
    assert "Rule 6 fires in 100%" in page.click("#to-refine").text("#error-groups")
    page.type(".score-rule >> nth=5 >> input >> nth=1", "10")
    points = (
        10 * (RAW.age > 55)
        + 10 * (RAW.sex == "male")
        + 20 * pain
        + 10 * ((RAW.resting_bp > 140) | (RAW.cholesterol > 280))
        + 20 * (RAW.fasting_sugar_high == "yes")
        + 10 * (RAW.exercise_angina == "yes")
        + 20 * ((RAW.st_depression >= 1) & (RAW.st_slope != "upsloping"))
        - 10 * (RAW.max_heart_rate > 160)
    )
    after = pairs(page, "#performance table")
    assert after["False alarms"] == [*before["False alarms"], str((~SICK & (points > 41)).sum())]
    assert after["Misses"] == [*before["Misses"], str((SICK & (points <= 41)).sum())]
    exported = sdviz.parse_score(saved(page, "#score-export").read_bytes())
    assert exported == sdviz.example_score().with_points(5, 10)
    assert pairs(page.click("#score-undo"), "#performance table") == before
    assert page.click("#stop-exploring").click("#to-explore").ready().picks()["C1"] == edited


def test_value_sets_adding_dropping_naming_and_typing_a_new_group(explorer):
    page = explorer.click("#to-subgroup").click(".chip .levels .dash-dropdown")
    page.page.locator(".dash-dropdown-content").get_by_text("typical angina", exact=True).click()
    page.settle().page.keyboard.press("Escape")
    pain = 'chest_pain IN (asymptomatic, "typical angina")'
    assert_shows(page, f"{pain} AND st_depression > 0.6")
    page.choose("add-condition", "age").click(".chip >> nth=1 >> .icon")
    assert_shows(page, f"{pain} AND age > 56")
    page.type("#group-name", "Older").page.fill("#group-note", "Ask the ward.")

    page.settle().choose("focus", "a new group").type("#rule-text", "vessels > 0 AND agee > 60")
    assert "Did you mean 'age'" in page.text("#rule-problem")
    assert page.text("#rule-problem mark") == "agee"
    assert_shows(page.type("#rule-text", "vessels>0 and age>60"), "vessels > 0 AND age > 60")
    assert pairs(page, "#group-figures")["Not assessed"] == ["4"]

    page.click("#to-explore").ready().click("#groups .ag-row:has-text('Older') [col-id=words]")
    assert "Older" not in {trace["meta"]["group"] for trace in page.traces("distribution")}
    page.click("#to-subgroup").choose("focus", "Older")
    assert_shows(page, f"{pain} AND age > 56")
    assert page.page.input_value("#group-note") == "Ask the ward."
    page.page.once("dialog", lambda dialog: dialog.accept())
    page.click("text=Delete this group")
    assert page.page.input_value("#group-name") == "C2"
    assert_shows(page, "exercise_angina = yes AND st_depression > 1.5")


def test_browse_download_and_search_within(explorer):
    page = explorer.click("#to-subgroup").type("#rule-text", "sex = male")
    page.click("#subgroup-tab >> text=Patients").click("#members-on")
    assert int(page.rows("members")[0]["rule"]) == RAW.index[RAW.sex == "male"][100]
    page.click("#who >> text=Missed")
    missed = RAW[SICK & (RAW.sex != "male")].reset_index(drop=True)
    pd.testing.assert_frame_equal(
        pd.read_csv(saved(page, "#members-download")), missed, check_dtype=False
    )

    best = page.click("text=Search within this group").rows("within")[0]
    assert "sex = male AND" in best["rule"]
    assert int(best["size"]) == members(best["rule"]).sum()
    added = sdviz.contributions(RAW, best["rule"], "diagnosis", "CHD")
    assert best["adds"] == ("Yes" if all(each.confirmed for each in added[1:]) else "No")
    page.click("#within [row-index='0'] [col-id=pick]")
    assert best["rule"] in page.click("#to-explore").ready().picks().values()


def test_suggest_a_set_and_see_what_it_misses(explorer):
    before = explorer.picks()
    suggested = explorer.click("#suggest").picks()
    union = pd.DataFrame({name: members(rule) for name, rule in suggested.items()}).any(axis=1)
    assert suggested != before
    assert explorer.text("#together-summary") == f"Picks miss {(SICK & ~union).sum()} CHD"
    explorer.click("#to-subgroup").click("#to-explore").ready()
    assert explorer.click("text=Undo the suggestion").picks() == before


def test_type_a_score_exclude_a_case_and_add_a_rule_from_a_group(explorer, tmp_path):
    page = explorer.click("#to-refine")
    page.page.fill("#new-condition", "sex = male OR NOT (agee < 65)")
    assert "Did you mean 'age'" in page.type("#new-points", "50").text("#score-problem")
    page.page.fill("#new-condition", "sex = male OR NOT (age < 65)")
    says = (RAW.sex == "male") | (RAW.age >= 65)
    alarms = (says & ~SICK).sum()
    assert pairs(page.click("#new-add"), "#performance table")["False alarms"] == [str(alarms)]

    page.click("#explore-errors").ready().click("#to-subgroup").click("text=Factors and cases")
    page.click("#cases .ag-center-cols-container [row-index='0']").click("#exclude-case")
    figures = pairs(page.click("#to-refine"), "#performance table")
    assert (figures["False alarms"], figures["Excluded"]) == (
        [str(alarms), str(alarms - 1)],
        ["0", "1"],
    )
    page.click("text=Add as a rule >> nth=0")
    assert int(pairs(page, "#performance table")["False alarms"][-1]) < alarms - 1

    (tmp_path / "score.csv").write_text("diagnosis;condition;points\nCHD;age > 60;42,5\n")
    page.page.set_input_files("#score-file input", tmp_path / "score.csv")
    assert pairs(page.settle(), "#performance table")["Misses"][-1] == str(
        (SICK & (RAW.age <= 60)).sum()
    )


def test_changes_made_in_one_breath_are_all_kept(explorer):
    page = explorer.click("#to-subgroup")
    page.page.fill(".chip .number input", "2")
    page.page.click("#group-note")
    page.page.keyboard.type("seen")
    assert_shows(page.settle(), "chest_pain = asymptomatic AND st_depression > 2")
    ((first, *_),) = page.study()["picks_by_outcome"].values()
    assert first["note"] == "seen"

    page.click("#to-refine").click("#score-example")
    page.page.locator(".score-rule input").nth(1).press_sequentially("3")
    typed = float(page.page.locator(".score-rule input").nth(1).input_value())
    assert typed != 10
    assert sdviz.parse_score(saved(page, "#score-export").read_bytes()).rules[0].points == typed
    page.click("#explore-errors").ready().click("#to-refine").type("#threshold", "5000")
    assert "No such errors" in page.text("#exploring")
