"""Rows for single items, from a metric to a data frame; and scoring one's own sentences."""

import io
import json
import math
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from harness_plugins.models.ngram import Ngram
from scipy.stats import ttest_1samp
from support.models import score

import harness
from harness.testing import ToyCorpus, ToyParser

PAIRS = [
    ("order", "the dog wants a ball.", "dog the wants a ball."),
    ("order", "a big cup.", "a cup big."),
    ("order", "a big cup.", "a cup big."),
    ("verb", "the frog sees that sock.", "the frog that sock sees."),
    ("verb", "your zebra has a book.", "has your zebra a book."),
]
BIGRAM, UNIGRAM = "ngram:order=2,snapshots=2", "ngram:order=1,snapshots=1"


class Lengths(harness.Metric):
    """Keeps the length of the first sentences."""

    fault: str = ""
    """What to get wrong."""

    def measure(self, sample, input):
        first = sample.sentences[:3]
        items = {"item": [1, 2, 3], "said": first, "words": [len(each.split()) for each in first]}
        faults = {
            "": items,
            "rows": [{"item": 1}],
            "uneven": items | {"said": ["a"]},
            "repeated": items | {"item": [1, 1, 2]},
        }
        return harness.Findings({"first": len(first)}, items=faults[self.fault])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("items")
    keys = ("UID", "sentence_good", "sentence_bad")
    lines = [json.dumps(dict(zip(keys, pair, strict=True))) for pair in PAIRS]
    (folder / "pairs.jsonl").write_text("\n".join(lines), "utf-8")
    run = harness.run(
        corpus=ToyCorpus(size=400),
        model=[BIGRAM, UNIGRAM],
        parser=ToyParser,
        metric=[f"acceptability:pairs={folder / 'pairs.jsonl'}", "loss", Lengths],
        seed=[1, 2],
        out=folder / "run",
        jobs=1,
        quiet=True,
    )
    assert not run.failures
    return harness.Run(run.folder)


def value(run, measure, **place):
    [row] = (row for row in run.rows if (place | {"measure": measure}).items() <= row.items())
    return row["value"]


def snapshot(run, stage, seed):
    [folder] = Path(run.folder).glob(f"snapshots/*/ngram-order-2*_seed-{seed}/stage-{stage}")
    return folder


def test_each_pair_has_a_row_at_each_stage_and_seed(run):
    items = run.items("acceptability")
    assert len(items) == len(PAIRS) * (2 + 1) * 2
    assert items.groupby("item").size().tolist() == [6] * len(PAIRS)
    own = items[(items.model == BIGRAM) & (items.seed == 2) & (items.stage == 1)]
    assert list(zip(own.paradigm, own.good, own.bad, strict=True)) == PAIRS
    for side in ("good", "bad"):
        expected = score(Ngram(order=2), snapshot(run, 1, 2), list(own[side]))
        assert own[f"{side}_log_probability"].tolist() == pytest.approx(expected)
    place = {"model": BIGRAM, "seed": 2, "stage": 1}
    means = own.groupby("paradigm")[["correct", "margin"]].mean().mean()
    assert means.correct == pytest.approx(value(run, "accuracy", **place))
    assert means.margin == pytest.approx(value(run, "margin", **place))
    assert run.items("acceptability", **place).equals(own.reset_index(drop=True))


def test_the_rows_of_loss_add_up_to_its_number(run):
    place = {"model": BIGRAM, "seed": 1, "stage": 2}
    items = run.items("loss", **place)
    assert items.sentence.is_unique and items["count"].sum() > len(items)
    bits = -(items["count"] * items.log_probability).sum() / math.log(2)
    characters = (items["count"] * items.n_characters).sum()
    assert bits / characters == pytest.approx(value(run, "bits_per_character", **place))
    assert items.best.all() and items.words_seen.nunique() == 1


def test_any_metric_keeps_items_for_the_controls_too(run):
    items = run.items("lengths", model="parrot", seed=2)
    assert items.said.tolist() == run.sample(model="parrot", seed=2).sentences[:3]
    assert items.item_words.tolist() == [len(each.split()) for each in items.said]
    assert items.stage.isna().all() and items.words.isna().all()


def test_sentences_are_stored_once_for_a_learner_and_reach_no_page_or_export(run, tmp_path):
    [folder] = run.folder.glob("metrics/*/acceptability*/ngram-order-2*_seed-1/items")
    assert len(list(folder.iterdir())) == 1 + 2
    shared = harness.export_report(run, ["csv", "html"], tmp_path, share=True)
    assert not any(b"zebra" in file.read_bytes() for file in [*shared, run.folder / "report.html"])


def test_asking_for_items_that_are_not_there_says_which_are(run):
    with pytest.raises(harness.HarnessError, match=r"no items of novelty\. It has .*loss, lengths"):
        run.items("novelty")
    with pytest.raises(harness.HarnessError, match=r"no such items\. Choose with --seed 1 or 2"):
        run.items("loss", seed=3)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("rows", "no column 'item'"), ("uneven", "make no table"), ("repeated", "repeated 'item'")],
)
def test_items_that_make_no_table_are_refused(tmp_path, fault, message):
    (tmp_path / "a.txt").write_text("a dog.\nthe cup.\nmy big bear.\n", "utf-8")
    with pytest.raises(harness.HarnessError, match=f"lengths: `measure` gave items .*{message}"):
        harness.compare(tmp_path / "a.txt", tmp_path / "a.txt", metric=Lengths(fault=fault))


