"""Twenty browsers at once, while one long search runs.

One real browser's requests are recorded, and twenty threads then send them again at a busy
person's pace: a drag of ten steps in a second, a pick, another attribute, and a second's pause.
"""

import http.client
import random
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from benchmarks import markdown
from benchmarks.in_browser import chromium, serving_source
from benchmarks.tables import Source
from tests.browser.driver import Explorer

TITLE = "An audience"
TABLES = ("heart", "1,000,000")
BROWSERS, SECONDS = 20, 60


class Step(NamedTuple):
    action: str
    bodies: list[bytes]
    pause: float


def report(sources: list[Source]) -> str:
    with chromium() as browser:
        rows = [[source.name, *_crowd(browser, source)] for source in sources]
    heads = ["Table", "Requests", "Errors", "Slider requests: median", "95%", "Slowest of all"]
    return markdown.table(TITLE, heads, rows)


def _crowd(browser, source: Source) -> list[str]:
    with serving_source(source) as server:
        explorer = Explorer(browser, server.link, (1440, 900)).ready()
        steps = _recorded(explorer)
        _start_long_search(explorer)
        with ThreadPoolExecutor(BROWSERS) as pool:
            visits = [pool.submit(_visitor, server.link, steps, n) for n in range(BROWSERS)]
            explorer.page.wait_for_timeout(1000 * SECONDS)
        if not explorer.page.locator("#search-progress.running").count():
            raise RuntimeError("The long search ended early.")
        explorer.page.context.close()
    answers = [answer for visit in visits for answer in visit.result()]
    slider = [seconds for action, seconds, _ in answers if action == "slider"]
    times = [*np.percentile(slider, [50, 95]), max(seconds for _, seconds, _ in answers)]
    errors = sum(not good for *_, good in answers)
    return [f"{len(answers):,}", str(errors), *map(markdown.duration, times)]


def _recorded(explorer: Explorer) -> list[Step]:
    page, sent, steps = explorer.page, [], []
    page.on("request", lambda request: sent.append(request.post_data_buffer))

    def record(action: str, pause: float) -> None:
        explorer.settle()
        steps.append(Step(action, list(filter(None, sent)), pause))
        sent.clear()

    track = page.locator("#g .dash-slider-track").bounding_box()
    page.hover("#g [role=slider]")
    page.mouse.down()
    for share in np.linspace(0.05, 0.95, 10):
        page.mouse.move(track["x"] + share * track["width"], track["y"])
        record("slider", 0.1)
    page.mouse.up()
    record("release", 1)
    page.click("#groups .ag-row:not(.kept) >> nth=0")
    record("pick", 1)
    explorer.click("#attribute").page.click(".dash-dropdown-option >> nth=2")
    record("attribute", 1)
    return steps


def _start_long_search(explorer: Explorer) -> None:
    explorer.click("text=More settings").choose("min_tp", "1")
    explorer.choose("method", "Exhaustive top k", jobs=False).choose("depth", "6", jobs=False)
    if explorer.page.locator("#search-progress.done").count():
        explorer.choose("cuts", "all", jobs=False)
    if explorer.page.is_visible("#force"):
        explorer.page.click("#force")
    explorer.page.wait_for_selector("#search-step:has-text('Trying every rule')")


def _visitor(link: str, steps: list[Step], number: int) -> list[tuple[str, float, bool]]:
    """Each request's action, its time, and whether it was answered well."""
    connection = http.client.HTTPConnection(urlsplit(link).netloc, timeout=30)
    end, answers = time.perf_counter() + SECONDS, []
    time.sleep(random.Random(number).uniform(0, sum(step.pause for step in steps)))
    while time.perf_counter() < end:
        for step in steps:
            began = time.perf_counter()
            for body in step.bodies:
                start = time.perf_counter()
                connection.request(
                    "POST", "/_dash-update-component", body, {"Content-Type": "application/json"}
                )
                answer = connection.getresponse()
                content, seconds = answer.read(), time.perf_counter() - start
                drawn = step.action != "slider" or b'"rowData"' in content or b'"figure"' in content
                good = answer.status in (200, 204) and b"problem-text" not in content and drawn
                answers.append((step.action, seconds, good))
            time.sleep(max(0, began + step.pause - time.perf_counter()))
    return answers
