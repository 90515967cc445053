import statistics

from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import default_rng
from pytest import approx

from harness.helpers.text import count_words
from harness.testing import ToyCorpus
from harness.text.sampling import cuts_between_documents, draw, lots_by_document, lots_by_sentence


@settings(max_examples=50)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=80), st.integers(0, 99))
def test_documents_are_drawn_whole_and_in_their_order_and_cut_only_at_their_ends(labels, seed):
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    sentences = [(numbers[label], place) for place, label in enumerate(labels)]
    lots = lots_by_document(default_rng(seed), lambda each: each[0])
    drawn = draw(sentences, len(sentences), lots, lambda each: 1)
    documents = [document for document, _ in drawn]
    assert drawn == sorted(sentences, key=lambda each: (documents.index(each[0]), each[1]))
    if len(numbers) >= 3:
        first, second = cuts_between_documents(documents, [1] * len(drawn))
        parts = [set(documents[:first]), set(documents[first:second]), set(documents[second:])]
        assert all(parts)
        assert sum(map(len, parts)) == len(numbers)


@given(st.lists(st.integers(1, 9), max_size=400), st.integers(1, 1500), st.integers(0, 99))
def test_a_draw_is_without_replacement_and_as_full_as_can_be(lengths, words, seed):
    sentences = [" ".join([f"s{i}"] * length) for i, length in enumerate(lengths)]
    drawn = draw(sentences, words, lots_by_sentence(default_rng(seed)))
    assert len(set(drawn)) == len(drawn)
    assert min(words - 8, sum(lengths)) <= sum(map(count_words, drawn)) <= words


def test_a_limit_that_is_not_reached_changes_nothing():
    sentences = list(ToyCorpus().sentences())
    assert draw(sentences, None, lots_by_sentence(default_rng(0))) == draw(
        sentences, 10**6, lots_by_sentence(default_rng(0))
    )


def test_a_draw_is_uniform_over_a_long_corpus():
    drawn = [
        int(each)
        for each in draw(map(str, range(500_000)), 5_000, lots_by_sentence(default_rng(0)))
    ]
    assert statistics.quantiles(drawn, n=4) == approx([125_000, 250_000, 375_000], abs=12_000)
