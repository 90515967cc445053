import gzip
import json
import math
from collections import Counter
from itertools import combinations, count, product
from statistics import fmean

import pytest
from harness_plugins.metrics.acceptability import Acceptability
from harness_plugins.metrics.loss import Loss
from harness_plugins.metrics.novelty import Novelty
from harness_plugins.metrics.novelty.catenae import novel_catenae
from harness_plugins.metrics.productivity import Productivity
from harness_plugins.models.ngram import Ngram
from harness_plugins.pairs.reading import read_pairs
from hypothesis import given, settings
from hypothesis import strategies as st
from support.portions import portions_of

import harness
from harness import HarnessError, Undefined
from harness.helpers.text import Conventions
from harness.text.storage import save_text, table_of_sentences


class Mute(harness.Model):
    """Cannot score."""

    def learn(self, training):
        yield harness.Snapshot(training.new_folder(), training.words)

    def babble(self, snapshot, babbling):
        while True:
            yield "the zib zob."


class Scorer:
    gives_probabilities = True

    def __init__(self, score_of):
        self.score = lambda snapshot, sentences, job: [score_of(each) for each in sentences]


class Chain(harness.Parser):
    """Each word hangs from the next, and the word after an article is a noun."""

    def parse(self, sentences, job):
        for sentence in sentences:
            forms = sentence.rstrip(".?!").split()
            yield [
                harness.Word(
                    form,
                    "NOUN" if before in ("a", "the") else "X",
                    (place + 1) % (len(forms) + 1),
                    "det" if form in ("a", "the") else "obj",
                )
                for place, (before, form) in enumerate(zip(["", *forms], forms, strict=False), 1)
            ]


class Bench:
    """Runs a metric on texts and trees, as the core would."""

    def __init__(self, folder):
        self.folders = (folder / str(number) for number in count())

    def folder(self):
        (folder := next(self.folders)).mkdir()
        return folder

    def job(self):
        return harness.Job(folder=self.folder(), scratch=self.folder())

    def sample(self, cls=harness.Sample, model=None, trees=None, **texts):
        folders = {
            need: self.folder() for need in (*texts, "snapshot", "treebank", "constructicon")
        }
        for need, sentences in texts.items():
            save_text(folders[need], table_of_sentences(sentences))
        if trees is not None:
            trees.save(folders["treebank"])
            harness.Constructicon(trees).save(folders["constructicon"])
        return cls(job=self.job(), folders=folders, model=model)

    def prepare(self, metric, trees=None, **texts):
        input = self.sample(harness.Input, trees=trees, **{"validation": [], "test": [], **texts})
        found = metric.prepare(input, input.job) or harness.Findings()
        found.save(input.job.folder)
        input.folders["kept"] = input.job.folder
        return input, found


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("metrics"))


def treebank(sentences):
    """From rows of form, part of speech, features, head and relation."""
    blocks = (
        "".join(
            f"{place}\t{form}\t_\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_\n"
            for place, (form, upos, feats, head, relation) in enumerate(rows, 1)
        )
        for rows in sentences
    )
    return harness.parse_conllu("\n".join(blocks))


def stars(sentences):
    """Trees in which every word hangs from the first."""
    return treebank(
        [(form, "X", "_", min(place, 1), "obj") for place, form in enumerate(sentence.split())]
        for sentence in sentences
    )


def phrases(text, number="Number=Sing"):
    def rows(determiner, noun):
        feats = "Number=Plur" if noun.endswith("s") and number != "_" else number
        return [(determiner, "DET", "_", 2, "det"), (noun, "NOUN", feats, 0, "root")]

    return treebank(rows(*phrase.split()) for phrase in text.split(","))


# novelty

WORDS = st.lists(st.sampled_from(["a", "b", "ж", "字"]), min_size=1, max_size=7)
TEXTS = st.lists(WORDS.map(" ".join), min_size=1, max_size=8)


def ngrams(sentences, n):
    return [tuple(w[i : i + n]) for w in map(str.split, sentences) for i in range(len(w) - n + 1)]


def star_catenae(sentences):
    return [
        (head, *others)
        for head, *rest in map(str.split, sentences)
        for size in range(1, 5)
        for others in combinations(rest, size)
    ]


