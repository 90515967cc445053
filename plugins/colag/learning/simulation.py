"""Racing learners on target languages."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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
from .learner import ParameterSetter
from .outcomes import Outcome
from .results import Results, Trials
from .task import Task

_MOST_TRIALS = 400_000_000  # at five bytes each
_LONGEST_TRIAL = 2_000_000_000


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

    def race(label: str, row: int, task: Task, start: int) -> int:
        learner = chosen[label]
        stop = min(trials, start + learner.trials_at_once)
        seeds = _seeds(seed, grammars[row], start, stop)
        ends = learner.engine(task).race(seeds, limit or learner.default_limit)
        found[label].outcomes[row, start:stop], found[label].costs[row, start:stop] = ends
        return stop - start

    threads, done = threads or cpu_count(), 0
    pool, running = ThreadPoolExecutor(threads), deque[Future[int]]()
    try:
        for work in _shares(chosen, grammars, known, trials):
            running.append(pool.submit(race, *work))
            if len(running) > 20 * threads:  # so that only a few targets' tasks are in memory
                progress((done := done + running.popleft().result()) / total)
        for future in running:
            progress((done := done + future.result()) / total)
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

    [chosen], target = choose_learners([learner], plugins).values(), read_grammar(target)
    _check(trial, seed, limit)
    task, seeds = Task.of(target, _known(parameters)), _seeds(seed, target, trial - 1, trial)
    engine = chosen.engine(task)
    [outcome], [cost] = engine.race(seeds, limit or chosen.default_limit)
    indices = heard(seeds[0], len(task.sentences), 0, int(cost))
    grammars, weights, has_first = engine.follow(indices, int(seeds[0]))
    steps = (
        Step(
            sentence_at(int(task.sentences[indices[number - 1]])) if number else None,
            grammar,
            None if weights is None else weights[number].tolist(),
        )
        for number, grammar in enumerate(grammars.tolist())
        if number or has_first
    )
    return Trace(Outcome(outcome), int(cost), steps)


def _shares(
    learners: dict[str, ParameterSetter], targets: list[int], known: int, trials: int
) -> Iterator[tuple[str, int, Task, int]]:
    for row, target in enumerate(targets):
        task = Task.of(target, known)
        for label, learner in learners.items():
            for start in range(0, trials, learner.trials_at_once):
                yield label, row, task, start


def _seeds(seed: int, target: int, start: int, stop: int) -> Array:
    return np.random.PCG64([seed, target]).advance(start).random_raw(stop - start)


def _known(parameters: Words) -> int:
    learnt = {parameter_name(name) for name in split_words(parameters)}
    return sum(BIT[name] for name in BIT.keys() - learnt) if learnt else 0


def _check(trials: int, seed: int, limit: int | None) -> None:
    if trials < 1 or seed < 0 or not (limit is None or 0 < limit <= _LONGEST_TRIAL):
        raise harness.HarnessError(
            f"Give at least one trial, a seed from 0, and a limit from 1 to {_LONGEST_TRIAL:,}."
        )
