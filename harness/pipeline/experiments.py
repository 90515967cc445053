"""Planning one rearing of one input: its conditions, and the experiments on their learners."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..base.labels import short
from ..engine.steps import Artifact, Source, Step
from ..plugin.findings import SavedFindings
from ..plugin.metric import needs_text
from ..plugin.model import leading_stage
from ..plugin.rearing import Rearing
from ..study.choices import Chosen
from ..study.coordinates import Coordinates, control_of, null_of
from . import experimenting, rearing
from .conditions import Condition, Learner, Reared
from .experimenting import GivenExperiment, GivenOutcome
from .learning import Upbringing
from .measures import Measure, Measurer
from .measuring import GivenSample
from .rearing import CONTROL, NULL, REARED, REMOVED_SHARE, REWORDED
from .samples import PlannedSample

_MOST_LOST_WITHOUT_CONTROL = 0.02  # of the words


@dataclass(eq=False)
class PlannedRearing:
    chosen: Chosen[Rearing]
    ordinary: Condition
    conditions: dict[str, Condition] = field(default_factory=dict)
    """The reared one and, as needed, the control and the null. Empty until `step` has run."""
    _measures: dict[Learner, list[Measure]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.split, whole = self.ordinary.split, self.ordinary.whole
        validation = whole.held_out.with_text(lambda: self.split.text / "validation")
        texts = {
            "training": self._given(self.ordinary.input),
            "validation": self._given(validation),
        }
        arguments = {"rearing": self.chosen.plugin, **texts}
        label = f"rear {short(self.chosen.label)}"
        self.step = self.split.graph.add(Step(label, rearing.rear, arguments, seed=self.split.seed))

    def plan_conditions(self, output: Artifact, with_null: bool) -> None:
        """Whether a control is needed shows only in the output of `step`."""
        self._add_condition(REARED, self.chosen.label, output.facts[REWORDED])
        if not self.chosen.plugin.defines("targets"):
            return
        removed_share = SavedFindings.load(output.path).numbers[REMOVED_SHARE].value or 0
        if removed_share > _MOST_LOST_WITHOUT_CONTROL:
            self._add_condition(CONTROL, control_of(self.chosen.label))
        if with_null:
            self._add_condition(NULL, null_of(self.chosen.label))

    def plan_experiments(self, measurers: list[Measurer]) -> Iterator[Measure]:
        """One for each metric and reared learner whose trainings have ended well, once."""
        if NULL not in self.conditions:
            return
        for reared in self.conditions[REARED].learners:
            control = self._counterpart(reared, self.conditions.get(CONTROL, self.ordinary))
            null = self._counterpart(reared, self.conditions[NULL])
            if reared in self._measures or not (reared.stages and control.stages and null.stages):
                continue
            for measurer in measurers:
                if measurer.metric.plugin.defines("measure_rearing"):
                    self._measures[reared].append(self._measure(measurer, reared, control, null))
            yield from self._measures[reared]

    def outcomes(
        self, metric: str, public: Callable[[Coordinates], Coordinates]
    ) -> Iterator[tuple[GivenOutcome, list[Measure]]]:
        """For each learner that this metric has measured: its outcome, and the measures in it."""
        for learner in self.conditions[REARED].learners if self.conditions else ():
            done = {
                measure.metric.label: measure
                for measure in self._measures.get(learner, ())
                if isinstance(measure.step, Step)
                and isinstance(self.split.graph.outcome(measure.step), Artifact)
            }
            if metric in done:
                labels = public(learner.at)
                outcome = GivenOutcome(
                    rearing=str(labels.rearing),
                    model=str(labels.model),
                    seed=learner.at.seed or 0,
                    rearing_plugin=self.chosen.plugin,
                    model_plugin=learner.model.plugin,
                    has_own_control=CONTROL in self.conditions,
                    found=[self.step, *(measure.step for measure in done.values())],
                    kept=done[metric].step,
                )
                yield outcome, list(done.values())

    def _add_condition(self, folder: str, label: str, is_reworded: bool = False) -> None:
        condition = self.ordinary.variant(self.step / f"{folder}/training", rearing=label)
        usual_words = self.split.annotator.facts(self.ordinary.text).words
        condition.reared = Reared(
            ordinary=self.ordinary,
            validation=self.step / f"{folder}/validation",
            upbringing=Upbringing(usual_words, self.chosen.plugin.sets_order),
            words_to_parse=usual_words if is_reworded else 0,
            is_null=folder == NULL,
        )
        self.conditions[folder] = condition

    def _measure(
        self, measurer: Measurer, reared: Learner, control: Learner, null: Learner
    ) -> Measure:
        controls = self.ordinary.controls if needs_text(measurer.metric.plugin) else []
        folders: dict[str, Source] = {"heard": self.conditions[REARED].text, "probe": self._probe()}
        experiment = GivenExperiment(
            rearing=self.chosen.plugin,
            model=reared.model.plugin,
            input=measurer.input,
            reared=measurer.in_experiment(_best(reared)),
            control=measurer.in_experiment(_best(control)),
            null=measurer.in_experiment(_best(null)),
            controls=[measurer.in_experiment(each) for each in controls],
            folders=folders,
        )
        step = measurer.step(reared.title, experimenting.measure_rearing, experiment=experiment)
        rests_on = [
            (reared.at, [experiment.reared, experiment.input, experiment.controls, folders]),
            (control.at, experiment.control),
            (null.at, experiment.null),
        ]
        return Measure(reared.at, measurer.metric, step, rests_on=rests_on)

    def _probe(self) -> Step:
        whole = self.ordinary.whole
        held_out = self._given(whole.held_out)
        arguments = {"rearing": self.chosen.plugin, "held_out": held_out, "input": whole.text}
        return self.split.graph.add(
            Step(f"find tests of {short(self.chosen.label)}", rearing.probe, arguments)
        )

    def _given(self, sample: PlannedSample) -> GivenSample:
        needs = sorted({"text", *self.chosen.plugin.needs})
        return GivenSample(folders={part: sample.part(part) for part in needs})

    def _counterpart(self, learner: Learner, condition: Condition) -> Learner:
        wanted = learner.at.at(rearing=condition.at.rearing)
        return next(each for each in condition.learners if each.at == wanted)


def plan_conclusion(
    at: Coordinates,
    rearings: list[PlannedRearing],
    measurer: Measurer,
    public: Callable[[Coordinates], Coordinates],
) -> Measure | None:
    """A metric's summing up of one rearing, given its plan for each split."""
    metric = measurer.metric
    found = [each for rearing in rearings for each in rearing.outcomes(metric.label, public)]
    if not found or not metric.plugin.defines("conclude"):
        return None
    outcomes = [outcome for outcome, _ in found]
    step = measurer.step(short(str(at.rearing)), experimenting.conclude, outcomes=outcomes)
    rests_on = [part for _, measures in found for each in measures for part in each.rests_on]
    return Measure(at, metric, step, rests_on=rests_on)


def _best(learner: Learner) -> PlannedSample:
    by_stage = {sample.stage: sample for sample in learner.stages if sample.stage}
    return by_stage[leading_stage(list(by_stage))]
