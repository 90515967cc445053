"""Sizes, seeds, references and conversations, and work that nobody needs."""

import csv
import random
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx
from scipy import stats
from support.commands import CELL, QUICK, TOYS, rows

import harness
from harness.helpers.text import count_words, write_sentences
from harness.testing import ToyCorpus, ToyModel, ToyParser

pytestmark = pytest.mark.usefixtures("blank_figures")

SIZES = (500, 1500, 4000)
DISTINCT = [f"the dog{i} sees a ball{i}." for i in range(1000)]


class Heard(harness.Metric):
    """The size of the text that it is given to compare with."""

    def measure(self, sample, input):
        return {"heard": sum(map(count_words, input.sentences))}


class Logging(ToyParser):
    """Notes each sentence that it parses."""

    log: str

    def parse(self, sentences, job):
        with Path(self.log).open("a", encoding="utf-8") as log:
            log.writelines(f"{each}\n" for each in sentences)
        return super().parse(sentences, job)


class Roots(harness.Metric):
    """The share of sentences whose root is a verb."""

    needs = ("treebank",)

    def measure(self, sample, input):
        verbs = sum(sentence.root.upos == "VERB" for sentence in sample.treebank)
        return {"verbs": harness.Mean.of_share(verbs, len(sample.treebank))}


def exported(folder, name):
    with (folder / f"export/tables/{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def curve(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curve")
    write_sentences(folder / "corpus.txt", DISTINCT)
    run = harness.run(
        corpus=folder / "corpus.txt",
        model=[ToyModel(stages=1), "ngram:snapshots=1"],
        parser=ToyParser,
        metric=[Heard, "loss"],
        words=SIZES[::-1],
        seed=[1, 2],
        out=folder / "run",
        quiet=True,
    )
    assert not run.failures
    return run


def test_sizes_are_nested_and_share_the_largests_held_out_text(curve):
    for seed in (1, 2):
        inputs = [curve.sample(model="input", words=n, seed=seed).sentences for n in SIZES]
        assert [sum(map(count_words, each)) for each in inputs] == [400, 1200, 3200]
        assert set(inputs[0]) < set(inputs[1]) < set(inputs[2])
        held_out = [curve.sample(model="held-out", words=n, seed=seed).sentences for n in SIZES]
        assert held_out[0] == held_out[1] == held_out[2]
        assert not set(held_out[0]) & set(inputs[2])
    assert set(curve.results.query("model != 'input' and measure == 'words'").value) <= {
        *range(796, 801)
    }


def test_samples_are_compared_with_the_largest_input_and_copying_with_their_own(curve, tmp_path):
    assert set(curve.results.query("measure == 'heard'").value) == {3200}
    for name in ("parrot", "toy-model"):
        said = curve.sample(model=name, words=500, seed=1).sentences
        assert set(said) <= set(curve.sample(model="input", words=500, seed=1).sentences)

    cell = {"corpus": ToyCorpus, "model": ToyModel(stages=1), "parser": ToyParser}
    run = harness.run(**cell, metric="novelty", words=[300, 4000], out=tmp_path)
    for words in (300, 4000):
        heard = set(run.sample(model="input", words=words).sentences)
        new = [each not in heard for each in run.sample(model="held-out", words=words).sentences]
        novel = run.results.query(f"measure == 'novel_sentences' and words == {words}")
        found = dict(zip(novel.model, novel.value, strict=True))
        assert (found["held-out"], found["parrot"]) == approx((sum(new) / len(new), 0))


def test_a_figure_and_a_table_span_the_sizes(curve):
    harness.export_report(curve, ["csv", "svg"])
    assert (curve.folder / "export/figures/size-curves.svg").exists()
    table = [row for row in exported(curve.folder, "sizes") if row["sample"].startswith("ngram")]
    assert [int(row["size"]) for row in table] == list(SIZES)
    bits = curve.results.query("measure == 'bits_per_character' and model == 'ngram:snapshots=1'")
    means = bits.groupby("words").value.mean()
    assert [float(row["bits/char"]) for row in table] == approx(list(means))
    with pytest.raises(harness.HarnessError, match="--model-words 500 or 1500 or 4000"):
        harness.babble(curve, model="ngram", model_seed=1)
    assert harness.babble(curve, 10, model="ngram", model_seed=1, model_words=500)


