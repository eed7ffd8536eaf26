"""Fixtures that drive a real Chromium. conftest.py imports them."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

AXE = Path(__file__).parent.parent / "node_modules" / "axe-core" / "axe.min.js"
PHONE, DESKTOP = {"width": 375, "height": 720}, {"width": 1280, "height": 800}
# No page here lives long enough to repay optimising its scripts, or emulating a graphics card.
THRIFT = ["--js-flags=--no-turbofan --no-maglev --min-semi-space-size=64", "--disable-gpu"]


def serious_violations(page):
    """What axe-core finds on the page as it stands, and whether it scrolls sideways."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `make axe`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    is_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return ["the page is wider than the screen"] * is_wide + [
        f"{rule['id']}: {node['html'][:120]}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


def tab_to(page, target):
    element = target.first.element_handle()
    for _ in range(150):
        if element.evaluate("it => it === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


@contextmanager
def launched():
    with sync_playwright() as playwright:
        # The shell is the same engine with no window around it, which saves a second for each tab.
        installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        path = installed or playwright.chromium.executable_path
        if not Path(path).exists():
            pytest.skip("Chromium is not installed")
        chromium = playwright.chromium.launch(executable_path=path, args=THRIFT)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """A tab with empty storage. An error in a page's script fails the test."""
    errors = []
    with browser.new_context() as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert errors == []


@pytest.fixture
def visit(page, tmp_path):
    """Open some HTML from a file, as a student does."""

    def open_page(html):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return open_page
