"""What the benchmarks of models share: a small input, the jobs, and the paper's network."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from harness_plugins.models import CharLstm
from harness_plugins.models.neural.hardware import Hardware
from harness_plugins.models.neural.products import product_with
from measuring import timed
from safetensors.torch import load_file
from torch import Tensor, nn

import harness
from harness.helpers.text import count_words

WORDS = 100_000
PAPER = CharLstm.presets["paper"]
ARCHITECTURE = {name: PAPER[name] for name in ("layers", "embedding", "hidden")}
OPERATIONS = 2 * 4 * PAPER["hidden"] ** 2 * (2 * PAPER["layers"] - 1)
"""For reading one character, with the first layer's input product as a table."""


class PlainLstm(nn.Module):
    def __init__(self, alphabet: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(alphabet, PAPER["embedding"])
        sizes = (PAPER["embedding"], PAPER["hidden"], PAPER["layers"])
        self.lstm = nn.LSTM(*sizes, dropout=PAPER["dropout"])
        self.output = nn.Linear(PAPER["hidden"], alphabet)
        self.dropout = nn.Dropout(PAPER["dropout"])

    def forward(self, tokens: Tensor, state: tuple | None) -> tuple[Tensor, tuple]:
        outputs, state = self.lstm(self.dropout(self.embedding(tokens)), state)
        return self.output(self.dropout(outputs)), state

    @classmethod
    def load(cls, snapshot: Path) -> tuple["PlainLstm", dict[str, Tensor]]:
        """A snapshot of `char-lstm`, and what it holds beside the weights."""
        weights = load_file(snapshot / "weights.safetensors")
        rest = {name: weights.pop(name) for name in ("first_letters", "primed")}
        network = cls(len(weights["output.bias"]))
        network.load_state_dict(weights)
        return network.eval(), rest


@contextmanager
def training_job(given: Namespace) -> Iterator[harness.Training]:
    drawn = list(harness.read_corpus(given.text, WORDS * 9 // 8))
    sentences, validation = drawn[: len(drawn) * 8 // 9], drawn[len(drawn) * 8 // 9 :]
    torch.set_num_threads(given.cores)
    with TemporaryDirectory() as folder:
        where = {"folder": Path(folder), "scratch": Path(folder), "device": given.device}
        texts = {"sentences": sentences, "validation": validation, "words": WORDS}
        yield harness.Training(**where, **texts, threads=given.cores, seed=1)


def babble(
    model: harness.Model,
    snapshot: Path,
    job: harness.Training,
    size: int,
    measure: Callable[[str], int] = count_words,
) -> list[str]:
    """Sentences until their `measure` adds up to `size`. Loading the snapshot is part of it."""
    shared = {name: getattr(job, name) for name in ("folder", "scratch", "device", "threads")}
    words = size * job.words // sum(map(measure, job.sentences))
    babbling = harness.Babbling(**shared, words=words, max_characters=max(map(len, job.sentences)))
    sentences = []
    for sentence in model.babble(snapshot, babbling):
        sentences.append(sentence)
        if (size := size - measure(sentence)) <= 0:
            break
    return sentences


def peak_operations(job: harness.Job) -> float:
    """What the machine does in a second on nothing but large matrix products."""
    hardware = Hardware.set_up(job)
    rows = torch.randn(2_048, 512, device=hardware.device).to(hardware.dtype)
    product = product_with(rows, None, hardware.dtype, len(rows))
    rounds = (timed(lambda: [product(rows) for _ in range(4)][-1][0, 0].item()) for _ in range(30))
    return 4 * 2 * 2_048**2 * 512 / min(seconds for _, seconds in rounds)
