"""Withholding sentences, the controls that it gets, and what it costs."""

import math
import random
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from harness_plugins.models import HuggingFace, Masked
from harness_plugins.rearings import Without
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.commands import TOYS, rows, to_run

import harness
from harness import testing
from harness.text.sampling import of_same_lengths

SLEEPY = 'pattern { A [form="sleepy"]; N -[amod]-> A }'
RARE = 'pattern { A [form="sleepy"]; N [form="spoon"]; N -[amod]-> A }'
TOY = {"corpus": testing.ToyCorpus(size=3000), "parser": testing.ToyParser}
TRIGRAM = "ngram:snapshots=1"


class Sized(testing.ToyModel):
    """Tells the size that it was given, and its seed."""

    def learn(self, training):
        for snapshot in super().learn(training):
            yield harness.Snapshot(snapshot.folder, training.words, note=str(training.seed))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return harness.run(
        **TOY,
        model=[TRIGRAM, Sized(stages=1)],
        rearing=[
            {"plugin": "without", "request": SLEEPY, "label": "sleepy"},
            {"plugin": "without", "request": RARE, "label": "rare"},
        ],
        metric="loss",
        out=tmp_path_factory.mktemp("run"),
    )


def heard(run, rearing=None):
    return run.sample(model="input", rearing=rearing).sentences


def lengths(sentences):
    return Counter(len(sentence.split()) for sentence in sentences.elements())


def test_the_learner_hears_all_but_the_matches_and_the_run_keeps_those(run):
    assert heard(run, "sleepy") == [each for each in heard(run) if "sleepy" not in each]
    removed = run.table("removed").query("rearing == 'sleepy'")["sentence"]
    assert list(removed) == [each for each in heard(run) if "sleepy" in each]


def test_a_control_and_a_null_lose_other_sentences_of_the_same_lengths(run):
    whole = Counter(heard(run))
    lost = [whole - Counter(heard(run, f"sleepy{role}")) for role in ("", " (control)", " (null)")]
    assert lengths(lost[0]) == lengths(lost[1]) == lengths(lost[2])
    assert not any("sleepy" in sentence for sentence in lost[1] + lost[2])
    assert lost[1] != lost[2]


def test_under_two_percent_the_ordinary_learner_is_the_control(run):
    assert set(run.results["rearing"].dropna()) == {
        *("sleepy", "sleepy (control)", "sleepy (null)", "rare", "rare (null)")
    }


def test_a_reared_learner_gets_the_usual_size_and_only_the_null_another_seed(run):
    rearings = (None, "sleepy", "sleepy (control)", "sleepy (null)")
    stages = [run.sample(model="sized", rearing=each).stage for each in rearings]
    assert {stage.words_seen for stage in stages} == {sum(len(s.split()) for s in heard(run))}
    assert [stage.note == "1" for stage in stages] == [True, True, True, False]


def test_bits_lost_is_the_difference_of_differences(run, tmp_path):
    new = sorted(set(run.sample(model="held-out").sentences) - set(heard(run)))
    (tmp_path / "new.txt").write_text("\n".join(new), "utf-8")
    scores = harness.score(run, tmp_path / "new.txt", model=TRIGRAM)
    by_rearing = scores.pivot(index="sentence", columns="rearing", values="log_probability")
    extra = (by_rearing["sleepy (control)"] - by_rearing["sleepy"]) / math.log(2)

    def of_others(length):
        return fmean(extra[s] for s in new if "sleepy" not in s and len(s.split()) == length)

    expected = fmean(extra[s] - of_others(len(s.split())) for s in new if "sleepy" in s)
    found = run.results.query("rearing == 'sleepy' and model == @TRIGRAM").set_index("measure")
    assert found.loc["bits_lost", "value"] == approx(expected)
    assert found.loc["bits_lost", "low"] > 10 > abs(found.loc["bits_lost_null", "value"])


def test_a_smaller_dose_is_part_of_a_larger_and_a_surface_pattern_adds_to_the_matches(tmp_path):
    doses = {"less": "keep=0.1", "more": "keep=0.5", "surface": "surface=FROG|duck"}
    rearings = [f"without:request={SLEEPY},{option},label={name}" for name, option in doses.items()]
    run = harness.run(**TOY, model=Sized(stages=1), rearing=rearings, metric="loss", out=tmp_path)
    every, less, more = (
        Counter(each for each in heard(run, name) if "sleepy" in each)
        for name in (None, "less", "more")
    )
    assert [less.total(), more.total()] == [round(every.total() * keep) for keep in (0.1, 0.5)]
    assert less < more
    banned = {"sleepy", "frog", "duck"}
    assert heard(run, "surface") == [s for s in heard(run) if banned.isdisjoint(s[:-1].split())]


class Forgetful(testing.ToyParser):
    """Misses the adjectives of about a fifth of the sentences."""

    def parse(self, sentences, job):
        for sentence, words in zip(sentences, super().parse(sentences, job), strict=True):
            misses = random.Random(sentence).random() < 0.2
            yield [w._replace(relation="dep") if misses and w.upos == "ADJ" else w for w in words]


def test_a_catena_is_withheld_from_sentences_too_long_to_count_it_in(tmp_path):
    tails = ("", " and the frog sees the spoon" * 6)
    lines = [f"the {c} frog {n}{tails[n % 2]}" for n in range(200) for c in ("red", "wet", "big")]
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    study = {**TOY, "corpus": tmp_path / "text.txt", "model": Sized(stages=1), "metric": "loss"}
    run = harness.run(**study, without="[red]", out=tmp_path / "run")
    assert heard(run, "without [red]") == [each for each in heard(run) if "red" not in each]


