import json
import math
import random
import re
from collections import Counter

import pytest
from harness_plugins.metrics.frames.lengths import LengthWeights
from harness_plugins.metrics.frames.measures import frame_measures
from harness_plugins.metrics.frames.standard import Standard
from pytest import approx
from support import frames as plain
from support.commands import rows
from support.reference import treebank

import harness
from harness.study.choices import Choice
from harness.testing.toys import ToyCorpus, ToyModel, ToyParser


def flat(name, *relations):
    """A verb called `name` and a noun for each relation, so one frame: `root: VERB ...`."""
    return [(name, "VERB", 0, "root"), *(("it", "NOUN", 1, each) for each in relations)]


def many(count, name, *relations):
    return [flat(f"{name}{number}", *relations) for number in range(count)]


# Distinct sentences: 60 of two words and 40 of three. `nsubj` alone is in too few to be known.
INPUT = [
    *many(58, "a", "obj"),
    *many(2, "b", "nsubj"),
    *many(30, "c", "obj", "obl"),
    *many(10, "d", "iobj", "obj"),
    *many(5, "a", "obj"),
]
SAMPLE = [
    *many(15, "e", "obj"),
    *many(5, "f", "nsubj"),
    *many(20, "g", "obj", "obl"),
    *many(20, "h", "obl", "obj"),
    *many(9, "i", "obj", "obj", "obj"),  # new, but too long to be judged
    *many(10, "d", "iobj", "obj"),  # copies, whose frame adds nothing to the range
    *many(5, "F", "nsubj"),  # repeats
]


def measured(sample, input=INPUT, held_out=None):
    standard = Standard.of(treebank(input), held_out and treebank(held_out), known_from=3)
    return frame_measures(treebank(sample), standard)


def random_tree(rng):
    length = min(rng.randint(1, 7), rng.randint(2, 7))
    order = rng.sample(range(1, length + 1), length)
    heads = {word: rng.choice(order[:done]) if done else 0 for done, word in enumerate(order)}
    relations = ["obj", "obj", "nsubj", "nsubj", "det", "discourse"]
    return [
        (rng.choice("aAbcde!"), rng.choice("NV"), heads[word], rng.choice(relations))
        for word in sorted(heads)
    ]


def test_compare_gives_a_case_worked_by_hand(cli, tmp_path):
    for name, trees in {"a.conllu": INPUT, "b.conllu": SAMPLE}.items():
        (tmp_path / name).write_text("".join(harness.conllu_blocks(treebank(trees))), "utf-8")
    found = json.loads(
        cli("compare", "a.conllu", "b.conllu", "--metric", "frames", "--json").stdout
    )
    assert found["well_formed"] == approx(0.6 * 15 / 20 + 0.4 * 20 / 40)
    assert found["range"] == approx((58 + 2 + 30) / 100)
    assert found["new_sentences"] == 69

    copy = json.loads(cli("compare", "a.conllu", "a.conllu", "--metric", "frames", "--json").stdout)
    assert (copy["well_formed"], copy["range"], copy["new_sentences"]) == (None, None, 0)
    assert "under 30 sentences that the input lacks" in copy["undefined"]["well_formed"]


def test_the_new_held_out_sentences_weight_the_lengths_if_there_are_enough():
    held_out = [*many(30, "j", "obj"), *many(70, "k", "obj", "obj"), *many(50, "a", "obj")]
    assert measured(SAMPLE, held_out=held_out)["well_formed"] == approx(0.3 * 0.75 + 0.7 * 0.5)
    assert measured(SAMPLE, held_out=held_out[1:])["well_formed"] == approx(0.65)


def test_short_sentences_cannot_stand_for_long_ones():
    short = many(200, "e", "obj")
    assert str(measured(short)["well_formed"]) == "the sample has no new sentence of 3 words"
    assert measured(short)["range"] == approx(0.58)
    assert "too few" in str(measured(short + many(2, "g", "obj", "obl"))["well_formed"])


