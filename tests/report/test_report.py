"""The page and the exports, with a corpus that tries to be code in each of them."""

import csv
import random
import re
import shutil
import subprocess

import pytest
from selenium.webdriver.common.by import By
from support.commands import QUICK, Command
from support.needs import need

import harness
from harness.helpers.text import write_sentences
from harness.testing import ToyCorpus

HOSTILE = [
    "<script>document.title='hacked'</script>",
    "=1+1",
    r"\input{x}",
    "$a$",
    "[bold]b",
    "5%&#_^~|",
]
LABEL = r"=1+1 <b>$\x$ [bold]"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    cli, rng = Command(tmp_path_factory.mktemp("report")), random.Random(0)
    sentences = [f"{rng.choice(HOSTILE)} {each}" for each in ToyCorpus(size=700).sentences()]
    write_sentences(cli.folder / "corpus.txt", sentences)
    metrics = ("--metric", "catenae-correlation:top=2000", "--metric", "abstraction:targets=500")
    models = ("--model", f"quick-model:label={LABEL}", "--model", "quick-model:stages=2")
    shown = cli("run", "--corpus", "corpus.txt", *QUICK, *metrics, *models, "--out", "r").stdout
    cli("report", "r")
    return cli.folder / "r", shown


def test_the_terminal_shows_text_as_text_in_80_columns(run):
    shown = run[1]
    assert LABEL in shown
    assert sum(each in shown for each in HOSTILE) >= 4
    assert max(map(len, shown.splitlines())) <= 80


def test_the_page_searches_and_sorts_and_runs_no_users_script(run, browser):
    page = run[0] / "report.html"
    assert not re.search(r'(src|href)="(?!data:|#)', page.read_text("utf-8"))
    browser.get(page.as_uri())
    assert browser.find_element(By.TAG_NAME, "h1").text == "What was found"
    assert browser.execute_script("return [...document.images].every(i => i.naturalWidth > 0)")
    table = browser.find_element(By.ID, "constructicon")

    def column(number):
        return [
            cell.text for cell in table.find_elements(By.CSS_SELECTOR, f"td:nth-child({number})")
        ]

    search = table.find_element(By.TAG_NAME, "input")
    search.send_keys("[the dog]")
    assert column(1) == ["[the dog]"]
    search.clear()
    search.send_keys("<script>")
    assert HOSTILE[0] in column(1)[0]
    table.find_element(By.XPATH, ".//button[.='frequency']").click()
    frequencies = [int(each) for each in column(3)]
    assert frequencies == sorted(frequencies, reverse=True)
    assert browser.title != "hacked"
    assert LABEL in browser.find_element(By.CLASS_NAME, "findings").text
    browser.set_window_size(380, 800)
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def test_no_csv_cell_is_a_formula(run):
    cells = set()
    for file in run[0].rglob("*.csv"):
        with file.open(encoding="utf-8", newline="") as text:
            cells |= {cell for row in csv.reader(text) for cell in row}
    assert f"'{LABEL}" in cells
    assert not [c for c in cells if c.startswith(("=", "+", "@")) or re.match(r"-[^\d]", c)]
    assert LABEL in set(harness.Run(run[0]).results.model)


def test_markdown_renders_text_as_text(run):
    from markdown_it import MarkdownIt

    html = MarkdownIt().enable("table").render((run[0] / "export/report.md").read_text("utf-8"))
    assert "<script" not in html
    assert "<b>" not in html
    assert all(text in html for text in ("&lt;script&gt;", r"\input{x}", "5%&amp;#_^~|", "<table>"))


def test_the_latex_compiles_and_shows_text_as_text(run):
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "needs pdflatex and pdftotext")
    export = run[0] / "export"
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "report.tex"], cwd=export, input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stdout[-1500:]
    text = subprocess.check_output(["pdftotext", "report.pdf", "-"], cwd=export, encoding="utf-8")
    assert all(each in text for each in ("<script>", "=1+1", r"\input{x}", "$a$", "[bold]b"))


def test_every_figure_comes_in_three_formats_and_edits_are_kept(run):
    export = run[0] / "export"
    stems = {
        format: {f.stem for f in export.glob(f"figures/*.{format}")}
        for format in ("pdf", "svg", "png")
    }
    assert stems["pdf"] == stems["svg"] == stems["png"]
    assert {stem.split("_")[0] for stem in stems["pdf"]} >= {
        "curves",
        "heat-map",
        "cosines",
        "bins",
        "shift-curve",
    }
    (export / "tables/stages.csv").write_text("my edit")
    harness.export_report(run[0], ["csv"])
    assert (export / "superseded/stages.1.csv").read_text("utf-8") == "my edit"
