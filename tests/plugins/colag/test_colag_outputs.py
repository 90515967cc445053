"""What `harness colag simulate --out` does to the files that it finds, and what it gives away."""

import csv

import pytest
from support.colag_commands import command

import harness

PLUGIN = """
from pathlib import Path
from harness_plugins.colag import Learner


class Told(Learner):
    answer: Path

    def hypotheses(self, sentences, grammars, rng):
        yield int(self.answer.read_text("utf-8"))
"""


def simulate(folder, *answers):
    (folder / "told.py").write_text(PLUGIN, "utf-8")
    learners = [f"--learner=told:answer={answer}" for answer in answers]
    flags = ["--plugin", folder / "told.py", "--trials", 2, "--out", folder / "out", "--csv"]
    return command("simulate", *learners, *flags)


def answer(path, grammar=611):
    path.parent.mkdir(exist_ok=True)
    path.write_text(str(grammar), "utf-8")
    return path


def test_what_is_replaced_is_kept_once(tmp_path):
    for name in ("summary.csv", "targets.csv", "costs.svg", "outcomes.pdf"):
        answer(tmp_path / "out" / name, f"my own {name}")
    for _ in range(2):
        simulate(tmp_path, answer(tmp_path / "answer.txt"))
    kept = {path.name: path.read_text("utf-8") for path in tmp_path.glob("out/superseded/*")}
    assert kept == {
        "summary.1.csv": "my own summary.csv",
        "targets.1.csv": "my own targets.csv",
        "costs.1.svg": "my own costs.svg",
        "outcomes.1.pdf": "my own outcomes.pdf",
    }
    assert (tmp_path / "out/summary.csv").read_text("utf-8-sig").startswith("learner,")


def test_a_learners_file_is_not_replaced(tmp_path):
    own = answer(tmp_path / "out/targets.csv")
    with pytest.raises(harness.HarnessError, match=r"targets\.csv is .*input"):
        simulate(tmp_path, own)
    assert (own.read_text("utf-8"), list(own.parent.iterdir())) == ("611", [own])


def test_tables_and_plots_hold_no_paths_and_tell_learners_apart(tmp_path):
    answers = answer(tmp_path / "ada/answer.txt"), answer(tmp_path / "bob/answer.txt", 584)
    printed = simulate(tmp_path, *answers).stdout
    files = [*tmp_path.glob("out/*.csv"), *tmp_path.glob("out/*.svg")]
    assert len(files) == 4
    for text in [printed, *(file.read_text("utf-8") for file in files)]:
        assert "told:answer=answer.txt (2)" in text and tmp_path.name not in text
    assert [row["converged"] for row in csv.DictReader(printed.splitlines())] == ["1.0", "0.0"]
