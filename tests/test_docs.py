import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import harness

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def test_the_reference_is_up_to_date():
    made = subprocess.check_output([sys.executable, "-X", "utf8", ROOT / "docs/make_reference.py"])
    assert made == (ROOT / "docs/reference.md").read_bytes()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_plugin_tutorial_shows_the_example_and_its_steps_work(cli, tmp_path):
    page, package = ROOT / "docs/plugins.md", ROOT / "examples/plugin-package/harness_example"
    questions, bigram, contract = blocks(page, "python")
    for name, shown in (("questions.py", questions), ("bigram.py", bigram)):
        assert shown == (package / name).read_text()
        (tmp_path / name).write_text(shown)
    subprocess.run([sys.executable, "-c", contract], cwd=tmp_path, check=True)
    for line in "".join(blocks(page, "sh")).splitlines():
        _, *arguments = shlex.split(line)
        cli(*arguments, *["--corpus", "demo:size=3000"] * (arguments[0] == "run"))


def test_the_papers_study_file_has_three_corpora_under_the_preset():
    study = harness.Study.create(ROOT / "examples/recurrent-babbling.toml")
    assert (len(study.corpus), study.words, study.frequency) == (3, 3_000_000, "instances")
