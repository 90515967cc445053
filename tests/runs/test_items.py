"""Rows for single items, from a metric to `run.items` and `harness items`."""

import json
import math
from pathlib import Path

import pytest
from harness_plugins.models.ngram import Ngram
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
    with pytest.raises(harness.HarnessError, match=r"no such items\. Choose with seed=1 or 2"):
        run.items("loss", seed=3)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("rows", "no column 'item'"), ("uneven", "make no table"), ("repeated", "repeated 'item'")],
)
def test_items_that_make_no_table_are_refused(tmp_path, fault, message):
    (tmp_path / "a.txt").write_text("a dog.\nthe cup.\nmy big bear.\n", "utf-8")
    with pytest.raises(harness.HarnessError, match=f"lengths: `measure` gave items .*{message}"):
        harness.compare(tmp_path / "a.txt", tmp_path / "a.txt", metric=Lengths(fault=fault))