@settings(max_examples=40)
@given(TEXTS, TEXTS, TEXTS)
@portions_of(2)
def test_novelty_equals_a_count_with_sets(bench, known, held_out, new):
    new = [*new, known[0]]
    input, _ = bench.prepare(Novelty(), stars(known), text=known, test=held_out)
    found = Novelty().measure(bench.sample(trees=stars(new), text=new), input)
    cases = {f"novel_{n}grams": (ngrams(new, n), ngrams(known, n)) for n in range(2, 6)} | {
        "novel_sentences": (new, known),
        "novel_words": (ngrams(new, 1), ngrams(known, 1)),
        "words_outside_corpus": (ngrams(new, 1), ngrams(known + held_out, 1)),
        "novel_catenae": (star_catenae(new), star_catenae(known)),
    }
    assert found.keys() == cases.keys()
    for measure, (items, old) in cases.items():
        if items:
            assert found[measure] == pytest.approx(fmean(item not in old for item in items))
        else:
            assert isinstance(found[measure], Undefined)


def test_case_and_punctuation_make_nothing_new(bench):
    input, _ = bench.prepare(Novelty(), stars(["a"]), text=["Él no va.", "don't go", "पानी।"])
    new = ["¿él, no — va?", "dont go", "पानी", "पान"]
    found = Novelty().measure(bench.sample(trees=stars(["a"]), text=new), input)
    assert (found["novel_sentences"], found["novel_words"]) == (2 / 4, 2 / 7)
    assert (found["novel_2grams"], found["novel_3grams"]) == (1 / 3, 0)


def test_a_catena_below_the_least_frequency_is_not_new():
    rules = harness.Rules(min_frequency=21)
    sample, input = (harness.Constructicon(stars(t), rules) for t in (["a b", "a c"], ["a b"]))
    assert novel_catenae(sample, input) == 0.5


# productivity


def test_overlap_counts_singular_nouns_with_both_classes(bench):
    trees = phrases("a dog,The Dog,an egg,a egg,the cup,the cats,a cats,this cup,this pen")
    input, prepared = bench.prepare(Productivity(), trees)
    found = Productivity().measure(bench.sample(trees=trees), input)
    assert (found["overlap"], found["nouns"], found["determiner_noun_pairs"]) == (1 / 3, 3, 5)
    expected = 0
    for draws in product("at", repeat=5):
        chance = math.prod(3 / 5 if draw == "a" else 2 / 5 for draw in draws)
        expected += chance * ((draws[0] != draws[1]) + (draws[2] != draws[3])) / 3
    assert found["expected_overlap"] == pytest.approx(expected)
    assert not prepared.statements


def test_a_parser_without_number_is_said_to_be_one(bench):
    trees = phrases("a dog,the cats,a cats", number="_")
    input, prepared = bench.prepare(Productivity(), trees)
    assert Productivity().measure(bench.sample(trees=trees), input)["overlap"] == 1 / 2
    assert "no grammatical number" in prepared.statements[0]
    assert input.numbers["singular_only"] == 0


def test_another_language_needs_its_own_classes(bench):
    trees = phrases("a casa,uma casa,o gato," * 50 + "the end")
    input, _ = bench.prepare(Productivity(), trees)
    with pytest.raises(Undefined, match="first_class="):
        Productivity().measure(bench.sample(trees=trees), input)
    metric = Productivity(first_class="Um,Uma", second_class="o,a")
    input, _ = bench.prepare(metric, trees)
    assert metric.measure(bench.sample(trees=trees), input)["overlap"] == 1 / 2
    none = metric.measure(bench.sample(trees=stars(["gato"])), input)
    assert isinstance(none["overlap"], Undefined)
    with pytest.raises(HarnessError, match="the is in both classes"):
        Productivity.checked({"first_class": "a,the"}, "productivity")


# loss


def test_a_uniform_model_of_32_characters_loses_5_bits(bench):
    input, _ = bench.prepare(Loss(), text=["c", "d"], test=["ab 字.", "c"])
    uniform = bench.sample(model=Scorer(lambda sentence: (len(sentence) + 1) * -math.log(32)))
    expected = {"bits_per_character": 5, "bits_per_word": 40 / 3}
    expected |= {"share_in_input": 1 / 2, "bits_per_character_unseen": 5}
    assert Loss().measure(uniform, input).numbers == pytest.approx(expected)
    with pytest.raises(Undefined, match="no finite score"):
        Loss().measure(bench.sample(model=Scorer(lambda _: -math.inf)), input)


def test_loss_is_also_given_without_the_sentences_that_the_input_holds(bench):
    input, _ = bench.prepare(Loss(), text=["abc"], test=["abc", "abc", "abc", "xyz"])
    memoriser = bench.sample(model=Scorer(lambda each: 0 if each == "abc" else -8 * math.log(2)))
    found = Loss().measure(memoriser, input).numbers
    assert found["share_in_input"] == 3 / 4
    assert found["bits_per_character"] == pytest.approx(8 / 16)
    assert found["bits_per_character_unseen"] == pytest.approx(8 / 4)


