"""Laying sentences out for a network that reads each one on its own."""

from collections.abc import Iterator, Sequence

import torch

from .network import IGNORED, Batch, Span

_WIDTH_MULTIPLE = 32  # few shapes, since oneDNN compiles its products anew for each


def recalled(context: int) -> int:
    """How many tokens a full context keeps, behind the start mark, in order to go on."""
    return context // 2


def spans_within(tokens: list[int], context: int) -> Iterator[Span]:
    """Overlapping spans that fit the context, and between them predict each token once."""
    yield Span(tokens[: context + 1])
    kept = recalled(context)
    for first in range(context + 1, len(tokens), context - kept):
        yield Span([tokens[0], *tokens[first - kept : first + context - kept]], kept + 1)


def as_batch(spans: Sequence[Span], share_rows: bool) -> Batch:
    """Rows that fit the longest span, padded with start marks.

    Sharing rows saves the padding. Batches of equal lengths would too, but each would pull the
    network towards its own length.
    """
    spans = sorted(spans, key=lambda span: -len(span.tokens))
    width, start = len(spans[0].tokens) - 1, spans[0].tokens[0]
    width += -width % _WIDTH_MULTIPLE if share_rows else 0
    rows: list[tuple[list[int], list[int]]] = []
    for tokens, given in spans:
        fitting = (row for row in rows if share_rows and len(row[0]) + len(tokens) - 1 <= width)
        if not (row := next(fitting, None)):
            rows.append(row := ([], []))
        row[0].extend(tokens[:-1])
        row[1].extend([IGNORED] * (given - 1) + tokens[given:])
    return (
        torch.tensor([read + [start] * (width - len(read)) for read, _ in rows]),
        torch.tensor([targets + [IGNORED] * (width - len(targets)) for _, targets in rows]),
    )
