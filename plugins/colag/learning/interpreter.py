"""Running a learner that is written in plain Python."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np

import harness

from ..domain import Sentence, sentence_at
from ..generator.grammar_sets import Array
from . import kernels
from .engine import Hypotheses
from .outcomes import Outcome
from .task import Task

_BLOCK = 256  # how many sentences are drawn at once


@dataclass
class Interpreter:
    task: Task
    name: str
    hypotheses: Callable[[Iterator[Sentence], Sequence[int], random.Random], Iterable[int]]

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        outcomes, costs = zip(*(self._trial(seed, limit) for seed in seeds.tolist()), strict=True)
        return np.array(outcomes), np.array(costs)

    def follow(self, sentences: Array, seed: int) -> Hypotheses:
        wanted = len(sentences) + 1
        grammars = list(islice(self._run(sentences.tolist(), seed), wanted))
        # A learner that has returned keeps its last grammar.
        return Hypotheses(np.pad(grammars, (0, wanted - len(grammars)), mode="edge"))

    def _trial(self, seed: int, limit: int) -> tuple[int, int]:
        cost = 0
        for cost, grammar in enumerate(self._run(self._heard(seed), seed)):
            if ending := self._endings[grammar]:
                return ending, cost
            if cost == limit:
                return Outcome.CUT_OFF, cost
        return Outcome.STUCK, cost

    def _heard(self, seed: int) -> Iterator[int]:
        """Without end, the indices of the sentences that a compiled learner would hear."""
        for start in count(0, _BLOCK):
            block = kernels.heard(np.uint64(seed), len(self._sentences), start, start + _BLOCK)
            yield from block.tolist()

    def _run(self, indices: Iterable[int], seed: int) -> Iterator[int]:
        """The hypotheses, checked: a miscount would falsify every cost."""
        taken, given = 0, 0

        def sentences() -> Iterator[Sentence]:
            nonlocal taken
            for index in indices:
                if taken != given - 1:
                    raise self._fault("took a sentence without yielding a grammar first")
                taken += 1
                yield self._sentences[index]

        for grammar in self.hypotheses(sentences(), self._grammars, random.Random(seed)):
            if not isinstance(grammar, int | np.integer) or grammar not in self._endings:
                raise self._fault(f"yielded {grammar!r}, which is not among its grammars")
            if taken != given:
                raise self._fault("yielded twice for one sentence")
            given += 1
            yield grammar
        if not given:
            raise self._fault("yielded nothing")

    def _fault(self, what: str) -> harness.HarnessError:
        return harness.HarnessError(
            f"The learner {self.name} {what}. Yield one of `grammars` at the start, and one after "
            "each sentence."
        )

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return [sentence_at(each) for each in self.task.sentences.tolist()]

    @cached_property
    def _grammars(self) -> tuple[int, ...]:
        return tuple(self.task.grammars.tolist())

    @cached_property
    def _endings(self) -> dict[int, int]:
        endings = self.task.endings[self.task.grammars].tolist()
        return dict(zip(self._grammars, endings, strict=True))
