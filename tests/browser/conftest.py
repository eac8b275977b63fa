import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Explorer, launch, serving


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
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

    def open_link(link, size=(1440, 900)):
        opened.append(Explorer(browser, link, size))
        return opened[-1]

    yield open_link
    faults = [fault for explorer in opened for fault in explorer.faults]
    for explorer in opened:
        explorer.page.context.close()
    assert faults == []


@pytest.fixture
def explorer(visit, heart_link):
    return visit(heart_link).ready()
