"""Running a learner that holds a weight for each parameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..generator.grammar_sets import PLACE, Array
from ..generator.loading import tables
from ..parameters import BIT
from . import kernels
from .cues import moves_for
from .engine import Hypotheses
from .outcomes import Outcome
from .task import Task

_BITS = np.array(sorted(BIT.values()))
"""In the order of the kernels' weights, which is that of `PARAMETERS` backwards."""


@dataclass
class Weigher:
    task: Task
    rule: kernels.Weighing

    @classmethod
    def by_parsing(
        cls,
        task: Task,
        *,
        rate: float,
        threshold: float,
        penalty: bool,
        skip_irrelevant: bool,
        undecided: Sequence[str],
    ) -> Self:
        """It rewards a grammar that parses, until its weights pass the threshold."""
        rule = _plain_rule(task, [rate])._replace(
            penalty=penalty,
            threshold=threshold,
            undecided=sum(BIT[name] for name in set(undecided)),
        )
        if skip_irrelevant:
            rule = rule._replace(movable=rule.movable & tables().set_relevant[task.rows])
        return cls(task, rule)

    @classmethod
    def by_cues(cls, task: Task, *, aggressive: float, conservative: float) -> Self:
        """It heeds surface cues, up to the limit."""
        by_sentence = [moves_for(sentence) for sentence in task.sentences.tolist()]
        moves = [move for own in by_sentence for move in own]
        rule = _plain_rule(task, [aggressive, conservative])._replace(
            starts=np.cumsum([0, *map(len, by_sentence)]),
            moves=np.array(moves, np.int16).reshape(-1, kernels.MOVE_COLUMNS),
        )
        return cls(task, rule)

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        weights, settled, costs = kernels.race_weighing(self.rule, seeds, limit)
        endings = self.task.endings[_rounded(weights)]
        outcomes = np.where(endings == 0, Outcome.WRONG, endings)
        if self.rule.threshold > 0:
            outcomes[~settled] = Outcome.CUT_OFF
        return outcomes, costs

    def follow(self, sentences: Array, seed: int) -> Hypotheses:
        weights = kernels.follow_weighing(self.rule, sentences, np.uint64(seed))
        return Hypotheses(_rounded(weights), weights[:, ::-1])


def _plain_rule(task: Task, rates: list[float]) -> kernels.Weighing:
    """A weight starts at 0.5, unless the learner is told its value. Then it never moves."""
    is_known, is_one = (task.known & _BITS) > 0, (task.ones & _BITS) > 0
    return kernels.Weighing(
        sets=tables().sets,
        rows=task.rows,
        place=PLACE,
        first=np.where(is_known, is_one, 0.5),
        movable=np.full(len(task.rows), ~task.known),
        rates=np.array(rates, float),
    )


def _rounded(weights: Array) -> Array:
    """The grammar that each row of weights is nearest to."""
    return np.asarray((weights > 0.5) @ _BITS)
