"""A presenter's five minutes on a projector, and the page without a mouse."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PROJECTOR = (1280, 720)
UNMENDED = """label[role=option], label[aria-selected], .dash-dropdown-focus-target[tabindex='0'],
    #frame :is(.dash-input-element, [role=slider]):not([aria-label])"""


@pytest.fixture
def screen():
    return PROJECTOR


def named(explorer):
    """Controls get their names and tab stops a moment after they appear."""
    expect(explorer.page.locator(UNMENDED)).to_have_count(0)


def serious_findings(explorer):
    named(explorer)
    violations = Axe().run(explorer.page).response["violations"]
    return [
        (found["id"], node["html"])
        for found in violations
        for node in found["nodes"]
        if found["impact"] in ("serious", "critical")
    ]


def test_no_page_has_a_serious_accessibility_finding(explorer):
    for clicks in (
        ["#start-tour"],
        ["text=End the tour", "text=More settings", "#stage >> text=A", "text=Options"],
        ["#to-subgroup"],
        ["text=Factors and cases"],
        ["#to-evidence", "text=This table is a cohort", "#report-menu summary"],
        ["#to-refine", "#score-example"],
        ["#to-data"],
    ):
        for selector in clicks:
            explorer.click(selector)
        assert serious_findings(explorer) == [], clicks


def test_the_tour_fits_the_screen_and_can_be_left_at_any_step(explorer):
    page = explorer.click("#to-data").click("#start-tour").ready().page
    for step in range(1, 6):
        expect(page.locator("#tour")).to_contain_text(f"{step} of 5")
        for part in ("#tour", "#tour-ring"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.keyboard.press("Enter")
    expect(page.locator("#tour")).to_have_count(0)
    explorer.click("#start-tour").page.keyboard.press("Escape")
    expect(page.locator("#tour")).to_have_count(0)


def test_a_reload_keeps_the_view_and_starting_over_can_be_undone(explorer):
    def view():
        return (
            explorer.rows(),
            explorer.traces("distribution"),
            explorer.page.locator("#hull .xtick").all_text_contents(),
        )

    first = view()
    explorer.click("#stage >> text=A").choose("attribute", "sex").click("#extent >> text=Whole")
    explorer.drag("g", 0.9).click("#groups .ag-row:not(.kept) >> nth=0")
    midway, study = view(), explorer.study()
    assert all(now != before for now, before in zip(midway, first, strict=True))
    explorer.page.reload()
    assert explorer.ready() and view() == midway
    explorer.page.dblclick("#start-over")
    assert explorer.settle().ready() and view() == first
    explorer.click("#start-over").ready().page.reload()
    explorer.ready()
    assert explorer.click("#undo-replace").ready().study() == study


def test_the_keyboard_alone_steers_picks_and_saves(explorer):
    page, keys = explorer.page, explorer.page.keyboard

    def tab_to(selector):
        for _ in range(60):
            keys.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    named(explorer)
    tab_to("#save-study")
    with page.expect_download():
        keys.press("Enter")
    tab_to("#stage input")
    keys.press("ArrowLeft")
    assert "Stage B" in explorer.settle().text("#columns-help")
    tab_to("#g [role=slider]")
    keys.press("ArrowRight")
    assert explorer.settle().text("#g-readout") == "g = 12"
    tab_to("#groups .ag-cell")
    keys.press("Space")
    assert len(explorer.settle().picks()) == 2
    tab_to("#attribute")
    for key in ("Enter", "ArrowDown", "Enter"):
        keys.press(key)
        explorer.settle()
    assert explorer.text("#attribute") == "sex"


def test_quick_clicks_all_count(explorer):
    rows = explorer.page.locator("#groups .ag-center-cols-container .ag-row")
    rows.evaluate_all("rows => rows.slice(3, 6).forEach(row => row.click())")
    assert len(explorer.settle().picks()) == 6
    for selector in ("#stage >> text=B", "#stage >> text=A", "#to-evidence"):
        explorer.page.click(selector)
    assert (
        explorer.settle().study()["question"]["columns"] == explorer.study()["stages"][0]["columns"]
    )
