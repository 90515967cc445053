"""The explorer in a real browser: by keyboard alone, on a slow link, and on a phone."""

import gzip
from contextlib import contextmanager

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support.explorer import PASSWORD, Visitor, serving

NAME = "Zoë O'Brien <3"
ON_PATTERN, ON_TREE = "<script>document.title = 'ran'</script>", "=1+1"

TABS_TO_TARGET = """
const stops = [...document.querySelectorAll("a, button, input, select, textarea, summary, .tree")]
  .filter(each => each.checkVisibility() && (each.type != "radio" || each.checked));
const focus = document.activeElement, target = stops.indexOf(arguments[0]);
if (stops.includes(focus)) return target - stops.indexOf(focus);
return focus.compareDocumentPosition(arguments[0]) & Node.DOCUMENT_POSITION_PRECEDING ? -1 : 1;
"""
CLICK_TWICE = "const [button] = arguments; button.click(); setTimeout(() => button.click(), 150);"


class Keyboard:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def until(self, condition):
        wait = WebDriverWait(self.browser, 30, 0.03, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def sees(self, text):
        script = "return document.readyState == 'complete' ? document.body.innerText : ''"
        self.until(lambda: text in " ".join(self.browser.execute_script(script).split()))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, path):
        """Press Tab, or Shift and Tab, until the first element at this XPath has the focus."""
        target = self.browser.find_element(By.XPATH, path)
        for _ in range(5):
            if not (tabs := self.browser.execute_script(TABS_TO_TARGET, target)):
                return
            keys = ActionChains(self.browser)
            if tabs < 0:
                keys.key_down(Keys.SHIFT)
            keys.send_keys(Keys.TAB * abs(tabs)).key_up(Keys.SHIFT).perform()
        raise AssertionError(f"The keyboard does not reach {path}.")

    def fill(self, name, *keys):
        self.tab_to(f"//main//*[@name='{name}']")
        self.press(*keys)

    def follow(self, label, then):
        self.tab_to(f"//*[self::a or self::button or self::summary][normalize-space()='{label}']")
        self.press(Keys.ENTER)
        self.sees(then)

    def boxes(self):
        boxes = self.browser.find_elements(By.TAG_NAME, "textarea")
        return [box.get_property("value") for box in boxes]

    def open(self, path):
        self.browser.get(self.url + path)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def register(self, name):
        self.open("/register")
        self.fill("name", name, Keys.TAB, PASSWORD, Keys.ENTER)
        self.sees("Your recovery code")

    def click_twice(self, selector, then):
        """The second click comes after the server has had the first, and before its answer."""
        with self.slow_link():
            self.run(CLICK_TWICE, self.find(selector))
            self.sees(then)
        assert not self.browser.find_elements(By.CLASS_NAME, "error")

    @contextmanager
    def slow_link(self, milliseconds=300):
        self.browser.set_network_conditions(latency=milliseconds, throughput=10**7)
        try:
            yield
        finally:
            self.browser.delete_network_conditions()

    def would_be_asked_on_leaving(self):
        """The driver accepts that question unseen, so the page is asked whether it would put it."""
        return self.run("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), quick_hashes=True) as started:
        yield started


@pytest.fixture
def user(browser, server):
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    return Keyboard(browser, server.url)


@pytest.fixture
def downloads(browser, tmp_path):
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    return tmp_path


@pytest.fixture
def phone(browser):
    screen = {"width": 375, "height": 667, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    yield
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_visit_and_a_return(user, browser, downloads):
    user.open("/")
    user.follow("Register", then="Any text will do")
    user.fill("name", NAME, Keys.TAB, PASSWORD, Keys.ENTER)
    user.sees("Your recovery code")
    user.follow("I have written it down", then="3,072 grammars, 48,077 sentences")

    user.fill("OPT", Keys.RIGHT, Keys.TAB, Keys.RIGHT, Keys.RIGHT)
    user.sees("a null subject needs an optional topic")
    user.tab_to("//input[@name='OPT'][@value='0']")
    user.press(Keys.RIGHT)
    user.sees("768 grammars")
    user.fill("name", "Italian-like", Keys.ENTER)
    user.sees("The grammar is saved")

    user.follow("Sentences", then="48,077 sentences of 3,072 grammars")
    user.fill("grammar", "It")
    user.fill("type", Keys.SPACE)
    user.fill("with", "PP Noun", Keys.ENTER)
    user.sees("There is no token 'Noun'")
    user.fill("with", Keys.END, Keys.BACKSPACE * 4, "Never", Keys.ENTER)
    user.sees("of 768 grammars")
    selection = browser.current_url
    assert selection.endswith("?grammar=...11........&type=DEC&with=PP+Never#results")

    sentence = browser.find_element(By.CSS_SELECTOR, "a.sentence").get_property("textContent")
    user.follow(sentence, then="Licensed by")
    drawn = browser.find_elements(By.CSS_SELECTOR, ".derivation svg text[font-weight=bold]")
    words = [word.partition("[")[0] for word in sentence.split()[1:]]
    assert [word.text for word in drawn[: len(words)]] == words
    user.fill("note-pattern", ON_PATTERN)
    user.tab_to("(//textarea)[2]")
    user.press(ON_TREE, Keys.TAB, Keys.ENTER)
    user.sees("Saved.")
    assert user.boxes()[:2] == [ON_PATTERN, ON_TREE]

    browser.get(selection)
    user.follow("Download these", then="Your selection")
    user.tab_to("//input[@name='rows'][@value='sentences']")
    user.press(Keys.DOWN)
    user.fill("gzip", Keys.SPACE, Keys.TAB, Keys.SPACE, Keys.TAB, Keys.ENTER)
    user.until((file := downloads / "colag-derivations.tsv.gz").exists)
    rows = [row.split("\t") for row in gzip.decompress(file.read_bytes()).decode().splitlines()]
    assert all(row[1] == "DEC" and "Never" in row[2] for row in rows[1:])
    annotated = [(" ".join(row[1:3]), *row[5:]) for row in rows[1:] if row[6]]
    assert annotated == [(sentence, ON_PATTERN, "'=1+1")]
    user.follow("Log out", then="Log in")

    user.open("/")
    user.follow("Annotations", then="Forgot your password?")
    user.fill("name", NAME, Keys.TAB, PASSWORD, Keys.ENTER)
    user.sees(ON_PATTERN)
    assert browser.title.startswith("Your annotations")
    user.follow(sentence, then="Licensed by")
    assert user.boxes()[0] == ON_PATTERN and ON_TREE in user.boxes()
    user.follow("Italian-like", then="768 grammars,")
    user.sees(NAME)
    user.follow("Compare", then="Only in English")
    user.fill("first", "It", Keys.TAB, Keys.ENTER)
    user.sees("Only in Italian-like")


def test_counting_goes_on_after_a_login_in_another_tab(user, browser):
    user.open("/")
    first_tab = browser.current_window_handle
    browser.switch_to.new_window("tab")
    user.register("in another tab")
    browser.close()
    browser.switch_to.window(first_tab)
    user.fill("SP", Keys.RIGHT)
    user.sees("in another tab")
    user.sees("1,536 grammars")


@pytest.mark.parametrize(
    ("path", "menu", "before", "after"),
    [
        ("/sentences?grammar=english", "grammar", "360 sentences", "1,092 sentences"),
        ("/compare", "first", "Only in English", "Only in Japanese"),
    ],
)
def test_after_back_the_menus_agree_with_the_results(user, browser, path, menu, before, after):
    user.open(path)
    user.fill(menu, "Jap")
    user.find("main form button").click()
    user.sees(after)
    browser.back()
    user.sees(before)
    assert Select(user.find(f"[name={menu}]")).first_selected_option.text == "English"


def test_links_lead_to_the_chosen_grammar_before_it_is_counted(user):
    user.open("/?NS=1")
    with user.slow_link(1000):
        user.find("[name=SP][value='1']").click()
        assert "SP%3D1" in user.find("#log-in a").get_property("href")
        user.find("#remaining a").click()
    user.sees("of 384 grammars")


def test_the_recovery_code_survives_a_double_click_and_a_reload(user, browser, server):
    user.open("/register")
    user.fill("name", "hasty", Keys.TAB, PASSWORD)
    user.click_twice("main button", then="Your recovery code")
    first = user.find("#code").text
    browser.refresh()
    assert user.find("#code").text == first

    user.open("/recover")
    user.fill("name", "hasty", Keys.TAB, first, Keys.TAB, PASSWORD)
    user.click_twice("main button", then="Your recovery code")
    browser.refresh()
    second = user.find("#code").text
    user.follow("I have written it down", then="Thirteen parameters")

    user.follow("Recovery code", then="get a new one here")
    user.fill("password", PASSWORD)
    user.click_twice("main button", then="Your recovery code")
    codes = first, second, user.find("#code").text
    assert [Visitor(server).recover("hasty", code).ok for code in codes] == [False, False, True]


def test_a_double_click_saves_and_deletes_without_an_error(user):
    user.register("twice")
    user.open("/?NS=1")
    user.fill("name", "Mine")
    user.click_twice("#save button", then="The grammar is saved")
    user.click_twice("[aria-label='Delete Mine']", then="The grammar is deleted")


def test_typing_is_not_called_saved_or_left_unasked(user):
    user.register("typist")
    user.open("/sentences/5")
    user.fill("note-pattern", "first", Keys.TAB, Keys.ENTER)
    user.sees("Saved.")
    assert not user.would_be_asked_on_leaving()
    user.fill("note-pattern", " and more")
    user.sees("Not saved yet.")
    assert "Saved." not in user.find("main").text
    assert user.would_be_asked_on_leaving()


def test_logging_in_on_the_way_to_a_download(user, server, downloads):
    Visitor(server).register("reader").submit("/sentences/5", {"note-pattern": "mine"})
    user.open("/download/file?sentence=5&rows=sentences&annotations=1")
    user.fill("name", "reader", Keys.TAB, PASSWORD, Keys.ENTER)
    user.sees("Your selection")
    user.find("main form button").click()
    user.until((file := downloads / "colag-sentences.tsv").exists)
    assert user.until(lambda: file.read_text("utf-8")).endswith("\tmine\n")


def test_a_guest_compares_any_two_grammars(user, browser):
    user.open("/compare")
    user.fill("first_typed", "english,NS=1")
    user.fill("second_typed", "WHM=0", Keys.ENTER)
    user.sees("Only in Grammar 867 (English with NS=1)")
    user.sees("Only in Grammars with WHM=0")
    assert browser.current_url.endswith("?first=0001101100011&second=......0......#shared")


@pytest.mark.parametrize("path", ["/sentences?grammar=english&with=PP", "/compare"])
def test_on_a_phone_results_start_on_the_first_screen(user, phone, path):
    user.open(path)
    assert user.find("a.sentence").rect["y"] < 600
    user.find("summary").click()
    assert user.find("main select").is_displayed()


def test_on_a_phone_a_wide_tree_scrolls_and_keeps_its_size(user, phone):
    user.open("/sentences/Q O1 P O3[+WH] Adv S Verb")
    scales = user.run("return [...document.querySelectorAll('svg')].map(s => s.getScreenCTM().a)")
    assert min(scales) >= 1
    assert user.run("return [...document.querySelectorAll('.tree')].some(t => t.scrollLeft)")
    assert user.run("return document.documentElement.scrollWidth") == 375
