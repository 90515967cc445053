"""The mutual information (MI) of catenae in one sample."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import kernels
from .rules import Rules
from .sets import ConnectedSets


class Information:
    def __init__(self, sets: ConnectedSets, rules: Rules) -> None:
        self.sets, self.min_frequency = sets, rules.min_frequency
        self.unit = kernels.SENTENCES if rules.frequency == "sentences" else kernels.INSTANCES
        """The column of a tally that counts as frequency."""

    @cached_property
    def symbol_frequency(self) -> NDArray[np.float64]:
        forest = self.sets.forest
        per_type = np.zeros(len(forest.types), np.int64)
        for _, words in self.sets.stretches:  # bincount would copy all the words at once
            types = forest.word_type[words.start : words.stop]
            per_type += np.bincount(types, minlength=len(per_type))
        counts = np.bincount(forest.types.ravel(), np.repeat(per_type, 3))
        return np.maximum(counts, 1.0)  # a forest that was cut short lacks some of its symbols

    def scale(self, size: int) -> float:
        """T_1 ** k / T_k, in which the factors of 3 cancel."""
        return float(self.sets.totals[1]) ** size / float(self.sets.totals[size])

    def of(self, elements: NDArray[np.int32], frequency: NDArray[Any]) -> NDArray[np.float64]:
        """For catenae of one size."""
        # Sorted factors give the same product in any word order, so such catenae tie exactly.
        product = np.sort(self.symbol_frequency[elements], axis=1).prod(axis=1)
        ratio = np.maximum(frequency, 1) / product * self.scale(elements.shape[1])
        # Rounding makes ties of values that are equal on paper; adding zero removes a minus zero.
        return np.asarray((frequency * np.log2(ratio)).round(9) + 0.0)
