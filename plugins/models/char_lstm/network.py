"""The LSTM, its alphabet and its snapshots."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

import harness

from ..neural.network import IGNORED, Batch, Network, State
from ..neural.sampling import Advance, Draw

END, UNKNOWN = 0, 1
_FORMAT = 1
_PRIMING_SENTENCES = 8


@dataclass(frozen=True)
class Shape:
    characters: str
    hidden: int
    layers: int
    embedding: int
    dropout: float
    window: int


class Lstm(Network):
    first_letters: Tensor
    """How many of the input's sentences begin with each character."""
    primed: Tensor
    """The state after a few sentences. Training hardly ever shows the network a zero state."""

    def __init__(self, shape: Shape, sentences: Sequence[str] = ()) -> None:
        super().__init__()
        self.shape, self.alphabet = shape, f"\n\ufffd{shape.characters}"
        between = shape.dropout if shape.layers > 1 else 0
        self.embedding = nn.Embedding(len(self.alphabet), shape.embedding)
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, shape.layers, dropout=between)
        self.output = nn.Linear(shape.hidden, len(self.alphabet))
        self.dropout = nn.Dropout(shape.dropout)
        self._codes = np.full(ord(max(self.alphabet)) + 2, UNKNOWN)
        self._codes[[ord(character) for character in self.alphabet]] = range(len(self.alphabet))
        self._primer = sentences[:_PRIMING_SENTENCES]
        firsts = self._tokens("".join(sentence[0] for sentence in sentences))
        counts = np.bincount(firsts, minlength=len(self.alphabet))
        self.register_buffer("first_letters", torch.tensor(counts, dtype=torch.float32))
        self.register_buffer("primed", torch.zeros(2, shape.layers, 1, shape.hidden))

    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        vectors = self.dropout(self.embedding(tokens.T))  # [time, sequences, embedding]
        outputs, state = self.lstm(vectors, state or None)
        return self.output(self.dropout(outputs)).transpose(0, 1), state

    def from_sentence_start(self, tokens: Tensor) -> Tensor:
        logits, _ = self.forward(tokens, self._primed(len(tokens)))
        return logits

    def encode(self, sentences: Sequence[str]) -> Tensor:
        """The sentences as one stream, with an end mark before and after each."""
        return torch.from_numpy(self._tokens("\n" + "\n".join(sentences) + "\n"))

    def decode(self, tokens: list[int]) -> str:
        return "".join([self.alphabet[token] for token in tokens])

    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        """The text cut into `size` long streams, which successive batches continue."""
        text, window = self.encode(sentences), self.shape.window
        streams = max(1, min(size, len(text) // (2 * window)))
        padding = (0, -(len(text) - 1) % streams)
        tokens = nn.functional.pad(text[:-1], padding, value=END).view(streams, -1)
        targets = nn.functional.pad(text[1:], padding, value=IGNORED).view(streams, -1)
        return list(zip(tokens.split(window, dim=1), targets.split(window, dim=1), strict=True))

    def hidden_matrices(self) -> list[Tensor]:
        return [weights for weights in self.lstm.parameters() if weights.dim() == 2]

    @torch.no_grad()
    def stepper(self, streams: int, dtype: torch.dtype, temperature: float) -> Advance:
        """A function from each stream's last token to its next.

        It stands in for `forward`, which would rearrange the weights again at every character.
        The first layer's input product is a table look-up.
        """
        weights = [
            (into.T.to(dtype).contiguous(), across.T.to(dtype).contiguous(), (a + b).to(dtype))
            for into, across, a, b in self.lstm.all_weights
        ]
        table = torch.addmm(weights[0][2], self.embedding.weight.to(dtype), weights[0][0])
        hidden, cells = (list(each.clone()) for each in self._primed(streams))
        first_letters = self.first_letters.log() * temperature  # which sampling divides by again

        def advance(tokens: Tensor, draw: Draw) -> Tensor:
            for layer, (into, across, bias) in enumerate(weights):
                below = hidden[layer - 1].to(dtype)
                gates = torch.addmm(bias, below, into) if layer else table.index_select(0, tokens)
                gates = gates.addmm_(hidden[layer].to(dtype), across).float()
                admit, keep, new, emit = gates.chunk(4, dim=1)
                cells[layer].mul_(keep.sigmoid_()).addcmul_(admit.sigmoid_(), new.tanh_())
                hidden[layer] = cells[layer].tanh().mul_(emit.sigmoid_())
            logits = self.output(hidden[-1])
            logits[:, UNKNOWN] = -torch.inf
            return draw(torch.where((tokens == END)[:, None], first_letters, logits))

        return advance

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        primer = self.encode(self._primer)[None, :-1].to(self.primed.device)
        self.primed.copy_(torch.stack(self.forward(primer, ())[1]))
        weights = {name: each.cpu().clone() for name, each in self.state_dict().items()}
        save_file(weights, folder / "weights.safetensors")
        (folder / "shape.json").write_text(json.dumps({"format": _FORMAT, **asdict(self.shape)}))

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        stored = harness.read_versioned(folder / "shape.json", _FORMAT)
        network = cls(Shape(**{name: stored[name] for name in stored.keys() - {"format"}}))
        network.load_state_dict(load_file(folder / "weights.safetensors"))
        return network.to(device).eval()

    def _tokens(self, text: str) -> NDArray[np.int64]:
        return self._codes.take(np.frombuffer(text.encode("utf-32-le"), np.uint32), mode="clip")

    def _primed(self, streams: int) -> State:
        return tuple(self.primed.repeat(1, 1, streams, 1))
