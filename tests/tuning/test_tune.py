import subprocess
import tomllib

import pytest
from support.commands import TOYS, until

import harness
import harness.testing

pytestmark = pytest.mark.usefixtures("blank_figures")

BOWL = '''
import os, time
from typing import Annotated
import harness, harness.testing

class Bowl(harness.testing.ToyModel):
    """Its loss is least at x = 3."""
    x: Annotated[float, harness.Tune(0, 10)] = 5

    def learn(self, training):
        with open("tried.txt", "a") as log:
            print(self.x, file=log)
        if len(open("tried.txt").readlines()) == int(os.environ.get("HANG_AT", 0)):
            time.sleep(600)
        if 6 < self.x < 9:
            raise MemoryError
        for step in range(7):
            [snapshot] = harness.testing.ToyModel(stages=1).learn(training)
            yield harness.Snapshot(snapshot.folder, step, (self.x - 3) ** 2 + 1 / (1 + step))
'''
FLAGS = (
    "--plugin",
    TOYS,
    "--plugin",
    "bowl.py",
    "--corpus",
    "quick-corpus",
    "--model",
    "bowl:x=9.5",
)


def test_a_killed_search_goes_on_improves_and_writes_a_study(cli, tmp_path, monkeypatch):
    (tmp_path / "bowl.py").write_text(BOWL)
    tried = tmp_path / "tried.txt"
    said = cli("tune", *FLAGS, "--trials", 12, "-o", "unbroken.toml").stderr
    assert "pruned" in said
    assert "MemoryError" in said
    unbroken = tried.read_text("utf-8").split()
    assert unbroken[0] == "9.5"

    tried.write_text("")
    monkeypatch.setenv("HANG_AT", "8")
    with subprocess.Popen(cli.line("tune", *FLAGS, "--trials", 12), cwd=tmp_path) as process:
        until(lambda: len(tried.read_text("utf-8").split()) == 8)
        process.kill()
    cli("tune", *FLAGS, "--trials", 12)
    assert tried.read_text("utf-8").split() == unbroken[:8] + unbroken[7:]
    [model] = tomllib.loads((tmp_path / "tuned.toml").read_text("utf-8"))["model"]
    assert abs(model["x"] - 3) < 0.7
    assert (
        "bowl-tuned"
        in cli("run", "tuned.toml", "--parser", "quick-parser", "--metric", "length").stdout
    )

    with (tmp_path / "tuned.toml").open("a") as file:
        file.write("# my note\n")
    assert "edited" in cli.error("tune", *FLAGS, "--trials", 13)


def test_it_mends_an_lstms_poor_learning_rate(tmp_path):
    model = "char-lstm:hidden=16,epochs=1,learning_rate=0.00001"
    settings = {
        "plugin": TOYS,
        "corpus": "quick-corpus",
        "model": model,
        "output": tmp_path / "t.toml",
    }
    tuned = harness.tune(**settings, search=["learning_rate"], trials=4)
    assert tuned.loss < tuned.starting_loss - 1
    assert harness.tune(**settings, search=["learning_rate"], minutes=0).trials == 4
    with pytest.raises(harness.HarnessError, match="no such numeric option"):
        harness.tune(**settings, search=["colour"])


def test_a_model_with_no_loss_is_trained_only_once(cli, tmp_path):
    (tmp_path / "bowl.py").write_text(BOWL.replace("(self.x - 3) ** 2 + 1 / (1 + step)", "None"))
    assert "Tune another model" in cli.error("tune", *FLAGS)
    assert (tmp_path / "tried.txt").read_text("utf-8").split() == ["9.5"]


def test_the_tuned_study_keeps_its_rearings(tmp_path):
    study = {"corpus": harness.testing.ToyCorpus(size=100), "model": "ngram:snapshots=1"}
    output = tmp_path / "tuned.toml"
    harness.tune(**study, rearing="ordered", without="double-object", trials=1, output=output)
    ordered, without = harness.Study.create(output).rearings
    assert (ordered.label, without.label) == ("ordered", "without double-object")
    assert harness.Request.read("double-object").text == without.options["request"]["request"]