def test_a_seed_repeats_the_whole_experiment(tmp_path):
    settings = {"plugin": TOYS, "corpus": ToyCorpus, "parser": ToyParser}
    models = [f"ngram:order={order},snapshots=1" for order in (1, 2, 3)]
    run = harness.run(
        **settings, model=models, metric=["loss", "length"], seed=[0, 1, 7], out=tmp_path / "r"
    )
    for seed, split in ((0, 2**32 - 1), (7, 6)):
        alone = harness.run(
            **settings, model=models[0], metric="length", split_seed=split, out=tmp_path / str(seed)
        )
        same = alone.sample(model="input").sentences
        assert run.sample(model="input", seed=seed).sentences == same

    harness.export_report(run, "csv")
    [held_out] = [r for r in exported(run.folder, "leaderboard") if r["sample"] == "held-out"]
    lengths = run.results.query("model == 'held-out' and measure == 'length'")
    assert sorted(lengths.seed) == [0, 1, 7]
    _, margin = stats.t.interval(0.95, 2, 0, stats.sem(lengths.value))
    assert float(held_out["length (length) ±"]) == approx(margin) != 0

    bits = run.results.query("measure == 'bits_per_character' and best")
    a, b, c = (bits[bits.model == model].sort_values("seed").value for model in models)
    ps = sorted(stats.ttest_rel(*pair).pvalue for pair in ((a, b), (a, c), (b, c)))
    holm = [3 * ps[0], max(3 * ps[0], 2 * ps[1]), max(3 * ps[0], 2 * ps[1], ps[2])]
    tested = [r for r in exported(run.folder, "model-differences") if r["measure"] == "bits/char"]
    assert sorted(float(row["p"]) for row in tested) == approx(holm)


def test_with_a_split_seed_all_seeds_share_the_split_and_the_controls(cli, tmp_path):
    cli("run", *CELL, "--seed", 1, "--seed", 2, "--split-seed", 0, "--out", "r")
    assert [row["seed"] for row in rows(tmp_path / "r", model="parrot", measure="length")] == [""]
    run = harness.Run(tmp_path / "r")
    assert run.sample(model="parrot", seed=2).sentences == run.sample(model="parrot").sentences
    assert run.sample(seed=1).sentences != run.sample(seed=2).sentences


def test_a_sentence_of_the_corpus_is_parsed_once_under_all_seeds_and_sizes(tmp_path):
    write_sentences(tmp_path / "corpus.txt", DISTINCT[:300])
    parser = Logging(log=str(tmp_path / "parsed.txt"))
    cell = {"corpus": tmp_path / "corpus.txt", "model": ToyModel(stages=1), "parser": parser}
    run = harness.run(**cell, metric=Roots, seed=[1, 2, 3], words=[500, 1500], out=tmp_path / "r")
    assert not run.failures
    parsed = Counter((tmp_path / "parsed.txt").read_text("utf-8").splitlines())
    own = set(DISTINCT[:300])
    # A shuffled sentence may come out in its own order, and be one that no input has held yet.
    assert sum(parsed[each] > 1 for each in own) <= 3
    assert all(parsed[each] for each in own)


def conversations(path):
    rng = random.Random(0)
    documents = [[f"talk{d} line{i} here." for i in range(rng.randint(5, 30))] for d in range(40)]
    path.write_text("\n\n".join(map("\n".join, documents)), "utf-8")
    return documents


def test_a_split_by_document_keeps_each_on_one_side_and_in_order(cli, tmp_path):
    documents = conversations(tmp_path / "talk.txt")
    flags = ("--corpus", "talk.txt", "--model", "quick-model:stages=1", *QUICK)
    cli("run", *flags, "--split-by", "document", "--out", "r")
    run = harness.Run(tmp_path / "r")
    input, held_out = (run.sample(model=name).utterances for name in ("input", "held-out"))
    assert not set(input.document) & set(held_out.document)
    assert len(input) + len(held_out) == sum(map(len, documents))
    assert len(held_out) / len(input) == approx(1 / 4, abs=0.06)
    assert list(input.text) == [each for d in input.document.unique() for each in documents[d]]
    for row in held_out.itertuples():
        assert documents[row.document][row.position] == row.text
    memory = next(tmp_path.glob("r/snapshots/*/*/stage-1/memory.txt")).read_text("utf-8")
    assert memory.splitlines()[1:] == list(input.text)

    write_sentences(tmp_path / "talk.txt", DISTINCT)
    assert "empty line" in cli.error("run", *flags, "--split-by", "document")


