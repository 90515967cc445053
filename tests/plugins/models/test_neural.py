"""The loops that neural models share, against plain versions."""

from itertools import chain, count, cycle, islice

import numpy as np
import pytest
import torch
from harness_plugins.models.neural.network import IGNORED
from harness_plugins.models.neural.optimizers import Muon
from harness_plugins.models.neural.packing import EncodedText, spans_within
from harness_plugins.models.neural.sampling import WAITING, sample_sentences
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

MARK = 7


def plain_batch(spans, share_rows, rows_multiple):
    """Longest first, each span goes into the first row that has room for it."""
    spans = sorted(spans, key=lambda span: -len(span.tokens))
    width = len(spans[0].tokens) - 1
    if share_rows:
        width += -width % 32
    rows = []
    for tokens, known in spans:
        with_room = [row for row in rows if len(row) + len(tokens) - 1 <= width]
        if not (share_rows and with_room):
            rows.append([])
            with_room = rows[-1:]
        with_room[0] += zip(tokens[:-1], [IGNORED] * (known - 1) + tokens[known:], strict=True)
    rows += [[]] * (-len(rows) % rows_multiple)
    return [row + [(MARK, IGNORED)] * (width - len(row)) for row in rows]


@settings(max_examples=60)
@given(
    sentences=st.lists(st.text("ab", max_size=50) | st.just("a" * 45), min_size=1, max_size=30),
    size=st.integers(1, 12),
    context=st.sampled_from([4, 9, 40, 512]),
    share_rows=st.booleans(),
    rows_multiple=st.sampled_from([1, 8]),
)
def test_batches_are_packed_as_by_a_plain_loop(sentences, size, context, share_rows, rows_multiple):
    def spans_of(some):
        return [list(spans_within([MARK, *each.encode(), MARK], context)) for each in some]

    order = np.random.default_rng(0).permutation(len(sentences))
    batches = EncodedText(sentences, spans_of).batches(order, size, share_rows, rows_multiple)
    spans = list(chain.from_iterable(spans_of([sentences[i] for i in order])))
    groups = [spans[start : start + size] for start in range(0, len(spans), size)]
    for batch, group in zip(batches, groups, strict=True):
        expected = torch.tensor(plain_batch(group, share_rows, rows_multiple))
        assert torch.equal(torch.stack(batch, dim=2), expected)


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
