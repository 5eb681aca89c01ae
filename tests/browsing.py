"""Headless Chromium, for the tests of pages."""

import shutil

import pytest
from helpers import missing

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# What sticks out of the window, except the cells of a board that scrolls in its own box.
CUT_OFF = """() => [...document.querySelectorAll("body *")]
    .filter((each) => !each.parentElement.matches(".fitted"))
    .filter((each) => each.getBoundingClientRect().right > document.documentElement.clientWidth + 0.5)
    .slice(0, 3).map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")  # While it lasts, no other test can start an event loop.
def browser():
    if not CHROMIUM:
        missing("needs Chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing('needs playwright: pip install ".[dev]"')
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens an address. An error in any of the page's scripts fails the test."""
    errors, pages = [], []

    def visit(address, width=1280, scheme="light"):
        pages.append(
            page := browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        )
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(60_000)
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert errors == []


def cells(page, selector):
    """Those that match, as `[row, col] symbol`."""
    return [cell.get_attribute("title") for cell in page.query_selector_all(selector)]


def missed_by_tab(page):
    """Press Tab until it has gone all the way round, and list the stops that it never reached."""
    page.evaluate("""() => {
        window.stops = new Set([...document.querySelectorAll("a[href], button, input, select, textarea, summary, [tabindex]")]
            .filter((each) => each.tabIndex >= 0 && !each.disabled && each.checkVisibility())
            .filter((each) => each.type !== "radio" || each.checked));
        addEventListener("focusin", (event) => stops.delete(event.target));
    }""")
    for _ in range(2 * page.evaluate("stops.size") + 5):
        page.keyboard.press("Tab")
    return page.evaluate("[...stops].map((each) => each.outerHTML.slice(0, 60))")
