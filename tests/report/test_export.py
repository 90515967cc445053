"""Exports for a paper: what fits the page, what is chosen, and what is left in the folder."""

import csv
import json
import shutil

import pytest
from support.commands import QUICK, Command, rows
from support.latex import printed_words

import harness
from harness.report import single_panels

LONG_LABEL = "MMM_WWW_a_model_whose_label_is_one_very_long_word_with_no_space_at_all_" + "x" * 20
PLUGIN = '''
import harness


class Wide(harness.Metric):
    """Far too much for one page."""

    headline = {f"m{n}": f"a long heading {n}" for n in range(8)}
    legend = "This sentence explains one of the many columns. " * 80 + "Lastword."

    def measure(self, sample, input):
        return {"unlisted": 7.0, **{f"m{n}": 1000.0 * n + len(sample.sentences) for n in range(8)}}

    def measure_study(self, every):
        rows = [
            {
                "name": f"row{row}",
                "sentence": "a few words " * 6 + "m" * 60,
                **{f"heading number {n}": -(1_000_000 + 100 * row + n) for n in range(14)},
            }
            for row in range(12)
        ]
        tall = [{"name": f"line{row}", "value": row} for row in range(120)]
        tables = [harness.Table("wide", "Wide", rows), harness.Table("tall", "Tall", tall)]
        texts = ["none", "0.77 [0.70, 0.80]", "−12.77 [−13.00, −11.00]", "3.77"]
        tables.append(harness.Table("texts", "Texts", [{"estimate": each} for each in texts]))
        return harness.Findings(tables=tables)
'''
TWO_COLUMNS = r"""\documentclass[11pt,twocolumn]{article}
\usepackage[T1]{fontenc}\usepackage[margin=2.5cm]{geometry}
\usepackage{adjustbox,array,booktabs,graphicx}
\begin{document}
\input{tables/wide}\input{tables/tall}\input{tables/stages}\input{figures/curves}
\end{document}"""
NARROW = TWO_COLUMNS.replace("11pt,twocolumn", "12pt").replace("2.5cm", "4cm")
PAGE_WIDTH, PAGE_HEIGHT, CENTIMETRE = 612, 792, 28.35


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    cli = Command(tmp_path_factory.mktemp("export"))
    (cli.folder / "wide.py").write_text(PLUGIN, "utf-8")
    flags = ["--corpus", "quick-corpus", *QUICK, "--plugin", "wide.py", "--metric", "wide"]
    flags += ["--model", f"quick-model:stages=2,label={LONG_LABEL}"]
    cli("run", *flags, "--model", "quick-model:stages=2,label=short", "--out", "r")
    return cli.folder / "r"


@pytest.fixture(scope="module")
def latex(run):
    harness.export_report(run, "latex")
    return run / "export"


def names_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix() for path in files}


def table(file):
    with file.open(encoding="utf-8-sig") as text:
        return list(csv.DictReader(text))


def assert_within_margins(words, centimetres):
    margin = centimetres * CENTIMETRE - 1
    assert min(word.left for word in words) > margin
    assert max(word.right for word in words) < PAGE_WIDTH - margin
    # A number alone in the foot of a page is the page's.
    assert max(word.bottom for word in words if not word.text.isdigit()) < PAGE_HEIGHT - margin + 6


def test_every_number_and_caption_is_on_the_page_at_a_size_that_can_be_read(latex):
    words = printed_words(latex / "report.tex")
    assert_within_margins(words, 2.2)
    heights = {word.text.lstrip("−"): word.bottom - word.top for word in words}
    cells = [f"{1_000_000 + 100 * row + n:,}" for row in range(12) for n in range(14)]
    assert min(heights[each] for each in [*cells, "line99", "shuffled"]) > 6.5
    assert "Lastword." in heights
    assert [word.text for word in words].count("row7") > 1  # in each part of the wide table


@pytest.mark.parametrize(("paper", "margin"), [(TWO_COLUMNS, 2.5), (NARROW, 4)], ids=["2", "1"])
def test_tables_and_figures_fit_the_users_own_paper(latex, paper, margin):
    (latex / "paper.tex").write_text(paper, "utf-8")
    words = printed_words(latex / "paper.tex")
    assert_within_margins(words, margin)
    assert any(word.text.endswith("1,001,113") for word in words)


def test_numbers_that_are_written_as_text_line_up_on_their_points(latex):
    ends = [word.right for word in printed_words(latex / "report.tex") if word.text.endswith(".77")]
    assert len(ends) == 3
    assert max(ends) - min(ends) < 0.1


def test_each_panel_is_a_figure_of_its_own(latex):
    from_tex = {path.stem for path in latex.glob("figures/*.tex")}
    assert from_tex == {path.stem for path in latex.glob("figures/*.pdf")}
    assert from_tex >= {"curves", "curves-length", *(f"curves-m{n}" for n in range(8))}


