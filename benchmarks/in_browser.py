"""The dashboard in headless Chromium, from an input until its result is on the page."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import markdown, repaints
from benchmarks.tables import Source
from tests.browser.driver import Explorer, launch, serving

TITLE = "Browser"
_SCREEN = (1440, 900)
_PICTURE = (".pick b", "#distribution .trace:nth-child(3)", "#hull .point")
_METHODS = {
    "sd": "Algorithm SD",
    "beam": "Plain beam",
    "sdmap": "Exhaustive top k",
    "cgba": "Evolved intervals (CGBA-SD style)",
    "nmeef": "Fuzzy rules (NMEEF-SD)",
}
_TABS = {
    "factors and cases": ("Factors and cases", "#cases .ag-row"),
    "members": ("Patients", "#members .ag-row"),
    "search within": ("Search within this group", "#within .ag-row, #within-notice:not(:empty)"),
}
# A step that takes longer is cancelled.
_MOST_SECONDS = 60

Figures = Iterator[tuple[str, str]]


def report(sources: Sequence[Source]) -> str:
    with chromium() as browser:
        found = {source.name: dict(_visit(browser, source)) for source in sources}
        first, later = _first_pictures(browser)
    names = dict.fromkeys(name for figures in found.values() for name in figures)
    rows = [[name, *(figures.get(name, "") for figures in found.values())] for name in names]
    starts = f"\n\nTo the heart example's first picture: {first} the very first time, then {later}."
    return markdown.table(TITLE, ["Action", *found], rows) + starts


@contextmanager
def chromium() -> Iterator[object]:
    with sync_playwright() as playwright:
        yield launch(playwright, shutil.which("chromium"))


def serving_source(source: Source):
    question = [f"--positive={source.positive}"] * (source.positive is not None)
    return serving(source.path, f"--target={source.target}", *question)


def _visit(browser, source: Source) -> Figures:
    with serving_source(source) as server:
        start = time.perf_counter()
        explorer = Explorer(browser, server.link, _SCREEN)
        yield "open: list and plots", _until(explorer, *_PICTURE, start=start)
        yield "open: hulls", _until(explorer, "#hull-progress.done", start=start)
        steps = (_quick_actions, _other_pages, _evidence, _methods)
        for step in steps:
            for name, figure in step(explorer.settle()):
                print(source.name, TITLE, name, figure, file=sys.stderr)
                yield name, figure
        if (status := Path(f"/proc/{server.pid}/status")).exists():
            peak = re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]
            yield "the server's peak memory", markdown.megabytes(1024 * int(peak))
        explorer.page.context.close()
    with serving() as server:
        explorer = Explorer(browser, server.link, _SCREEN).ready()
        with explorer.page.expect_file_chooser() as chooser:
            explorer.page.click("#file-menu [data-open]")
        upload = _timed(explorer, lambda: chooser.value.set_files(source.path), "#steps tr")
        yield "upload, to the Data page", upload
        explorer.page.context.close()


def _quick_actions(explorer: Explorer) -> Figures:
    sent = []

    def note(response) -> None:
        sent.append(int(response.headers.get("content-length", 0)))

    explorer.page.on("response", note)
    for name, action in repaints.ACTIONS.items():
        if times := action(explorer):
            median, high = np.percentile(times, [50, 95])
            yield f"{name}: median / 95%", f"{median:.0f} / {high:.0f} ms"
    explorer.page.remove_listener("response", note)
    yield "largest answer to those", f"{max(sent) / 1e3:.0f} kB"


def _other_pages(explorer: Explorer) -> Figures:
    page = explorer.click("#to-subgroup").page
    for name, (tab, shown) in _TABS.items():
        tab_button = page.locator("#subgroup-tab").get_by_text(tab, exact=True)
        yield name, _timed(explorer, tab_button.click, shown)
    yield "Data page", _timed(explorer, page.locator("#to-data").click, "#column-list .ag-row")


def _evidence(explorer: Explorer) -> Figures:
    page = explorer.page
    yield "Evidence page", _timed(explorer, page.locator("#to-evidence").click, "#forest .point")
    explorer.click("#report-menu summary")
    start = time.perf_counter()
    with page.expect_download():
        page.click("#get-report")
    yield "report", markdown.duration(time.perf_counter() - start)
    taken = _timed(explorer, page.locator("#shuffle").click, "#chance-progress:is(.done, .failed)")
    refused = not taken.startswith("over") and "shuffles" not in explorer.text("#chance-text")
    yield "1,000 shuffles", "declined" if refused else taken
    explorer.click("#shuffle").click("#folds")
    option = page.locator(".dash-dropdown-content").get_by_text("3 folds")
    yield "crossval, 3 folds", _timed(explorer, option.click, "#crossval table")
    explorer.choose("folds", "not run")


def _methods(explorer: Explorer) -> Figures:
    page = explorer.click("#to-explore").click("text=More settings").page
    status = "dash_component_api.getLayout('search-status').props.data"
    for name, title in _METHODS.items():
        before = explorer.click("#method").page.evaluate(f"{status}.keys[0]")
        start = time.perf_counter()
        page.locator(".dash-dropdown-content").get_by_text(title, exact=True).click()
        ended = f"() => {status}.keys[0] !== '{before}' && {status}.state !== 'running'"
        while not (done := page.evaluate(ended)) and time.perf_counter() < start + _MOST_SECONDS:
            page.wait_for_timeout(10)
        taken = markdown.duration(time.perf_counter() - start)
        declined = page.evaluate(f"{status}.state") == "failed"
        yield f"search, {name}", "declined" if declined else taken if done else f"over {taken}"
        if not done:
            explorer.click("#search-cancel")


def _timed(explorer: Explorer, act: Callable[[], object], shown: str) -> str:
    start = time.perf_counter()
    act()
    taken = _until(explorer, shown, start=start)
    explorer.settle()
    return taken


def _until(explorer: Explorer, *shown: str, start: float) -> str:
    there = "selectors => selectors.every(selector => document.querySelector(selector))"
    while not explorer.page.evaluate(there, list(shown)):
        if time.perf_counter() > start + _MOST_SECONDS:
            explorer.click(".progress.running .cancel")
            return f"over {_MOST_SECONDS} s"
        explorer.page.wait_for_timeout(10)
    return markdown.duration(time.perf_counter() - start)


def _first_pictures(browser) -> tuple[str, str]:
    """An empty cache stands for the very first start, when the kernels are compiled."""
    taken = []
    with tempfile.TemporaryDirectory() as empty:
        for _ in range(2):
            start = time.perf_counter()
            with serving(env=os.environ | {"NUMBA_CACHE_DIR": empty}) as server:
                explorer = Explorer(browser, server.link, _SCREEN)
                taken.append(_until(explorer, *_PICTURE, start=start))
                explorer.ready().page.context.close()
    return taken[0], taken[1]
