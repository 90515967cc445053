"""Comparisons of models over corpora and parsers, on values that are known beforehand."""

import csv
import math

import pytest
from pytest import approx

import harness
from harness.testing import ToyCorpus, ToyModel, ToyParser


class Saying(ToyModel):
    """Says one sentence."""

    sentence: str

    def babble(self, snapshot, babbling):
        while True:
            yield self.sentence


class Hanging(harness.Parser):
    """Hangs every word from the first or from the last."""

    last: bool = False

    def parse(self, sentences, job):
        for forms in map(str.split, sentences):
            root = len(forms) if self.last else 1
            heads = [0 if place == root else root for place in range(1, len(forms) + 1)]
            yield [harness.Word(f, "X", head, "obj") for f, head in zip(forms, heads, strict=True)]


class RootLength(harness.Metric):
    """Letters in the first sentence's root."""

    needs = ("treebank",)

    def measure(self, sample, input):
        return {"letters": len(sample.treebank[0].root.form)}


MODELS = [Saying(stages=1, sentence=each) for each in ("a b", "aa bbb", "aaa bb")]


def table(run, name):
    harness.export_report(run, "csv")
    with (run.folder / f"export/tables/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_two_parsers_that_swap_one_pair_of_three_agree_by_a_third(tmp_path):
    cell = {"corpus": ToyCorpus(size=50), "model": MODELS, "metric": RootLength}
    run = harness.run(**cell, parser=[Hanging, Hanging(last=True)], babble_words=20, out=tmp_path)
    [row] = table(run, "parser-rankings")
    assert float(row["τ"]) == approx(1 / 3)


def test_three_corpora_that_agree_give_friedmans_p(tmp_path):
    corpora = [ToyCorpus(size=size) for size in (50, 60, 70)]
    cell = {"parser": Hanging, "model": MODELS, "metric": RootLength}
    found = table(
        harness.run(**cell, corpus=corpora, babble_words=20, out=tmp_path),
        "model-differences-corpora",
    )
    assert [float(row["mean rank difference"]) for row in found] == [1, 2, 1]
    assert [float(row["Friedman p"]) for row in found] == approx([math.exp(-3)] * 3)


@pytest.mark.usefixtures("blank_figures")
def test_models_that_tie_on_every_corpus_keep_their_rows(tmp_path):
    corpora = [ToyCorpus(size=size) for size in (50, 60, 70)]
    models = [Saying(stages=1, sentence=each) for each in ("a b", "a bb", "a bbb")]
    cell = {"parser": Hanging, "model": models, "metric": RootLength, "babble_words": 20}
    found = table(harness.run(**cell, corpus=corpora, out=tmp_path), "model-differences-corpora")
    assert [float(row["mean rank difference"]) for row in found] == [0, 0, 0]
    assert "the models tie on every corpus" in (tmp_path / "report.html").read_text("utf-8")


class Flattening(ToyParser):
    """Takes adjectives for determiners."""

    def parse(self, sentences, job):
        for words in super().parse(sentences, job):
            yield [each._replace(relation=each.relation.replace("amod", "det")) for each in words]


def test_two_parsers_constructicons_agree_as_compare_says(tmp_path):
    parsers, metric = [ToyParser, Flattening], "catenae-correlation:top=200"
    cell = {"corpus": ToyCorpus(size=150), "model": ToyModel(stages=1), "metric": metric}
    run = harness.run(**cell, parser=parsers, out=tmp_path / "r")
    for name in ("toy-parser", "flattening"):
        trees = run.sample(model="input", parser=name).treebank
        (tmp_path / f"{name}.conllu").write_text("".join(harness.conllu_blocks(trees)), "utf-8")
    direct = harness.compare(
        tmp_path / "toy-parser.conllu", tmp_path / "flattening.conllu", metric=metric
    )
    [row] = run.table("parser-agreement").query("text == 'input'").to_dict("records")
    assert (row["ρ"], row["Jaccard"]) == approx((direct["rho"], direct["jaccard"]))
    assert row["Jaccard"] < 0.9
