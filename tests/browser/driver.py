"""Starts the real command, and works its page as a user does. Benchmarks use it too."""

import html
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]
# The looks are made in the page, so on a slow machine they wait behind its own work.
QUIET = """async busy => {
  for (let look = 0; look < 4; look++) {
    await new Promise(resolve => setTimeout(() => requestAnimationFrame(resolve), 20));
    if (document.querySelector(busy)) return false;
  }
  return true;
}"""


@contextmanager
def serving(*arguments, **popen):
    command = [sys.executable, ROOT / "app.py", "--port", "0", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as server:
        try:
            server.link = re.search(r"http\S+", server.stdout.readline())[0]
            yield server
        finally:
            server.kill()


def launch(playwright, path):
    return playwright.chromium.launch(
        executable_path=path, args=["--disable-background-networking"]
    )


class Explorer:
    def __init__(self, browser, link, size):
        self.faults, self.pending = [], set()
        self.page = page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.set_default_timeout(60_000)  # the first search of all compiles the kernels
        page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: self._note(request, urlsplit(link).netloc))
        page.on("requestfinished", lambda request: self.pending.discard(request))
        page.on("requestfailed", lambda request: self.pending.discard(request))
        page.goto(link)

    def _note(self, request, own):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob", "file"):
            self.pending.add(request)
            if address.netloc != own:
                self.faults.append(f"outside request: {request.url}")

    def afresh(self, size):
        """Load the page again with no cookie and nothing stored."""
        page = self.page
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.context.clear_cookies()
        page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
        page.evaluate("history.replaceState(null, '', '/')")
        page.reload(wait_until="commit")
        self.faults.clear()
        self.pending.clear()
        return self

    def ready(self):
        self.page.wait_for_selector("#hull-progress.done", state="attached")
        self.page.wait_for_selector("#distribution .main-svg", state="attached")
        return self.settle()

    def settle(self, jobs=True):
        """Wait until no callback, request or job is under way, several looks in a row."""
        busy = "._dash-loading-callback" + ", .progress.running" * jobs
        deadline = time.monotonic() + 90
        while not self.page.evaluate(QUIET, busy) or self.pending:
            if time.monotonic() > deadline:
                raise TimeoutError("the page did not settle")
        assert not self.page.is_visible("#problem"), self.text("#problem")
        return self

    def click(self, selector):
        self.page.click(selector)
        return self.settle()

    def choose(self, name, label, jobs=True):
        self.page.click(f"#{name}")
        self.page.locator(".dash-dropdown-content").get_by_text(label, exact=True).click()
        return self.settle(jobs)

    def type(self, selector, text):
        self.page.fill(selector, text)
        self.page.press(selector, "Enter")
        return self.settle()

    def upload(self, path, button="#file-menu [data-open]"):
        with self.page.expect_file_chooser() as chooser:
            self.page.click(button)
        chooser.value.set_files(path)
        return self.settle()

    def download(self, selector, folder):
        with self.page.expect_download() as started:
            self.page.click(selector)
        started.value.save_as(path := folder / started.value.suggested_filename)
        self.settle()
        return path

    def confirm(self, selector):
        """Click a button that asks first, and agree."""
        self.page.once("dialog", lambda dialog: dialog.accept())
        return self.click(selector)

    def tick(self, name, *labels):
        """Tick entries of a list that takes several."""
        self.page.click(f"#{name}")
        for label in labels:
            self.page.locator(".dash-dropdown-content").get_by_text(label, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def study(self):
        return self.page.evaluate("JSON.parse(sessionStorage.study)")

    def drag(self, name, share, release=True):
        """Move a slider's handle to a share of its track."""
        track = self.page.locator(f"#{name} .dash-slider-track").bounding_box()
        self.page.hover(f"#{name} [role=slider]")
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=8)
        if release:
            self.page.mouse.up()
        return self.settle()

    def text(self, selector):
        return self.page.inner_text(selector)

    def rows(self, grid="groups"):
        """A grid from top to bottom: each cell's text by its field, and the row's id as `rule`."""
        rows = self.page.evaluate(
            """grid => [...document.querySelectorAll(`#${grid} .ag-center-cols-container .ag-row`)]
              .sort((a, b) => a.getAttribute('row-index') - b.getAttribute('row-index'))
              .map(row => Object.fromEntries([['rule', row.getAttribute('row-id')],
                ...[...row.children].map(c => [c.getAttribute('col-id'), c.innerText])]))""",
            grid,
        )
        return [row | {"rule": html.unescape(row["rule"])} for row in rows]

    def picks(self):
        return {row["pick"]: row["rule"] for row in self.rows() if row["pick"]}

    def traces(self, graph):
        return self.page.evaluate(f"document.querySelector('#{graph} .js-plotly-plot').data")

    def click_point(self, fp, tp, graph="hull", axis="yaxis"):
        x, y = self.page.evaluate(
            """([fp, tp, graph, axis]) => {
              const plot = document.querySelector(`#${graph} .js-plotly-plot`);
              const box = plot.getBoundingClientRect();
              const { xaxis, [axis]: yaxis } = plot._fullLayout;
              return [box.x + xaxis._offset + xaxis.l2p(fp), box.y + yaxis._offset + yaxis.l2p(tp)];
            }""",
            [fp, tp, graph, axis],
        )
        self.page.mouse.move(x, y, steps=3)
        self.page.wait_for_selector(f"#{graph} .hovertext")
        self.page.mouse.click(x, y)
        return self.settle()
