"""The LSTM and its snapshots."""

import heapq
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

import harness
from harness.helpers.files import read_versioned

from ..neural.hardware import Hardware
from ..neural.network import IGNORED, Batch, Epochs, Network, State
from ..neural.products import product_with
from ..neural.sampling import Advance, Draw
from . import recurrence
from .alphabet import END, OTHER, Alphabet

_FORMAT = 2
_PRIMING_SENTENCES = 8


@dataclass(frozen=True)
class Shape:
    hidden: int
    layers: int
    embedding: int
    dropout: float
    window: int


class Lstm(Network):
    is_replayable = True

    first_letters: Tensor
    """How many of the input's sentences begin with each token."""
    primed: Tensor
    """The state after a few sentences. Training hardly ever shows the network a zero state."""

    def __init__(self, shape: Shape, alphabet: Alphabet, sentences: Sequence[str] = ()) -> None:
        super().__init__()
        self.shape, self.alphabet = shape, alphabet
        between = shape.dropout if shape.layers > 1 else 0
        self.embedding = nn.Embedding(len(alphabet), shape.embedding)
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, shape.layers, dropout=between)
        self.output = nn.Linear(shape.hidden, len(alphabet))
        self.dropout = nn.Dropout(shape.dropout)
        self._primer = sentences[:_PRIMING_SENTENCES]
        firsts = alphabet.tokens("".join(sentence[0] for sentence in sentences))
        counts = np.bincount(firsts, minlength=len(alphabet))
        self.register_buffer("first_letters", torch.tensor(counts, dtype=torch.float32))
        self.register_buffer("primed", torch.zeros(2, shape.layers, 1, shape.hidden))

    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        state = state or tuple(map(torch.zeros_like, self.start(len(tokens))))
        rows = tokens.T  # [time, sequences]
        if not tokens.is_cpu:
            outputs, state = self.lstm(self.dropout(self.embedding(rows)), state)
        elif self.training and self.shape.dropout:  # each use of a character has its own vector
            vectors = self.dropout(self.embedding(rows))
            outputs, state = recurrence.read_window(self.lstm, vectors, None, state)
        else:
            outputs, state = recurrence.read_window(self.lstm, self.embedding.weight, rows, state)
        return self.output(self.dropout(outputs)).transpose(0, 1), state

    def loss(self, batch: Batch, state: State) -> tuple[Tensor, Tensor, State]:
        """A batch is tokens and the tokens that follow them, both [sequences, time]."""
        tokens, targets = batch
        logits, state = self(tokens, state)
        loss = cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="sum")
        return loss, (targets != IGNORED).sum(), state

    def start(self, streams: int) -> State:
        return tuple(self.primed.repeat(1, 1, streams, 1))

    def encode(self, sentences: Sequence[str]) -> Tensor:
        """The sentences as one stream, with an end mark before and after each."""
        return torch.from_numpy(self.alphabet.tokens("\n" + "\n".join(sentences) + "\n"))

    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        """The text cut into `size` long streams, which successive batches continue."""
        text, window = self.encode(sentences), self.shape.window
        streams = self._streams(len(text), size)
        padding = (0, -(len(text) - 1) % streams)
        tokens = nn.functional.pad(text[:-1], padding, value=END).view(streams, -1)
        targets = nn.functional.pad(text[1:], padding, value=IGNORED).view(streams, -1)
        return list(zip(tokens.split(window, dim=1), targets.split(window, dim=1), strict=True))

    def epochs(self, sentences: Sequence[str], size: int) -> Epochs:
        def epoch(rng: np.random.Generator | None) -> list[Batch]:
            order = rng.permutation(len(sentences)) if rng else self._dealt(sentences, size)
            return self.batches([sentences[i] for i in order.tolist()], size)

        return epoch

    def _dealt(self, sentences: Sequence[str], size: int) -> NDArray[np.int64]:
        """Streams are read side by side, so each next sentence goes to the shortest one."""
        count = self._streams(1 + sum(len(sentence) + 1 for sentence in sentences), size)
        lengths, streams = [(0, stream) for stream in range(count)], []
        for sentence in sentences:
            length, stream = lengths[0]
            heapq.heapreplace(lengths, (length + len(sentence) + 1, stream))
            streams.append(stream)
        return np.argsort(streams, kind="stable")

    def _streams(self, characters: int, size: int) -> int:
        return max(1, min(size, characters // (2 * self.shape.window)))

    def hidden_matrices(self) -> list[Tensor]:
        return [weights for weights in self.lstm.parameters() if weights.dim() == 2]

    @torch.no_grad()
    def stepper(self, dtype: torch.dtype, streams: int) -> recurrence.Step:
        """As `forward` for one token a stream, without rearranging the weights each time."""
        if not self.primed.is_cpu:
            return partial(self._step_on_gpu, Hardware(self.primed.device, dtype))
        step = recurrence.stepper(self.lstm, self.embedding.weight, dtype, streams)
        output = product_with(self.output.weight, self.output.bias, torch.float32, streams)

        def to_logits(tokens: Tensor, state: State) -> tuple[Tensor, State]:
            top, state = step(tokens, state)
            return output(top), state

        return to_logits

    def babbler(self, streams: int, dtype: torch.dtype, temperature: float) -> Advance:
        step, state = self.stepper(dtype, streams), self.start(streams)
        first_letters = self.first_letters.log() * temperature  # which sampling divides by again

        def advance(tokens: Tensor, draw: Draw) -> Tensor:
            nonlocal state
            logits, following = step(tokens, state)
            if tokens.is_cpu:
                state = following
            else:  # a graph finds the state where it left it
                for old, new in zip(state, following, strict=True):
                    old.copy_(new)
            if not self.alphabet.rare:
                logits[:, OTHER].fill_(-torch.inf)
            return draw(torch.where((tokens == END)[:, None], first_letters, logits))

        return advance

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        primer = self.encode(self._primer)[None, :-1].to(self.primed.device)
        self.primed.copy_(torch.stack(self.forward(primer, ())[1]))
        weights = {name: each.cpu().clone() for name, each in self.state_dict().items()}
        save_file(weights, folder / "weights.safetensors")
        described = {"format": _FORMAT, **asdict(self.shape), **asdict(self.alphabet)}
        (folder / "shape.json").write_text(json.dumps(described))

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        stored = read_versioned(folder / "shape.json", _FORMAT)
        if stored.pop("format") != _FORMAT:
            raise harness.HarnessError(f"{folder}: no release wrote this snapshot. Train again.")
        alphabet = Alphabet(stored.pop("characters"), stored.pop("rare"))
        network = cls(Shape(**stored), alphabet)
        network.load_state_dict(load_file(folder / "weights.safetensors"))
        return network.to(device).eval()

    def _step_on_gpu(
        self, hardware: Hardware, tokens: Tensor, state: State
    ) -> tuple[Tensor, State]:
        with hardware.autocast():
            logits, state = self.forward(tokens[:, None], state)
        return logits[:, 0].float(), state
