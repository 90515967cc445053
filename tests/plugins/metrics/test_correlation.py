import json

import numpy as np
import pytest
from pytest import approx
from scipy.stats import rankdata
from support import reference

import harness
from harness.helpers.text import write_sentences
from harness.testing import ToyCorpus, ToyModel, ToyParser

SENTENCES = list(ToyCorpus(size=120).sentences())


def trees_of(sentences):
    return [[word[:4] for word in tree] for tree in ToyParser().parse(sentences, None)]


def write(path, trees):
    path.write_text("".join(harness.conllu_blocks(reference.treebank(trees))))
    return path


def plain_rho(a, b, top):
    listed = sorted(a, key=lambda catena: (-round(a[catena][1], 9), catena))[:top]
    mis = ([round(side.get(catena, (0, 0))[1], 9) for catena in listed] for side in (a, b))
    return np.corrcoef([rankdata(each) for each in mis])[0, 1], set(listed)


def test_compare_equals_a_plain_calculation(cli, tmp_path):
    halves = trees_of(SENTENCES[:60]), trees_of(SENTENCES[60:])
    files = [write(tmp_path / f"{i}.conllu", half) for i, half in enumerate(halves)]
    a, b = map(reference.constructicon, halves)
    (forward, top_a), (backward, top_b) = plain_rho(a, b, 500), plain_rho(b, a, 500)
    metric = ("--metric", "catenae-correlation:top=500")
    found = json.loads(cli("compare", *files, "--json", *metric).stdout)
    assert found["rho_input_to_sample"] == approx(forward, abs=1e-4)
    assert found["rho"] == approx((forward + backward) / 2, abs=1e-4)
    assert found["jaccard"] == len(top_a & top_b) / len(top_a | top_b)


def test_a_sample_with_no_catena_is_undefined_with_the_reason(cli, tmp_path):
    full = write(tmp_path / "full.conllu", trees_of(SENTENCES))
    bare = write(tmp_path / "bare.conllu", [[("hi", "INTJ", 0, "root")]])
    found = json.loads(cli("compare", full, bare, "--json").stdout)
    assert found["rho"] is None
    assert "share none of their strongest constructions" in found["undefined"]["rho"]
    assert (found["novel_sentences"], found["well_formed"]) == (1, None), "the other defaults"


@pytest.fixture(scope="module")
def two_corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    sentences = list(ToyCorpus(size=900).sentences())
    backwards = [" ".join(each[:-1].split()[::-1]) + "." for each in sentences[:450]]
    write_sentences(folder / "forwards.txt", sentences)
    write_sentences(folder / "backwards.txt", backwards)
    metric = "catenae-correlation:top=1000,longest_list=20000"
    corpora = [folder / "forwards.txt", folder / "backwards.txt"]
    return harness.run(
        corpus=corpora, model=ToyModel, parser=ToyParser, metric=metric, out=folder / "run"
    )


def test_across_corpora_both_sides_are_cut_to_the_smaller(two_corpora):
    results = two_corpora.results
    sizes = results.query("model == 'input' and measure == 'words'").value
    inputs = two_corpora.table("corpora").query(
        "a.str.endswith('input') and b.str.endswith('input')"
    )
    assert inputs.words.tolist() == [sizes.min()]
    means = results.set_index("measure").value
    assert means["rho_within_corpora"] > means["rho_across_corpora"] + 0.3
    assert {"top 10,000", "top 20,000"} < set(two_corpora.table("corpora-jaccard").columns)


def test_the_table_of_pairs_agrees_with_each_stages_rho(two_corpora):
    pairs = two_corpora.table("sample-pairs").query("b == 'input'")
    stages = two_corpora.results.query("measure == 'rho' and model == 'toy-model'")
    assert sorted(pairs["ρ"]) == approx(sorted(stages.value))


def test_every_example_holds_its_catena(two_corpora):
    rows = two_corpora.table("constructicon").iloc[::97]
    assert len(rows) > 20
    for catena, example in zip(rows.catena, rows.example, strict=True):
        assert catena in reference.constructicon(trees_of([example]))


def test_compare_measures_novelty_with_no_held_out_text(cli, tmp_path):
    new = next(each for each in ToyCorpus(size=500).sentences() if each not in SENTENCES)
    a = write(tmp_path / "a.conllu", trees_of(SENTENCES))
    b = write(tmp_path / "b.conllu", trees_of([*SENTENCES[:3], new]))
    found = json.loads(cli("compare", a, b, "--metric", "novelty", "--json").stdout)
    assert found["novel_sentences"] == 0.25


class Skewed(ToyModel):
    """Never says `ball`, and says `frog` in its place."""

    def babble(self, snapshot, babbling):
        return (each.replace("ball", "frog") for each in super().babble(snapshot, babbling))


def test_over_and_under_production_are_ranked_by_the_log_likelihood_ratio(tmp_path):
    cell = {"corpus": ToyCorpus(size=400), "model": Skewed(stages=1), "parser": ToyParser}
    run = harness.run(**cell, metric="catenae-correlation:top=500", out=tmp_path)
    texts = [run.sample(model=name).sentences for name in ("input", "skewed")]
    counts = [reference.constructicon(trees_of(each)) for each in texts]
    words = [sum(len(each.split()) for each in text) for text in texts]
    for name, planted in (("overproduced", "frog"), ("underproduced", "ball")):
        table = run.table(name)
        assert planted in table.query("kind == 'lexical'").catena.iloc[0]
        for row in table.to_dict("records"):
            seen = [each.get(row["catena"], (0,))[0] for each in counts]
            expected = [sum(seen) * size / sum(words) for size in words]
            g = 2 * sum(o * np.log(o / e) for o, e in zip(seen, expected, strict=True) if o)
            assert (row["G²"], row["babble"]) == approx((g, 1e4 * seen[1] / words[1]))
            assert (row["babble"] > row["input"]) == (name == "overproduced")
