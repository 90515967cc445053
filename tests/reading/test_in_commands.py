"""What the readers decide reaches a parser's training, the lists of catenae and a run's report."""

from support.commands import TOYS
from support.corpora import conllu, fill

import harness

RECORDER = """
import harness
from harness.testing import ToyParser

class Recorder(ToyParser):
    def train(self, treebank, path, job, quick):
        path.write_text("\\n".join(treebank.written()), encoding="utf-8")

    def with_model(self, path):
        return self
"""


def test_a_parser_is_trained_on_every_speaker_but_catenae_are_the_adults(tmp_path):
    trees = [conllu(f"me go {n}", speaker_role="Target_Child") for n in range(10)]
    trees += [conllu(text, speaker_role="Mother") for text in ("come here", "sit down") * 3]
    fill(tmp_path, {"a.conllu": "".join(trees), "recorder.py": RECORDER})
    treebank, model = tmp_path / "a.conllu", tmp_path / "model"
    plugin = [tmp_path / "recorder.py"]
    scores = harness.train_parser([treebank], model, "recorder", test=treebank, plugin=plugin)
    assert len(model.read_text("utf-8").splitlines()) == 16
    assert scores["words"] == 42
    catenae = " ".join(harness.count_catenae(treebank, jobs=1).table()["catena"].to_pylist())
    assert "come" in catenae
    assert "go" not in catenae


def test_a_runs_report_says_that_a_file_was_repeated(tmp_path):
    text = "".join(f"the dog sees {number} cats.\n" for number in range(200))
    corpus = fill(tmp_path / "corpus", {"Adam.txt": text, "Adam.txt.gz": text})
    quick = {"model": "quick-model", "parser": "quick-parser", "metric": "length"}
    harness.run(corpus=corpus, plugin=[TOYS], out=tmp_path / "run", jobs=1, **quick)
    report = (tmp_path / "run/report.html").read_text("utf-8")
    assert "corpus: left out 1 file repeating another" in report
    assert "Adam.txt" not in report
