"""Where and how torch runs Stanza's networks."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

import harness


def choose_device(job: harness.Job) -> str:
    """Also gives torch the job's threads."""
    torch.set_num_threads(job.threads)
    available = [f"cuda:{index}" for index in range(torch.cuda.device_count())] + ["cpu"]
    # Stanza itself never picks Apple's GPU, so there the processor does the work.
    device = {"auto": available[0], "cuda": "cuda:0", "mps": "cpu"}.get(job.device, job.device)
    if device not in available:
        raise harness.HarnessError(
            f"torch finds no device {device}. Give --device {' or '.join(available)}."
        )
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # for repeatable sums
    return device


@contextmanager
def full_precision() -> Iterator[None]:
    """cuDNN rounds an LSTM's products to 10 bits by default, and batches then change trees."""
    with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
        yield


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    torch.manual_seed(seed)
    try:
        with full_precision():
            yield
    finally:
        torch.use_deterministic_algorithms(before)
