"""A plugin that declares or returns something wrong gets one line, and never a number."""

import math

import pytest

import harness
from harness.testing import ToyCorpus, ToyModel, ToyParser, check_metric

pytestmark = pytest.mark.usefixtures("blank_figures")

CELL = {"corpus": ToyCorpus(size=100), "model": ToyModel(stages=1), "parser": ToyParser}


def plugin(base, **members):
    return type(base)("Wrong", (base,), {"__module__": __name__, "__doc__": "Wrong.", **members})


def one(self, *arguments):
    return {"one": 1}


@pytest.mark.parametrize(
    ("base", "members", "words"),
    [
        (harness.Metric, {"mesure": one}, "`mesure`. Name it `measure`"),
        (harness.Metric, {"measure": one, "measure_stage": one}, "Name it `measure_stages`"),
        (harness.Metric, {"evaluate": one}, "none of measure, measure_stages"),
        (harness.Metric, {"measure": one, "needs": ("trees",)}, "needs 'trees'"),
        (harness.Metric, {"measure": one, "needs": "treebank"}, r"as in \('treebank',\)"),
        (harness.Metric, {"measure": one, "headline": ["one"]}, "Make it a dict"),
        (harness.Metric, {"measure": one, "ready": lambda self: None}, "Return self"),
        (harness.Model, {"learn": one}, "none of babble, score"),
        (ToyModel, {"scores": one}, "Name it `score`"),
        (ToyModel, {"libraries": "torch"}, "Make it a tuple"),
    ],
)
def test_a_wrong_declaration_stops_the_run_before_it_starts(tmp_path, base, members, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.run(**{**CELL, base.kind: plugin(base, **members)}, out=tmp_path / "r")
    assert not (tmp_path / "r").exists()


class WithHelper(harness.Metric):
    """Has a helper whose name is near one of the interface's."""

    def measure(self, sample, input):
        return self.prepared()

    def prepared(self):
        return {"one": 1}


def test_a_helper_is_no_misspelling():
    check_metric(WithHelper())


class Scoring(ToyModel):
    """Scores as told."""

    fault: str

    def score(self, snapshot, sentences, job):
        return {
            "few": [-1.0] * (len(sentences) - 1),
            "positive": [3.0] * len(sentences),
            "infinite": [math.inf] * len(sentences),
            "text": ["-1"] * len(sentences),
            "nothing": None,
        }[self.fault]


def test_wrong_scores_fail_and_top_no_leaderboard(tmp_path):
    faults = {"few": "9 numbers for 10", "positive": "never above 0", "infinite": "gave inf"}
    faults |= {"text": "gave a str", "nothing": "returned None"}
    models = [Scoring(stages=1, fault=fault) for fault in faults]
    run = harness.run(**{**CELL, "model": models}, metric="loss", out=tmp_path)
    found = run.results.query("metric == 'loss' and stage == 1")
    assert found.value.dropna().tolist() == []
    assert set(found.status) == {"failed"}
    for note, words in zip(found.note, faults.values(), strict=True):
        assert words in note


class Returning(harness.Metric):
    """Returns as told."""

    fault: str

    def measure_stages(self, series):
        return {
            "list": [1],
            "text": {"x": "1"},
            "none": {"x": None},
            "key": {1: 1},
            "statement": harness.Findings(statements="One sentence."),
        }[self.fault]


class Babbling(ToyModel):
    """Babbles as told."""

    fault: str

    def babble(self, snapshot, babbling):
        return {"string": "a dog sees a ball " * 99, "lists": [["a", "dog"]] * 99}[self.fault]


@pytest.mark.parametrize(
    ("kind", "wrong"),
    [
        *(
            ("metric", Returning(fault=each))
            for each in ("list", "text", "none", "key", "statement")
        ),
        *(("model", Babbling(stages=1, fault=each)) for each in ("string", "lists")),
    ],
)
def test_a_wrong_return_is_named_without_a_traceback(tmp_path, kind, wrong):
    run = harness.run(**{**CELL, "metric": WithHelper, kind: wrong}, out=tmp_path)
    [failure] = run.failures
    assert f"The {kind} {wrong.plugin_name}: `" in failure
    assert "traceback" not in failure


class OfNewSentences(harness.Metric):
    """Was not written with the input in mind."""

    def measure(self, sample, input):
        new = set(sample.sentences) - set(input.sentences)
        return {
            "length": sum(map(len, new)) / len(new) if sample.sentences == input.sentences else 1
        }


def test_a_metric_that_cannot_measure_the_input_still_runs(tmp_path):
    run = harness.run(**CELL, metric=OfNewSentences, out=tmp_path)
    assert not run.failures
    assert run.results.query("model == 'input' and metric != 'sample'").status.item() == "n/a"


def test_a_misspelt_kind_of_catena_is_refused():
    trees = harness.open_corpus("demo:size=100").trees()
    with pytest.raises(harness.HarnessError, match="Did you mean lexical"):
        harness.count_catenae(trees, kind="lexicl")
    with pytest.raises(harness.HarnessError, match="no kind"):
        harness.Constructicon(trees).top(5).is_kind("lexicl")
