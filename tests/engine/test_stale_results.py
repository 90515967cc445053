"""The cache never answers for other files or other code than it was made from."""

import os
import py_compile
import shutil
from pathlib import Path

import pytest
from support.commands import CELL, TOYS, rows

import harness
from harness.testing import ToyCorpus, ToyModel, ToyParser

pytestmark = pytest.mark.usefixtures("blank_figures")

NAMED = '''
import harness

class Named(harness.FileCorpus):
    """Its one sentence is the file's name."""
    suffixes = (".named",)

    def read(self, file):
        yield file.name
'''


def test_a_reader_may_depend_on_a_files_name(cli, tmp_path):
    (tmp_path / "named.py").write_text(NAMED)
    flags = ("--plugin", "named.py", "--plugin", TOYS, "--parser", "quick-parser")
    for name in ("qed.named", "cbt.named"):
        (tmp_path / name).write_text("the same")
        assert f"# text = {name}\n" in cli("parse", name, *flags).stdout


def test_a_renamed_file_of_pairs_renames_its_paradigm(tmp_path):
    (tmp_path / "islands.txt").write_text("dog the sees.\nthe dog sees.\n")
    shutil.copy(tmp_path / "islands.txt", tmp_path / "agreement.txt")
    cell = {"corpus": ToyCorpus, "model": "ngram:snapshots=1", "parser": ToyParser}
    for name in ("islands", "agreement"):
        metric = f"acceptability:pairs={tmp_path / name}.txt"
        run = harness.run(**cell, metric=metric, out=tmp_path / name)
        assert f"accuracy_{name}" in set(run.results.measure)


class Meddling(ToyModel):
    """Edits a file while it learns, if a file named `meddle` lies beside that."""

    file: str

    def learn(self, training):
        if Path(self.file).with_name("meddle").exists():
            Path(self.file).write_text("2")
        return super().learn(training)


class Reading(harness.Metric):
    """The number in a file. It may edit the file and restore it."""

    path: Path
    restores: bool = False

    def measure_stages(self, series):
        if self.restores and self.path.with_name("meddle").exists():
            self.path.write_text("22")
            number = int(self.path.read_text("utf-8"))
            self.path.write_text("1")
            return {"number": number}
        return {"number": int(self.path.read_text("utf-8"))}


@pytest.mark.parametrize("restores", [False, True])
def test_a_file_that_is_edited_during_a_run_poisons_nothing(tmp_path, restores):
    file = tmp_path / "number.txt"
    file.write_text("1")
    (tmp_path / "meddle").touch()
    model = ToyModel if restores else Meddling(file=str(file))
    cell = {"corpus": ToyCorpus, "parser": ToyParser, "model": model, "out": tmp_path / "r"}
    metric = Reading(path=file, restores=restores)
    failures = harness.run(**cell, metric=metric).failures
    (tmp_path / "meddle").unlink()
    file.write_text("1")
    assert harness.run(**cell, metric=metric).results.query("measure == 'number'").value.item() == 1
    [failure] = failures
    assert "number.txt was edited during the run" in failure


@pytest.mark.processes
def test_a_helper_that_is_edited_without_a_trace_is_not_run_from_old_bytecode(cli, tmp_path):
    helper = tmp_path / "helper.py"
    helper.write_text("VALUE = 1\n")
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    times = helper.stat()
    helper.write_text("VALUE = 2\n")
    os.utime(helper, ns=(times.st_atime_ns, times.st_mtime_ns))
    (tmp_path / "mine.py").write_text(
        "import harness, helper\n"
        "class Mine(harness.Metric):\n"
        "    def measure_stages(self, series): return {'value': helper.VALUE}\n"
    )
    cli("run", *CELL[:-2], "--plugin", "mine.py", "--metric", "mine", "--out", "r")
    assert [row["value"] for row in rows(tmp_path / "r", measure="value")] == ["2"]


def test_a_second_run_on_the_working_folder_does_not_train_on_the_first(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.txt").write_text("\n".join(ToyCorpus(size=300).sentences()))
    flags = ("run", "--corpus", "text:path=.", *CELL[2:], "--out", "r")
    cli(*flags)
    first = rows(tmp_path / "r")
    cli("report", "r", "--out", "paper")
    cli(*flags)
    assert rows(tmp_path / "r") == first
    assert not (tmp_path / "r/superseded").exists()
