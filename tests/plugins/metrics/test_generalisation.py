"""The verdict, on `demo`, where the truth is known."""

import json
import re
from itertools import pairwise

import pytest

import harness

SEEDS = [1, 2, 3]


class Gold(harness.Parser):
    """Demo's own trees, and a flat one for any other sentence."""

    def parse(self, sentences, job):
        corpus = harness.open_corpus("demo:size=12000")
        known = dict(zip(corpus.sentences(), corpus.trees(), strict=True))
        for text in sentences:
            if text in known:
                yield [
                    harness.Word(w.form, w.upos, w.head.position if w.head else 0, w.relation)
                    for w in known[text].words
                ]
            else:
                forms = enumerate(text.split())
                yield [harness.Word(f, "X", min(n, 1), "dep" if n else "root") for n, f in forms]


class Planted(harness.Model):
    """Hears nothing, but is born knowing which of demo's words may follow which."""

    def learn(self, training):
        folder, sentences = (
            training.new_folder(),
            harness.open_corpus("demo:size=12000").sentences(),
        )
        bigrams = sorted({" ".join(pair) for each in sentences for pair in pairwise(each.split())})
        (folder / "bigrams.json").write_text(json.dumps(bigrams), "utf-8")
        yield harness.Snapshot(folder, 0)

    def score(self, snapshot, sentences, job):
        known = set(json.loads((snapshot / "bigrams.json").read_text("utf-8")))
        return [-1 - sum(" ".join(p) not in known for p in pairwise(s.split())) for s in sentences]


def study(folder, **settings):
    usual = {
        "corpus": "demo:size=12000",
        "parser": Gold,
        "model": [
            Planted,
            "ngram:snapshots=1,label=ngram",
            "ngram:order=2,snapshots=1,label=bigram",
        ],
        "without": 'pattern { X [form="your"] }',
        "babble_words": 500,
        "metric": "generalisation",
        "seed": SEEDS,
    }
    run = harness.run(**usual | settings, out=folder, quiet=True)
    assert not run.failures
    return run


def verdicts(run):
    return dict(run.table("verdict")[["model", "verdict"]].values)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return study(tmp_path_factory.mktemp("run"))


def test_only_the_learner_that_knows_the_withheld_word_generalises(run):
    expected = {"planted": "generalises", "ngram": "no evidence", "bigram": "no evidence"}
    assert verdicts(run) == expected


def test_preference_is_the_share_of_pairs_won_and_the_control_wins_them(run):
    items = run.items("generalisation").query("model == 'bigram' and seed == 1")
    assert all("your" in good.lower() for good in items["good"])
    assert set(items["bad"]).isdisjoint(items["good"])
    numbers = run.results.query("model == 'bigram' and seed == 1").set_index("measure")["value"]
    won = items["good_log_probability"] > items["bad_log_probability"]
    assert numbers["preference"] == pytest.approx(won.mean())
    assert numbers["preference_control"] > 0.9
    assert numbers["production"] == 0 < numbers["production_held_out"]


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"seed": 1}, "three seeds"),
        ({"model": Planted}, "Add --model ngram"),
        (
            {"without": (), "rearing": "without:request=[your],keep=0.5", "seed": 1},
            "it still heard",
        ),
        ({"without": "pattern { V -[obj]-> *; V -[iobj]-> * }", "seed": 1}, "there are no pairs"),
    ],
)
def test_it_cannot_tell_without_a_sound_experiment(run, settings, remedy, tmp_path):
    assert set(verdicts(study(tmp_path, **settings)).values()) == {"cannot tell"}
    assert remedy in (tmp_path / "report.html").read_text("utf-8")


def test_no_interval_of_a_share_or_a_rate_passes_its_bounds(run):
    table = run.table("rearing")
    first, last = (list(table["Measure"]).index(each) for each in ("Preference", "Production"))
    shares, rates = table.iloc[[first, first + 2, first + 3]], table.iloc[last:]
    for rows, most in ((shares, 1), (rates, 1000)):
        ends = [
            float(each)
            for each in re.findall(r"-?\d+\.\d+", " ".join(rows["bigram"]).replace("−", "-"))
        ]
        assert ends
        assert all(0 <= end <= most for end in ends)


def test_the_methods_say_who_babbled_and_how_the_pairs_were_made(run):
    page = (run.folder / "report.html").read_text("utf-8")
    assert "at their best stage" in page
    assert "At each stage we drew" not in page
    assert "equally frequent word of another part of speech" in page


def test_the_baseline_does_not_depend_on_the_order_of_the_models(tmp_path):
    models = ["ngram:order=2,snapshots=1,label=bigram", "ngram:snapshots=1"]
    table = study(tmp_path, model=models, seed=1).table("rearing")
    assert {"bigram", "ngram:snapshots=1 (baseline)"} <= set(table.columns)
