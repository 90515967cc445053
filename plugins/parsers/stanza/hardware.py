"""Where and how torch runs Stanza's networks."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

import harness

from ...models.neural.hardware import Hardware


def choose_device(job: harness.Job) -> str:
    """Also gives torch the job's threads."""
    device = Hardware.set_up(job).device
    # Stanza itself never picks Apple's GPU, so there the processor does the work.
    return "cpu" if device.type == "mps" else str(device)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    torch.manual_seed(seed)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)
