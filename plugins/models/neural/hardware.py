"""Choosing the device and the number format."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch

import harness


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    """For matrix products. Weights and their updates stay in float32."""

    @classmethod
    def set_up(cls, job: harness.Job, precision: str = "auto") -> Self:
        """Also seeds torch, and gives it the job's threads."""
        torch.set_num_threads(job.threads)
        torch.manual_seed(job.seed)
        device = _device(job.device)
        if device.type == "cuda":
            torch.cuda.set_device(device)  # for graphs, and for saving the random state
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # for repeatable sums
            torch.backends.cudnn.deterministic = True
            # Or an LSTM's products are rounded to 10 bits, and batches change scores and trees.
            torch.backends.cudnn.allow_tf32 = False
            torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape
        halved = precision == "auto" and _has_bfloat16(device)
        return cls(device, torch.bfloat16 if halved else torch.float32)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else None
        return f"{name or self.device.type}, {str(self.dtype).removeprefix('torch.')}"


def cache_sized(matrix: torch.Tensor) -> Sequence[torch.Tensor]:
    """The rows in groups that stay in a CPU's cache from one operation to the next."""
    return matrix.split(max(1, 2**18 // matrix.shape[1])) if matrix.is_cpu else [matrix]


def _device(name: str) -> torch.device:
    available = [*(f"cuda:{index}" for index in range(torch.cuda.device_count())), "cpu"]
    if torch.backends.mps.is_available():
        available.append("mps")
    # `auto` takes only what we have tested. AMD's GPUs, which torch also calls cuda, are not, and
    # Apple's has given LSTMs wrong gradients (pytorch#190056).
    tested = "cuda:0" if "cuda:0" in available and not torch.version.hip else "cpu"
    name = {"auto": tested, "cuda": "cuda:0"}.get(name, name)
    if name not in available:
        raise harness.HarnessError(
            f"torch finds no device {name}. Give --device {' or '.join(available)}."
        )
    return torch.device(name)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    if device.type != "cpu":
        return False
    # Without these instructions bfloat16 is emulated, slowly. No public call says whether oneDNN
    # may use them, and the oldest torch that we allow has none for the processor either.
    try:
        if hasattr(torch.cpu, "get_capabilities"):
            native = torch.cpu.get_capabilities().get("avx512_bf16", False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()
        return bool(native and torch.ops.mkldnn._is_mkldnn_bf16_supported())
    except (AttributeError, RuntimeError, TypeError):
        return False
