"""A linguist's visit in a real browser, by keyboard alone."""

import gzip

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support.explorer import PASSWORD, serving

NAME = "Zoë O'Brien <3"
ON_PATTERN, ON_TREE = "<script>document.title = 'ran'</script>", "=1+1"

TABS_TO_TARGET = """
const stops = [...document.querySelectorAll("a, button, input, select, textarea, summary, .tree")]
  .filter(each => each.checkVisibility() && (each.type != "radio" || each.checked));
const focus = document.activeElement, target = stops.indexOf(arguments[0]);
if (stops.includes(focus)) return target - stops.indexOf(focus);
return focus.compareDocumentPosition(arguments[0]) & Node.DOCUMENT_POSITION_PRECEDING ? -1 : 1;
"""


class Keyboard:
    def __init__(self, browser):
        self.browser = browser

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


def test_a_visit_and_a_return_after_a_restart(browser, tmp_path):
    data, downloads, user = tmp_path / "data", tmp_path / "downloads", Keyboard(browser)
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
    )
    with serving(data) as server:
        browser.get(server.url)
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
        user.fill("gzip", Keys.SPACE, Keys.TAB, Keys.SPACE, Keys.TAB, Keys.ENTER)
        user.until((file := downloads / "colag-derivations.tsv.gz").exists)
        rows = [row.split("\t") for row in gzip.decompress(file.read_bytes()).decode().splitlines()]
        assert all(row[1] == "DEC" and "Never" in row[2] for row in rows[1:])
        annotated = [(" ".join(row[1:3]), *row[5:]) for row in rows[1:] if row[6]]
        assert annotated == [(sentence, ON_PATTERN, "'=1+1")]
        user.follow("Log out", then="Log in")

    with serving(data) as server:
        browser.get(server.url)
        user.follow("Annotations", then="Forgot your password?")
        user.fill("name", NAME, Keys.TAB, PASSWORD, Keys.ENTER)
        user.sees(ON_PATTERN)
        assert browser.title.startswith("Your annotations")
        user.follow(sentence, then="Licensed by")
        assert user.boxes()[0] == ON_PATTERN and ON_TREE in user.boxes()
        user.follow("Italian-like", then="768 grammars,")
        user.sees(NAME)
        user.follow("Compare", then="Only in English")
        user.fill("first", "It", Keys.TAB, Keys.TAB, Keys.ENTER)
        user.sees("Only in Italian-like")


def test_counting_goes_on_after_a_login_in_another_tab(browser, tmp_path):
    user = Keyboard(browser)
    with serving(tmp_path) as server:
        browser.get(server.url)
        first_tab = browser.current_window_handle
        browser.switch_to.new_window("tab")
        browser.get(f"{server.url}/register")
        user.fill("name", NAME, Keys.TAB, PASSWORD, Keys.ENTER)
        user.sees("Your recovery code")
        browser.close()
        browser.switch_to.window(first_tab)
        user.fill("SP", Keys.RIGHT)
        user.sees(NAME)
        user.sees("1,536 grammars")
