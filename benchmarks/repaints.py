"""The actions that must repaint at once. Each gives its times in milliseconds."""

import numpy as np

from tests.browser.driver import Explorer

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


def repaint(page, act, graph: str, readout: str | None = None) -> float:
    page.evaluate(WATCH, [graph, readout])
    act()
    milliseconds = page.evaluate(AWAIT)
    page.wait_for_timeout(60)
    return milliseconds


def drags(explorer: Explorer) -> list[float]:
    page = explorer.page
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
    for _ in range(40):
        times.append(repaint(page, cell.click, "distribution hull"))
        explorer.settle()
    return times


def attribute_changes(explorer: Explorer) -> list[float]:
    times = []
    for number in range(40):
        options = explorer.click("#attribute").page.locator(".dash-dropdown-option")
        option = explorer.page.locator(".dash-dropdown-option:not(.selected)").nth(
            number % min(8, options.count() - 1)
        )
        times.append(repaint(explorer.page, option.click, "distribution"))
    return times


def edits(explorer: Explorer) -> list[float]:
    """Type a cut-off into a chip. The clock stops when the later of the two plots is redrawn."""
    page, times = explorer.click("#to-subgroup").page, []
    box = page.locator(".chip .number input").first
    if not box.count():
        return []
    first = float(box.input_value())
    for number in range(40):
        box.fill(f"{first + 0.1 * (1 + number % 5):.1f}")
        times.append(repaint(page, lambda: box.press("Enter"), "distribution curve"))
        explorer.settle()
    return times


ACTIONS = {"slider": drags, "pick": picks, "attribute": attribute_changes, "edit a cut-off": edits}
