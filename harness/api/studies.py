"""Running a study."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.folders import is_run_folder
from ..base.labels import short
from ..engine.cluster import DaskPool
from ..engine.graph import Graph
from ..pipeline.plan import Plan
from ..pipeline.splits import Split
from ..report.publishing import publish_report
from ..runs.collecting import collect
from ..runs.folder import RunFolder, default_folder, require_own_folder
from ..runs.manifest import describe_run
from ..runs.reading import read_runs
from ..runs.results import Run
from ..study.matrix import Matrix
from ..study.respelling import with_earlier_labels
from ..study.settings import Study

log = logging.getLogger("harness")


@dataclass(frozen=True)
class PlannedStep:
    label: str
    status: str
    """`cached`, `checked` (done just now), `to run`, or `later` (planned when a step ends)."""


def run(
    study: Study | Path | str | None = None,
    *,
    out: Path | str | None = None,
    jobs: int | None = None,
    quiet: bool = False,
    **settings: Any,
) -> Run:
    """Run a study, given as a file, a `Study` or keywords, and return its results.

    A cell that fails does not stop the others; see `Run.failures`.
    """
    matrix = Matrix.create(Study.create(study, **settings))
    path = Path(out or default_folder(matrix))
    require_own_folder(path)
    matrix = _spelt_as_in(path, matrix)
    with Graph.open(jobs, matrix.study.plugin, quiet, _cluster(matrix.study)) as graph:
        plan = _checked(matrix, graph)
        plan.rear()
        with RunFolder.locked(path) as folder:
            plan.run()
            drafts = collect(plan, path)
            folder.publish(drafts, describe_run(plan, drafts, path))
            results = publish_report(folder, graph)
    # Unlike those that are stored, these lead to the steps' logs.
    results.failures = [*graph.failures(), *folder.obstacles]
    return results


def dry_run(
    study: Study | Path | str | None = None, *, jobs: int | None = None, **settings: Any
) -> list[PlannedStep]:
    """Check a study as `run` would, and list its steps without training any learner."""
    matrix = Matrix.create(Study.create(study, **settings))
    with Graph.open(jobs, matrix.study.plugin) as graph:
        plan = _checked(matrix, graph)
        plan.rear(dry=True)
        plan.run(dry=True)
    statuses: dict[str, str] = {}  # steps may share a label, which is then to run if any of them is
    for step in graph.steps.values():
        if not graph.outcome(step):
            statuses[step.label] = "to run"
        elif statuses.get(step.label) != "to run":
            statuses[step.label] = "checked" if step in graph.computed else "cached"
    for rearing in plan.rearings:
        if not rearing.conditions:
            statuses[f"train the learners reared {short(rearing.chosen.label)}"] = "later"
    for learner in (each for condition in plan.conditions for each in condition.learners):
        if not learner.stages:
            statuses[f"measure each stage of {learner.title}"] = "later"
    return [PlannedStep(label, status) for label, status in statuses.items()]


def _spelt_as_in(folder: Path, matrix: Matrix) -> Matrix:
    """So that a path which is spelt in another way names the cells that the folder has."""
    if not is_run_folder(folder):
        return matrix
    study = with_earlier_labels(matrix.study, [each.study for each in read_runs(folder)], folder)
    return matrix if study is matrix.study else Matrix.create(study)


def _cluster(study: Study) -> DaskPool | None:
    wanted = study.scheduler or study.slurm is not None
    return DaskPool(study.scheduler, study.slurm) if wanted else None


def _checked(matrix: Matrix, graph: Graph) -> Plan:
    plan = Plan(matrix, graph)
    plan.check()
    for corpus in matrix.corpora:
        _say_sizes(next(split for split in plan.splits if split.corpus is corpus))
    return plan


def _say_sizes(split: Split) -> None:
    input, held_out = split.words("training"), split.words("held-out")
    name, asked = short(split.corpus.label), split.study.sizes[-1]
    log.info(f"{name}: {input:,} words of input, {held_out:,} held out.")
    if split.corpus.plugin.defines("splits"):
        return
    drawn = input + held_out
    if asked and drawn < 0.99 * asked:  # whole sentences seldom make up the very number
        split.graph.warn(f"{name} has only {drawn:,} of the {asked:,} words asked for.")
    share = held_out / drawn
    if split.study.split_by == "document" and not 0.15 < share < 0.25:
        split.graph.warn(
            f"{name} has few or uneven documents, so {share:.0%} of it is held out, not 20%."
        )
