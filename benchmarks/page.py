"""Time the dashboard in Chromium: from start to first picture, and from input to repaint.

python -m benchmarks.page [FILE [serve options]]
"""

import os
import shutil
import sys
import tempfile
import time

import numpy as np
from playwright.sync_api import sync_playwright

from tests.browser.driver import Explorer, launch, serving

# The clock starts at the input event, and stops once the frame is painted in which the list's
# readout has changed (if asked for) and the plot has been redrawn.
WATCH = """([graphs, readout]) => { window.repainted = new Promise(resolve => {
  let start, waiting = graphs.split(' ').length + (readout ? 1 : 0);
  const arrived = () => --waiting || requestAnimationFrame(
    () => setTimeout(() => resolve(performance.now() - start)));
  for (const type of ['pointermove', 'pointerup', 'keydown'])
    addEventListener(type, event => { start = event.timeStamp; }, { capture: true, once: true });
  for (const graph of graphs.split(' '))
    document.querySelector(`#${graph} .js-plotly-plot`).once('plotly_afterplot', arrived);
  if (readout) new MutationObserver((_, observer) => { observer.disconnect(); arrived(); })
    .observe(document.getElementById(readout), { subtree: true, characterData: true });
}); }"""
AWAIT = """() => Promise.race([window.repainted,
  new Promise((_, fail) => setTimeout(fail, 20000, 'nothing was repainted'))])"""


def first_picture(browser, **popen) -> float:
    start = time.perf_counter()
    with serving(*sys.argv[1:], **popen) as server:
        page = Explorer(browser, server.link, (1440, 900)).page
        for drawn in (".pick b", "#distribution .trace:nth-child(3)", "#hull .js-line"):
            page.wait_for_selector(drawn, state="attached")
        seconds = time.perf_counter() - start
        page.context.close()
    return seconds


def repaint(page, act, graph: str, readout: str | None = None) -> float:
    page.evaluate(WATCH, [graph, readout])
    act()
    milliseconds = page.evaluate(AWAIT)
    page.wait_for_timeout(60)
    return milliseconds


def drags(page) -> list[float]:
    track = page.locator("#g .dash-slider-track").bounding_box()
    page.hover("#g [role=slider]")
    page.mouse.down()
    places = [track["x"] + track["width"] * share for share in np.linspace(0.05, 0.95, 11)]
    times = [
        repaint(page, lambda x=x: page.mouse.move(x, track["y"]), "hull", "g-readout")
        for x in (places + places[-2:0:-1]) * 5
    ]
    page.mouse.up()
    return times


def picks(explorer: Explorer) -> list[float]:
    page = explorer.settle().page
    cell = page.locator("#groups .ag-row:not(.kept) [col-id=words]").first
    times = []
    for _ in range(20):
        times.append(repaint(page, cell.click, "distribution"))
        explorer.settle()
    return times


def attribute_changes(explorer: Explorer) -> list[float]:
    times = []
    for number in range(20):
        explorer.click("#attribute")
        option = explorer.page.locator(".dash-dropdown-option").nth(1 + number % 4)
        times.append(repaint(explorer.page, option.click, "distribution"))
    return times


def edits(explorer: Explorer) -> list[float]:
    """Type a cut-off into a chip. The clock stops when the later of the two plots is redrawn."""
    page, times = explorer.click("#to-subgroup").page, []
    box = page.locator(".chip .number input").first
    first = float(box.input_value())
    for number in range(40):
        box.fill(f"{first + 0.1 * (1 + number % 5):.1f}")
        times.append(repaint(page, lambda: box.press("Enter"), "distribution curve"))
        explorer.settle()
    return times


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as empty:
        browser = launch(playwright, shutil.which("chromium"))
        # An empty cache stands for the very first start, when the kernels are compiled.
        fresh = os.environ | {"NUMBA_CACHE_DIR": empty}
        print(f"first picture, very first start: {first_picture(browser, env=fresh):.1f} s")
        later = [first_picture(browser, env=fresh) for _ in range(3)]
        print(f"first picture, later starts: {np.median(later):.1f} s")
        with serving(*sys.argv[1:], env=fresh) as server:
            explorer = Explorer(browser, server.link, (1440, 900)).ready()
            for name, times in (
                ("slider", drags(explorer.page)),
                ("pick", picks(explorer)),
                ("attribute", attribute_changes(explorer)),
                ("edit", edits(explorer)),
            ):
                median, high = np.percentile(times, [50, 95])
                print(f"{name} to repaint: median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    main()
