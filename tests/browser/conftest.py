import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Explorer, launch, serving

DESKTOP = (1440, 900)


@pytest.fixture(scope="session")
def browser():
    # The headless shell is Chromium without the window around the page, and so is quicker.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright, path)


@pytest.fixture(scope="session")
def heart_link():
    with serving() as server:
        yield server.link


@pytest.fixture
def visit(browser):
    """Opens a link in a new profile. Any console error or outside request fails the test."""
    opened = []

    def open_link(link, size=DESKTOP):
        opened.append(Explorer(browser, link, size))
        return opened[-1]

    yield open_link
    faults = [fault for explorer in opened for fault in explorer.faults]
    for explorer in opened:
        explorer.page.context.close()
    assert faults == []


@pytest.fixture(scope="session")
def tab(browser, heart_link):
    return Explorer(browser, heart_link, DESKTOP).ready()


@pytest.fixture
def screen():
    return DESKTOP


@pytest.fixture
def explorer(tab, screen):
    """A new visitor in one long-lived tab, which loads the page in half the time of a new one."""
    yield tab.afresh(screen).ready()
    assert tab.faults == []
