"""The loops that neural models share, against plain versions."""

import math
from collections import Counter
from itertools import count, cycle, islice

import numpy as np
import pytest
import torch
from harness_plugins.models.neural.batching import Batching, sure_ends
from harness_plugins.models.neural.optimizers import Muon
from harness_plugins.models.neural.sampling import WAITING, sample_sentences
from harness_plugins.models.neural.spans import EncodedText
from harness_plugins.models.neural.trees import visible
from harness_plugins.models.transformer.network import new_network
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

MARK = 7


SENTENCES = st.lists(st.text("ab.", max_size=8) | st.just("ab" * 45), min_size=1, max_size=30)


def encoded(sentences, context=512):
    return EncodedText(sentences, lambda some: [[MARK, *s.encode(), MARK] for s in some], context)


def lessons_in(batches, shares_rows=True):
    """How often each token is predicted after each context, as a network would see them."""
    lessons = Counter()
    for (tokens, last_below), wanted in batches:
        width = tokens.shape[1]
        sees = visible(last_below) if shares_rows else torch.ones(len(tokens), width, width).tril()
        for place, target, weight in wanted.T.tolist():
            row, column = divmod(place, width)
            lessons[*tokens[row][sees[row, column].bool()].tolist(), target] += weight
    return +lessons


def plain_lessons(sentences, context):
    """A full context goes on from the start mark and its last half."""
    lessons = Counter()
    for sentence in sentences:
        read = [MARK]
        for token in [*sentence.encode(), MARK]:
            if len(read) > context:
                read = [MARK, *read[-(context // 2) :]]
            read.append(token)
            lessons[*read] += 1
    return lessons


@settings(max_examples=60)
@given(
    sentences=SENTENCES,
    size=st.integers(1, 12),
    context=st.sampled_from([4, 9, 40, 512]),
    shares_rows=st.booleans(),
    is_replayed=st.booleans(),
)
def test_an_epoch_predicts_each_token_once_from_its_own_context(
    sentences, size, context, shares_rows, is_replayed
):
    text = encoded(sentences, context)
    order = text.spans_of(np.random.default_rng(0).permutation(text.ranks))
    batches = Batching(size, shares_rows, is_replayed).batches(text.spans, order)
    assert len(batches) == math.ceil(len(order) / size)
    assert lessons_in(batches, shares_rows) == plain_lessons(sentences, context)


def test_a_shared_beginning_is_read_once():
    text = encoded(["abc", "b", "abd", "abc"])
    [((tokens, _), _)] = Batching(4, True, False).batches(text.spans, text.spans_of(text.ranks))
    assert bytes(tokens[tokens > 0].tolist()) == bytes([MARK]) + b"abcdb"


def test_a_few_sure_ends_count_for_all_and_other_ends_are_kept():
    sentences = [f"{number}." for number in range(80)] + ["1", "2", "23"]
    text = encoded(sentences)
    order, sure = text.spans_of(text.ranks), sure_ends(text.spans, MARK)
    found = lessons_in(Batching(16, True, False).batches(text.spans, order, sure))
    expected = plain_lessons(sentences, 512)
    after_stop = {lesson for lesson in expected if lesson[-2] == ord(".")}
    assert [found[lesson] for lesson in after_stop if lesson in found] == [8] * 10
    assert all(found[lesson] == expected[lesson] for lesson in expected.keys() - after_stop)


@settings(max_examples=40)
@given(
    scripts=st.lists(
        st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1, max_size=4),
        min_size=1,
        max_size=5,
    ),
    steps_at_once=st.integers(1, 8),
)
def test_sentences_come_in_the_order_in_which_they_were_begun(scripts, steps_at_once):
    """Each stream repeats its script, of steps to wait and tokens to write."""
    fresh, streams, begun = count(MARK + 1), [], []
    for number, script in enumerate(scripts):
        written = []
        for waits, length in islice(cycle(script), 600):
            sentence = list(islice(fresh, length))
            begun.append((len(written), number, sentence))
            written += [WAITING] * waits + sentence + [MARK]
        streams.append(iter(written))

    def advance(tokens, draw):
        return torch.tensor([next(stream) for stream in streams])

    said = sample_sentences(advance, MARK, len(streams), 99, 1, torch.device("cpu"), steps_at_once)
    assert list(islice(said, 30)) == [sentence for *_, sentence in sorted(begun)[:30]]


@pytest.mark.parametrize("shape", [(64, 16), (16, 64)])
@pytest.mark.parametrize("size", [1e-5, 1, 1e4])
def test_muon_moves_about_equally_far_in_every_direction(shape, size):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    matrix = nn.Parameter(torch.zeros(shape))
    matrix.grad = left * torch.logspace(0, -1.7, 16) * size @ right
    Muon([matrix], lr=1 / (0.2 * 8), decay=0, dtype=torch.float32).step()
    moved = (left.T @ -matrix.detach() @ right.T).diagonal()
    assert moved.min() > 0.7 and moved.max() < 1.3


def test_muon_steps_alike_in_the_stacks_that_a_graph_uses():
    def after_steps(rate):
        torch.manual_seed(0)
        matrices = [nn.Parameter(torch.randn(shape)) for shape in [(9, 4), (4, 9), (9, 4), (5, 5)]]
        muon = Muon(matrices, lr=rate, decay=0.5, dtype=torch.float32)
        for _ in range(3):
            for number, matrix in enumerate(matrices):
                matrix.grad = torch.randn_like(matrix) * 10**number
            muon.step()
        return matrices

    torch.testing.assert_close(after_steps(torch.tensor(0.1)), after_steps(0.1), atol=1e-4, rtol=0)


def test_a_token_that_is_seldom_seen_is_no_sure_end():
    assert not sure_ends(encoded(["ab", "ac", "ac"]).spans, MARK).any()


def test_an_input_that_keeps_its_order_keeps_every_end():
    sentences = ["a.", "a?"] * 64
    network = new_network(sentences, None, hidden=8, layers=1, heads=1, dropout=0, context=8)
    lessons = lessons_in(network.epochs(sentences, 16)(None))
    assert [count for lesson, count in lessons.items() if lesson[-1] == network.end] == [64, 64]
