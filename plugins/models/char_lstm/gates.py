"""The compiled loops of one LSTM step: everything but its matrix product, in one pass.

A row of gates is in torch's order: admit, keep, new, emit.
"""

from typing import Any

import numpy as np

from harness.helpers.compiling import cached_njit

from ..neural.bfloat import narrowed, widened

compiled = cached_njit(nogil=True, fastmath={"contract", "arcp"}, error_model="numpy")

_HALF, _ONE = np.float32(0.5), np.float32(1)
# Lambert's continued fraction for tanh, cut after 11 terms. It reaches 1 at the edge.
_ABOVE = tuple(map(np.float32, [1, 2145, 675675, 64324260, 1964187225, 13749310575]))
_BELOW = tuple(map(np.float32, [66, 45045, 7567560, 413513100, 6547290750, 13749310575]))
_EDGE = np.float32(7.6)


@compiled
def _tanh(x: Any) -> Any:
    """Within 1e-6. The library's own is a call, which keeps a loop from being vectorized."""
    x = _EDGE if x > _EDGE else x
    x = -_EDGE if x < -_EDGE else x
    s, a, b = x * x, _ABOVE, _BELOW
    above = ((((a[0] * s + a[1]) * s + a[2]) * s + a[3]) * s + a[4]) * s + a[5]
    below = ((((b[0] * s + b[1]) * s + b[2]) * s + b[3]) * s + b[4]) * s + b[5]
    return x * above / below


@compiled
def _sigmoid(x: Any) -> Any:
    return _HALF + _HALF * _tanh(_HALF * x)


@compiled
def forward(inputs: Any, rows: Any, recurrent: Any, cells: Any, hidden: Any, gates: Any) -> None:
    """Update each stream's `cells`, and write its `hidden`, and its `gates` if they have room.

    Its gates open by the sum of its row of `recurrent` and the row of `inputs` that `rows` names.
    """
    size = cells.shape[1]
    opened = np.empty(4 * size, np.float32)
    for stream in range(len(rows)):
        for gate in range(4):
            span = slice(gate * size, (gate + 1) * size)
            a, b, out = inputs[rows[stream], span], recurrent[stream, span], opened[span]
            if gate == 2:
                for i in range(size):
                    out[i] = _tanh(widened(a[i]) + widened(b[i]))
            else:
                for i in range(size):
                    out[i] = _sigmoid(widened(a[i]) + widened(b[i]))
        admit, keep, new, emit = (
            opened[:size],
            opened[size:],
            opened[2 * size :],
            opened[3 * size :],
        )
        for i in range(size):
            cell = cells[stream, i] = keep[i] * cells[stream, i] + admit[i] * new[i]
            hidden[stream, i] = narrowed(emit[i] * _tanh(cell), hidden)
        if len(gates):
            for i in range(4 * size):
                gates[stream, i] = narrowed(opened[i], gates)


@compiled
def backward(
    from_above: Any,
    from_later: Any,
    of_cells: Any,
    cells: Any,
    gates: Any,
    rows: Any,
    of_inputs: Any,
) -> None:
    """Replace a step's `gates` by their gradient, and take `of_cells` one step back.

    The first two are gradients of the hidden state. `cells` are those before and after the step.
    If `of_inputs` has room, each stream's gradient is also added to the row that `rows` names.
    """
    size = of_cells.shape[1]
    work = np.empty((6, size), np.float32)
    of_hidden, of_cell, of_gates = work[4], work[5], work.ravel()
    for stream in range(len(rows)):
        row = gates[stream]
        admit, keep, new, emit = row[:size], row[size:], row[2 * size :], row[3 * size :]
        for i in range(size):
            of_hidden[i] = widened(from_above[stream, i]) + widened(from_later[stream, i])
        for i in range(size):
            squashed, o = _tanh(cells[1, stream, i]), widened(emit[i])
            of_cell[i] = of_cells[stream, i] + of_hidden[i] * o * (_ONE - squashed * squashed)
            work[3, i] = of_hidden[i] * squashed * o * (_ONE - o)
        for i in range(size):
            a, n = widened(admit[i]), widened(new[i])
            work[0, i] = of_cell[i] * n * a * (_ONE - a)
            work[2, i] = of_cell[i] * a * (_ONE - n * n)
        for i in range(size):
            k = widened(keep[i])
            of_cells[stream, i] = kept = of_cell[i] * k
            work[1, i] = kept * cells[0, stream, i] * (_ONE - k)
        for i in range(4 * size):
            row[i] = narrowed(of_gates[i], gates)
        if len(of_inputs):
            total = of_inputs[rows[stream]]
            for i in range(4 * size):
                total[i] += of_gates[i]
