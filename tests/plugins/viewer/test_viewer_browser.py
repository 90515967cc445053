"""Each view in a real browser, over a corpus with markup and curly quotes."""

from urllib.parse import urlencode

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support.viewer import CURLY, GRAM, MARKUP, studied_run, viewing

# Whether anything of the corpus became an element, or anything came from another server.
INTRUDERS = """
return [...document.querySelectorAll("script, main a b:not(.tabs b), main a i, h1 b, h1 i")]
  .map(each => each.outerHTML)
  .concat(performance.getEntriesByType("resource").map(each => each.name)
    .filter(name => !name.startsWith(location.origin)));
"""
LOOK = """
const page = document.documentElement, style = getComputedStyle(document.body);
const red = colour => Number(colour.match(/\\d+/)[0]);
return [page.scrollWidth - page.clientWidth, red(style.color) - red(style.backgroundColor)];
"""


class Reader:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def opens(self, path, **keys):
        self.browser.get(f"{self.url}{path}?{urlencode(keys)}")

    def finds(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def reads(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
        )
        assert self.browser.execute_script(INTRUDERS) == []
        return self.browser.execute_script(script, selector)

    def goes(self, action):
        before = self.browser.current_url
        action()
        script = "return document.readyState == 'complete' && location.href"
        wait = WebDriverWait(self.browser, 30, 0.03)
        wait.until(lambda _: self.browser.execute_script(script) not in (False, before))

    def clicks(self, text):
        self.goes(self.browser.find_element(By.PARTIAL_LINK_TEXT, text).click)

    def types(self, text):
        field = self.finds("[name=q]")
        field.clear()
        self.goes(lambda: field.send_keys(text, Keys.ENTER))


@pytest.fixture(scope="module")
def reader(browser, tmp_path_factory):
    with viewing(studied_run(tmp_path_factory.getbasetemp()).folder) as url:
        yield Reader(browser, url)


def test_a_search_leads_by_its_curve_to_sentences_and_a_tree(reader):
    reader.opens("")
    reader.types("<b>dog</b> sees")
    assert reader.reads(".chart .axis")[1::2] == ["Words seen", "Age in months"]
    assert reader.reads(".chart figcaption span")[0] == GRAM
    assert len(reader.reads(".chart > svg .shuffled")) == 2
    reader.goes(reader.finds(".chart:nth-child(2) a:last-child circle:last-child").click)
    assert reader.reads("#sentences h2")[0].endswith("in child, 35 mo")
    assert set(reader.reads(".sentence")) == {MARKUP}
    assert set(reader.reads(".sentence mark")) == {"<b>dog</b> sees"}
    reader.goes(reader.finds(".sentence").click)
    assert reader.reads("h1") == [MARKUP]
    assert reader.reads(".word.marked .form") == ["<b>dog</b>", "sees"]
    assert reader.reads(".arc.marked text") == ["nsubj"]
    assert reader.browser.title != "ran"
    for label, suffix in [("Save as SVG", ".svg?"), ("Save for LaTeX", ".tex?")]:
        assert suffix in reader.browser.find_element(By.LINK_TEXT, label).get_attribute("href")


def test_a_requests_fault_is_marked_and_its_names_stand_in_the_tree(reader):
    reader.opens("", sample="input")
    reader.types("pattern { V -[obj]-> }")
    assert reader.reads(".error code")[0] == "pattern { V -[obj]-> ▶}"
    assert reader.finds("[name=q]").get_attribute("value") == "pattern { V -[obj]-> }"
    reader.types('pattern { V -> O; O [form="dog’s"] }')
    reader.clicks("held-out")
    assert set(reader.reads(".sentence")) == {CURLY}
    reader.goes(reader.finds(".sentence").click)
    assert reader.reads(".word.marked :is(.form, .role)") == ["dog’s", "O", "wants", "V"]


def test_the_babble_is_read_by_its_marks(reader):
    reader.opens("babble")
    assert reader.reads("h1") == [f"{GRAM}, stage 2"]
    reader.clicks("parrot")
    assert {MARKUP, CURLY} < set(reader.reads(".sentence"))
    assert set(reader.reads(".mark")) == {"copied"}
    reader.clicks("Next")
    assert reader.reads(".number")[0] == "101"
    reader.clicks("shuffled")
    reader.clicks("with an unseen frame")
    assert set(reader.reads(".mark")) == {"new, with an unseen frame"}
    frame = reader.reads(".frame code")[0]
    reader.goes(reader.finds(".sentence").click)
    assert frame in reader.reads("#words code:has(+ .unseen)")


def test_a_catena_leads_to_its_neighbours_and_pairs(reader):
    reader.opens("catena")
    reader.types("[<b>dog</b> sees “the”]")
    assert reader.reads("h1") == ["[<b>dog</b> sees “the”]"]
    assert "[<b>dog</b> sees “the”]" in reader.reads("#pairs .catena")
    neighbour = reader.reads(".neighbour a")[0]
    reader.goes(reader.finds(".neighbour a").click)
    assert reader.reads("h1") == [neighbour]
    reader.clicks("its curve")
    assert reader.finds("[name=q]").get_attribute("value") == neighbour


def test_items_are_turned_round(reader):
    reader.opens("items")
    assert reader.finds("#compared").text == f"First: {GRAM}, stage 2\nSecond: {GRAM}, stage 1"
    assert reader.reads("#items td p")[0] == MARKUP  # which stage 1 never heard
    Select(reader.finds("[name=order]")).select_by_visible_text("the second leads")
    reader.goes(reader.finds(".choices button").click)
    gaps = [float(each.replace("−", "-")) for each in reader.reads("#items td:last-child")]
    assert gaps == sorted(gaps) and gaps[0] < gaps[-1]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_fits_the_screen_and_its_colours(reader, width, scheme):
    browser = reader.browser
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    colours = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": colours})
    anchors, terms = set(), set()
    for path, keys in [
        ("", {}),
        ("", {"q": "the", "sample": "input"}),
        ("babble", {"sample": "shuffled"}),
        ("sentence", {"sample": "shuffled", "sentence": 1}),
        ("catena", {}),
        ("catena", {"q": "[the _NOUN]"}),
        ("items", {}),
        ("terms", {}),
    ]:
        reader.opens(path, **keys)
        overflow, contrast = browser.execute_script(LOOK)
        assert overflow == 0, path
        assert contrast > 150 if scheme == "dark" else contrast < -150
        listed = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.hash || '#' + e.id)"
        )
        terms.update(browser.execute_script(listed, ".term"))
        anchors.update(browser.execute_script(listed, ".terms h2"))
    assert "#catena" in terms <= anchors
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
