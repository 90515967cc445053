"""Learners that hear the input in order."""

import json

import pytest

import harness
from harness import testing


class Dated(harness.Corpus):
    """Three transcripts, of which the first is of the oldest child."""

    def sentences(self):
        return (each.text for each in self.records())

    def records(self):
        for document, age in enumerate((40, 20, 30)):
            for line in range(40):
                yield harness.Utterance(f"talk {document} line {line:02}.", document, "MOT", age)


class Listener(testing.ToyModel):
    """Notes what it was given."""

    def learn(self, training):
        folder = training.new_folder()
        given = [training.sentences, training.validation, training.in_order]
        (folder / "given.json").write_text(json.dumps(given), "utf-8")
        yield harness.Snapshot(folder, 1)


def given(folder, part):
    [file] = [each for each in folder.glob("snapshots/*/*/*/given.json") if part(str(each))]
    return json.loads(file.read_text("utf-8"))


@pytest.mark.parametrize(("by", "documents"), [("transcript", "012"), ("age", "120")])
def test_the_learner_hears_the_same_sentences_in_order(by, documents, tmp_path):
    rearing = f"ordered:by={by}"
    harness.run(corpus=Dated, model=Listener, rearing=rearing, metric="loss", out=tmp_path / "run")
    usual, validation, in_order = given(tmp_path / "run", lambda path: "reared-" not in path)
    assert not in_order
    heard, own_validation, in_order = given(tmp_path / "run", lambda path: "reared-" in path)
    assert in_order
    assert heard == sorted(usual, key=lambda each: (documents.index(each[5]), each)) != usual
    assert sorted(own_validation) == sorted(validation)


def test_a_corpus_without_ages_is_refused_before_any_training(cli):
    flags = ("--corpus", "demo:size=2000", "--model", "ngram", "--metric", "loss")
    assert "gives no ages" in cli.error("run", *flags, "--rearing", "ordered:by=age")
    assert not (cli.folder / "runs").exists()


def test_it_keeps_the_contract():
    from harness_plugins.rearings import Ordered

    testing.check_rearing(Ordered())
