"""CUDA graphs: a function's many small operations, recorded once and then launched as one.

A small network keeps a GPU waiting for Python. A replay needs no Python, and no compiler.
"""

import gc
import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor

Function = Callable[..., tuple[Tensor, ...]]
"""Of tensors and floats."""


def can_replay(device: torch.device) -> bool:
    is_wanted = os.environ.get("HARNESS_CUDA_GRAPHS") == "1"
    return is_wanted and device.type == "cuda" and not torch.version.hip


@dataclass
class _Recording:
    inputs: list[Tensor]
    outputs: tuple[Tensor, ...] = ()
    graph: torch.cuda.CUDAGraph | None = None


class Replayed:
    """The function, with a graph for each set of shapes that it is given more than once.

    Its floats reach it as tensors. It must do the same operations whenever the shapes are the same,
    never wait for the GPU, and change only in place whatever it keeps between calls.
    """

    def __init__(self, function: Function, device: torch.device) -> None:
        self._function, self._device = function, device
        self._stream = torch.cuda.Stream(device)  # the default one cannot be recorded
        # The graphs share their memory, which is safe since each replay's outputs are copied out.
        self._memory = torch.cuda.graph_pool_handle()
        self._recordings: dict[Hashable, _Recording] = {}

    def __call__(self, *arguments: Tensor | float) -> tuple[Tensor, ...]:
        shapes = tuple((a.shape, a.dtype) if isinstance(a, Tensor) else None for a in arguments)
        is_new = shapes not in self._recordings
        if is_new:
            self._recordings[shapes] = _Recording([self._room_for(each) for each in arguments])
        recording = self._recordings[shapes]
        for room, argument in zip(recording.inputs, arguments, strict=True):
            if isinstance(argument, Tensor):
                room.copy_(argument)
            else:
                room.fill_(argument)
        outputs = self._run_plainly(recording.inputs) if is_new else self._replay(recording)
        return tuple(each.clone() for each in outputs)

    def _room_for(self, argument: Tensor | float) -> Tensor:
        if isinstance(argument, Tensor):
            return torch.empty(argument.shape, dtype=argument.dtype, device=self._device)
        return torch.empty((), device=self._device)

    def _run_plainly(self, inputs: list[Tensor]) -> tuple[Tensor, ...]:
        """Libraries and optimizers set themselves up in a first call, so it is not recorded."""
        usual = torch.cuda.current_stream(self._device)
        self._stream.wait_stream(usual)
        with torch.cuda.stream(self._stream):
            outputs = self._function(*inputs)
        usual.wait_stream(self._stream)
        return outputs

    def _replay(self, recording: _Recording) -> tuple[Tensor, ...]:
        if recording.graph is None:
            graph = torch.cuda.CUDAGraph()
            with _no_collecting(), torch.cuda.graph(graph, self._memory, self._stream):
                recording.outputs = self._function(*recording.inputs)
            recording.graph = graph
        recording.graph.replay()
        return recording.outputs


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Freeing an old graph while a new one is recorded would spoil the recording."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
