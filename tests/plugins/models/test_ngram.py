import json
import math
from collections import Counter, defaultdict
from itertools import islice, product
from random import Random

import numpy as np
import pytest
from harness_plugins.models.ngram import Ngram
from harness_plugins.models.ngram.kneser_ney import KneserNey
from harness_plugins.models.ngram.language import Language
from harness_plugins.models.ngram.tokens import encode, join
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from support.portions import portions_of

import harness
from harness.helpers.text import clean, count_words

UNITS = ("words", "characters")
UNICODE = 0x110000


class Reference:
    """Interpolated Kneser–Ney as the textbook has it, in dictionaries."""

    def __init__(self, sentences, order, discount, base):
        self.order, self.base = order, base
        raw = Counter()
        for sentence in sentences:
            padded = ("<s>", *sentence, "</s>")
            for end in range(2, len(padded) + 1):
                raw.update(padded[start:end] for start in range(max(0, end - order), end))
        preceded = Counter(gram[1:] for gram in raw)
        counts = {g: n if len(g) == order or g[0] == "<s>" else preceded[g] for g, n in raw.items()}
        self.after = defaultdict(dict)
        for gram, count in counts.items():
            self.after[gram[:-1]][gram[-1]] = count
        self.discounts = {}
        for length in range(1, order + 1):
            n = Counter(count for gram, count in counts.items() if len(gram) == length)
            three = [discount] * 3 if discount else [0.5, 1, 1.5]
            if not discount and n[1] and n[2] and n[3] and n[4]:
                y = n[1] / (n[1] + 2 * n[2])
                found = [1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
                three = found if min(found) > 0 else three
            self.discounts[length] = [0, *three]

    def probability(self, context, token):
        lower = self.probability(context[1:], token) if context else self.base(token)
        counts, taken = self.after.get(context), self.discounts[len(context) + 1]
        if not counts:
            return lower
        freed = sum(taken[min(count, 3)] for count in counts.values())
        own = counts.get(token, 0)
        return (own - taken[min(own, 3)] + freed * lower) / sum(counts.values())

    def score(self, sentence):
        padded = ("<s>", *sentence, "</s>")
        return sum(
            math.log(self.probability(padded[max(0, i - self.order + 1) : i], padded[i]))
            for i in range(1, len(padded))
        )


def reference_scorer(sentences, unit, order, discount):
    if unit == "characters":
        return Reference(sentences, order, discount, lambda _: 1 / UNICODE).score
    types = {"", *(word for sentence in sentences for word in sentence.split())}
    spelling = reference_scorer(types, "characters", 4, None)
    words = Reference(
        [sentence.split() for sentence in sentences],
        order,
        discount,
        lambda word: math.exp(spelling("" if word == "</s>" else word)),
    )
    return lambda sentence: words.score(sentence.split())


def fit(sentences, unit="words", order=3, discount=None):
    return Language.fit(encode(sentences, unit), unit, order, discount)


def zipfian(count, seed=0):
    rng = Random(seed)
    words = ["".join(rng.choices("abdeiжλπ", k=rng.randint(1, 5))) for _ in range(400)]
    weights = [1 / rank for rank in range(1, 401)]
    return [" ".join(rng.choices(words, weights, k=rng.randint(1, 6))) for _ in range(count)]


def learn(model, sentences, validation, folder):
    words = sum(map(count_words, sentences))
    training = harness.Training(
        folder=folder, scratch=folder, sentences=sentences, validation=validation, words=words
    )
    return list(model.learn(training))


def texts(letters):
    sentence = st.lists(st.text(letters, min_size=1, max_size=2), min_size=1, max_size=5)
    return st.lists(sentence.map(" ".join), min_size=1, max_size=12)


@settings(max_examples=60)
@given(
    texts("abж"),
    texts("abжz"),
    st.sampled_from(UNITS),
    st.integers(1, 9),
    st.sampled_from([None, 0.3, 1.0]),
)
@portions_of(2)
def test_scores_equal_a_dictionary_reference(sentences, others, unit, order, discount):
    expected = map(reference_scorer(sentences, unit, order, discount), sentences + others)
    found = fit(sentences, unit, order, discount).score(sentences + others)
    assert found == pytest.approx(list(expected), rel=1e-10)


@pytest.mark.parametrize("unit", UNITS)
def test_estimated_discounts_equal_the_reference(unit):
    text = zipfian(1_550)
    language = fit(text[:1_500], unit, 4)
    assert language.ngrams.discounts[-1].tolist() != [0.5, 1, 1.5]
    expected = map(reference_scorer(text[:1_500], unit, 4, None), text[1_500:])
    assert language.score(text[1_500:]) == pytest.approx(list(expected), rel=1e-10)


@settings(max_examples=60)
@given(texts("abc"), st.integers(1, 6), st.lists(st.integers(-1, 4), max_size=6))
def test_probabilities_sum_to_one_in_any_context(sentences, order, context):
    types, stream = encode(sentences, "characters")
    ngrams = KneserNey.fit(stream, order)
    outcomes = [*range(len(types)), -1]
    for before in ([token if token < len(types) else -1 for token in context], stream[1:4]):
        streams = [np.array([0, *before, token]) for token in outcomes]
        base = np.full(len(streams[0]), -math.log(len(outcomes)))
        total = sum(math.exp(ngrams.log_probabilities(each, base)[-1]) for each in streams)
        assert total == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("context", ["", "a", "ab a", "bbbb", "a bbbb"])
def test_all_words_known_or_not_share_one_unit_of_probability(context):
    language = fit(["a b", "ab a", "b", "a ba b"])
    spellings = ["".join(each) for size in range(1, 13) for each in product("ab", repeat=size)]
    text = encode([context, *(f"{context} {word}" for word in spellings)], "words")
    starts = np.flatnonzero(text.stream == 0)[:-1]
    found = np.exp(language.score_tokens(text)[starts + len(context.split())]).sum()
    # What is missing belongs to the words with other letters.
    spelled = np.exp(language.spelling.score(["", *spellings])).sum()
    unknown = language.score_tokens(encode([f"{context} z"], "words"))[-2]
    left_to_spelling = math.exp(unknown - language.spelling.score(["z"])[0])
    assert found + left_to_spelling * (1 - spelled) == pytest.approx(1, abs=1e-9)
    assert 0.8 < found < 1


def test_an_unknown_word_costs_more_the_longer_it_is():
    scores = fit(zipfian(300)).score(["zz", "zzzz", "z" * 5_000])
    assert scores[0] > scores[1] > scores[2] > -math.inf


@given(st.lists(st.text(" .,«»(')-aé字ि。", max_size=12).map(clean)), st.sampled_from(UNITS))
def test_tokens_lose_nothing(sentences, unit):
    types, stream = encode(sentences, unit)
    parts = np.split(stream, np.flatnonzero(stream == 0))[1:-1]
    assert [join([types[token] for token in part[1:]], unit) for part in parts] == sentences


def test_a_word_is_the_same_beside_punctuation():
    types, stream = encode(["swims", "«swims»,", "swims.", "don't", "पानी।"], "words")
    assert (stream == types.index("swims")).sum() == 3
    assert {"don't", "पानी"} <= set(types)


@pytest.mark.parametrize(("unit", "order"), [("words", 1), ("words", 3), ("characters", 4)])
def test_babble_follows_the_scores(unit, order):
    # Every character is frequent, so that next to nothing is left for unseen ones.
    language = fit(zipfian(1_500), unit, order)
    draws = 50_000
    seen = Counter(islice(language.babble(np.random.default_rng(1), 500), draws))
    candidates = list(dict.fromkeys(zipfian(6_000)))
    expected = np.exp(language.score(candidates)) * draws
    counts = np.array([seen[sentence] for sentence in candidates])[expected > 5]
    expected = expected[expected > 5]
    assert len(counts) > 50
    rest = (draws - counts.sum(), draws - expected.sum())
    assert chisquare([*counts, rest[0]], [*expected, rest[1]]).pvalue > 0.001


def test_babble_attaches_punctuation_and_coins_words():
    sentences = [f"({sentence})." for sentence in zipfian(500)]
    babble = list(islice(fit(sentences).babble(np.random.default_rng(0), 200), 2_000))
    assert all(each.isprintable() for each in babble)
    assert sum(" )" in each or "( " in each for each in babble) < 20  # a coined word may be `)`
    assert sum(each.endswith(").") for each in babble) > 1_800
    assert set(encode(babble, "words").types) - set(encode(sentences, "words").types)


@pytest.mark.parametrize("unit", UNITS)
def test_a_stage_is_the_model_of_the_start_of_the_input(unit, tmp_path):
    text = zipfian(700)
    sentences, validation = text[:640], text[640:]
    model, job = Ngram(unit=unit, order=3), harness.Job(folder=tmp_path, scratch=tmp_path)
    snapshots = learn(model, sentences, validation, tmp_path)
    words = np.cumsum([len(sentence.split()) for sentence in sentences]).tolist()
    shares = [snapshot.words_seen / words[-1] for snapshot in snapshots]
    assert shares == pytest.approx([2.0**-power for power in range(6, -1, -1)], abs=0.003)
    assert snapshots[-1].loss < snapshots[3].loss < snapshots[0].loss
    for snapshot in snapshots[::3]:
        seen = sentences[: words.index(snapshot.words_seen) + 1]
        expected = list(map(reference_scorer(seen, unit, 3, None), validation))
        scores = model.score(snapshot.folder, validation, job)
        assert scores == pytest.approx(expected)
        assert model.score(snapshot.folder, validation[5:6], job) == scores[5:6]
        characters = len("\n".join(validation)) + 1
        assert snapshot.loss == pytest.approx(-sum(expected) / math.log(2) / characters)


def test_one_sentence_and_no_validation_text_are_enough(tmp_path):
    (snapshot,) = learn(Ngram(order=50), ["hi"], [], tmp_path)
    assert (snapshot.words_seen, snapshot.loss) == (1, None)
    assert Ngram().score(snapshot.folder, [], None) == []

    def babble(seed):
        babbling = harness.Babbling(
            folder=tmp_path, scratch=tmp_path, seed=seed, words=50, max_characters=20
        )
        return list(islice(Ngram().babble(snapshot.folder, babbling), 100))

    assert babble(1) == babble(1) != babble(2)
    assert Counter(babble(1)).most_common(1)[0][0] == "hi"


def test_a_damaged_or_newer_snapshot_is_refused(tmp_path):
    (snapshot,) = learn(Ngram(snapshots=1), zipfian(20), [], tmp_path)
    (snapshot.folder / "ngrams.safetensors").write_text("not a model")
    with pytest.raises(harness.HarnessError, match=r"ngrams\.safetensors: damaged"):
        Ngram().score(snapshot.folder, ["a"], None)
    (snapshot.folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(harness.HarnessError, match="Upgrade"):
        Ngram().score(snapshot.folder, ["a"], None)