# acceptability


def blimp(*pairs):
    keys = ("UID", "sentence_good", "sentence_bad")
    return "".join(json.dumps(dict(zip(keys, pair, strict=True))) + "\n" for pair in pairs)


def accuracy(bench, pairs, score_of, known=("a b.",), **options):
    (path := bench.folder() / "pairs.jsonl").write_text(blimp(*pairs))
    metric = Acceptability(pairs=path, **options).ready()
    input, prepared = bench.prepare(metric, text=known)
    found = metric.measure(bench.sample(model=Scorer(score_of)), input)
    return {**prepared.numbers, **found.numbers}


def test_accuracy_is_the_mean_of_paradigms_and_a_tie_is_half(bench):
    pairs = [
        ("x", "a", "a a"),
        ("x", "b b", "b"),
        ("x", "a", "b b"),
        ("x", "a", "b"),
        ("y", "a", "z z"),
    ]
    found = accuracy(bench, pairs, lambda sentence: -len(sentence))
    assert (found["accuracy_x"], found["accuracy_y"]) == (2.5 / 4, 1)
    assert found["accuracy"] == (2.5 / 4 + 1) / 2
    assert (found["pairs"], found["share_tied"], found["share_in_vocabulary"]) == (5, 0.2, 0.8)
    assert (found["margin_x"], found["margin_y"], found["margin"]) == (2 / 4, 2, 1.25)
    found = accuracy(bench, pairs, lambda each: -len(each), within_vocabulary=True, per_paradigm=2)
    assert (found["pairs"], found["accuracy"], "accuracy_y" in found) == (2, 0.5, False)
    with pytest.raises(Undefined, match="vocabulary"):
        accuracy(bench, pairs[-1:], len, within_vocabulary=True)
    with pytest.raises(Undefined, match="not a number"):
        accuracy(bench, pairs, lambda _: math.nan)


@pytest.mark.parametrize("pair", [("x", "a b", "b a"), ("x", "b a", "a b")])
@pytest.mark.parametrize("score", [-3.0, -math.inf])
def test_one_score_for_all_is_chance_whichever_comes_first(bench, pair, score):
    assert accuracy(bench, [pair], lambda _: score)["accuracy"] == 0.5


def test_the_model_sees_the_inputs_conventions_unless_told_otherwise(bench):
    for options, expected in (({}, ["a b.", "b a."]), ({"as_written": True}, ["A b .", "B a ."])):
        seen = []
        pairs = [("x", "A b .", "B a .")]
        accuracy(bench, pairs, lambda each, seen=seen: seen.append(each) or 0, **options)
        assert seen == expected


SPOKEN = ["the dog saw Sue.", "I think I will.", "Sue didn't.", "will you?", "you can."]


@pytest.mark.parametrize(
    ("input", "sentence", "expected"),
    [
        (SPOKEN, "The dog didn’t.", "the dog didn't."),
        (SPOKEN, "Sue can.", "Sue can."),
        (SPOKEN, "I can.", "I can."),
        (SPOKEN, "Will Sue?", "will Sue?"),
        (SPOKEN, "Derek can.", "Derek can."),
        (SPOKEN, "Actors can.", "actors can."),
        (["The dog ran."], "élan won.", "Élan won."),
        (["sue ran"], "Did Sue run?", "did sue run"),
        (["Sue did n't .", "it 's here ."], "Sue's dog didn't, Al.", "Sue 's dog did n't , Al ."),
        (["Il dort.", "Il mange.", "Tu dors ?"], "Il dort? Oui.", "Il dort ? Oui."),
        (["他来了。"], "她来了。", "她来了。"),
    ],
)
def test_pairs_are_written_as_the_input_is(input, sentence, expected):
    assert Conventions(input, [sentence, "Some actors saw Derek."]).adapt(sentence) == expected


def test_a_folder_of_both_formats_is_read(tmp_path):
    (tmp_path / "v1.2.txt").write_bytes(
        "\ufeffhe go .\r\nhe goes .\r\n\r\nél vas\r\nél va".encode()
    )
    (tmp_path / "a.JSONL.gz").write_bytes(gzip.compress(blimp(("uid", "x  y", "y x")).encode()))
    (tmp_path / "b.jsonl").write_text('\n{"sentence_bad": "no", "sentence_good": "yes"}')
    (tmp_path / "README.txt").write_text("About\nthese pairs")
    (tmp_path / "._b.jsonl").write_bytes(b"\xff\x00")
    assert read_pairs(tmp_path) == [
        ("uid", "x y", "y x"),
        ("b", "yes", "no"),
        ("v1.2", "he goes .", "he go ."),
        ("v1.2", "él va", "él vas"),
    ]


