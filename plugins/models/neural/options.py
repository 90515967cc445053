"""The options of the shared loops. This module does not import torch."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt

import harness
from harness.helpers.text import spelt_count

_OPTIMIZERS = {
    "muon": "Muon (AdamW for all but the hidden matrices)",
    "adamw": "AdamW",
    "sgd": "stochastic gradient descent",
}


class NeuralModel(harness.Model):
    libraries: ClassVar[tuple[str, ...]] = ("torch", "numpy")

    epochs: PositiveInt | None = None
    """Passes over the input. By default fewer for a larger input."""
    batch: Annotated[PositiveInt | None, harness.Tune(16, 256, log=True)] = None
    """Sequences in a batch. By default more for a larger input."""
    optimizer: Literal["muon", "adamw", "sgd"] = "muon"
    """`muon` is Muon for the hidden matrices and AdamW for the rest."""
    learning_rate: Annotated[PositiveFloat, harness.Tune(0.001, 1, log=True)] = 0.01
    """The highest learning rate."""
    schedule: Literal["linear", "plateau"] = "linear"
    """Warm up and then fall to zero, or divide by 4 after an epoch that fails to improve."""
    weight_decay: Annotated[float, Field(ge=0), harness.Tune(0, 0.3)] = 0.1
    """Of the hidden matrices."""
    clip: PositiveFloat = 1.0
    """The largest norm of a gradient."""
    snapshots: PositiveInt = 7
    """How many snapshots to space geometrically, from 1/64 of training. The best is added."""
    snapshot_epochs: PositiveInt | None = None
    """Take a snapshot after every so many epochs instead."""
    shuffle: bool = True
    """Read the input in a new random order in each epoch, unless a rearing sets its order."""
    average: bool = True
    """Snapshot an average of recent weights, so that a curve shows learning, not the schedule."""
    precision: Literal["auto", "fp32"] = "auto"
    """`auto` multiplies in bfloat16 where the processor has it."""
    temperature: Annotated[PositiveFloat, harness.BabbleOnly()] = 1.0
    """For babbling. At 1, the model's own distribution is sampled."""

    def with_defaults(self, job: harness.Job, **defaults: Any) -> Self:
        """Fill the options that were left open, and record them with the results."""
        chosen = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        job.facts.setdefault("chosen", {}).update(chosen)
        return self.model_copy(update=chosen)

    def training_methods(self) -> str:
        """For `methods`: how the shared loop trained it. Options that are still open go unsaid."""
        how = _OPTIMIZERS[self.optimizer]
        if self.epochs:
            how += f" for {spelt_count(self.epochs, 'epoch')}"
        if self.batch:
            how += f", in batches of {spelt_count(self.batch, 'sequence')}"
        if not self.shuffle:
            how += ", in the input's own order"
        rate = f"warmed up to {self.learning_rate:g} and fell linearly to zero"
        if self.schedule == "plateau":
            rate = (
                f"began at {self.learning_rate:g} and was divided by 4 after each epoch that did "
                "not lower the validation loss"
            )
        times = "spaced geometrically from 1/64 of training to its end"
        if self.snapshot_epochs:
            times = f"taken at intervals of {spelt_count(self.snapshot_epochs, 'epoch')}"
        elif self.snapshots == 1:
            times = "taken at the end of training"
        weights = "a running average of the weights" if self.average else "the weights"
        decay = (
            f"a weight decay of {self.weight_decay:g}" if self.weight_decay else "no weight decay"
        )
        return (
            f"It was trained with {how}, with {decay} and gradients clipped to a norm of "
            f"{self.clip:g}. The learning rate {rate}. Its stages were snapshots of {weights}, "
            f"{times}, and one more if an epoch's end had a still lower loss."
        )


def size_phrases(layers: int | None, hidden: int | None, dropout: float) -> list[str]:
    """For `methods`: a network's sizes, so far as they are chosen."""
    phrases = [spelt_count(layers, "layer")] if layers else []
    if hidden:
        phrases.append(f"a hidden size of {hidden:,}")
    return [*phrases, f"a dropout of {dropout:g}" if dropout else "no dropout"]
