"""The planner: from a matrix to its steps."""

from dataclasses import dataclass, field
from typing import Any

from ..base.labels import short
from ..engine.graph import Graph
from ..engine.steps import Artifact, Step
from ..plugin.metric import Metric
from ..study.choices import Chosen
from ..study.matrix import Matrix
from . import measuring
from .branch import Branch, Learner, Planned, plan_split


@dataclass(eq=False)
class Measures:
    """One metric's steps on one branch."""

    branch: Branch
    metric: Chosen[Metric]
    prepared: Step | None = None
    of_samples: dict[Planned, Step] = field(default_factory=dict)
    of_stages: dict[Learner, Step] = field(default_factory=dict)
    series: dict[Learner, dict[str, Any]] = field(default_factory=dict)


class Plan:
    def __init__(self, matrix: Matrix, graph: Graph) -> None:
        self.matrix, self.graph = matrix, graph
        self.branches: list[Branch] = []
        self.measures: list[Measures] = []
        self.comparisons: list[tuple[Chosen[Metric], Step]] = []

    def check(self) -> None:
        """Read the corpora and try the plugins, so that bad input shows before any training."""
        matrix, graph = self.matrix, self.graph
        graph.require([plan_split(graph, source.corpus, matrix.study) for source in matrix.sources])
        checks = []
        for source in matrix.sources:
            for parser in source.parsers:
                branch = Branch(graph, matrix.study, source.corpus, parser)
                self.branches.append(branch)
                checks += branch.annotator.checks(branch.split / "training")
                checks += filter(None, map(branch.check, matrix.models))
        graph.require(checks)

    def run(self, dry: bool = False) -> None:
        self._plan_branches()
        self.graph.run(self._plan_stages, dry)
        # Only now is it known which cells have failed, and so what is left to compare.
        self._plan_comparisons()
        self.graph.run(dry=dry)

    def _plan_branches(self) -> None:
        matrix = self.matrix
        for branch in self.branches:
            branch.plan_references()
            for model in matrix.models:
                for seed in matrix.study.seed:
                    branch.add_learner(model, seed)
            for metric in matrix.metrics:
                measures = Measures(branch, metric)
                self.measures.append(measures)
                if metric.plugin.defines("prepare"):
                    input = self._input(measures)
                    measures.prepared = self._step(
                        measures, branch.input, measuring.prepare, input=input
                    )
                self._plan_samples(measures, branch.controls)

    def _plan_stages(self) -> None:
        for branch in self.branches:
            for learner in filter(branch.plan_stages, branch.learners):
                for measures in self.measures:
                    if measures.branch is branch:
                        self._plan_samples(measures, learner.stages)
                        self._plan_series(measures, learner)

    def _plan_samples(self, measures: Measures, samples: list[Planned]) -> None:
        if measures.metric.plugin.defines("measure"):
            for sample in [*samples, *(each.cut for each in samples if each.cut)]:
                both = {"sample": self._sample(measures, sample), "input": self._input(measures)}
                measures.of_samples[sample] = self._step(
                    measures, sample, measuring.measure, **both
                )

    def _plan_series(self, measures: Measures, learner: Learner) -> None:
        branch, metric = measures.branch, measures.metric.plugin
        if not (metric.defines("measure_stages") or metric.defines("measure_study")):
            return

        def named(sample: Planned) -> dict[str, Any]:
            stage = {key: sample.stage[key] for key in ("words_seen", "best") if sample.stage}
            return {**self._sample(measures, sample), "name": sample.name, **stage}

        second = None
        if "second babble" in metric.needs:
            second = branch.babble(learner, learner.stages[-1].stage, draw=2)
            self._plan_samples(measures, [second])
        labels = {"corpus": branch.corpus.label, "parser": branch.parser.label}
        series = measures.series[learner] = {
            "labels": {**labels, "model": learner.model.label, "seed": learner.seed},
            "input": self._input(measures),
            "stages": [named(stage) for stage in learner.stages],
            "controls": [named(control) for control in branch.controls],
            "second_babble": named(second) if second else None,
        }
        if metric.defines("measure_stages"):
            label = f"{short(measures.metric.label)}: {learner.title}"
            arguments = {"metric": metric, "series": series}
            step = Step(label, measuring.measure_stages, arguments, device=self._device(metric))
            measures.of_stages[learner] = self.graph.add(step)

    def _plan_comparisons(self) -> None:
        def succeeded(series: dict[str, Any]) -> bool:
            inputs = Step("", measuring.measure_study, series).inputs
            return all(isinstance(self.graph.outcome(step), Artifact) for step in inputs)

        for metric in self.matrix.metrics:
            own = [measures for measures in self.measures if measures.metric is metric]
            study = [series for each in own for series in each.series.values() if succeeded(series)]
            if study and metric.plugin.defines("measure_study"):
                arguments = {"metric": metric.plugin, "study": study}
                label, device = f"{short(metric.label)}: the study", self._device(metric.plugin)
                step = Step(label, measuring.measure_study, arguments, device=device)
                self.comparisons.append((metric, self.graph.add(step)))

    def _step(self, measures: Measures, sample: Planned, work: Any, /, **arguments: Any) -> Step:
        metric = measures.metric
        label = f"{short(metric.label)}: {sample.text.title}"
        arguments = {"metric": metric.plugin, **arguments}
        return self.graph.add(Step(label, work, arguments, device=self._device(metric.plugin)))

    def _device(self, metric: Metric) -> str | None:
        return self.matrix.study.device if "scores" in metric.needs else None

    def _sample(self, measures: Measures, sample: Planned) -> dict[str, Any]:
        metric = measures.metric.plugin
        folders = measures.branch.annotator.folders(sample.text, metric)
        described: dict[str, Any] = {"folders": folders}
        if "scores" in metric.needs and sample.snapshot:
            folders["snapshot"], described["model"] = sample.snapshot, sample.model
        if sample in measures.of_samples:
            folders["kept"] = measures.of_samples[sample]
        return described

    def _input(self, measures: Measures) -> dict[str, Any]:
        branch = measures.branch
        described = self._sample(measures, branch.input)
        described["folders"] |= {
            "text": branch.input.text.source,
            "validation": branch.split / "validation",
            "test": branch.split / "test",
        }
        if measures.prepared:
            described["folders"]["kept"] = measures.prepared
        if "corpus" in measures.metric.plugin.needs:
            described["corpus"] = branch.corpus.plugin
        size = self.matrix.study.babble_words
        return {**described, "name": "input", "split": branch.split, "size": size}
