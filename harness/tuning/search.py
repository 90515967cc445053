"""Bayesian optimisation with optuna, which goes on where it was stopped."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.trial import FrozenTrial, TrialState

from ..base.errors import HarnessError
from ..base.files import digest, replacing
from ..base.output import refuse_to_replace
from ..engine.graph import Graph
from ..engine.steps import Artifact
from ..pipeline.annotator import Annotator
from ..pipeline.splits import Split
from ..plugin.component import in_errors
from ..plugin.corpus import Corpus
from ..plugin.model import Model
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from ..study.matrix import chosen_for, parsers_for
from ..study.settings import Study
from .database import open_search
from .space import Range, search_space
from .study_file import study_text
from .trials import NoLoss, lowest_loss

_DEFAULT_TRIALS = 20
_RANDOM_TRIALS = 5

log = logging.getLogger("harness")


@dataclass(frozen=True)
class Tuned:
    options: dict[str, Any]
    loss: float
    starting_loss: float | None
    trials: int
    study_file: Path


def tune(
    study: Study | Path | str | None = None,
    *,
    output: Path | str = "tuned.toml",
    trials: int | None = None,
    minutes: float | None = None,
    search: Sequence[str] = (),
    **settings: Any,
) -> Tuned:
    """Tune one model on one corpus, and write the best options to the study file `output`.

    The budgets count earlier calls too, whose trials are kept beside `output`. A trial that is
    under way when the minutes run out is finished.
    """
    output, source = Path(output), study
    study = Study.create(study, **settings)
    corpus, model = _only("corpus", study).ready(), _only("model", study)
    if len(study.sizes) > 1:
        raise HarnessError("Tuning takes one size at a time. Give one --words.")
    own_file = [Path(source)] if isinstance(source, Path | str) else []
    refuse_to_replace(
        output, [*own_file, *study.plugin, *corpus.plugin.paths(), *model.plugin.paths()]
    )
    space = search_space(model.plugin, search)
    trials = trials or (_DEFAULT_TRIALS if minutes is None else None)
    record = output.with_suffix(".trials.sqlite")
    lock = FileLock(record.with_name(f".{record.name}.lock"), blocking=False)
    try:
        with lock, Graph.open(files=study.plugin) as graph:
            tuner = _Tuner(graph, study, _split(graph, corpus, study), model, space, record)
            if output.exists() and _name_of(output.read_bytes()) not in tuner.written:
                raise HarnessError(f"{output} is not from this search, or was edited. Change -o.")
            while not _is_spent(tuner.finished(), trials, minutes):
                tuner.try_next()
                tuner.write(output, corpus)
            tuner.write(output, corpus)  # if no trial was left, the file may still be missing
            return tuner.result(output)
    except Timeout:
        raise HarnessError(f"{output}: another search is writing it. Wait, or change -o.") from None


@dataclass
class _Tuner:
    graph: Graph
    study: Study
    split: Artifact
    model: Chosen[Model]
    space: dict[str, Range]
    record: Path

    def __post_init__(self) -> None:
        model, study = self.graph.fingerprints.of(self.model.plugin), self.study
        identity = digest(
            [self.split.digest, model, repr(self.space), study.seeds[0], study.device]
        )
        self.search = open_search(self.record, identity, self.space, self._repeat)
        for interrupted in self.search.get_trials(states=[TrialState.RUNNING]):
            self.search.tell(interrupted.number, state=TrialState.FAIL)

    @property
    def written(self) -> list[str]:
        """Digests of the study files that this search has written, and so may replace."""
        return list(self.search.user_attrs.get("written", ()))

    def finished(self) -> list[FrozenTrial]:
        return self.search.get_trials(states=[TrialState.COMPLETE, TrialState.PRUNED])

    def try_next(self) -> None:
        number, space = len(self.finished()), self.space
        # Seeded by the trial's number, so that an interruption changes no suggestion.
        seed = (self.study.seeds[0] + number) % 2**32
        self.search.sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=seed)
        if number == 0:
            start = self._given_within_ranges()
            space = {name: space[name] for name in start}
            self.search.enqueue_trial(start, skip_if_exists=False)
        trial, label = self.search.ask(dict(space)), f"trial {number + 1}"
        try:
            model = self._with(trial.params).ready()
            loss = lowest_loss(model, self.split, self.study, trial, self.graph.display, label)
            self.search.tell(trial, loss)
            outcome = f"loss {loss:.4f}"
        except NoLoss:
            raise
        except Exception as stop:
            # Options that diverge, clash or run out of memory are ranked last, like pruned ones.
            cause = " ".join(str(stop).split()) or type(stop).__name__
            outcome = "pruned" if isinstance(stop, optuna.TrialPruned) else cause
            trial.set_user_attr("outcome", outcome)
            self.search.tell(trial, state=TrialState.PRUNED)
        self.graph.display.finish(label, failed=True)  # which prints no line, as ours follows
        tried = ", ".join(f"{name}={value:.3g}" for name, value in trial.params.items())
        log.info(f"{label} ({tried if number else 'as given'}): {outcome}")

    def write(self, output: Path, corpus: Chosen[Corpus]) -> None:
        if not self.search.get_trials(states=[TrialState.COMPLETE]):
            return
        text = study_text(self.study, corpus, self._best(), output.parent).encode()
        self.search.set_user_attr("written", sorted({*self.written, _name_of(text)}))
        with replacing(output) as partial:
            partial.write_bytes(text)

    def result(self, output: Path) -> Tuned:
        done = self.finished()
        if all(trial.state != TrialState.COMPLETE for trial in done):
            raise HarnessError(f"No trial succeeded. The last: {done[-1].user_attrs['outcome']}")
        first = done[0].value if done[0].state == TrialState.COMPLETE else None
        options = {name: getattr(self._best(), name) for name in self.space}
        return Tuned(options, self.search.best_value, first, len(done), output)

    def _given_within_ranges(self) -> dict[str, Any]:
        """The user's values, apart from any that optuna would refuse."""
        given = {}
        for name, allowed in self.space.items():
            value = getattr(self.model.plugin, name)
            if value is not None and allowed.low <= value <= allowed.high:
                given[name] = value
        return given

    def _repeat(self, earlier: FrozenTrial) -> float:
        label, model = "an earlier search's best trial", self._with(earlier.params).ready()
        trial = optuna.trial.FixedTrial(earlier.params)
        loss = lowest_loss(model, self.split, self.study, trial, self.graph.display, label)
        self.graph.display.finish(label, failed=False)
        return loss

    def _best(self) -> Model:
        return self._with(self.search.best_params)

    def _with(self, options: dict[str, Any]) -> Model:
        model = self.model.plugin
        return model.checked({**dict(model), **options}, in_errors(model))


def _is_spent(done: list[FrozenTrial], trials: int | None, minutes: float | None) -> bool:
    """However few the minutes, one trial is made."""
    if trials and len(done) >= trials:
        return True
    if minutes is None or not done:
        return False
    spent = sum((trial.duration or timedelta() for trial in done), timedelta())
    return spent >= timedelta(minutes=minutes)


def _name_of(content: bytes) -> str:
    return digest(content.hex())


def _only(kind: str, study: Study) -> Chosen[Any]:
    first, *more = chosen_for(kind, study)
    if more:
        raise HarnessError(f"Tuning takes one {kind} at a time. Give one --{kind}.")
    return first


def _split(graph: Graph, corpus: Chosen[Corpus], study: Study) -> Artifact:
    """The first seed's, as a run would make it."""
    annotator = Annotator(graph, study, corpus.plugin, parsers_for(corpus.plugin, study)[0])
    split = Split(Coordinates(corpus=corpus.label), corpus, annotator, study.seeds)
    graph.require([split.written])
    if split.is_tokenized:
        annotator.accept(split.written / "training", corpus.plugin)
    split.plan_words()
    graph.run()
    return graph.result(split.text)
