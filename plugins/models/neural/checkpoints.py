"""Saving a training's whole state, so that it can go on after an interruption."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from .network import State


class Checkpoint:
    def __init__(
        self, path: Path, networks: Sequence[nn.Module], optimizers: Sequence[torch.optim.Optimizer]
    ) -> None:
        self.path, self.networks, self.optimizers = path, networks, optimizers
        self.device = next(networks[0].parameters()).device

    def save(self, position: dict[str, Any], carried: State) -> None:
        tensors: dict[str, Tensor] = {f"carried/{i}": each for i, each in enumerate(carried)}
        for number, network in enumerate(self.networks):
            tensors |= {f"network{number}/{k}": v for k, v in network.state_dict().items()}
        for number, optimizer in enumerate(self.optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{k}": v for k, v in state.items()}
        tensors["random/state"] = self._generators().get_rng_state()
        partial = self.path.with_suffix(".partial")
        copies = {name: tensor.cpu().contiguous().clone() for name, tensor in tensors.items()}
        save_file(copies, partial, {"position": json.dumps(position), "device": self.device.type})
        partial.replace(self.path)

    def restore(self) -> tuple[dict[str, Any], State] | None:
        """Load what was saved, if there is anything usable."""
        try:
            with safe_open(self.path, "pt") as file:
                metadata, names = file.metadata(), file.keys()
                tensors = {name: file.get_tensor(name).clone() for name in names}
        except (FileNotFoundError, SafetensorError):
            return None
        if metadata["device"] != self.device.type:
            return None

        def under(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

        for number, network in enumerate(self.networks):
            network.load_state_dict(under(f"network{number}/"))
        for number, optimizer in enumerate(self.optimizers):
            indices = {name.partition("/")[0] for name in under(f"optimizer{number}/")}
            state = {int(index): under(f"optimizer{number}/{index}/") for index in indices}
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        self._generators().set_rng_state(tensors["random/state"])
        carried = [each.to(self.device) for _, each in sorted(under("carried/").items())]
        return json.loads(metadata["position"]), tuple(carried)

    def _generators(self) -> Any:
        return torch if self.device.type == "cpu" else torch.get_device_module(self.device)
