"""Measuring a page in a browser, as on a screen of some size or on paper."""

from contextlib import contextmanager

A4_WITHIN_MARGINS = 703  # pixels

_SPOILT_CELLS = """
const edge = document.documentElement.clientWidth + 1;
const isSpoilt = (cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  const lines = [...range.getClientRects()];
  const box = cell.closest("table").parentElement.getBoundingClientRect();
  const isBroken = cell.matches("td.number") && lines.length > 1;
  return isBroken || lines.some((line) => line.right > Math.min(edge, box.right + 1));
};
const cells = [...document.querySelectorAll("td, th")].filter((cell) => cell.checkVisibility());
return [cells.length, cells.filter(isSpoilt).map((cell) => cell.textContent)];
"""
_TEXT_IN_VIEW = """
const inView = (each) => each.getBoundingClientRect().bottom <= innerHeight;
const found = [...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility());
return found.filter(inView).map((each) => each.textContent.trim());
"""


@contextmanager
def showing(browser, page, width, height=800, media="screen", scheme="light"):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
    browser.get(page.as_uri())
    try:
        yield browser
    finally:
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "", "features": []})
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def spoilt_cells(browser):
    """Those that pass the edge of the page or of their box, and numbers on two lines."""
    measured, spoilt = browser.execute_script(_SPOILT_CELLS)
    assert measured > 0
    return spoilt


def in_view(browser, selector):
    """The text of what matches, and can be seen whole without scrolling down."""
    return browser.execute_script(_TEXT_IN_VIEW, selector)
