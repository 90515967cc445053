"""Racing learners on target languages."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from loky import cpu_count

import harness

from ..domain import Sentence, sentence_at
from ..generator.grammar_sets import Array
from ..parameters import BIT, parameter_name, read_grammar
from ..selection import Grammars, Words, select, split_words
from .builtin import OF_THE_PAPER
from .choosing import Given, choose_learners
from .engine import Hypotheses
from .learner import ParameterSetter
from .outcomes import Outcome
from .results import Results, Trials
from .task import Task

_MOST_TRIALS = 400_000_000  # at five bytes each
_LONGEST_TRIAL = 2_000_000_000
_BATCHES_AHEAD = 20  # for each thread: few, so that only a few targets' tasks are in memory


def simulate(
    learners: Given | Iterable[Given] = OF_THE_PAPER,
    targets: Grammars = "english",
    trials: int = 1_000,
    *,
    seed: int = 0,
    limit: int | None = None,
    parameters: Words = (),
    threads: int | None = None,
    plugins: Iterable[Path] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Results:
    """Run `trials` trials of each learner on each target.

    A trial depends only on the seed, its target and its number, and is the same for any `threads`.
    limit: the sentences after which a trial ends. By default each learner's own.
    parameters: the only ones to learn. The learner is told the others.
    """
    several = [learners] if isinstance(learners, str | ParameterSetter | type) else learners
    chosen = choose_learners(several, plugins)
    grammars, known = select(targets).grammars, _known(parameters)
    _check(trials, seed, limit)
    total = len(chosen) * len(grammars) * trials
    if not 0 < total <= _MOST_TRIALS:
        raise harness.HarnessError(
            f"That makes {total:,} trials. Choose learners, targets and trials that make from 1 to "
            f"{_MOST_TRIALS:,}."
        )
    shape = len(grammars), trials
    found = {name: Trials(np.zeros(shape, np.int8), np.zeros(shape, np.int32)) for name in chosen}

    def race(batch: _Batch) -> int:
        learner, own = chosen[batch.label], found[batch.label]
        seeds = _seeds(seed, grammars[batch.row], batch.start, batch.stop)
        outcomes, costs = learner.engine(batch.task).race(seeds, limit or learner.default_limit)
        own.outcomes[batch.row, batch.start : batch.stop] = outcomes
        own.costs[batch.row, batch.start : batch.stop] = costs
        return len(seeds)

    threads, done = threads or cpu_count(), 0
    pool = ThreadPoolExecutor(threads)
    try:
        futures = (pool.submit(race, batch) for batch in _batches(chosen, grammars, known, trials))
        for future in _started_ahead(futures, _BATCHES_AHEAD * threads):
            done += future.result()
            progress(done / total)
    finally:
        pool.shutdown(cancel_futures=True)
    options = (value for learner in chosen.values() for _, value in learner)
    return Results(grammars, found, tuple(each for each in options if isinstance(each, Path)))


class Step(NamedTuple):
    sentence: Sentence | None
    """None for the first hypothesis, which `blind-guess` does not have."""
    grammar: int
    """The hypothesis after the sentence. Weights are rounded, so it may be an invalid grammar."""
    weights: list[float] | None


class Trace(NamedTuple):
    outcome: Outcome
    cost: int
    steps: Iterator[Step]


def trace(
    learner: Given,
    target: int | str = "english",
    trial: int = 1,
    *,
    seed: int = 0,
    limit: int | None = None,
    parameters: Words = (),
    plugins: Iterable[Path] = (),
) -> Trace:
    """One of the trials of `simulate`, counted from 1, sentence by sentence."""
    from .kernels import heard

    [chosen] = choose_learners([learner], plugins).values()
    target = read_grammar(target)
    _check(trial, seed, limit)
    task, seeds = Task.of(target, _known(parameters)), _seeds(seed, target, trial - 1, trial)
    engine = chosen.engine(task)
    [outcome], [cost] = engine.race(seeds, limit or chosen.default_limit)
    indices = heard(seeds[0], len(task.sentences), 0, int(cost))
    hypotheses = engine.follow(indices, int(seeds[0]))
    return Trace(Outcome(outcome), int(cost), _steps(task.sentences[indices], hypotheses))


def _steps(sentences: Array, hypotheses: Hypotheses) -> Iterator[Step]:
    """Hypothesis 0 comes before any sentence, and hypothesis n after the n-th."""
    grammars, weights, has_first = hypotheses
    for number in range(0 if has_first else 1, len(grammars)):
        yield Step(
            sentence_at(int(sentences[number - 1])) if number else None,
            int(grammars[number]),
            None if weights is None else weights[number].tolist(),
        )


class _Batch(NamedTuple):
    """Some trials of one learner on one target."""

    label: str
    row: int
    """The target's place among the targets."""
    task: Task
    start: int
    stop: int


def _batches(
    learners: dict[str, ParameterSetter], targets: list[int], known: int, trials: int
) -> Iterator[_Batch]:
    for row, target in enumerate(targets):
        task = Task.of(target, known)
        for label, learner in learners.items():
            for start in range(0, trials, learner.trials_at_once):
                yield _Batch(label, row, task, start, min(trials, start + learner.trials_at_once))


def _started_ahead(futures: Iterator[Future[int]], ahead: int) -> Iterator[Future[int]]:
    """Each in turn, once so many later ones have been submitted."""
    waiting = deque(islice(futures, ahead))
    while waiting:
        waiting.extend(islice(futures, 1))
        yield waiting.popleft()


def _seeds(seed: int, target: int, start: int, stop: int) -> Array:
    return np.random.PCG64([seed, target]).advance(start).random_raw(stop - start)


def _known(parameters: Words) -> int:
    """The bits of the parameters that the learner is told, when it has to learn these."""
    learnt = {parameter_name(name) for name in split_words(parameters)}
    return sum(BIT[name] for name in BIT.keys() - learnt) if learnt else 0


def _check(trials: int, seed: int, limit: int | None) -> None:
    if trials < 1 or seed < 0 or not (limit is None or 0 < limit <= _LONGEST_TRIAL):
        raise harness.HarnessError(
            f"Give at least one trial, a seed from 0, and a limit from 1 to {_LONGEST_TRIAL:,}."
        )