def test_the_command_writes_the_same_rows_as_csv(run, cli):
    cli("items", run.folder, "acceptability", "--stage", "best", "-o", "items.csv")
    written, items = pd.read_csv(cli.folder / "items.csv"), run.items("acceptability")
    best = items[items.best]
    assert list(written.columns) == list(items.columns)
    assert written.item.tolist() == best.item.tolist()
    assert written.margin.tolist() == pytest.approx(best.margin.tolist())
    assert "ends in .csv" in cli.error("items", run.folder, "loss", "-o", "items.tsv")
    assert "would be lost" in cli.error(
        "items", run.folder, "loss", "-o", run.folder / "results.csv"
    )


def test_differences_are_paired_and_count_an_item_once_under_several_seeds(run):
    items = run.items("acceptability", stage="best")
    by_item = items[items.paradigm == "order"].pivot_table("margin", "item", "model")
    gaps = by_item[UNIGRAM] - by_item[BIGRAM]
    row = run.table("acceptability-differences-by-paradigm").set_index("paradigm").loc["order"]
    assert (row["first"], row["second"], row["pairs"]) == (UNIGRAM, BIGRAM, 3)
    expected = [gaps.mean(), *ttest_1samp(gaps, 0).confidence_interval()]
    assert [row["margin"], row["margin low"], row["margin high"]] == pytest.approx(expected)
    [overall] = run.table("acceptability-differences").to_dict("records")
    accuracy = run.results.query("measure == 'accuracy' and best").groupby("model").value.mean()
    assert (overall["seeds"], overall["pairs"]) == (2, len(PAIRS))
    assert overall["accuracy"] == pytest.approx(accuracy[UNIGRAM] - accuracy[BIGRAM])


def test_a_difference_in_loss_pairs_only_the_sentences_of_one_split(run):
    [row] = run.table("loss-differences").to_dict("records")
    items = run.items("loss", stage="best")
    assert row["sentences"] == items.item.nunique() < len(items) / 2
    items["bits"] = items["count"] * items.log_probability / -math.log(2)
    items["characters"] = items["count"] * items.n_characters
    sums = items.groupby("model")[["bits", "characters"]].sum()
    loss = sums.bits / sums.characters
    assert row["bits/char"] == pytest.approx(loss[UNIGRAM] - loss[BIGRAM])
    assert 0 < row["bits/char low"] < row["bits/char"] < row["bits/char high"]


def test_learners_are_compared_if_they_differ_in_model_or_in_rearing_but_not_both():
    def series(model, rearing, seed, **values):
        items = pd.DataFrame({"item": list(values), "x": list(values.values())})
        place = {"corpus": "c", "parser": "p", "model": model, "rearing": rearing, "seed": seed}
        return SimpleNamespace(**place, best=SimpleNamespace(items=items))

    study = [
        series("m", "", 1, a=1, b=2, c=9),
        series("m", "", 2, a=50),
        series("n", "", 2, a=40, d=1),
        series("m", "less", 1, b=5, a=2),
    ]
    found = {
        tuple(each.labels.values()): (each.items, each.difference(lambda items: items.x))
        for each in harness.Paired.among(study)
    }
    assert found == {("n", "m"): (1, -10), ("m, reared less", "m"): (2, 2)}


def test_score_gives_each_line_at_each_stage_as_acceptability_does(run, cli):
    good = [pair[1] for pair in PAIRS]
    (cli.folder / "mine.txt").write_bytes(f"\ufeff{good[0]}\r\n\r\n{good[3]}".encode())
    done = cli("score", run.folder, "mine.txt")
    scores = pd.read_csv(io.StringIO(done.stdout))
    assert scores.line.tolist() == [1, 3] * 6 and not done.stderr
    items = run.items("acceptability").rename(columns={"good": "sentence"})
    both = scores.merge(items, on=["model", "seed", "stage", "sentence"])
    assert len(both) == 12
    assert both.log_probability.tolist() == pytest.approx(both.good_log_probability.tolist())
    assert "would be lost" in cli.error("score", run.folder, "mine.txt", "-o", "mine.txt")


def test_score_rewrites_sentences_only_when_asked(run, caplog):
    one = {"model": BIGRAM, "seed": 1, "stage": 2}
    as_written = harness.score(run, ["A big cup ."], **one)
    assert "would have 'a big cup.' for 'A big cup .'" in caplog.text
    rewritten = harness.score(run, ["A big cup ."], like_input=True, **one)
    assert [*as_written.sentence, *rewritten.sentence] == ["A big cup .", "a big cup."]
    assert as_written.log_probability[0] < rewritten.log_probability[0]


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("s.txt", "\n \n", [], "nothing to score"),
        ("s.txt", "a cup.\n1\ta dog.\n", [], "s.txt, line 2: holds columns"),
        ("s.txt", "a " * 2_000, [], "line 1: longer than 2,000"),
        ("s.csv", "id,sentence\n1,a cup.\n", [], "not plain text"),
        ("s.txt", "a cup.", ["--stage", "3"], "has no stage 3"),
        ("s.txt", "a cup.", ["--seed", "3"], "Choose with --seed 1 or 2"),
    ],
)
def test_what_cannot_be_scored_is_refused(run, cli, name, content, flags, message):
    (cli.folder / name).write_text(content, "utf-8")
    assert message in cli.error("score", run.folder, name, *flags)
