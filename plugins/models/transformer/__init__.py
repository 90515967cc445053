"""A transformer that learns from the input alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

import harness
from harness.helpers.text import listed, spelt_count

from ..neural.options import NeuralModel, size_phrases


class Transformer(NeuralModel):
    """A small causal transformer, trained from scratch on one sentence at a time."""

    libraries = (*NeuralModel.libraries, "transformers", "tokenizers", "numba")
    citations = (
        "Vaswani, A., Shazeer, N., Parmar, N., Uszkoreit, J., Jones, L., Gomez, A. N., Kaiser, Ł., "
        "& Polosukhin, I. (2017). Attention is all you need. Advances in Neural Information "
        "Processing Systems, 30.",
    )

    tokens: Literal["bpe", "characters"] = "bpe"
    """`bpe` is a vocabulary of word pieces learnt from the input."""
    vocabulary: PositiveInt | None = None
    """The most tokens, for `bpe`. By default 1,024, 2,048 or 4,096, as the input grows."""
    hidden: PositiveInt | None = None
    """The size of a token's vector. By default 128, 192 or 256, as the input grows."""
    layers: Annotated[PositiveInt | None, harness.Tune(2, 6)] = None
    """Transformer layers. By default 3, or 4 from a million words."""
    heads: PositiveInt = 4
    """Attention heads in a layer."""
    dropout: Annotated[float, Field(ge=0, lt=1), harness.Tune(0, 0.3)] = 0.0
    """After the embedding, the attention and the feed-forward layers."""
    context: int = Field(default=512, ge=4)
    """The most tokens that it reads at once. A longer sentence is read in overlapping parts."""
    learning_rate: Annotated[PositiveFloat, harness.Tune(0.0005, 0.03, log=True)] = 0.005
    """The highest learning rate."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.vocabulary and self.tokens != "bpe":
            raise ValueError("vocabulary is for tokens=bpe. Leave it out")
        if self.hidden and self.hidden % (8 * self.heads):
            raise ValueError(f"give a hidden that is a multiple of 8 × heads, {8 * self.heads}")
        return self

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from ..neural.hardware import Hardware
        from ..neural.training import Trainer
        from .network import new_network

        words, step = training.words, 8 * self.heads
        scale = (words >= 150_000) + (words >= 1_000_000)
        options = self.with_defaults(
            training,
            **({"vocabulary": (1_024, 2_048, 4_096)[scale]} if self.tokens == "bpe" else {}),
            hidden=max(1, round((128, 192, 256)[scale] / step)) * step,
            layers=(3, 3, 4)[scale],
            epochs=min(10, max(2, round(3.4 * (400_000 / words) ** 0.25))),
            batch=32 if words < 20_000 else (64, 128, 256)[scale],
        )
        hardware = Hardware.set_up(training, self.precision)
        shape = options.model_dump(
            include={"vocabulary", "hidden", "layers", "heads", "dropout", "context"}
        )
        network = new_network(training.sentences, **shape)
        return Trainer(network, options, training, hardware).snapshots()

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        from ..neural.hardware import Hardware
        from ..neural.rounds import babble_sentences
        from .network import SmallTransformer

        hardware = Hardware.set_up(babbling, self.precision)
        network = SmallTransformer.load(snapshot, hardware)
        unknown = network.tokenizer.unk_token_id
        return babble_sentences(network, babbling, hardware, self.temperature, barred=unknown)

    def score(self, snapshot: Path, sentences: Sequence[str], job: harness.Job) -> list[float]:
        from ..neural.hardware import Hardware
        from .network import SmallTransformer

        network = SmallTransformer.load(snapshot, Hardware.set_up(job, "fp32"))
        return network.score(sentences, with_end=True)

    def methods(self) -> str:
        sizes = size_phrases(self.layers, self.hidden, self.dropout)
        sizes.insert(-1, spelt_count(self.heads, "attention head"))
        tokens = "word pieces, learnt from the input by byte-pair encoding"
        if self.tokens == "characters":
            tokens = "characters"
        elif self.vocabulary:
            tokens = f"up to {self.vocabulary:,} {tokens}"
        return (
            "The learner transformer was a causal transformer (Vaswani et al., 2017) with "
            f"{listed(sizes)}, which learnt from scratch and saw each sentence alone. Its tokens "
            f"were {tokens}. {self.training_methods()} It was set to sample at temperature "
            f"{self.temperature:g}."
        )
