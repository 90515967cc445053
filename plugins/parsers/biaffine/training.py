"""Training a model."""

import random
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

import harness

from ...models.neural.checkpoints import Checkpoint
from ...models.neural.hardware import Hardware
from ...models.neural.network import IGNORED
from ...models.neural.optimizers import Muon
from ..examples import examples, words_of
from .batches import Batch, Batches
from .lemmas import Lemmatizer
from .network import IMPOSSIBLE, Network, Size
from .storage import TrainedModel
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary

_WARM_UP = 0.03
_FEWEST_BATCHES = 40
"""In a pass. A small treebank gets smaller batches, so that it still gets enough steps."""
_SECONDS_BETWEEN_CHECKPOINTS = 10


@dataclass(frozen=True)
class Recipe:
    size: Size
    batch_words: int
    rate: float
    decay: float
    dropout: float


FULL = Recipe(Size(128, 128, 2, 96), batch_words=4_000, rate=0.01, decay=0.05, dropout=0.25)
TOY = Recipe(Size(48, 48, 1, 32), batch_words=500, rate=0.02, decay=0, dropout=0.1)
TOY_PASSES = 4


def train(
    trees: "harness.Treebank", target: Path, job: harness.Job, recipe: Recipe, passes: int
) -> None:
    random.seed(job.seed)
    sentences = examples(trees)
    tree_words = [words_of(sentence) for sentence in sentences]
    words = [word for tree in tree_words for word in tree]
    vocabulary = Vocabulary.of(words)
    network = fit(Batches(tree_words, vocabulary), vocabulary, job, recipe, passes)
    tokenizer = Tokenizer.train(sentences, np.random.default_rng(job.seed))
    TrainedModel(tokenizer, vocabulary, Lemmatizer.train(words), network).save(target)


def fit(
    batches: Batches, vocabulary: Vocabulary, job: harness.Job, recipe: Recipe, passes: int
) -> Network:
    """Goes on from the last checkpoint, if an earlier call was interrupted."""
    # `auto` takes only what has been tested, and this network has not been on a GPU.
    hardware = Hardware.set_up(replace(job, device="cpu") if job.device == "auto" else job)
    network = Network(recipe.size, vocabulary, recipe.dropout)
    network.bundle_costs.copy_(_bundle_costs(batches, vocabulary))
    network.to(hardware.device)
    optimizers = _optimizers(network, recipe, hardware)
    checkpoint = Checkpoint(job.scratch / "biaffine.safetensors", [network], optimizers)
    restored = checkpoint.restore()
    batch_words = min(recipe.batch_words, 1 + batches.lengths.sum() // _FEWEST_BATCHES)
    saved_at = time.monotonic()
    for number in range(restored[0]["passes"] if restored else 0, passes):
        rng = np.random.default_rng([job.seed, number])
        for share, batch in batches.one_pass(batch_words, rng, hardware.device):
            job.progress(number + share, passes)
            done = (number + share) / passes
            _loss(network, batch).div(batch_words).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = recipe.rate * min(done / _WARM_UP, 1 - done)
                optimizer.step()
            network.zero_grad()
        if time.monotonic() - saved_at >= _SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.save({"passes": number + 1}, ())
            saved_at = time.monotonic()
    return network.eval()


def _optimizers(
    network: Network, recipe: Recipe, hardware: Hardware
) -> list[torch.optim.Optimizer]:
    hidden, others = [], []
    for name, weights in network.named_parameters():
        if name.startswith(("layers.", "roles.")) and weights.ndim == 2:
            hidden.append(weights)
        else:
            others.append(weights)
    return [
        Muon(hidden, recipe.rate, recipe.decay, hardware.dtype),
        torch.optim.AdamW(others, recipe.rate, (0.9, 0.98), weight_decay=recipe.decay, fused=True),
    ]


def _bundle_costs(batches: Batches, vocabulary: Vocabulary) -> Tensor:
    seen = np.zeros((len(vocabulary.upos), len(vocabulary.bundles)), bool)
    annotated = batches.bundles != IGNORED
    seen[batches.upos[annotated], batches.bundles[annotated]] = True
    seen[~seen.any(axis=1), 0] = True  # bundle 0 is `_`
    return torch.from_numpy(np.where(seen, 0, IMPOSSIBLE))


def _loss(network: Network, batch: Batch) -> Tensor:
    vectors = network.clues(batch.clues.flatten(0, 1)).unflatten(0, batch.upos.shape)
    roles = network(vectors)
    is_padding = batch.heads == IGNORED
    pairs = [
        (network.upos(roles.tagged), batch.upos),
        (network.bundle_scores(roles, batch.upos.clamp(min=0)), batch.bundles),
        (network.arc_scores(roles).masked_fill(is_padding[:, None], IMPOSSIBLE), batch.heads),
        (network.relation_scores(roles, batch.heads.clamp(min=0)), batch.relations),
    ]
    losses = [
        functional.cross_entropy(scores.flatten(0, 1), right.flatten(), reduction="sum")
        for scores, right in pairs
    ]
    return torch.stack(losses).sum()
