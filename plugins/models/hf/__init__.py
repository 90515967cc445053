"""Models that were trained elsewhere, in the format of Hugging Face."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import PositiveFloat, PositiveInt, model_validator

import harness

from ..neural.options import NeuralModel
from .pretrained import Pretrained

if TYPE_CHECKING:
    from ..neural.causal import CausalNetwork
    from ..neural.hardware import Hardware

_TRAINING_OPTIONS = sorted(NeuralModel.model_fields.keys() - {"precision", "temperature"})


class HuggingFace(Pretrained, NeuralModel, name="hf"):
    """A causal model from the Hugging Face hub or a folder: as it is, fine-tuned, or a series."""

    libraries = (*NeuralModel.libraries, "transformers", "tokenizers", "numba")

    ends_sentences: bool = False
    """Declare that its end token ends a sentence, not a document. Fine-tuning makes it so."""
    passage: Annotated[PositiveInt, harness.BabbleOnly()] = 128
    """In running text, the sentences that begin within so many tokens are taken."""
    fine_tune: bool = False
    """Train it further on the input, one sentence at a time."""
    epochs: PositiveInt = 1
    """Passes over the input."""
    batch: Annotated[PositiveInt, harness.Tune(8, 128, log=True)] = 32
    """Sentences in a batch."""
    optimizer: Literal["muon", "adamw", "sgd"] = "adamw"
    """`muon` is Muon for the hidden matrices and AdamW for the rest."""
    learning_rate: Annotated[PositiveFloat, harness.Tune(1e-5, 1e-3, log=True)] = 1e-4
    """The highest learning rate."""
    snapshots: PositiveInt = 4
    """How many snapshots to space geometrically, from 1/64 of training. Each is a whole model."""
    precision: Literal["auto", "fp32"] = "auto"
    """`auto` multiplies in bfloat16 where the processor has it and a trial shows no harm."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.fine_tune and (self.checkpoints or len(self.revisions) > 1 or self.words_seen):
            raise ValueError("fine_tune makes its own stages. Give it one model, and no words_seen")
        for option in _TRAINING_OPTIONS:
            is_changed = getattr(self, option) != type(self).model_fields[option].default
            if is_changed and not self.fine_tune:
                raise ValueError(f"{option} is for training. Add fine_tune=true, or leave it out")
        return self

    def check(self, corpus: harness.Corpus, babbling: harness.Babbling) -> None:
        from .loading import check_source

        if self.trained_on_input:
            corpus.require_own_split()
        for source in self._sources():
            check_source(source, self.trust_remote_code)

    def can_be_reared(self) -> bool:
        return self.fine_tune and not self.trained_on_input

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        return self._fine_tuned(training) if self.fine_tune else self._as_they_are(training)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        from ..neural.hardware import Hardware
        from ..neural.rounds import babble_sentences
        from .passages import babble_passages
        from .precision import hardware_for_babbling

        load = partial(self._load, snapshot)
        offered = Hardware.set_up(babbling, self.precision)
        hardware = hardware_for_babbling(load, offered, babbling, self.temperature)
        if self._by_sentence:
            return babble_sentences(load(hardware), babbling, hardware, self.temperature)
        return babble_passages(load(hardware), babbling, hardware, self.temperature, self.passage)

    def score(self, snapshot: Path, sentences: Sequence[str], job: harness.Job) -> list[float]:
        from ..neural.hardware import Hardware

        network = self._load(snapshot, Hardware.set_up(job, "fp32"))
        return network.score(sentences, with_end=self._by_sentence)

    def methods(self) -> str:
        said = f"The learner hf was the causal language model {self._public_name}"
        if self.fine_tune:
            said += (
                ", trained elsewhere and fine-tuned here on the input, with each sentence seen "
                f"alone. {self.training_methods()}"
            )
        else:
            said += f", {self._origin}."
        split = "" if self._by_sentence else ", in running text that is then split into sentences"
        return (
            f"{said} It was set to sample from its full distribution at temperature "
            f"{self.temperature:g}{split}."
        )

    @property
    def _by_sentence(self) -> bool:
        return self.ends_sentences or self.fine_tune

    def _fine_tuned(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from ..neural.hardware import Hardware
        from ..neural.training import Trainer
        from .loading import load_source
        from .precision import hardware_for_training

        offered = Hardware.set_up(training, self.precision)
        network = load_source(self._sources()[0], self.trust_remote_code, "float32")
        hardware = hardware_for_training(network, offered, training.sentences)
        return Trainer(network.train(), self, training, hardware).snapshots()

    def _as_they_are(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from ..neural.training import VALIDATION_SENTENCES
        from .loading import load_source

        sources, validation = self._sources(), training.validation[:VALIDATION_SENTENCES]
        for number, source in enumerate(sources):
            folder, loss = training.new_folder(), None
            network = load_source(source, self.trust_remote_code, "auto")
            network.save(folder)
            # Any other model may have seen the validation text.
            if self.trained_on_input and len(sources) > 1 and validation:
                score = sum(self.score(folder, validation, training))
                tokens = sum(map(len, network.encode(validation)))
                if self._by_sentence:
                    tokens += len(validation)  # the end marks
                loss = -score / tokens / math.log(2)
            yield self._snapshot(folder, number, loss)
            training.progress(number + 1, len(sources))

    def _load(self, snapshot: Path, hardware: "Hardware") -> "CausalNetwork":
        from .loading import load_snapshot

        return load_snapshot(snapshot, hardware, self._runs_own_code(snapshot))
