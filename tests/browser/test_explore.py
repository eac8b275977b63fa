import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import sdviz
from tests.browser.driver import serving
from tests.browser.heart import RAW, SICK, members


def listed(explorer):
    return [row["rule"] for row in explorer.rows() if row["rank"]]


def mined(heart, columns, **settings):
    return [str(g.rule) for g in sdviz.mine(heart, "diagnosis", "CHD", columns=columns, **settings)]


def assert_distribution(explorer, bins, sides, percent=False):
    """Every trace holds the count that pandas gives, up for one side and down for the other."""
    groups = {"all": True} | {name: members(rule) for name, rule in explorer.picks().items()}
    traces = {(t["meta"]["group"], t["meta"]["side"]): t for t in explorer.traces("distribution")}
    assert len(traces) == 2 * len(groups)
    for sign, (side, on_side) in zip((1, -1), sides.items(), strict=True):
        scale = 100 / bins[on_side].count() if percent else 1
        for name, inside in groups.items():
            trace = traces[name, side]
            heights = trace["y"] if trace["type"] == "bar" else trace["y"][1:-1]
            counts = bins[on_side & inside].value_counts(sort=False)
            assert heights == pytest.approx((sign * scale * counts).tolist())


def assert_list_and_space(explorer):
    for row in explorer.rows():
        inside = members(row["rule"])
        tp, fp = (inside & SICK).sum(), (inside & ~SICK).sum()
        shown = [float(row[name].strip("%\n")) for name in ("share", "finds", "includes")]
        assert int(row["size"]) == tp + fp
        assert shown == pytest.approx([100 * tp / (tp + fp), tp / 1.39, fp / 1.64], abs=0.5001)
    for trace in explorer.traces("hull"):
        for fp, tp, rule in zip(trace["x"], trace["y"], trace.get("customdata", ()), strict=False):
            if rule:
                assert (tp, fp) == (SICK[members(rule)].sum(), (~SICK)[members(rule)].sum())


def test_drag_pick_switch_attribute_and_click_a_hull_point(explorer, heart, stages):
    by_outcome = {"CHD": SICK, "healthy": ~SICK}
    at_first = explorer.picks()
    assert list(at_first) == ["C1", "C2", "C3"]
    assert listed(explorer) == mined(heart, stages["C"])
    assert_distribution(explorer, pd.cut(RAW.age, range(25, 81, 5), right=False), by_outcome)

    explorer.drag("g", 0.9, release=False)
    g = float(explorer.text("#g-readout").removeprefix("g = "))
    assert g > 50
    assert listed(explorer) == mined(heart, stages["C"], g=g) != mined(heart, stages["C"])
    line, best = (t for t in explorer.traces("hull") if t["name"].startswith(("iso", "best")))
    assert np.polyval(np.polyfit(line["x"], line["y"], 1), [-g, *best["x"]]) == pytest.approx(
        [0, *best["y"]], abs=1e-6
    )
    explorer.page.mouse.up()
    assert explorer.settle().picks() == at_first

    free = next(n for n, row in enumerate(explorer.rows()) if not row["pick"])
    rule = explorer.rows()[free]["rule"]
    explorer.click(f"#groups [row-index='{free}'] [col-id=pick]")
    explorer.click("#groups .ag-row:has-text('C2') [col-id=words]")
    assert explorer.picks() == {"C1": at_first["C1"], "C3": at_first["C3"], "C4": rule}

    explorer.choose("attribute", "chest pain")
    assert {trace["type"] for trace in explorer.traces("distribution")} == {"bar"}
    assert_distribution(explorer, RAW.chest_pain.astype("category"), by_outcome)

    inside = members(explorer.click_point(8, 78).picks()["C2"])
    assert (SICK[inside].sum(), (~SICK)[inside].sum()) == (78, 8)
    assert_distribution(explorer, RAW.chest_pain.astype("category"), by_outcome)
    assert_list_and_space(explorer)
    assert "C2" not in explorer.click_point(8, 78).picks()


def test_picks_keep_their_names_across_stages_and_outcomes(explorer, heart, stages):
    picks = explorer.picks()
    explorer.click("#stage label:has-text('B')")
    assert listed(explorer) == mined(heart, stages["B"])
    assert "20 TP against 10, at FP 0" in explorer.text("#hull-sentence")
    picks["B1"] = listed(explorer)[0]
    assert explorer.click("#groups [row-index='3'] [col-id=rank]").picks() == picks

    explorer.choose("target", "chest pain").choose("positive", "asymptomatic")
    assert explorer.text("#census") == "144 asymptomatic, 159 not asymptomatic"
    assert not any("chest_pain" in row["rule"] for row in explorer.rows())
    explorer.choose("negative", "typical angina")
    assert explorer.text("#census").startswith("144 asymptomatic, 23 typical angina; left out: 136")
    assert explorer.text("#g-readout") == "g = 1.438"

    assert explorer.choose("target", "diagnosis").picks() == picks
    assert_list_and_space(explorer)


def test_any_two_values_as_sides_with_bin_width_percentages_and_gaps(explorer):
    explorer.choose("attribute", "ST depression").click("summary:has-text('Options')")
    explorer.choose("split", "chest pain").choose("below", "typical angina")
    explorer.choose("bin-width", "0.2 mm").click("text=Each side as 100%")
    bins = pd.cut(RAW.st_depression, np.arange(0, 65, 2) / 10, right=False)
    sides = {name: RAW.chest_pain == name for name in ("asymptomatic", "typical angina")}
    assert_distribution(explorer, bins, sides, percent=True)
    explorer.choose("split", "the outcome").choose("attribute", "coloured vessels")
    assert "1 CHD and 3 healthy" in explorer.text("#distribution-note")


