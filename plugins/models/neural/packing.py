"""Laying sentences out for a network that reads each one on its own."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from .network import IGNORED, Batch, Span

Integers = NDArray[np.int64]

_WIDTH_MULTIPLE = 32  # few shapes, since oneDNN compiles its products anew for each
_SENTENCES_AT_ONCE = 20_000  # a tokenizer's answer takes a kilobyte for each


def recalled(context: int) -> int:
    """How many tokens a full context keeps, behind the start mark, in order to go on."""
    return context // 2


def spans_within(tokens: list[int], context: int) -> Iterator[Span]:
    """Overlapping spans that fit the context, and between them predict each token once."""
    yield Span(tokens[: context + 1])
    kept = recalled(context)
    for first in range(context + 1, len(tokens), context - kept):
        yield Span([tokens[0], *tokens[first - kept : first + context - kept]], kept + 1)


class EncodedText:
    """A text's spans. Each distinct sentence is encoded once, however many epochs read it."""

    def __init__(
        self, sentences: Sequence[str], spans_of: Callable[[Sequence[str]], list[list[Span]]]
    ) -> None:
        numbers: dict[str, int] = {}
        self._numbers = np.array([numbers.setdefault(each, len(numbers)) for each in sentences])
        distinct = list(numbers)
        span_counts: list[int] = []
        lengths: list[int] = []
        given: list[int] = []
        tokens = []
        for start in range(0, len(distinct), _SENTENCES_AT_ONCE):
            by_sentence = spans_of(distinct[start : start + _SENTENCES_AT_ONCE])
            span_counts += map(len, by_sentence)
            spans = list(chain.from_iterable(by_sentence))
            lengths += [len(span.tokens) for span in spans]
            given += [span.given for span in spans]
            tokens.append(np.fromiter(chain.from_iterable(s.tokens for s in spans), np.int32))
        self._tokens = np.concatenate(tokens)
        self._span_counts, self._given = np.array(span_counts), np.array(given)
        self._first_spans, self._first_tokens = _starts(span_counts), _starts(lengths)
        self._lengths = np.array(lengths) - 1  # the last token is predicted, but not read

    def batches(
        self, order: Integers, size: int, share_rows: bool, rows_multiple: int = 1
    ) -> list[Batch]:
        """The sentences in that order, `size` spans to a batch, padded with start marks.

        A batch's rows fit its longest span. Sharing rows saves the padding. Batches of equal
        lengths would too, but each would pull the network towards its own length.
        """
        numbers = self._numbers[order]
        spans = _ranges(self._first_spans[numbers], self._span_counts[numbers])
        batch = np.arange(len(spans)) // size
        spans = spans[np.lexsort((-self._lengths[spans], batch))]  # longest first in each batch
        lengths = self._lengths[spans]
        widths = lengths[::size]
        if share_rows:
            widths = _rounded_up(widths, _WIDTH_MULTIPLE)
            rows, columns = _first_fit(lengths, widths, min(size, len(spans)))
        else:
            rows, columns = np.arange(len(spans)) % size, np.zeros_like(spans)
        heights = np.maximum.reduceat(rows, np.arange(0, len(spans), size)) + 1
        areas = _rounded_up(heights, rows_multiple) * widths
        places = _starts(areas)[batch] + rows * widths[batch] + columns
        read, targets = (
            torch.from_numpy(each).split(areas.tolist())
            for each in self._written_at(spans, places, areas.sum())
        )
        return [
            (own_read.view(-1, width), own_targets.view(-1, width))
            for own_read, own_targets, width in zip(read, targets, widths.tolist(), strict=True)
        ]

    def _written_at(self, spans: Integers, places: Integers, room: int) -> tuple[Integers, ...]:
        """The tokens to read and their targets, each in one long row."""
        start_mark, lengths = self._tokens[0], self._lengths[spans]
        read, targets = np.full(room, start_mark, np.int64), np.full(room, IGNORED, np.int64)
        sources, filled = _ranges(self._first_tokens[spans], lengths), _ranges(places, lengths)
        read[filled], targets[filled] = self._tokens[sources], self._tokens[sources + 1]
        targets[_ranges(places, self._given[spans] - 1)] = IGNORED
        return read, targets


def _first_fit(lengths: Integers, widths: Integers, size: int) -> tuple[Integers, Integers]:
    """Each span's row and column: the first place with room. All batches are filled in step."""
    table = np.pad(lengths, (0, -len(lengths) % size)).reshape(-1, size)  # [batches, spans]
    filled, rows, columns = np.zeros((3, *table.shape), np.int64)
    batches, rows_begun = np.arange(len(table)), 0
    for turn, length in enumerate(table.T):
        row = (filled[:, : rows_begun + 1] <= (widths - length)[:, None]).argmax(axis=1)
        rows[:, turn], columns[:, turn] = row, filled[batches, row]
        filled[batches, row] += length
        rows_begun = max(rows_begun, row.max() + 1)
    return rows.ravel()[: len(lengths)], columns.ravel()[: len(lengths)]


def _starts(lengths: Integers | list[int]) -> Integers:
    """Where each piece starts, if they are laid end to end."""
    starts: Integers = np.cumsum(lengths) - lengths
    return starts


def _ranges(starts: Integers, lengths: Integers) -> Integers:
    """Each `range(start, start + length)`, end to end."""
    return np.repeat(starts - _starts(lengths), lengths) + np.arange(lengths.sum())


def _rounded_up(numbers: Integers, multiple: int) -> Integers:
    return numbers + -numbers % multiple
