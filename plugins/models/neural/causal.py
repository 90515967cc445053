"""A causal model of `transformers` with its tokenizer, as the shared loops want it."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from harness.helpers.text import clean

from .graphs import can_replay
from .hardware import Hardware
from .inference import speed_up, weight_of
from .network import Batch, Epochs, Network, Span, State
from .packing import EncodedText, spans_within
from .scoring import score_spans

_PLAIN_ARCHITECTURES = ("gpt2", "gpt_neox", "llama")
_CONTEXT_NAMES = ("max_position_embeddings", "max_seq_len")
_TREE_SIZE = 256
_REPLAYED_ROWS_MULTIPLE = 8  # each shape of batch takes a graph of its own


def marks(tokenizer: Any) -> tuple[int, int] | None:
    """The tokens that start and end a text, if the tokenizer has either."""
    ends = [each for each in (tokenizer.eos_token_id, tokenizer.sep_token_id) if each is not None]
    added = tokenizer("").input_ids  # what it puts around any text
    starts = [each for each in (*added, tokenizer.bos_token_id) if each not in (None, *ends)]
    return ((starts + ends)[0], (ends + starts)[0]) if starts or ends else None


class CausalNetwork(Network):
    """It reads each sentence on its own, after one start mark."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer = model, tokenizer
        model.generation_config = GenerationConfig()  # never read, and it may be unfit to save
        found = marks(tokenizer)
        assert found, "a model's `check` refuses such a tokenizer"
        self.start, self.end = found
        self.config = model.config.get_text_config()
        limits = (getattr(self.config, name, None) for name in _CONTEXT_NAMES)
        self.context: int = next((each for each in limits if each and each > 0), 2**20)
        built_in = type(model).__module__.startswith("transformers.")
        self.is_plain = built_in and model.config.model_type in _PLAIN_ARCHITECTURES
        """Whether it obeys any mask and positions, and its last layer gives the logits."""

    @classmethod
    def load(cls, folder: Path, hardware: Hardware) -> Self:
        """A snapshot, for sampling or scoring only."""
        how: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        model = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, **how
        )
        return cls(model, AutoTokenizer.from_pretrained(folder, **how)).for_inference(hardware)

    def for_inference(self, hardware: Hardware) -> Self:
        speed_up(self.to(hardware.device).eval().model, hardware.dtype, self.is_plain)
        return self

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def forward(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        if not self.is_plain:
            return self._logits(tokens, None), state
        spans = (tokens == self.start).cumsum(dim=1)
        return self._logits(tokens, (spans[:, :, None] == spans[:, None]).tril()), state

    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        return self.epochs(sentences, size)(np.arange(len(sentences))) if sentences else []

    def epochs(self, sentences: Sequence[str], size: int) -> Epochs:
        text = EncodedText(sentences, lambda some: self._spans(some, with_end=True))
        is_replayed = self.is_replayable and can_replay(self.model.device)
        rows_multiple = _REPLAYED_ROWS_MULTIPLE if is_replayed else 1
        return lambda order: text.batches(order, size, self.is_plain, rows_multiple)

    def hidden_matrices(self) -> list[Tensor]:
        outer = [each.weight for each in self.model.modules() if isinstance(each, nn.Embedding)]
        outer.append(weight_of(self.model.get_output_embeddings()))
        matrices = (each for each in self.parameters() if each.dim() == 2)
        return [each for each in matrices if all(each is not other for other in outer)]

    def score(self, sentences: Sequence[str], with_end: bool) -> list[float]:
        spans, device = self._spans(sentences, with_end), self.model.device
        logits_at_once = 2**25 if device.type == "cpu" else 2**28
        at_once = min(4_096, logits_at_once // self.config.vocab_size)
        tree_size = min(_TREE_SIZE, self.context) if self.is_plain else 0
        flat = list(chain.from_iterable(spans))
        scores = iter(score_spans(self._logits, flat, device, at_once, tree_size))
        return [sum(islice(scores, len(own))) for own in spans]

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        """Without marks. The spelling of a mark within a sentence is ordinary text."""
        how = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(list(sentences), **how).input_ids if sentences else []

    def decode(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def is_longer(self, tokens: list[int], characters: int) -> bool:
        return len(clean(self.decode(tokens))) > characters

    def _spans(self, sentences: Sequence[str], with_end: bool) -> list[list[Span]]:
        marked = ([self.start, *each] + [self.end] * with_end for each in self.encode(sentences))
        return [list(spans_within(tokens, self.context)) for tokens in marked]

    def _logits(self, tokens: Tensor, visible: Tensor | None) -> Tensor:
        layout = {}
        if visible is not None:
            mask = torch.where(visible, 0.0, -torch.inf)[:, None]
            layout = {"attention_mask": mask, "position_ids": visible.sum(dim=2) - 1}
        logits: Tensor = self.model(input_ids=tokens, use_cache=False, **layout).logits
        return logits
