"""The paper's learner."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, PositiveInt

import harness
from harness.helpers.text import listed

from ..neural.options import NeuralModel, size_phrases


class CharLstm(NeuralModel, default=True):
    """A character-level LSTM that carries its state from one sentence to the next."""

    libraries = (*NeuralModel.libraries, "numba")
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            **{"layers": 2, "embedding": 383, "hidden": 480, "dropout": 0.2, "window": 20},
            **{"optimizer": "sgd", "learning_rate": 0.96, "schedule": "plateau", "clip": 0.25},
            **{"batch": 23, "epochs": 35, "snapshot_epochs": 5},
            **{"weight_decay": 0, "average": False},
        }
    }
    citations = (
        "Hochreiter, S., & Schmidhuber, J. (1997). Long short-term memory. "
        "Neural Computation, 9(8), 1735–1780.",
    )

    hidden: Annotated[PositiveInt | None, harness.Tune(128, 512, log=True)] = None
    """Units in a layer. By default 256, 384 or 512, as the input grows."""
    layers: PositiveInt = 1
    """LSTM layers."""
    embedding: PositiveInt = 64
    """The size of a character's vector."""
    dropout: Annotated[float, Field(ge=0, lt=1), harness.Tune(0, 0.4)] = 0.0
    """Before, between and after the layers."""
    window: Annotated[PositiveInt, harness.Tune(15, 64)] = 32
    """Characters of backpropagation."""

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from ..neural.hardware import Hardware
        from ..neural.training import Trainer
        from .alphabet import Alphabet
        from .network import Lstm, Shape

        # Chosen on validation loss, within what a laptop does in minutes.
        words = training.words
        options = self.with_defaults(
            training,
            hidden=256 if words < 150_000 else 384 if words < 1_000_000 else 512,
            epochs=min(20, max(2, round(4.6 * (400_000 / words) ** 0.25))),
            batch=16 if words < 20_000 else 64 if words < 150_000 else 128,
        )
        hardware = Hardware.set_up(training, self.precision)
        shape = Shape(**options.model_dump(include={field.name for field in fields(Shape)}))
        network = Lstm(shape, Alphabet.of(training.sentences), training.sentences)
        return Trainer(network, options, training, hardware).snapshots()

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        from ..neural.hardware import Hardware
        from ..neural.sampling import sample_sentences
        from .alphabet import END
        from .network import Lstm

        hardware = Hardware.set_up(babbling, self.precision)
        network = Lstm.load(snapshot, hardware.device)
        # Each stream should write many sentences, or those unfinished at the end are much waste.
        streams = min(max(babbling.words // 300, 8), 512 if hardware.device.type == "cpu" else 4096)
        advance = network.babbler(streams, hardware.dtype, self.temperature)
        how = (streams, babbling.max_characters, self.temperature, hardware.device)
        chance = random.Random(babbling.seed)
        sentences = sample_sentences(advance, END, *how, is_replayable=True)
        return (network.alphabet.spell(tokens, chance) for tokens in sentences)

    def score(self, snapshot: Path, sentences: Sequence[str], job: harness.Job) -> list[float]:
        from ..neural.hardware import Hardware
        from .network import Lstm
        from .scoring import score_sentences

        return score_sentences(Lstm.load(snapshot, Hardware.set_up(job).device), sentences)

    def methods(self) -> str:
        sizes = size_phrases(self.layers, self.hidden, self.dropout)
        sizes.insert(-1, f"embeddings of size {self.embedding}")
        return (
            "The learner char-lstm was a character-level LSTM (Hochreiter & Schmidhuber, 1997) "
            f"with {listed(sizes)}, which learnt from scratch by backpropagation through "
            f"{self.window} characters. {self.training_methods()} It was set to sample at "
            f"temperature {self.temperature:g}, after a first letter drawn from those of the "
            "input's sentences."
        )
