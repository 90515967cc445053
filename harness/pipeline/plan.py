"""The planner: from a matrix to its steps."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..base.errors import HarnessError
from ..base.labels import public_labels, short
from ..engine.graph import Graph
from ..engine.steps import Artifact, Source, steps_in
from ..engine.worker import Failure
from ..plugin.corpus import Corpus
from ..plugin.metric import Metric, needs_text, needs_trees, reads_only_text, takes_reference
from ..study.choices import Chosen
from ..study.coordinates import REFERENCE, Coordinates
from ..study.matrix import Matrix
from . import measuring
from .annotator import Annotator
from .conditions import Condition, Learner, conditions_of
from .experiments import PlannedRearing, plan_conclusion
from .learning import stages_of
from .measures import CUT, Measure, Measurer
from .measuring import GivenSeries
from .samples import PlannedSample, Role, plan_reading, whole_text
from .splits import Split


@dataclass(frozen=True)
class PlannedSeries:
    at: Coordinates
    measurer: Measurer
    given: GivenSeries


class Plan:
    def __init__(self, matrix: Matrix, graph: Graph) -> None:
        self.matrix, self.study, self.graph = matrix, matrix.study, graph
        self.annotators: list[Annotator] = []
        self.splits: list[Split] = []
        self.conditions: list[Condition] = []
        self.rearings: list[PlannedRearing] = []
        self.references: dict[Annotator, list[PlannedSample]] = {}
        self.measures: list[Measure] = []
        self.comparisons: list[Measure] = []
        """The measures of several learners together."""
        self._measurers: dict[Condition, list[Measurer]] = {}
        self._series: list[PlannedSeries] = []
        self._in_training: list[tuple[Condition, Learner]] = []

    def check(self) -> None:
        """Read the corpora and try the plugins, so that bad input shows before any training."""
        graph, matrix = self.graph, self.matrix
        chosen: list[Chosen[Any]] = [*matrix.rearings, *matrix.models, *matrix.metrics]
        for each in chosen:
            graph.fingerprints.of(each.plugin)  # the whole run is of their files as they are now
        for corpus in matrix.corpora:
            for parser in matrix.parsers[corpus.label]:
                annotator = Annotator(graph, self.study, corpus.plugin, parser)
                self.annotators.append(annotator)
                self.splits += self._splits_of(corpus, annotator)
        readings = [plan_reading(graph, reference) for reference in matrix.references]
        graph.require([*(split.written for split in self.splits), *readings])
        for annotator in self.annotators:
            self._accept_texts(next(each for each in self.splits if each.annotator is annotator))
        for split in self.splits:
            split.plan_words()
        graph.require([split.text for split in self.splits])
        self._plan_conditions()
        checks = steps_in([condition.text for condition in self.conditions])
        for split, model in product(self.splits, matrix.models):
            if model.plugin.defines("check"):
                checks.append(split.plan_check(model))
        graph.require(checks)

    def rear(self, dry: bool = False) -> None:
        """Make the reared inputs, so that a fault in a rearing shows before any training too."""
        pairs = product(self.conditions, self.matrix.rearings)
        self.rearings = [PlannedRearing(rearing, condition) for condition, rearing in pairs]
        self.graph.run(dry=dry)
        with_null = any(each.plugin.defines("measure_rearing") for each in self.matrix.metrics)
        for rearing in self.rearings:
            outcome = self.graph.outcome(rearing.step)
            if isinstance(outcome, Failure):
                raise HarnessError(f"Rearing {short(rearing.chosen.label)}: {outcome.cause}")
            if outcome:
                rearing.plan_conditions(outcome, with_null)
                self.conditions += rearing.conditions.values()

    def run(self, dry: bool = False) -> None:
        for condition in self.conditions:
            for model, seed in product(self.matrix.models, condition.split.seeds):
                if not condition.reared or model.plugin.can_be_reared():
                    condition.add_learner(model, seed)
            self._in_training += [(condition, learner) for learner in condition.learners]
            self._plan_controls(condition)
        self.graph.run(self._plan_stages, dry)
        # Only now is it known which cells have failed, and so what is left to compare.
        self._plan_comparisons()
        self._plan_conclusions()
        self.graph.run(dry=dry)

    def _splits_of(self, corpus: Chosen[Corpus], annotator: Annotator) -> list[Split]:
        at = Coordinates(corpus=corpus.label, parser=annotator.parser.label)
        if self.study.split_seed is not None:
            return [Split(at, corpus, annotator, self.study.seeds)]
        return [Split(at.at(seed=seed), corpus, annotator, [seed]) for seed in self.study.seeds]

    def _accept_texts(self, split: Split) -> None:
        """Check the parser on a corpus and the references, if it is to see them."""
        annotator = split.annotator
        parses = (
            split.is_tokenized
            or any(needs_trees(metric.plugin) for metric in self.matrix.metrics)
            or any("treebank" in rearing.plugin.needs for rearing in self.matrix.rearings)
        )
        if parses:
            annotator.accept(split.written / "training", split.corpus.plugin)
        self.references[annotator] = []
        for reference in self.matrix.references:
            text = plan_reading(self.graph, reference)
            tokenize = split.is_tokenized or annotator.facts(text).is_unspaced
            if parses or tokenize:
                annotator.accept(text, reference.plugin)
            at = split.at.at(reference=reference.label, model=REFERENCE, seed=None)
            self.references[annotator].append(whole_text(reference, text, at, annotator, tokenize))

    def _plan_conditions(self) -> None:
        # Each split holds sentences of the ones before it, which are not parsed again.
        known: dict[Annotator, list[PlannedSample]] = defaultdict(list)
        for split in self.splits:
            split.annotator.require_words(split.text / "training", split.corpus.plugin)
            if any(needs_text(metric.plugin) for metric in self.matrix.metrics):
                split.require_room_for_samples()
            conditions = conditions_of(split, list(known[split.annotator]), self.matrix.varying)
            self.conditions += conditions
            whole = conditions[-1]
            known[split.annotator] += [whole.input, whole.control("held-out")]

    def _plan_controls(self, condition: Condition) -> None:
        """Plan each metric's work on the input and the controls."""
        condition.input.part("text")
        is_null = condition.reared and condition.reared.is_null
        metrics = [] if is_null else self.matrix.metrics
        measurers = [each for metric in metrics for each in self._measurers_of(metric, condition)]
        self._measurers[condition] = measurers
        if condition.reared:
            return
        for measurer in measurers:
            against, metric = measurer.against, measurer.metric
            is_own_input = against is condition.input
            if measurer.prepared and (is_own_input or against.role is Role.REFERENCE):
                at = condition.at.at(model=against.at.model, reference=against.at.reference)
                self.measures.append(Measure(at, metric, measurer.prepared))
            self._plan_samples(measurer, condition.controls)
            if reads_only_text(metric.plugin) and (
                metric.plugin.measures_input or not is_own_input
            ):
                self._plan_samples(measurer, [condition.input])

    def _measurers_of(self, metric: Chosen[Metric], condition: Condition) -> list[Measurer]:
        split, plugin = condition.split, metric.plugin
        input = condition.input if plugin.assumes_input else condition.whole.input
        held_out: dict[str, Source] = {part: split.text / part for part in ("validation", "test")}
        if "held-out treebank" in plugin.needs:
            for part in ("text", "treebank"):
                held_out[f"held-out {part}"] = condition.whole.held_out.part(part)
        measurers = [Measurer(metric, input, split.sample_words, split.corpus.plugin, held_out)]
        if takes_reference(plugin):
            for reference in self.references[split.annotator]:
                measurers.append(Measurer(metric, reference, split.sample_words))
        return measurers

    def _plan_stages(self) -> None:
        """Plan the work on each learner whose training has just ended."""
        for condition, learner in list(self._in_training):
            trained = self.graph.peek(learner.training)
            if trained is None:
                continue
            self._in_training.remove((condition, learner))
            if isinstance(trained, Artifact):
                learner.stages = [condition.stage(learner, stage) for stage in stages_of(trained)]
            for measurer in self._measurers[condition]:
                if not learner.stages:  # the training's failure stands for each measure
                    at = learner.at.at(reference=measurer.against.at.reference)
                    self.measures.append(Measure(at, measurer.metric, learner.training))
                    continue
                self._plan_samples(measurer, learner.stages)
                if measurer.against.role is Role.INPUT:
                    self._plan_series(measurer, condition, learner)
        for rearing in self.rearings:
            self.measures += rearing.plan_experiments(self._own_measurers(rearing.ordinary))

    def _own_measurers(self, condition: Condition) -> list[Measurer]:
        """Without those that measure against a reference."""
        return [each for each in self._measurers[condition] if each.against.role is Role.INPUT]

    def _plan_samples(self, measurer: Measurer, samples: list[PlannedSample]) -> None:
        metric = measurer.metric
        if not metric.plugin.defines("measure"):
            return
        for sample in samples:
            at = sample.at.at(reference=measurer.against.at.reference)
            self.measures.append(Measure(at, metric, measurer.measure(sample), sample))
            if sample.cut and needs_text(metric.plugin):
                self.measures.append(Measure(at, metric, measurer.measure(sample.cut), sample, CUT))

    def _plan_series(self, measurer: Measurer, condition: Condition, learner: Learner) -> None:
        metric, last = measurer.metric.plugin, learner.stages[-1]
        wanted = metric.defines("measure_stages") or _is_compared(metric, learner.at)
        if not (wanted and last.stage and measurer.can_measure(last)):
            return
        second = None
        if "second babble" in metric.needs:
            second = measurer.in_series(condition.stage(learner, last.stage, draw=2))
        labels = self._public(learner.at)
        series = GivenSeries(
            corpus=str(labels.corpus),
            model=str(labels.model),
            seed=learner.at.seed or 0,
            parser=str(labels.parser),
            rearing=labels.rearing or "",
            input=measurer.input,
            stages=[measurer.in_series(stage) for stage in learner.stages],
            controls=[measurer.in_series(control) for control in condition.controls],
            second_babble=second,
        )
        self._series.append(PlannedSeries(learner.at, measurer, series))
        if metric.defines("measure_stages"):
            step = measurer.step(learner.title, measuring.measure_stages, series=series)
            self.measures.append(Measure(learner.at, measurer.metric, step))

    def _plan_comparisons(self) -> None:
        groups: dict[tuple[str, Coordinates], list[PlannedSeries]] = defaultdict(list)
        # Trainings end in any order, and a metric may let the first seed stand for a model.
        order = [learner.at for condition in self.conditions for learner in condition.learners]
        for series in sorted(self._series, key=lambda series: order.index(series.at)):
            outcomes = map(self.graph.outcome, steps_in(series.given))
            metric = series.measurer.metric
            if _is_compared(metric.plugin, series.at) and all(
                isinstance(outcome, Artifact) for outcome in outcomes
            ):
                at = series.at.setting.without("corpus", "parser", "rearing")
                groups[metric.label, at].append(series)
        for (_, at), group in groups.items():
            measurer, study = group[0].measurer, [series.given for series in group]
            step = measurer.step("the study", measuring.measure_study, study=study)
            rests_on = [(series.at, series.given) for series in group]
            self.comparisons.append(Measure(at, measurer.metric, step, rests_on=rests_on))

    def _plan_conclusions(self) -> None:
        over_seeds: dict[Coordinates, list[PlannedRearing]] = defaultdict(list)
        for rearing in self.rearings:
            over_seeds[rearing.ordinary.at.at(rearing=rearing.chosen.label).setting].append(rearing)
        for at, rearings in over_seeds.items():
            for measurer in self._own_measurers(rearings[0].ordinary):
                if conclusion := plan_conclusion(at, rearings, measurer, self._public):
                    self.comparisons.append(conclusion)

    def _public(self, at: Coordinates) -> Coordinates:
        """A learner's place, with labels that hold no paths."""
        places = [learner.at for condition in self.conditions for learner in condition.learners]
        labels = {}
        for axis, label in at.given().items():
            if isinstance(label, str):
                used = (getattr(place, axis) for place in places)
                labels[axis] = public_labels(dict.fromkeys(filter(None, used)))[label]
        return at.at(**labels)


def _is_compared(metric: Metric, at: Coordinates) -> bool:
    """Whether the metric's `measure_study` gets the learner at this place."""
    return metric.defines("measure_study") and (metric.compares_rearings or not at.rearing)