def test_speakers_and_ages_reach_the_samples(cli, tmp_path):
    lines = [f"{('Mother', 'Father')[i % 2]},{12 + i // 10},{DISTINCT[i]}" for i in range(100)]
    (tmp_path / "t.csv").write_text("\n".join(["speaker_role,target_child_age,gloss", *lines]))
    cli("run", "--corpus", "t.csv", "--model", "quick-model:stages=1", *QUICK, "--out", "r")
    for row in harness.Run(tmp_path / "r").sample(model="parrot").utterances.itertuples():
        i = DISTINCT.index(row.text)
        assert (row.speaker.lower(), row.age_months) == (("mother", "father")[i % 2], 12 + i // 10)


def test_a_corpus_that_comes_split_reaches_the_learner_in_its_own_order(cli, tmp_path):
    for name, part in (("a", DISTINCT[:200]), ("b", DISTINCT[200:220]), ("c", DISTINCT[220:240])):
        write_sentences(tmp_path / f"{name}.txt", part)
    corpus = "split:training=a.txt,validation=b.txt,test=c.txt"
    cli("run", "--corpus", corpus, "--model", "quick-model:stages=1", *QUICK, "--out", "r")
    memory = next(tmp_path.glob("r/snapshots/*/*/stage-1/memory.txt")).read_text("utf-8")
    assert memory.splitlines()[1:] == DISTINCT[:200]


def test_a_reference_takes_the_inputs_place_and_the_input_is_measured_too(cli, tmp_path):
    write_sentences(tmp_path / "other.txt", list(ToyCorpus(size=1100).sentences())[1000:])
    metric = "catenae-correlation:top=300"
    flags = ("--reference", "other.txt", "--metric", metric, "--model", "quick-model:stages=1")
    shown = cli("run", "--corpus", "quick-corpus", *QUICK, *flags, "--out", "r").stdout
    assert "against other.txt" in shown
    run = harness.Run(tmp_path / "r")
    assert len(run.sample(reference="other.txt").treebank) == 100
    for name in ("quick-model:stages=1", "shuffled", "input"):
        write_sentences(tmp_path / "sample.txt", run.sample(model=name).sentences)
        direct = harness.compare(
            tmp_path / "other.txt", tmp_path / "sample.txt", ToyParser, metric=metric
        )
        [row] = rows(tmp_path / "r", model=name, measure="rho", reference="other.txt")
        assert float(row["value"]) == approx(direct["rho"])
    assert not rows(tmp_path / "r", model="input", measure="rho", reference="")
    [own] = rows(tmp_path / "r", model="input", measure="length", reference="")
    input = run.sample(model="input").sentences
    assert float(own["value"]) == approx(sum(map(len, input)) / len(input))


class OnlyScores(harness.Model):
    """Every character is one of 32."""

    def learn(self, training):
        yield harness.Snapshot(training.new_folder(), training.words)

    def score(self, snapshot, sentences, job):
        return [-3.4657359 * (len(each) + 1) for each in sentences]


def test_a_learner_that_only_scores_has_a_loss_and_no_babble(tmp_path):
    cell = {"plugin": TOYS, "corpus": ToyCorpus, "parser": ToyParser, "model": OnlyScores}
    run = harness.run(**cell, metric=["loss", "length", "novelty"], out=tmp_path)
    own = run.results.query("model == 'only-scores'").set_index("measure")
    assert not run.failures
    assert own.value["bits_per_character"] == approx(5)
    assert set(own.status[["length", "novel_sentences"]]) == {"n/a"}


def test_loss_alone_babbles_nothing_and_asks_for_no_parser(cli, tmp_path):
    french = ["où est le petit chien de la voisine ?", "je ne sais pas ce que tu veux faire."]
    write_sentences(tmp_path / "fr.txt", [f"{i} {french[i % 2]}" for i in range(200)])
    flags = ("run", "--corpus", "fr.txt", "--model", "ngram:snapshots=2", "--out", "r")
    cli(*flags, "--metric", "loss")
    assert len(rows(tmp_path / "r", measure="bits_per_character", status="value")) == 2
    steps = cli(*flags, "--metric", "loss", "--dry-run").stdout
    assert not any(word in steps for word in ("babble", "parse", "draw"))
    assert "UDPipe" not in (tmp_path / "r/report.html").read_text("utf-8")
    assert "looks like 'fr'" in cli.error(*flags, "--metric", "catenae-correlation")


class InTwos(ToyParser):
    """Takes every two characters for a word."""

    def parse(self, sentences, job):
        for sentence in sentences:
            text = sentence.replace(" ", "").removesuffix("。")
            words = [text[i : i + 2] for i in range(0, len(text), 2)]
            yield [harness.Word(word, "X", min(i, 1), "obj") for i, word in enumerate(words)]


def test_a_script_with_no_spaces_gets_its_words_from_the_parser(tmp_path):
    rng, words = random.Random(0), ["我们", "喜欢", "小狗", "今天", "妈妈", "看见", "苹果", "学校"]
    write_sentences(tmp_path / "zh.txt", ["".join(rng.sample(words, 5)) + "。" for _ in range(300)])
    cell = {"plugin": TOYS, "corpus": tmp_path / "zh.txt", "model": ToyModel(stages=1)}
    run = harness.run(**cell, parser=InTwos, metric="length", words=1000, out=tmp_path / "r")
    assert run.results.query("model == 'input' and measure == 'words'").value.item() == 800
    parrot, shuffled = (run.sample(model=name).sentences for name in ("parrot", "shuffled"))
    assert [sorted(each.split()) for each in parrot] == [sorted(each.split()) for each in shuffled]
    assert sum(a == b for a, b in zip(parrot, shuffled, strict=True)) < 4
    with pytest.raises(harness.HarnessError, match="does not find its words"):
        harness.run(**cell, parser=ToyParser, metric="length", out=tmp_path / "no")