def test_panels_that_are_drawn_on_several_cores_are_the_same(run, tmp_path, monkeypatch):
    def drawn(folder):
        files = harness.export_report(run, "svg", tmp_path / folder, panels=["m0", "m1"])
        return {file.name: file.read_bytes() for file in files}

    alone = drawn("alone")
    monkeypatch.setattr(single_panels, "cpu_count", lambda: 2)
    monkeypatch.setattr(single_panels, "_FIGURES_WORTH_A_PROCESS", 1)
    assert {"curves-m0.svg", "curves-m1.svg"} < alone.keys()
    assert drawn("together") == alone


def test_models_measures_and_panels_are_chosen(run, tmp_path):
    chosen = ["--model", "short", "--measure", "unlisted,a long heading 3", "--panel", "m5"]
    Command(tmp_path)("report", run, *chosen, "--format", "csv,svg,html", "--out", "x")
    stages = table(tmp_path / "x/tables/stages.csv")
    assert list(stages[0])[2:] == ["unlisted", "a long heading 3", "a long heading 5"]
    samples = [row["sample"].rstrip("*") for row in stages]
    assert samples[:5] == ["short stage 1", "short stage 2", "held-out", "parrot", "shuffled"]
    [expected] = rows(run, model="short", stage="2", measure="m3")
    assert stages[1]["a long heading 3"] == expected["value"]
    figures = {path.name: path.read_text("utf-8") for path in tmp_path.glob("x/figures/*")}
    assert figures.keys() == {"curves.svg", "curves-m5.svg"}
    for svg in figures.values():
        assert "a long heading 5" in svg
        assert "a long heading 3" not in svg
    for name in names_in(tmp_path / "x"):
        assert "MMM" not in (tmp_path / "x" / name).read_text("utf-8")
    assert not (tmp_path / "x/tables/wide.csv").exists()  # which compares all the models


def test_a_name_that_the_run_lacks_is_answered_with_those_it_has(run, cli, tmp_path):
    assert "short" in cli.error("report", run, "--model", "shrot", "--out", "x")
    assert "unlisted" in cli.error("report", run, "--measure", "unlistd", "--out", "x")
    assert "--words 5" in cli.error("report", run, "--words", "5", "--out", "x")
    with pytest.raises(harness.HarnessError, match="cannot choose by seed"):
        harness.export_report(run, out=tmp_path / "x", seed=1)
    assert not (tmp_path / "x").exists()


def test_a_new_export_leaves_nothing_outdated_and_loses_nothing(run, tmp_path):
    mine = {"tables/stages_mine.csv": "mine", "paper.tex": "mine too"}
    (tmp_path / "tables").mkdir()
    for name, text in mine.items():
        (tmp_path / name).write_text(text, "utf-8")
    harness.export_report(run, "csv", tmp_path)
    harness.export_report(run, "html", tmp_path)
    assert {"tables/wide.csv", "report.html"} < names_in(tmp_path)  # both are current
    assert not (tmp_path / "superseded").exists()
    (tmp_path / "tables/wide.csv").write_text("my edit", "utf-8")
    written = harness.export_report(run, "csv", tmp_path, measures="length")
    current = {name for name in names_in(tmp_path) if not name.startswith("superseded/")}
    assert current == {*mine, *(path.relative_to(tmp_path).as_posix() for path in written)}
    assert "tables/wide.csv" not in current
    assert (tmp_path / "superseded/wide.1.csv").read_text("utf-8") == "my edit"
    assert {name: (tmp_path / name).read_text("utf-8") for name in mine} == mine


def test_an_export_of_version_0_1_is_renewed_too(run, tmp_path):
    (tmp_path / "tables").mkdir()
    for name in (
        "tables/stages_demo.tex",
        "tables/babble_demo.tex",
        "tables/own.tex",
        "report.tex",
    ):
        (tmp_path / name).write_text("old", "utf-8")
    harness.export_report(run, "csv", tmp_path)
    assert names_in(tmp_path / "superseded") == {
        *("stages_demo.1.tex", "babble_demo.1.tex", "report.1.tex")
    }


def test_what_is_shared_keeps_no_model_that_was_left_out(run, tmp_path):
    shutil.copytree(run, tmp_path / "r")
    harness.export_report(tmp_path / "r", "csv", share=True)
    harness.export_report(tmp_path / "r", "csv", share=True, models=["short"], measures="length")
    share = tmp_path / "r/share"
    assert not any("MMM" in (share / name).read_text("utf-8") for name in names_in(share))
    [record] = json.loads((share / "settings.json").read_bytes())["runs"]
    assert [model["label"] for model in record["study"]["model"]] == ["short"]
    assert "MMM" in (tmp_path / "r/superseded/share/results.1.csv").read_text("utf-8")