GOOD_LINE = blimp(("x", "a", "b"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.jsonl", GOOD_LINE + '\n{"sentence_good": "a', "line 3: not a JSON object"),
        ("p.json", f"[{GOOD_LINE.strip()}]", "line 1: not a JSON object"),
        ("p.txt", "Pairs\n" + GOOD_LINE, "line 1: not a JSON object"),
        ("p.jsonl", GOOD_LINE + '{"sentence_good": "a"}', "line 2: sentence_bad is missing"),
        ("p.jsonl", blimp(("x", 3, "b")), "line 1: sentence_good holds no sentence"),
        ("p.txt", "a\nb\nc\n", "line 3: this sentence has no partner"),
        ("p.txt", "a\nb\n\nc\n\nd\ne\n\nf\n", "line 4: this sentence has no partner"),
        ("p.txt", "a\tb\nc\td\n", "line 1: holds columns"),
        ("p.csv", "a,b\nc,d\n", "no columns named sentence_good"),
        ("p.txt", "\n", "no pairs"),
    ],
)
def test_bad_pairs_are_refused_before_any_work(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(HarnessError, match=f"{name}[,:] {message}"):
        Acceptability(pairs=tmp_path / name).ready()


def test_pairs_joined_end_to_end_are_read(tmp_path):
    line = '\ufeff{"sentence_good": "a\tb", "sentence_bad": "b a"}\n'
    (tmp_path / "p.jsonl").write_text(line * 2, "utf-8")
    assert read_pairs(tmp_path) == [("p", "a b", "b a")] * 2


def test_a_folder_with_no_pairs_or_two_of_one_name_is_refused(tmp_path):
    with pytest.raises(HarnessError, match="holds no"):
        read_pairs(tmp_path)
    for vocabulary in ("small", "large"):
        (tmp_path / vocabulary).mkdir()
        (tmp_path / vocabulary / "case.txt").write_text("a\nb\n")
    with pytest.raises(HarnessError, match="same name"):
        read_pairs(tmp_path)


def test_all_of_blimp_is_read(shared):
    paradigms = Counter(pair.paradigm for pair in read_pairs(shared / "data/benchmarks/blimp"))
    assert list(paradigms.values()) == [1_000] * 67


def test_a_corpus_without_pairs_says_how_to_give_them(bench):
    input, _ = bench.prepare(Acceptability(), text=["a"])
    with pytest.raises(harness.NotApplicable, match="pairs=PATH"):
        Acceptability().measure(bench.sample(model=Scorer(len)), input)


def test_the_four_metrics_in_a_run(tmp_path):
    run = harness.run(
        corpus=["demo:size=8000"],
        model=[Ngram(snapshots=2), Mute],
        parser=[Chain],
        metric=["novelty", "productivity", "acceptability", "loss"],
        out=tmp_path / "run",
        jobs=1,
        quiet=True,
    )
    assert not run.failures
    rows = {(row["model"].split(":")[0], row["stage"], row["measure"]): row for row in run.rows}
    value = {key: row["value"] for key, row in rows.items()}
    assert value["parrot", None, "novel_sentences"] == value["parrot", None, "novel_catenae"] == 0
    assert value["held-out", None, "words_outside_corpus"] == 0
    assert value["shuffled", None, "novel_3grams"] > value["held-out", None, "novel_3grams"] > 0
    assert value["mute", 1, "words_outside_corpus"] == pytest.approx(2 / 3, abs=0.01)
    assert value["mute", 1, "overlap"] == 0 < value["held-out", None, "overlap"]
    assert value["ngram", 2, "bits_per_character"] < value["ngram", 1, "bits_per_character"]
    assert value["ngram", 2, "accuracy_word_order"] > 0.9
    for measure in ("accuracy", "bits_per_character"):
        assert rows["mute", 1, measure]["note"] == "n/a: mute cannot score sentences"
        assert rows["parrot", None, measure]["note"] == "n/a: a control has no model"
    table = run.table("acceptability").set_index("paradigm")
    assert table.loc["word_order", "stage 2*"] == value["ngram", 2, "accuracy_word_order"]
    assert table.loc["word_order", "pairs"] == 200
