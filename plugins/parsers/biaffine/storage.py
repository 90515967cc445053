"""A trained model, and its file: safetensors, with everything but the weights as JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

import harness
from harness.helpers.files import replacing

from .boundaries import WEIGHTS_SHAPE
from .lemmas import Lemmatizer
from .network import Network, Size
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary

FORMAT = 1
"""Raise it when the file changes, or the meaning of its weights: the clues, say, or the hashes."""
_KEY = "harness-biaffine"
_TOKENIZER = "tokenizer"


@dataclass(frozen=True)
class TrainedModel:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    lemmatizer: Lemmatizer
    network: Network

    def save(self, path: Path) -> None:
        description = {
            "format": FORMAT,
            "size": asdict(self.network.size),
            "tokenizer": {"listed": self.tokenizer.listed, "unspaced": self.tokenizer.unspaced},
            "vocabulary": asdict(self.vocabulary),
            "lemmatizer": asdict(self.lemmatizer),
        }
        weights = {**self.network.state_dict(), _TOKENIZER: torch.tensor(self.tokenizer.weights)}
        halved = {name: each.to("cpu", torch.float16) for name, each in weights.items()}
        with replacing(path) as partial:
            partial.write_bytes(save(halved, {_KEY: json.dumps(description)}))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with safe_open(path, "pt") as file:
                description, names = json.loads(file.metadata()[_KEY]), file.keys()
                weights = {name: file.get_tensor(name).float() for name in names}
            if description["format"] > FORMAT:
                raise harness.HarnessError(
                    f"{path}: a later harness wrote this. Upgrade harness to open it."
                )
            table = weights.pop(_TOKENIZER).reshape(WEIGHTS_SHAPE).numpy()
            vocabulary = Vocabulary(**description["vocabulary"])
            network = Network(Size(**description["size"]), vocabulary)
            network.load_state_dict(weights)
            return cls(
                Tokenizer(table, **description["tokenizer"]),
                vocabulary,
                Lemmatizer(**description["lemmatizer"]),
                network.eval(),
            )
        except (SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError):
            raise harness.HarnessError(
                f"{path}: not a biaffine model, or a damaged one. "
                "Give a whole file from `harness train-parser --parser biaffine`."
            ) from None