def test_rare_lengths_are_pooled_and_the_extremes_left_out():
    counts = {1: 240, 2: 300, 3: 10, 4: 200, 6: 180, 7: 25, 30: 45}
    weights = LengthWeights.of([*Counter(counts).elements()], "")
    assert {str(band): band.weight * 715 for band in weights.bands} == approx(
        {"2": 300, "3 to 4": 210, "5 to 7": 205}
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_the_measures_equal_the_plain_reference(seed):
    rng = random.Random(seed)
    input, held_out, sample = ([random_tree(rng) for _ in range(n)] for n in (500, 2_000, 300))

    def distinct(trees, but=()):
        first = {plain.words_of(tree): tree for tree in reversed(trees)}
        return {
            words: {*plain.frames_of(t).values()} for words, t in first.items() if words not in but
        }

    heard, known = distinct(input), plain.known_frames(input)
    new, lengths = distinct(sample, heard), sorted(map(len, distinct(held_out, heard)))
    shortest, longest = (lengths[math.ceil(part * len(lengths)) - 1] for part in (0.25, 0.95))
    weights = Counter(length for length in lengths if shortest <= length <= longest)
    assert min(weights.values()) >= max(20, weights.total() / 20), "so that no lengths are pooled"
    well_formed = 0
    for length, count in weights.items():
        passes = [frames <= known for words, frames in new.items() if len(words) == length]
        well_formed += count / weights.total() * sum(passes) / len(passes)

    def spanned(without=None):
        said = set().union(*(frames for words, frames in new.items() if words != without))
        spans = [frames <= said for words, frames in heard.items() if len(words) in weights]
        return sum(spans) / len(spans)

    found, whole = measured(sample, input, held_out), spanned()
    assert (found["well_formed"], found["range"]) == approx((well_formed, whole))
    assert 0.05 < well_formed < 0.95
    margin = 1.96 * math.sqrt(sum((whole - spanned(words)) ** 2 for words in new))
    assert (found["range"].low, found["range"].high) == approx((whole - margin, whole + margin))


def test_the_interval_is_wilsons_where_the_lengths_are_as_weighted():
    sample = [*many(45, "e", "obj"), *many(15, "f", "obl"), *many(36, "g", "obj", "obl")]
    found = measured(sample + many(4, "h", "obl", "obj"))["well_formed"]
    assert (found, found.low, found.high) == approx((0.81, 0.7222, 0.8749), abs=1e-4)


def test_a_run_holds_every_size_to_the_largest_input(tmp_path):
    cell = {"corpus": ToyCorpus(size=2_000), "model": ToyModel(stages=2), "parser": ToyParser}
    run = harness.run(**cell, metric="frames", words=[1_000, 8_000], out=tmp_path, quiet=True)
    assert not run.failures

    def values(measure, **wanted):
        return [row["value"] for row in rows(tmp_path, measure=measure, **wanted)]

    small, large = values("well_formed", model="held-out")
    assert float(small) == float(large) == 1
    assert len(set(values("new_sentences", model="held-out"))) == 1
    assert all(float(each) < 0.7 for each in values("well_formed", model="shuffled"))
    assert values("range", model="parrot") == values("range", stage="2") == ["", ""]
    assert len(list(tmp_path.glob("comparisons/**/frames.svg"))) == 2


class Backwards(ToyModel):
    """Says `big the dog`."""

    def babble(self, snapshot, babbling):
        for sentence in ToyCorpus(size=5_000).sentences():
            yield re.sub(r"(\w+) (big|little|red|wet|sleepy)", r"\2 \1", sentence)


def test_the_table_names_a_learners_own_frames(tmp_path):
    cell = {"corpus": ToyCorpus, "model": Backwards(stages=1), "parser": ToyParser}
    run = harness.run(**cell, metric="frames", out=tmp_path, quiet=True)
    table = run.table("unseen-frames").set_index("frame")
    assert "obj: amod det NOUN" in table.index
    assert all(frame.endswith(": amod det NOUN") for frame in table.index)
    assert table["example"].str.contains(r"(?:big|little|red|wet|sleepy) \w+ \[\w+\]").all()
    assert table["sentences"].is_monotonic_decreasing
    assert (table["in held-out"] == 0).all()
    assert "says little here" not in (tmp_path / "report.html").read_text("utf-8")


def test_a_learners_colour_does_not_depend_on_the_order_of_naming(tmp_path):
    models = [Choice(Backwards, "b", {"stages": 1}), Choice(Backwards, "a", {"stages": 2})]
    figures = []
    for folder, named in ((tmp_path / "ba", models), (tmp_path / "ab", models[::-1])):
        cell = {"corpus": ToyCorpus, "model": named, "parser": ToyParser, "metric": "frames"}
        harness.run(**cell, out=folder, quiet=True)
        [file] = folder.glob("comparisons/**/frames.svg")
        figures.append(file.read_bytes())
    assert figures[0] == figures[1]


def test_the_report_warns_if_real_text_mostly_fails(tmp_path, blank_figures):
    cell = {"corpus": ToyCorpus, "model": ToyModel(stages=1), "parser": ToyParser}
    harness.run(**cell, metric="frames:known_from=10000", out=tmp_path, quiet=True)
    assert "says little here" in (tmp_path / "report.html").read_text("utf-8")