def test_what_slips_through_is_estimated(tmp_path):
    study = {**TOY, "parser": Forgetful, "model": Sized(stages=1), "metric": "loss"}
    run = harness.run(
        **study, without='pattern { A [form="red"|"wet"]; N -[amod]-> A }', out=tmp_path
    )
    [label] = {each for each in run.results["rearing"].dropna() if "(" not in each}
    adjectives = {"red", "wet"}
    slipped = [each for each in heard(run, label) if adjectives.intersection(each.split())]
    [estimate] = run.results.query("measure == 'slipped_through'")["value"]
    assert estimate == approx(len(slipped), rel=0.35)
    assert set(run.table("slipped")["sentence"]) <= set(slipped)


def test_a_second_rearing_trains_only_what_is_new_and_outdates_nothing(cli):
    (cli.folder / "rare.grew").write_text(RARE, "utf-8")
    study = ("--plugin", TOYS, "--corpus", "quick-corpus:size=3000", "--parser", "quick-parser")
    first = (*study, "--model", TRIGRAM, "--metric", "loss", "--without", cli.folder / "rare.grew")
    cli("run", *first, "--out", "run")
    second = (*first, "--rearing", 'without:request=pattern { X [upos=NOUN, form="frog"] },label=f')
    assert to_run(cli, *second) == ["rear f"]
    trained = cli("run", *second, "--out", "run").stderr.splitlines()
    assert not any("rare.grew" in line for line in trained if line.startswith("train"))
    lost = rows(cli.folder / "run", measure="bits_lost")
    assert [row["rearing"] for row in lost] == ["without rare.grew", "f"]
    assert not rows(cli.folder / "run", status="outdated")
    before = (cli.folder / "run/results.csv").read_bytes()
    (cli.folder / "rare.grew").unlink()
    cli("run", "run/manifest.json", "--out", "run")
    assert (cli.folder / "run/results.csv").read_bytes() == before
    assert "frog" not in cli("babble", "run", "--model-rearing", "f", "--words", 2000).stdout
    assert "frog" in cli("babble", "run", "--words", 2000).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--without", 'pattern { X [form="zebra"] }'], "finds nothing to withhold"),
        (["--without", "pattern { X [upos=VERB] }"], "no control can lose as many"),
        (["--without", "pattern { X [lemma=dog] }"], "lemma"),
        (["--without", "duble-object"], "Did you mean double-object?"),
        (["--rearing", f"without:request={SLEEPY},swap=A,Z"], "two of the request's nodes: A, N"),
        (["--rearing", f"without:request={SLEEPY},surface=("], "no regular expression"),
        (["--metric", "generalisation"], "Add --without"),
    ],
)
def test_a_fault_shows_before_any_training(cli, flags, message):
    study = ("--plugin", TOYS, "--corpus", "quick-corpus", "--parser", "quick-parser")
    assert message in cli.error("run", *study, "--model", TRIGRAM, *flags)
    assert not (cli.folder / "runs").exists()


def test_it_keeps_the_contract():
    testing.check_rearing(Without(request=SLEEPY, keep=0.5))


def test_the_contract_catches_a_rearing_that_drops_more_than_its_targets():
    class Greedy(testing.ToyRearing):
        """Drops the first sentences too."""

        def rear(self, text):
            return super().rear(text)[5:]

    with pytest.raises(AssertionError, match="only targets"):
        testing.check_rearing(Greedy())


@given(st.lists(st.integers(1, 6), min_size=2, max_size=40), st.data())
def test_sentences_are_matched_in_length_as_far_as_they_can_be(sizes, data):
    cut = data.draw(st.integers(0, len(sizes) // 2))
    models, pool = range(cut), range(cut, len(sizes))
    drawn = of_same_lengths(models, pool, sizes, np.random.default_rng(0))
    assert len(set(drawn)) == cut
    assert set(drawn) <= set(pool)
    wanted, there, got = (Counter(sizes[each] for each in own) for own in (models, pool, drawn))
    assert wanted & there <= got


def test_pairs_of_ones_own_may_have_the_good_sentence_first(tmp_path):
    (tmp_path / "pairs.txt").write_text("a sleepy owl naps.\na owl sleepy naps.\n", "utf-8")
    rearing = {"plugin": "without", "request": SLEEPY, "pairs": tmp_path / "pairs.txt"}
    study = {**TOY, "model": TRIGRAM, "metric": "generalisation", "babble_words": 200}
    run = harness.run(**study, rearing=[rearing | {"first": "good"}], out=tmp_path / "run")
    assert list(run.items("generalisation")["good"].str.lower().str[:8]) == ["a sleepy"]


def test_no_null_is_trained_that_nothing_measures_and_no_fixed_model_is_reared(tmp_path):
    class Fixed(testing.ToyModel):
        def can_be_reared(self):
            return False

    study = {**TOY, "model": [TRIGRAM, Fixed(stages=1)], "metric": "novelty", "babble_words": 200}
    rearing = [{"plugin": "without", "request": RARE, "label": "rare"}]
    reared = harness.run(**study, rearing=rearing, out=tmp_path).results.dropna(subset="rearing")
    assert set(reared["rearing"]) == {"rare"}
    assert set(reared["model"]) == {"input", TRIGRAM}


@pytest.mark.parametrize(
    ("model", "options", "expected"),
    [
        (Masked, {"trained_on_input": True}, False),
        (HuggingFace, {}, False),
        (HuggingFace, {"fine_tune": True, "trained_on_input": True}, False),
        (HuggingFace, {"fine_tune": True}, True),
    ],
)
def test_a_pretrained_model_is_reared_only_if_the_input_is_new_to_it(model, options, expected):
    assert model(name="some/model", **options).can_be_reared() is expected
