"""The three ways of running a learner on a task."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple, Protocol

import numpy as np

import harness

from ..domain import Sentence, sentence_at
from ..generator.grammar_sets import PLACE, Array
from ..generator.loading import tables
from ..parameters import BIT
from . import kernels
from .cues import moves_for
from .outcomes import Outcome
from .task import Task
from .treelets import Strategy, Treelets, treelets_for

_BITS = np.array(list(BIT.values()))
_NO_TREELETS = Treelets(np.zeros(0, np.int64), np.zeros(0, np.int16), np.zeros(0, np.int16))
_BLOCK = 256


class Path(NamedTuple):
    """A learner's first hypothesis, and the one after each sentence."""

    grammars: Array
    weights: Array | None = None
    """If it has weights: a row for each hypothesis, in the order of `PARAMETERS`."""
    has_first: bool = True
    """False if it has no hypothesis before the first sentence, so that row 0 means nothing."""


class Engine(Protocol):
    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        """The `Outcome` and the cost of a trial for each seed."""

    def follow(self, sentences: Array, seed: int) -> Path:
        """Hear these sentences. Given a trial's own, this repeats the trial."""


class Switcher:
    """Holds one grammar, and may switch to a candidate on each sentence."""

    def __init__(
        self,
        task: Task,
        *,
        single_value: bool = False,
        strategy: Strategy | None = None,
        greedy: bool = False,
        error_driven: bool = True,
    ) -> None:
        kind = kernels.TREELETS if strategy else kernels.SINGLE_VALUE * single_value
        kind |= kernels.GREEDY * greedy | kernels.RESTLESS * (not error_driven)
        self.task = task
        self.rule = kernels.Switching(
            *(tables().sets, task.rows, PLACE, task.grammars, task.free_bits, kind),
            *(treelets_for(task, strategy) if strategy else _NO_TREELETS),
        )

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        endings = np.where(self._hopeful(), self.task.endings, Outcome.STUCK).astype(np.int8)
        outcomes, costs = kernels.race_switching(self.rule, endings, seeds, limit)
        return np.where(outcomes, outcomes, Outcome.CUT_OFF), costs

    def follow(self, sentences: Array, seed: int) -> Path:
        grammars = kernels.follow_switching(self.rule, sentences, np.uint64(seed))
        return Path(grammars, has_first=not self.rule.kind & kernels.RESTLESS)

    def _hopeful(self) -> Array | bool:
        """Whether each grammar is not stuck. This is exact, so no trial waits for its limit."""
        rule, endings = self.rule, self.task.endings
        if rule.kind == kernels.TREELETS:
            rows = np.repeat(rule.rows, np.diff(rule.starts))
            keys = (rows.astype(np.int64) << len(BIT) | rule.masks) << len(BIT) | rule.ones
            _, distinct = np.unique(keys, return_index=True)
            treelets = rows[distinct], rule.masks[distinct], rule.ones[distinct]
            return np.asarray(kernels.adoptable(rule, endings, *treelets))
        if rule.kind == kernels.SINGLE_VALUE | kernels.GREEDY:
            return np.asarray(kernels.climbable(rule, endings))
        return True


class Weigher:
    """Holds weights. With a threshold it parses, and without one it heeds cues up to the limit."""

    def __init__(
        self,
        task: Task,
        rates: Sequence[float],
        *,
        threshold: float | None = None,
        penalty: bool = False,
        skip_irrelevant: bool = False,
        undecided: Sequence[str] = (),
    ) -> None:
        first = np.where(task.known & _BITS, task.ones & _BITS > 0, 0.5)
        heeded = tables().set_relevant[task.rows] if skip_irrelevant else -1
        movable = np.full(len(task.rows), ~task.known) & heeded
        cues = [] if threshold else [moves_for(each) for each in task.sentences.tolist()]
        starts = np.cumsum([0, *map(len, cues)]) if cues else np.zeros(0, np.int64)
        moves = np.array([move for own in cues for move in own], np.int16).reshape(-1, 7)
        self.task = task
        self.rule = kernels.Weighing(
            *(tables().sets, task.rows, PLACE, first, movable, np.array(rates, float)),
            *(penalty, threshold or -1.0, sum({BIT[name] for name in undecided}), starts, moves),
        )

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        weights, settled, costs = kernels.race_weighing(self.rule, seeds, limit)
        endings = self.task.endings[_rounded(weights)]
        outcomes = np.where(endings, endings, Outcome.WRONG)
        return np.where(settled | (self.rule.threshold < 0), outcomes, Outcome.CUT_OFF), costs

    def follow(self, sentences: Array, seed: int) -> Path:
        weights = kernels.follow_weighing(self.rule, sentences, np.uint64(seed))
        return Path(_rounded(weights), weights[:, ::-1])


def _rounded(weights: Array) -> Array:
    return np.asarray((weights > 0.5) @ _BITS)


@dataclass
class Interpreter:
    """Runs a learner that is written in plain Python."""

    task: Task
    name: str
    hypotheses: Callable[[Iterator[Sentence], Sequence[int], random.Random], Iterable[int]]

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        outcomes, costs = zip(*(self._trial(seed, limit) for seed in seeds.tolist()), strict=True)
        return np.array(outcomes), np.array(costs)

    def follow(self, sentences: Array, seed: int) -> Path:
        grammars = list(islice(self._run(sentences.tolist(), seed), len(sentences) + 1))
        return Path(np.array(grammars + grammars[-1:] * (len(sentences) + 1 - len(grammars))))

    def _trial(self, seed: int, limit: int) -> tuple[int, int]:
        size = len(self._sentences)
        blocks = (kernels.heard(np.uint64(seed), size, n, n + _BLOCK) for n in count(0, _BLOCK))
        cost = 0
        for cost, grammar in enumerate(self._run((i for b in blocks for i in b.tolist()), seed)):
            if self._endings[grammar] or cost == limit:
                return self._endings[grammar] or Outcome.CUT_OFF, cost
        return Outcome.STUCK, cost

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
