"""Sampling from a `CausalNetwork`, in rounds of texts that begin together."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache

import harness

from .causal import CausalNetwork
from .hardware import Hardware
from .key_values import with_room
from .sampling import WAITING, Draw, sample_sentences
from .spans import recalled

_CACHE_ARGUMENTS = ("cache", "cache_params", "past_key_values")  # by model and library version
_BYTES_A_CHARACTER = 4  # at most, and a token holds at least a byte
_CHARACTERS_A_TOKEN = 8  # seldom more
_STEPS_BETWEEN_STOPS = 4  # asking takes decoding, which costs as much as a small network
_ROUNDS = 6  # for a babble. With fewer, what is left over from the last is much waste.


@dataclass(frozen=True)
class Stop:
    """When to end a text that the model has not ended. It may run on for a few tokens."""

    after_tokens: int
    """No shorter text is ended."""
    is_due: Callable[[list[int]], bool]


def babble_sentences(
    network: CausalNetwork,
    babbling: harness.Babbling,
    hardware: Hardware,
    temperature: float,
    barred: int | None = None,
) -> Iterator[str]:
    """For a network whose end mark ends a sentence. It never draws the token `barred`."""
    longest = babbling.max_characters
    stop = Stop(longest // _CHARACTERS_A_TOKEN, lambda tokens: network.is_longer(tokens, longest))
    texts = sample_texts(network, babbling, hardware, temperature, stop, 8, barred)
    return map(network.decode, texts)


def sample_texts(
    network: CausalNetwork,
    babbling: harness.Babbling,
    hardware: Hardware,
    temperature: float,
    stop: Stop,
    typical_words: int,
    barred: int | None = None,
) -> Iterator[list[int]]:
    """Texts from the start mark to the end mark or the stop, without the marks."""
    streams = max(8, babbling.words // (_ROUNDS * typical_words))
    streams = min(streams, _affordable_streams(network, hardware, typical_words))
    limit = stop.after_tokens + _BYTES_A_CHARACTER * (babbling.max_characters + 2)
    advance = _Rounds(network, hardware, stop, barred).advance
    how = (streams, limit, temperature, hardware.device)
    for tokens in sample_sentences(advance, network.end, *how, steps_at_once=4):
        yield tokens if len(tokens) <= limit else []  # endless white space, which no stop sees


def _affordable_streams(network: CausalNetwork, hardware: Hardware, words: int) -> int:
    config, on_cpu = network.config, hardware.device.type == "cpu"
    a_token = 2 * getattr(config, "num_hidden_layers", 1) * getattr(config, "hidden_size", 1_024)
    numbers = a_token * max(64, 2 * words) + 2 * config.vocab_size
    return int(max(1, min(2_048 if on_cpu else 8_192, (2**29 if on_cpu else 2**30) // numbers)))


class _Rounds:
    """A stream that has ended costs nothing while it waits for the next round.

    So all that go on are equally long, and any architecture can run them with its own cache.
    """

    def __init__(
        self, network: CausalNetwork, hardware: Hardware, stop: Stop, barred: int | None
    ) -> None:
        self.network, self.hardware, self.stop, self.barred = network, hardware, stop, barred
        accepted = inspect.signature(network.model.forward).parameters
        self.cache_argument = next((name for name in _CACHE_ARGUMENTS if name in accepted), "")
        self.last_only = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        self.cache: Cache | None = None
        self.going = torch.empty(0, dtype=torch.long, device=hardware.device)
        """The streams that have not ended. Each has a row in `texts` and in the cache."""
        self.texts = self.going[:, None]
        self.forgotten = 0
        """How many of the texts' first tokens have left the context."""

    def advance(self, tokens: Tensor, draw: Draw) -> Tensor:
        network, last = self.network, tokens[self.going]
        self.texts = torch.cat([self.texts, last[:, None]], dim=1)
        self._keep(last != network.end)
        if not len(self.going):
            self.going = torch.arange(len(tokens), device=tokens.device)
            self.texts, self.cache, self.forgotten = tokens.new_empty(len(tokens), 0), None, 0
        logits = self._logits()
        if self.barred is not None:
            logits[:, self.barred] = -torch.inf
        drawn = draw(logits)
        ended = drawn == network.start  # some models mark only where the next text starts
        length = self.texts.shape[1]
        if length >= self.stop.after_tokens and length % _STEPS_BETWEEN_STOPS == 0:
            ended |= ended.new_tensor([self.stop.is_due(text) for text in self.texts.tolist()])
        drawn.masked_fill_(ended, network.end)
        return torch.full_like(tokens, WAITING).index_copy_(0, self.going, drawn)

    def _keep(self, kept: Tensor) -> None:
        count = int(kept.sum())
        if count == len(kept):
            return
        # The last rows fill the gaps, so that most of the cache stays where it is.
        rows = torch.arange(len(kept), device=kept.device)
        order = rows[:count].masked_scatter(~kept[:count], rows[count:][kept[count:]])
        self.going, self.texts = self.going[order], self.texts[order]
        if self.cache is not None and count:
            self.cache.reorder_cache(order)  # type: ignore[arg-type]

    def _logits(self) -> Tensor:
        network, length = self.network, self.texts.shape[1]
        if length - self.forgotten >= network.context:
            self.cache, self.forgotten = None, length - recalled(network.context)
        arguments: dict[str, Any] = {**self.last_only, "use_cache": bool(self.cache_argument)}
        if self.cache is None:
            recent = self.texts[:, self.forgotten :]
            arguments["input_ids"] = torch.nn.functional.pad(recent, (1, 0), value=network.start)
        else:
            arguments |= {"input_ids": self.texts[:, -1:], self.cache_argument: self.cache}
        with self.hardware.autocast():
            output = network.model(**arguments)
        cache = getattr(output, self.cache_argument, None)
        if self.cache is None and isinstance(cache, Cache):
            self.cache = with_room(cache)
        logits: Tensor = output.logits[:, -1]
        return logits
