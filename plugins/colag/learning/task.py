"""What a learner is faced with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..domain import count_licensed, sentence_ids
from ..generator.grammar_sets import IDS, PLACE, Array, having_bits
from ..generator.loading import tables
from ..parameters import BIT
from .outcomes import Outcome


@dataclass(frozen=True, eq=False)
class Task:
    sentences: Array
    """The ids of the distinct sentences that may be heard. Learners get indices into this."""
    known: int = 0
    """The bits of the parameters whose values the learner is told."""
    ones: int = 0
    """Those of them that are 1."""

    @classmethod
    def of(cls, target: int, known: int) -> "Task":
        return cls(sentence_ids(target), known, target & known)

    @cached_property
    def grammars(self) -> Array:
        """Those that the learner may hold."""
        return np.asarray(IDS[having_bits(self.known, self.ones)])

    @cached_property
    def free_bits(self) -> Array:
        return np.array([bit for bit in BIT.values() if not self.known & bit], np.int16)

    @cached_property
    def rows(self) -> Array:
        """Each sentence's set of grammars."""
        return np.asarray(tables().sentence_set[self.sentences])

    @cached_property
    def endings(self) -> Array:
        """For each id, the `Outcome` of holding it, or 0 if it is invalid or lacks a sentence."""
        same_size = tables().language_size == len(self.sentences)
        has_all = count_licensed(self.sentences) == len(self.sentences)
        endings = np.zeros(len(PLACE), np.int8)
        endings[IDS[has_all]] = Outcome.SUPERSET
        endings[IDS[has_all & same_size]] = Outcome.CONVERGED
        return endings
