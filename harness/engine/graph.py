"""The one loop over futures."""

import logging
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import cloudpickle
from loky import cpu_count

from ..base.errors import HarnessError
from ..plugin.component import Component
from .fingerprints import Fingerprints
from .pool import LocalPool, Pool
from .progress import Display
from .steps import Artifact, Part, Source, Step, leaves_of, substitute
from .store import Store
from .worker import PROGRESS, WARNINGS, Failure, Task, outcome_of

Outcome = Artifact | Failure


class Graph:
    """Steps, and what has come of them. Equal steps are one step."""

    def __init__(self, store: Store, pool: Pool, display: Display, files: Iterable[Path]) -> None:
        self.store, self.pool, self.display = store, pool, display
        self.fingerprints = Fingerprints()
        self.steps: dict[str, Step] = {}
        self.computed: set[Step] = set()
        """The steps that were not in the cache."""
        self._plugin_files = tuple(file.resolve() for file in files)
        self.warnings: list[str] = []
        self._run = uuid.uuid4().hex
        self._names: dict[Step, str] = {}
        self._by_label: dict[str, list[Step]] = defaultdict(list)
        self._outcomes: dict[Step, Outcome] = {}
        self._keys: dict[Step, str] = {}
        self._by_key: dict[str, Outcome] = {}
        self._awaited: set[Step] = set()
        self._unsettled: dict[Step, Step | None] = {}
        """The steps with no outcome, each with an input that it was last seen to wait for."""
        self._running: dict[Future[Any], Step] = {}

    @classmethod
    @contextmanager
    def open(
        cls,
        jobs: int | None = None,
        files: Iterable[Path] = (),
        quiet: bool = False,
        pool: Pool | None = None,
    ) -> Iterator["Graph"]:
        store = Store.default()
        pool = pool or LocalPool(jobs or cpu_count())
        with closing(pool), store.in_use(), closing(Display(quiet)) as display:
            yield cls(store, pool, display, files)

    def add(self, step: Step) -> Step:
        """Plan a step, or return the equal one that is planned already."""
        name = step.key(self.fingerprints, self._name)
        if self.steps.setdefault(name, step) is step:
            self._names[step], self._unsettled[step] = name, None
            self._by_label[step.label].append(step)
        return self.steps[name]

    def outcome(self, source: Source) -> Outcome | None:
        if isinstance(source, Step):
            return self._outcomes.get(source)
        whole = self._outcomes.get(source.step)
        return whole / source.folder if isinstance(whole, Artifact) else whole

    def peek(self, step: Step) -> Outcome | None:
        """A step's outcome, for a plan that depends on it. The plan is made again when it ends."""
        if step not in self._outcomes:
            self._awaited.add(step)
        return self.outcome(step)

    def result(self, source: Source) -> Artifact:
        """The output of a step that has run. If it failed, that is an error."""
        outcome = self.outcome(source)
        if isinstance(outcome, Failure):
            raise HarnessError(outcome.cause)
        assert outcome is not None
        return outcome

    def require(self, steps: list[Step]) -> None:
        """Run what is planned. If one of these steps fails, that is an error."""
        self.run()
        for step in steps:
            self.result(step)

    def failures(self) -> list[str]:
        """Each distinct cause of a failure, after the label of the first step that it struck."""
        first: dict[str, str] = {}
        for step in self.steps.values():
            if isinstance(outcome := self._outcomes.get(step), Failure):
                first.setdefault(outcome.cause, step.label)
        return [f"{label}: {cause}" for cause, label in first.items()]

    def run(self, plan: Callable[[], object] = lambda: None, dry: bool = False) -> None:
        """Do the steps that `plan` adds, or with `dry`, only find those that are cached."""
        plan()
        while True:
            ready = self._settle()
            if not self._awaited.isdisjoint(self._outcomes):
                self._awaited.clear()
                plan()
            elif dry or not (ready or self._running):
                return
            else:
                self._launch(ready)
                self._collect()

    def _name(self, source: Source) -> str:
        if isinstance(source, Part):
            return f"{self._names[source.step]}/{source.folder}"
        return self._names[source]

    def _settle(self) -> list[Step]:
        """Give an outcome to every step that needs no work, and return those ready for work."""
        ready = []
        for step, waits_for in list(self._unsettled.items()):  # inputs come before their step
            if waits_for and waits_for not in self._outcomes:
                continue
            failure = None
            if step not in self._keys:
                inputs = [self._outcomes.get(each) for each in step.inputs]
                failure = next((each for each in inputs if isinstance(each, Failure)), None)
                if not failure and None in inputs:
                    self._unsettled[step] = step.inputs[inputs.index(None)]
                    continue
            if outcome := failure or self._known(step):
                self._outcomes[step] = outcome
                del self._unsettled[step]
                if isinstance(outcome, Artifact):
                    for warning in outcome.facts.get(WARNINGS, ()):
                        self.warn(warning)
                if all(each in self._outcomes for each in self._by_label[step.label]):
                    self.display.finish(step.label, isinstance(outcome, Failure))
            else:
                ready.append(step)
        return ready

    def warn(self, warning: str) -> None:
        """Say it once, and keep it for the report."""
        if warning not in self.warnings:
            self.warnings.append(warning)
            logging.getLogger("harness").warning(warning)

    def _known(self, step: Step) -> Outcome | None:
        if step not in self._keys:
            key = self._keys[step] = step.key(self.fingerprints, lambda s: self.result(s).digest)
            if key not in self._by_key and (cached := self.store.get(key)):
                self._by_key[key] = cached
        return self._by_key.get(self._keys[step])

    def _launch(self, ready: list[Step]) -> None:
        cores, running = self.pool.cores, self._running.values()
        free = cores - sum(step.cores for step in running)
        free_on_gpu = self.pool.gpu_trainings
        free_on_gpu -= sum(step.trains_on_gpu for step in running)
        for step in sorted(ready, key=lambda step: (not step.trains, -step.cores)):
            fits = step.cores <= free and (free_on_gpu > 0 or not step.trains_on_gpu)
            if (fits or not running) and self._keys[step] not in map(self._keys.get, running):
                self._running[self.pool.submit(self._task(step))] = step
                self.computed.add(step)
                free, free_on_gpu = free - step.cores, free_on_gpu - step.trains_on_gpu

    def _task(self, step: Step) -> Task:
        def resolve(value: Any) -> Any:
            return self.result(value) if isinstance(value, Source) else value

        plugins = [each for each in leaves_of(step.arguments) if isinstance(each, Component)]
        files = {each.path: each for one in plugins for each in self.fingerprints.files_of(one)}
        return Task(
            store=self.store,
            key=self._keys[step],
            call=cloudpickle.dumps((step.work, substitute(step.arguments, resolve))),
            plugin_files=self._plugin_files,
            watched=tuple(files.values()),
            run=self._run,
            seed=step.seed,
            threads=step.threads,
            device=step.device or "auto",
            wants_gpu=step.device not in (None, "cpu"),
        )

    def _collect(self) -> None:
        """Wait for a step to end, but not for long: a cluster may have gained workers."""
        for _ in range(20):
            self._show_progress()
            if done := wait(self._running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                for future in done:
                    self._by_key[self._keys[self._running.pop(future)]] = outcome_of(future)
                return

    def _show_progress(self) -> None:
        """Steps with one label, such as the shares of one parse, have one bar."""
        self.display.count(len(self._outcomes), len(self.steps))
        shares: dict[str, float] = defaultdict(float)
        for step in self._running.values():
            shares[step.label] += 0
            with suppress(OSError, ValueError):
                report = self.store.workspace(self._keys[step]) / PROGRESS
                shares[step.label] += min(1, float(report.read_text()))
        for label, share in shares.items():
            group = self._by_label[label]
            finished = sum(step in self._outcomes for step in group)
            self.display.advance(label, (finished + share) / len(group))
