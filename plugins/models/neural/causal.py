"""A causal model of `transformers` with its tokenizer, as the shared loops want it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from harness.helpers.text import clean

from .batching import Batching, sure_ends
from .hardware import Hardware
from .inference import speed_up, weight_of
from .network import Batch, Epochs, Network, State
from .scoring import score_spans
from .spans import EncodedText
from .trees import visible

_PLAIN_ARCHITECTURES = ("gpt2", "gpt_neox", "llama")
_CONTEXT_NAMES = ("max_position_embeddings", "max_seq_len")
_TREE_SIZE = 256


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

    def forward(self, nodes: Tensor) -> Tensor:
        """From `Layout.nodes` to logits [nodes, vocabulary]."""
        tokens, last_below = nodes.long()
        layout = {}
        if self.is_plain:
            sees = visible(last_below)
            mask = torch.where(sees, 0.0, -torch.inf)[:, None]
            layout = {"attention_mask": mask, "position_ids": sees.sum(dim=2) - 1}
        logits: Tensor = self.model(input_ids=tokens, use_cache=False, **layout).logits
        return logits.flatten(0, 1)

    def loss(self, batch: Batch, state: State) -> tuple[Tensor, Tensor, State]:
        nodes, wanted = batch
        places, targets, weights = wanted.long()
        log_chances = self(nodes).log_softmax(dim=1, dtype=torch.float32)
        gains = log_chances.flatten().gather(0, places * log_chances.shape[1] + targets)
        return -(gains * weights).sum(), weights.sum(), state

    def batches(self, sentences: Sequence[str], size: int) -> list[Batch]:
        if not sentences:
            return []
        text = self._encoded(sentences, with_end=True)
        return self._batching(size).batches(text.spans, text.spans_of(np.sort(text.ranks)))

    def epochs(self, sentences: Sequence[str], size: int) -> Epochs:
        text, batching = self._encoded(sentences, with_end=True), self._batching(size)
        sure = sure_ends(text.spans, self.end)

        def epoch(rng: np.random.Generator | None) -> list[Batch]:
            if rng is None:
                return batching.batches(text.spans, text.spans_of(text.ranks))
            return batching.batches(text.spans, text.spans_of(rng.permutation(text.ranks)), sure)

        return epoch

    def hidden_matrices(self) -> list[Tensor]:
        outer = [each.weight for each in self.model.modules() if isinstance(each, nn.Embedding)]
        outer.append(weight_of(self.model.get_output_embeddings()))
        matrices = (each for each in self.parameters() if each.dim() == 2)
        return [each for each in matrices if all(each is not other for other in outer)]

    def score(self, sentences: Sequence[str], with_end: bool) -> list[float]:
        if not sentences:
            return []
        text, device = self._encoded(sentences, with_end), self.model.device
        logits_at_once = 2**25 if device.type == "cpu" else 2**28
        at_once = min(4_096, logits_at_once // self.config.vocab_size)
        tree_size = min(_TREE_SIZE, self.context) if self.is_plain else 0
        by_span = score_spans(self, text.spans, device, at_once, tree_size)
        owners = np.arange(len(text.span_counts)).repeat(text.span_counts)
        return list(np.bincount(owners, by_span)[text.ranks].tolist())

    def encode(self, sentences: Sequence[str]) -> Iterable[list[int]]:
        """Without marks. The spelling of a mark within a sentence is ordinary text."""
        how = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(list(sentences), **how).input_ids if sentences else []

    def decode(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def is_longer(self, tokens: list[int], characters: int) -> bool:
        return len(clean(self.decode(tokens))) > characters

    def _encoded(self, sentences: Sequence[str], with_end: bool) -> EncodedText:
        end = [self.end] if with_end else []

        def marked(some: Sequence[str]) -> Iterator[list[int]]:
            return ([self.start, *tokens, *end] for tokens in self.encode(some))

        return EncodedText(sentences, marked, self.context)

    def _batching(self, size: int) -> Batching:
        return Batching(size, self.is_plain, self.is_replayed_on(self.model.device))
