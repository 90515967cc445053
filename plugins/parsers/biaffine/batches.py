"""Trees as batches of numbers, varied so that the network learns to read untidy text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

import harness

from ...models.neural.network import IGNORED
from .vocabulary import SHAPE, UNKNOWN, WHOLE_WORD, Vocabulary, fold

_SHARE_LOWER_CASE = 0.25
_SHARE_WITHOUT_STOP = 0.1
_SHARE_OF_CLUES_HIDDEN = 0.1
_RARE = 1.0
"""A word seen n times is shown as unknown with the probability _RARE / (_RARE + n)."""
_INCIDENTAL_FEATURES = ("_", "Abbr=", "ExtPos=", "Foreign=", "Typo=")
"""Even a treebank without features may have these."""


class Batch(NamedTuple):
    """Each is [sentence, word], and `clues` has one more dimension. Padding is `IGNORED`."""

    clues: Tensor
    upos: Tensor
    bundles: Tensor
    heads: Tensor
    relations: Tensor


class Batches:
    def __init__(self, trees: Sequence[Sequence[harness.Word]], vocabulary: Vocabulary) -> None:
        words = [word for tree in trees for word in tree]
        self.lengths = np.array([len(tree) for tree in trees])
        self.starts = self.lengths.cumsum() - self.lengths
        self.ends_in_stop = np.array([_ends_in_stop(tree) for tree in trees])

        numbers: dict[str, int] = {}
        self.forms = np.array([numbers.setdefault(word.form, len(numbers)) for word in words])
        self.clues = vocabulary.encode(numbers)
        self.lower_shapes = vocabulary.encode(form.lower() for form in numbers)[:, SHAPE]
        counts: Counter[str] = Counter()
        for form, count in zip(numbers, np.bincount(self.forms).tolist(), strict=True):
            counts[fold(form)] += count
        self.rarity = np.array([_RARE / (_RARE + counts[fold(form)]) for form in numbers])

        self.upos = _numbered([word.upos for word in words], vocabulary.upos)
        self.bundles = _numbered([word.feats for word in words], vocabulary.bundles)
        # Or a treebank without features, joined to one with them, would teach leaving them out.
        self.bundles[~np.repeat([_has_features(tree) for tree in trees], self.lengths)] = IGNORED
        heads = [w.head - 1 if w.head else place for tree in trees for place, w in enumerate(tree)]
        relations = _numbered([word.relation for word in words], vocabulary.relations)
        self.targets = np.stack([self.upos, self.bundles, np.array(heads), relations])

    def one_pass(
        self, batch_words: int, rng: np.random.Generator, device: torch.device
    ) -> Iterator[tuple[float, Batch]]:
        """Batches of sentences of about one length, each after the share of the pass before it."""
        without_stop = self.ends_in_stop & (rng.random(len(self.lengths)) < _SHARE_WITHOUT_STOP)
        lengths = self.lengths - without_stop
        order = np.lexsort([rng.random(len(lengths)), lengths])
        batch_of = (lengths[order].cumsum() - 1) // batch_words
        groups = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
        for done, number in enumerate(rng.permutation(len(groups))):
            clues, targets = self._arrays(groups[number], lengths[groups[number]], rng)
            batch = Batch(torch.from_numpy(clues).to(device), *torch.from_numpy(targets).to(device))
            yield done / len(groups), batch

    def _arrays(
        self, sentences: NDArray[np.int64], lengths: NDArray[np.int64], rng: np.random.Generator
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        places = np.arange(lengths.max())
        is_word = places < lengths[:, None]
        words = np.where(is_word, self.starts[sentences, None] + places, 0)
        forms = self.forms[words]
        clues = self.clues[forms]
        lower = rng.random(len(sentences)) < _SHARE_LOWER_CASE
        clues[lower, :, SHAPE] = self.lower_shapes[forms[lower]]
        clues[rng.random(forms.shape) < self.rarity[forms], WHOLE_WORD] = UNKNOWN
        clues[rng.random(clues.shape) < _SHARE_OF_CLUES_HIDDEN] = UNKNOWN
        clues[~is_word] = UNKNOWN
        return clues, np.ascontiguousarray(np.where(is_word, self.targets[:, words], IGNORED))


def _numbered(values: Sequence[str], labels: Sequence[str]) -> NDArray[np.int64]:
    numbers = {label: number for number, label in enumerate(labels)}
    return np.array([numbers.get(value, IGNORED) for value in values])


def _ends_in_stop(tree: Sequence[harness.Word]) -> bool:
    """Whether the last word is punctuation that the tree can do without."""
    is_leaf = tree[-1].head > 0 and all(word.head != len(tree) for word in tree)
    return tree[-1].upos == "PUNCT" and is_leaf


def _has_features(tree: Sequence[harness.Word]) -> bool:
    features = (feature for word in tree for feature in word.feats.split("|"))
    return any(not feature.startswith(_INCIDENTAL_FEATURES) for feature in features)
