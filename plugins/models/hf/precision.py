"""Whether someone else's model survives bfloat16. Some do not: Pythia's attention needs more bits.

The measure is total variation: the share of the next token's probability that has moved.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

import harness

from ..neural.causal import CausalNetwork
from ..neural.hardware import Hardware
from ..neural.rounds import Stop, sample_texts

MOST_VARIATION = 0.01
"""The mean over the tokens that are tried."""
_TRIED_TOKENS = 512
_TRIED_LENGTH = 64
_FEWEST_WORDS = 2_000  # for a smaller babble, the trial would cost more than bfloat16 saves


def hardware_for_babbling(
    load: Callable[[Hardware], CausalNetwork],
    offered: Hardware,
    babbling: harness.Babbling,
    temperature: float,
) -> Hardware:
    """`offered`, or its float32 form if the model's own text shows that bfloat16 changes it."""
    exact = replace(offered, dtype=torch.float32)
    if offered == exact or babbling.words < _FEWEST_WORDS:
        return exact
    network = load(exact)
    torch.manual_seed(0)  # so that all babbles of a snapshot get the same verdict
    stop, few = Stop(_TRIED_LENGTH, lambda tokens: True), replace(babbling, words=0)
    texts = _enough(sample_texts(network, few, exact, temperature, stop, _TRIED_LENGTH), network)
    torch.manual_seed(babbling.seed)
    expected = list(_chances(network, exact, texts, temperature))
    del network  # two copies may not fit
    found = _chances(load(offered), offered, texts, temperature)
    return offered if _is_kept(expected, found) else exact


def hardware_for_training(
    network: CausalNetwork, offered: Hardware, sentences: Sequence[str]
) -> Hardware:
    """`offered`, or its float32 form if the input shows that bfloat16 changes the model."""
    exact = replace(offered, dtype=torch.float32)
    if offered == exact:
        return exact
    texts = _enough(network.encode(sentences[:_TRIED_TOKENS]), network)
    network.to(offered.device).eval()
    is_kept = _is_kept(_chances(network, exact, texts), _chances(network, offered, texts))
    return offered if is_kept else exact


def _enough(texts: Iterable[list[int]], network: CausalNetwork) -> list[list[int]]:
    """The first texts, each with its start mark and cut to what the network can read."""
    taken: list[list[int]] = []
    for text in texts:
        taken.append([network.start, *text][: min(_TRIED_LENGTH, network.context)])
        if sum(map(len, taken)) >= _TRIED_TOKENS:
            break
    return taken


@torch.no_grad()
def _chances(
    network: CausalNetwork, hardware: Hardware, texts: list[list[int]], temperature: float = 1
) -> Iterator[Tensor]:
    """For each text, [tokens, vocabulary]."""
    for text in texts:
        tokens = torch.tensor([text], device=hardware.device)
        with hardware.autocast():
            logits = network.model(input_ids=tokens, use_cache=False).logits[0]
        yield (logits.float() / temperature).softmax(dim=1)


def _is_kept(expected: Iterable[Tensor], found: Iterable[Tensor]) -> bool:
    return mean_variation(expected, found) <= MOST_VARIATION  # never for NaN


def mean_variation(expected: Iterable[Tensor], found: Iterable[Tensor]) -> float:
    moved = [(a - b).abs().sum(dim=1) / 2 for a, b in zip(expected, found, strict=True)]
    return float(torch.cat(moved).mean())
