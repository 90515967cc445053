"""Running a study."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.labels import short
from ..engine.cluster import DaskPool
from ..engine.graph import Graph
from ..pipeline.plan import Plan
from ..pipeline.texts import sample_size
from ..report.publishing import publish_report
from ..runs.collecting import Collector
from ..runs.folder import RunFolder, default_folder
from ..runs.manifest import describe_run
from ..runs.results import Run
from ..study.matrix import Matrix
from ..study.settings import Study

log = logging.getLogger("harness")


@dataclass(frozen=True)
class PlannedStep:
    label: str
    status: str
    """`cached`, `checked` (done just now), `to run`, or `later` (planned when a training ends)."""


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
    with Graph.open(jobs, matrix.study.plugin, quiet, _cluster(matrix.study)) as graph:
        plan = _checked(matrix, graph)
        with RunFolder.locked(Path(out or default_folder(matrix))) as folder:
            plan.run()
            folder.publish(Collector(plan).entries(), describe_run(plan))
            results = Run(folder.path)
            publish_report(results, folder, graph)
    return results


def dry_run(
    study: Study | Path | str | None = None, *, jobs: int | None = None, **settings: Any
) -> list[PlannedStep]:
    """Check a study as `run` would, and list its steps without training anything."""
    matrix = Matrix.create(Study.create(study, **settings))
    with Graph.open(jobs, matrix.study.plugin) as graph:
        plan = _checked(matrix, graph)
        plan.run(dry=True)
    statuses: dict[str, str] = {}
    for step in graph.steps.values():
        status = "checked" if step in graph.computed else "cached" if graph.outcome(step) else ""
        if statuses.get(step.label) != "to run":
            statuses[step.label] = status or "to run"
    for learner in (each for branch in plan.branches for each in branch.learners):
        if not learner.stages:
            statuses[f"babble, parse, count and measure each stage of {learner.title}"] = "later"
    return [PlannedStep(label, status) for label, status in statuses.items()]


def _cluster(study: Study) -> DaskPool | None:
    wanted = study.scheduler or study.slurm is not None
    return DaskPool(study.scheduler, study.slurm) if wanted else None


def _checked(matrix: Matrix, graph: Graph) -> Plan:
    plan = Plan(matrix, graph)
    plan.check()
    for branch in {branch.corpus.label: branch for branch in plan.branches}.values():
        input, held_out = (sample_size(size, branch.written) for size in ("training", "held-out"))
        sizes = f"{input:,} words of input, {held_out:,} held out"
        if (matrix.study.words or 0) * 0.99 > input + held_out:
            sizes += f"; that is all of it, though {matrix.study.words:,} were asked for"
        log.info(f"{short(branch.corpus.label)}: {sizes}.")
    return plan
