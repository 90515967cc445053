"""Running a learner that holds one grammar, and may switch to a candidate on each sentence."""

import numpy as np

from ..generator.grammar_sets import PLACE, Array
from ..generator.loading import tables
from ..parameters import BIT
from . import kernels
from .engine import Hypotheses
from .outcomes import Outcome
from .task import Task
from .treelets import Strategy, Treelets, treelets_for

_NO_TREELETS = Treelets(np.zeros(0, np.int64), np.zeros(0, np.int16), np.zeros(0, np.int16))


class Switcher:
    def __init__(
        self,
        task: Task,
        *,
        single_value: bool = False,
        strategy: Strategy | None = None,
        greedy: bool = False,
        error_driven: bool = True,
    ) -> None:
        kind, treelets = 0, _NO_TREELETS
        if strategy:
            kind, treelets = kernels.TREELETS, treelets_for(task, strategy)
        elif single_value:
            kind = kernels.SINGLE_VALUE
        if greedy:
            kind |= kernels.GREEDY
        if not error_driven:
            kind |= kernels.RESTLESS
        self.task = task
        self.rule = kernels.Switching(
            sets=tables().sets,
            rows=task.rows,
            place=PLACE,
            grammars=task.grammars,
            free_bits=task.free_bits,
            kind=kind,
            starts=treelets.starts,
            masks=treelets.masks,
            ones=treelets.ones,
        )

    def race(self, seeds: Array, limit: int) -> tuple[Array, Array]:
        endings = np.where(self._hopeful(), self.task.endings, Outcome.STUCK).astype(np.int8)
        outcomes, costs = kernels.race_switching(self.rule, endings, seeds, limit)
        return np.where(outcomes == 0, Outcome.CUT_OFF, outcomes), costs

    def follow(self, sentences: Array, seed: int) -> Hypotheses:
        grammars = kernels.follow_switching(self.rule, sentences, np.uint64(seed))
        return Hypotheses(grammars, has_first=not self.rule.kind & kernels.RESTLESS)

    def _hopeful(self) -> Array:
        """Whether each id is not stuck. This is exact, so no trial waits for its limit."""
        rule, endings = self.rule, self.task.endings
        if rule.kind == kernels.TREELETS:
            return np.asarray(kernels.adoptable(rule, endings, *self._distinct_treelets()))
        if rule.kind == kernels.SINGLE_VALUE | kernels.GREEDY:
            return np.asarray(kernels.climbable(rule, endings))
        return np.ones(len(endings), bool)

    def _distinct_treelets(self) -> tuple[Array, Array, Array]:
        """Each one's sentence's set of grammars, its mask and its ones."""
        rule = self.rule
        rows = np.repeat(rule.rows, np.diff(rule.starts))
        ids = 1 << len(BIT)
        keys = np.ravel_multi_index((rows, rule.masks, rule.ones), (len(rule.sets), ids, ids))
        _, distinct = np.unique(keys, return_index=True)
        return rows[distinct], rule.masks[distinct], rule.ones[distinct]
