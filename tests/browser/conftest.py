"""Real Chromium. Without it or the bundle these tests skip, except in CI, where they fail."""

import os
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from crumple.frontends.server.web import NO_BUNDLE, has_bundle

NAMES = ("chromium", "chromium-browser", "google-chrome")
# Without a graphics card, Mesa draws several times faster than Chromium's own software renderer.
FLAGS = ["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"] if sys.platform == "linux" else []
PATIENCE_MS = 90_000
# Drawing in software takes all the processor that it is given, and the server and other tabs need some.
THRIFT = """
if (location.host) localStorage.setItem("crumple.quality", '"low"');
const nextFrame = requestAnimationFrame;
window.requestAnimationFrame = (draw) => setTimeout(() => nextFrame(draw), 150);
"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


# Not for the whole session: while Playwright runs, no other test on the thread can start an event loop.
@pytest.fixture(scope="module")
def browser():
    if not has_bundle():
        unavailable(NO_BUNDLE)
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, NAMES)), playwright.chromium.executable_path)
        if not Path(path).exists():
            unavailable("There is no Chromium. Install it, or run: playwright install chromium")
        expect.set_options(timeout=PATIENCE_MS)
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


class Tab:
    def __init__(self, page):
        self.page, self.keys, self.find = page, page.keyboard, page.locator

    def until(self, expression):
        self.page.wait_for_function(f"() => {expression}")

    def playing(self):
        self.until("window.crumple?.tick != null")
        return self

    def read(self, expression):
        return self.page.evaluate(f"() => {expression}")

    def wait_ticks(self, count):
        self.until(f"crumple.tick > {self.read('crumple.tick') + count}")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def visit(browser):
    """Opens a link in a new tab. A console error, or a request to another origin, fails the test."""
    contexts, faults = [], []

    def visit(link, *, script="", tolerate=(), **options):
        def logged(message):
            # The graphics driver's remarks on its own speed are not the page's doing.
            expected = any(text in message.text for text in (*tolerate, "GL Driver Message"))
            if message.type in ("error", "warning") and not expected:
                faults.append(message.text)

        def requested(request):
            if urlsplit(request.url.removeprefix("blob:")).netloc not in ("", urlsplit(link).netloc):
                faults.append(f"A request went to {request.url}")

        context = browser.new_context(**{"viewport": {"width": 640, "height": 360}} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(f"{THRIFT} {script}")
        page = context.new_page()
        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", requested)
        page.on("websocket", requested)
        page.goto(link)
        return Tab(page)

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
