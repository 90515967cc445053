"""Loading a model that comes with code of its own, which may predate transformers 5.

transformers 5 builds a model without running the arithmetic of its constructor, and relies on
the model to redo it in `_init_weights`. Older code does not: its tables of positions are left as
uninitialised memory, and its `_init_weights` may overwrite the weights that were just loaded.
"""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import torch
from transformers import PreTrainedModel


def load_with_own_code(load: Callable[[], tuple[Any, Any]]) -> tuple[Any, Any]:
    """Call `load`, which gives a model and a report, and complete the model."""
    with (
        patch.object(PreTrainedModel, "initialize_weights", lambda model: None),
        # `post_init` sets this, but LTG-BERT's code never calls that.
        patch.object(PreTrainedModel, "all_tied_weights_keys", {}, create=True),
    ):
        model, report = load()
        vars(model).setdefault("all_tied_weights_keys", {})
        with torch.random.fork_rng(devices=[]):
            constructed = type(model)(model.config)
    _copy_unsaved_tensors(constructed, model)
    _part_shared_weights(model)
    return model, report


def _part_shared_weights(model: torch.nn.Module) -> None:
    """Two weights that were saved as one, but not declared as tied, could not be saved again."""
    stored_at = set()
    for weight in model.parameters():
        if weight.data_ptr() in stored_at:
            weight.data = weight.data.clone()
        stored_at.add(weight.data_ptr())


def _copy_unsaved_tensors(source: torch.nn.Module, target: torch.nn.Module) -> None:
    saved = target.state_dict().keys()
    for name, buffer in source.named_buffers(remove_duplicate=False):
        if name not in saved:
            owner, _, attribute = name.rpartition(".")
            setattr(target.get_submodule(owner), attribute, buffer)
    for name, module in source.named_modules():
        for attribute, value in vars(module).items():
            if isinstance(value, torch.Tensor):  # kept without being registered as a buffer
                setattr(target.get_submodule(name), attribute, value)
