import re
import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import harness

ROOT = Path(__file__).parents[1]
RUNNER = ROOT / "docs/run_commands.py"
PAGES, blocks = map(runpy.run_path(str(RUNNER)).get, ("PAGES", "blocks"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_the_reference_is_up_to_date():
    made = subprocess.check_output([sys.executable, "-X", "utf8", ROOT / "docs/make_reference.py"])
    assert (
        made.decode().splitlines() == (ROOT / "docs/reference.md").read_text("utf-8").splitlines()
    )


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path


@each_page
def test_no_command_stands_where_the_runner_would_miss_it(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    assert re.findall(r"(?m)^    (?:harness|python) .*", prose) == []


@pytest.mark.parametrize(
    ("language", "text", "status"),
    [("sh", "grep -q saved a.txt", 0), ("sh", "false\ntrue", 1), ("python", "1 / 0", 1)],
)
def test_the_runner_fails_when_a_command_does(tmp_path, language, text, status):
    if language == "sh" and sys.platform == "win32":
        pytest.skip("the manual's shell blocks are run on Linux")
    parts = ["<!-- file: a.txt -->\n```\nsaved", "<!-- needs: data -->\n```sh\nfalse"]
    page = tmp_path / "page.md"
    page.write_text("".join(f"{each}\n```\n\n" for each in [*parts, f"```{language}\n{text}"]))
    assert subprocess.run([sys.executable, RUNNER, page]).returncode == status


def test_the_plugin_tutorial_shows_the_example_package():
    package = ROOT / "examples/plugin-package/harness_example"
    shown = {b.argument: b.text for b in blocks(ROOT / "docs/plugins.md") if b.mark == "file"}
    for name in ("questions.py", "bigram.py", "backwards.py"):
        assert shown[name] == (package / name).read_text("utf-8")


def test_the_papers_study_file_has_three_corpora_under_the_preset():
    study = harness.Study.create(ROOT / "examples/recurrent-babbling.toml")
    assert (len(study.corpus), study.words, study.frequency) == (3, [3_000_000], "instances")


def test_the_replications_tables_are_those_of_its_results():
    with_tables = runpy.run_path(str(ROOT / "examples/replication/tabulate.py"))["with_tables"]
    page = (ROOT / "docs/replication.md").read_text("utf-8")
    spoilt = page.replace("| 0.977 |", "| 0.999 |")
    assert with_tables(spoilt) == page != spoilt


def test_the_replications_study_files_name_what_their_results_hold():
    studies = sorted(ROOT.glob("examples/replication/*.toml"))
    assert len(studies) == 4
    for file in studies:
        study = harness.Study.create(file)
        results = pd.read_csv(file.parent / "results" / file.stem / "results.csv")
        for kind in ("corpus", "model", "metric"):
            held = set(results[kind].dropna()) - {
                "input",
                "held-out",
                "parrot",
                "shuffled",
                "sample",
            }
            assert held == {each.label for each in getattr(study, kind)}