def test_qc_and_another_method_from_the_keyboard(explorer, heart, stages):
    explorer.click("#measure label:has-text('cost')").click("text=More settings")
    explorer.choose("method", "Algorithm SD").choose("top", "5")
    explorer.page.press("#c [role=slider]", "ArrowRight")
    assert explorer.settle().text("#c-readout") == "c = 1.5"
    assert listed(explorer) == mined(heart, stages["C"], method="sd", measure="qc", c=1.5, top=5)
    assert "not every rule was tried" in explorer.text("#list-summary")
    explorer.page.press("#groups .ag-row:has-text('C1') [col-id=pick]", "Space")
    assert sorted(explorer.settle().picks()) == ["C2", "C3"]


def test_stages_side_by_side(explorer):
    explorer.click("text=All stages")
    exact = [t for t in explorer.traces("hull") if t["name"] == "exact hull"]
    assert [trace["y"][1] for trace in exact] == [14, 20, 40, 57]
    assert "A1" in explorer.click_point(19, 81).picks()


def test_a_long_search_shows_progress_and_can_be_cancelled(explorer):
    page = explorer.click("text=More settings").choose("method", "Exhaustive top k").page
    explorer.choose("min_tp", "1").choose("cuts", "all").choose("depth", "6", jobs=False)
    assert "could take" in explorer.text("#list-notice")
    page.click("#force")
    expect(page.locator("#search-step")).to_contain_text("Trying every rule")
    explorer.click("#search-cancel")
    assert (explorer.text("#search-step"), listed(explorer)) == ("Cancelled.", [])
    assert len(explorer.picks()) == 3
    page.click("#search-again")
    expect(page.locator("#search-cancel")).to_be_visible()
    assert len(listed(explorer.choose("depth", "2"))) >= 7


def test_no_attributes_is_explained_and_loses_nothing(explorer):
    picks = explorer.picks()
    explorer.click("#columns").click("text=Deselect All")
    assert "no attribute to search" in explorer.text("#list-notice")
    explorer.page.keyboard.press("Escape")
    assert explorer.click("#stage label:has-text('C')").picks() == picks
    assert explorer.text("#list-notice") == ""


@pytest.mark.parametrize("card", ["distribution-card", "hull-card"])
def test_figures_save_with_the_rules_of_their_groups(explorer, card):
    saved = {}
    for kind in ("SVG", "PNG"):
        with explorer.page.expect_download() as download:
            explorer.page.click(f"#{card} button:text('{kind}')")
        saved[kind] = download.value.path().read_bytes()
    assert saved["PNG"].startswith(b"\x89PNG")
    assert b"C1: chest pain = asymptomatic" in saved["SVG"]


@pytest.mark.parametrize("size", [(1440, 900), (1280, 720)])
def test_the_page_fits_the_screen(visit, heart_link, size):
    page = visit(heart_link, size).ready().page
    overflowing = page.evaluate(
        """() => [...document.querySelectorAll('html, aside, main, .card, .toolbar, .caption')]
          .filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1)
          .map(e => e.id || e.className || e.tagName)"""
    )
    assert overflowing == []
    for graph in ("#distribution", "#hull"):
        expect(page.locator(graph)).to_be_in_viewport(ratio=1)
        assert page.locator(graph).bounding_box()["height"] > 280


def test_a_named_file_opens_only_by_its_link_and_its_text_stays_text(visit, tmp_path):
    name, level = "<b>dose</b>", "<a href='/x'>high</a> & %{y}"
    table = pd.DataFrame({name: [level, "low"] * 40, "outcome": ["<i>ill</i>", "well"] * 40})
    table.to_csv(tmp_path / "ward.csv", index=False)
    with serving(tmp_path / "ward.csv") as server:
        explorer = visit(server.link)
        explorer.page.wait_for_selector("#preview .ag-row")
        assert explorer.settle().rows("preview")[0]["c0"] == level
        assert explorer.page.locator("main a, main i").count() == 0
        explorer.click("#confirm").ready()
        assert explorer.rows()[0]["words"] == f"{name} = {level}"
        assert "▲ <i>ill</i>" in explorer.page.text_content("#distribution")
        assert name in explorer.page.text_content("#distribution .xtitle")
        assert explorer.page.locator("main a, main i").count() == 0
        bare = server.link.partition("?")[0]
        assert visit(bare).ready().text("#title") == "Cleveland heart disease"
        expect(visit(f"{bare}?table=guess").page.locator("#page")).to_contain_text("no longer in")

    explorer.page.click("#extent label:has-text('Whole')")
    expect(explorer.page.locator("#offline")).to_be_visible()
    explorer.faults.clear()  # the browser has rightly complained that the server is gone


def test_a_search_of_hours_offers_smaller_settings(explorer):
    explorer.click("text=More settings").choose("method", "Exhaustive top k")
    explorer.choose("cuts", "all").choose("depth", "6", jobs=False)
    assert (listed(explorer), explorer.study()["settings"]["cuts"]) == ([], "all")
    assert len(listed(explorer.click("#use-smaller"))) > 3
    assert explorer.study()["settings"]["cuts"] != "all"


def test_a_cancel_holds_when_answers_come_slower_than_the_polls(visit, heart_link):
    explorer = visit(heart_link).ready()
    page = explorer.click("text=More settings").choose("method", "Exhaustive top k").page
    explorer.choose("min_tp", "1").choose("cuts", "all").choose("depth", "6", jobs=False)
    network = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    page.click("#force")
    page.click("#search-cancel")
    expect(page.locator("#search-step")).to_have_text("Cancelled.")
    assert explorer.settle().text("#search-step") == "Cancelled."
