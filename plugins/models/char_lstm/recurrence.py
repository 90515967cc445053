"""The layers of an `nn.LSTM` on a CPU: one matrix product and one compiled loop a step.

The first layer's input product is a table, with a row for each token.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.bfloat import as_array
from ..neural.network import State
from ..neural.products import multiply, product_with
from . import gates

Step = Callable[[Tensor, State], tuple[Tensor, State]]
"""From each stream's token and state to its top layer's output and next state.

The state that it is given may be overwritten.
"""


def read_window(
    lstm: nn.LSTM, vectors: Tensor, rows: Tensor | None, state: State
) -> tuple[Tensor, State]:
    """As `lstm(vectors[rows], state)`, or `lstm(vectors, state)`, in the dtype of autocast."""
    ends = []
    for layer, (into, across, a, b) in enumerate(lstm.all_weights):
        if layer:
            vectors, rows = nn.functional.dropout(vectors, lstm.dropout, lstm.training), None
        inputs = nn.functional.linear(vectors, into, a + b)
        vectors, cells = _Layer.apply(inputs, rows, across, state[0][layer], state[1][layer])
        ends.append((vectors[-1].detach().float(), cells))
    return vectors, tuple(map(torch.stack, zip(*ends, strict=True)))


def stepper(lstm: nn.LSTM, embedding: Tensor, dtype: torch.dtype, streams: int) -> Step:
    """For any number of streams, but quickest for about `streams`. It takes no gradient."""
    layers: Any = lstm.all_weights
    table = as_array(torch.addmm(layers[0][2] + layers[0][3], embedding, layers[0][0].T).to(dtype))
    into = [product_with(weight, a + b, dtype, streams) for weight, _, a, b in layers[1:]]
    across = [product_with(weight, None, dtype, streams) for _, weight, _, _ in layers]

    def step(tokens: Tensor, state: State) -> tuple[Tensor, State]:
        hidden, cells = state[0].to(dtype), state[1]
        inputs, rows = table, tokens.numpy()
        for layer, product in enumerate(across):
            if layer:
                inputs, rows = as_array(into[layer - 1](hidden[layer - 1])), np.arange(len(rows))
            arrays = map(as_array, (product(hidden[layer]), cells[layer], hidden[layer]))
            gates.forward(inputs, rows, *arrays, table[:0])
        return hidden[-1], (hidden, cells)

    return step


class _Layer(torch.autograd.Function):
    """`inputs` is a table that `rows` [time, streams] looks up, or [time, streams, gates].

    No gradient passes through the state, into or out of the window.
    """

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        rows: Tensor | None,
        across: Tensor,
        hidden: Tensor,
        cells: Tensor,
    ) -> tuple[Tensor, Tensor]:
        time, streams = inputs.shape[:2] if rows is None else rows.shape
        context.table_shape = None if rows is None else inputs.shape
        rows = torch.arange(time * streams).view(time, streams) if rows is None else rows
        across = across.to(inputs.dtype)
        product = product_with(across, None, inputs.dtype, streams)
        outputs = inputs.new_empty(time + 1, *hidden.shape)
        memory = cells.new_empty(time + 1, *cells.shape)
        opened = inputs.new_empty(time, streams, len(across))
        outputs[0], memory[0], rows = hidden, cells, rows.contiguous()
        table, r, h, c, g = map(as_array, (inputs.flatten(0, -2), rows, outputs, memory, opened))
        for t in range(time):
            c[t + 1] = c[t]
            gates.forward(table, r[t], as_array(product(outputs[t])), c[t + 1], h[t + 1], g[t])
        context.kept = across, rows, outputs, memory, opened
        last_cells = memory[-1].clone()
        context.mark_non_differentiable(last_cells)
        return outputs[1:], last_cells

    @staticmethod
    def backward(context: Any, of_outputs: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
        across, rows, outputs, memory, opened = vars(context).pop("kept")
        product = product_with(across.T, None, across.dtype, rows.shape[1])
        of_table = torch.zeros(context.table_shape or (0, 0))
        from_later, of_cells = torch.zeros_like(outputs[0]), as_array(torch.zeros_like(memory[0]))
        above, r, c, g, table = map(
            as_array, (of_outputs.contiguous(), rows, memory, opened, of_table)
        )
        for t in reversed(range(len(rows))):
            later = as_array(from_later)
            gates.backward(above[t], later, of_cells, c[t : t + 2], g[t], r[t], table)
            from_later = product(opened[t]) if t else from_later
        of_across = multiply(opened.flatten(0, 1).T, outputs[:-1].flatten(0, 1))
        return of_table if context.table_shape else opened, None, of_across, None, None
