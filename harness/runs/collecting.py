"""What a finished plan has to show, as entries for the run's folder."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..base.errors import NotApplicable
from ..base.files import digest
from ..base.paths import PathRemover
from ..catenae.rules import FOREST
from ..engine.steps import Artifact, Source, Step, steps_in
from ..engine.worker import Failure
from ..pipeline.babbling import Limits
from ..pipeline.conditions import Condition, Learner
from ..pipeline.experiments import PlannedRearing
from ..pipeline.learning import stages_of
from ..pipeline.measures import Measure
from ..pipeline.plan import Plan
from ..pipeline.rearing import REARED
from ..pipeline.samples import PlannedSample, Role
from ..plugin.findings import FINDINGS, SavedFindings
from ..plugin.metric import Metric, lead_measure
from ..plugin.results import INPUT_UNKNOWN, Result, Status
from ..stats.items import Mean
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from ..text.storage import TextFacts, load_sentences
from .drafts import Draft
from .entries import SAMPLE, STAGES, Area, Entry, Presentation, Trained, sample_folder
from .ingredients import Ingredients

_EXAMPLES_OF_A_STAGE = 4


def collect(plan: Plan, folder: Path) -> list[Draft]:
    """`folder` is the run's, from which the paths that are recorded start."""
    collector = _Collector(plan, folder)
    for condition in plan.conditions:
        collector.add_condition(condition)
    for sample in _samples(plan):
        collector.add_sample(sample)
    for rearing in plan.rearings:
        collector.add_rearing(rearing)
    for measure in plan.measures:
        collector.add_measure(measure)
    for comparison in plan.comparisons:
        collector.add_comparison(comparison)
    return list(collector.drafts.values())


def _samples(plan: Plan) -> Iterator[PlannedSample]:
    for references in plan.references.values():
        yield from references
    for condition in plan.conditions:
        yield condition.input
        if not condition.reared:
            yield from condition.controls
        for learner in condition.learners:
            yield from learner.stages


class _Collector:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder, self.outcome = plan, folder, plan.graph.outcome
        self.ingredients = Ingredients(plan)
        self.paths = PathRemover(plan.matrix.paths())
        self.drafts: dict[str, Draft] = {}
        self.learners = {each.at: each for one in plan.conditions for each in one.learners}

    def add_condition(self, condition: Condition) -> None:
        for metric in self.plan.matrix.metrics:  # even one that measures no sample alone
            self._metric_draft(condition.at, metric, condition.text)
        for learner in condition.learners:
            self._add_training(learner, condition)

    def add_sample(self, sample: PlannedSample) -> None:
        """Each part has an entry of its own, which a later run that parses nothing leaves be."""
        for part, source in sample.planned.items():
            entry = Entry(area=Area.SAMPLES, at=self._home(sample.at), metric=SAMPLE, part=part)
            entry.is_input = sample.role in (Role.INPUT, Role.REFERENCE)
            draft, outcome = self._draft(entry, source), self.outcome(source)
            if isinstance(outcome, Artifact):
                draft.add_files(outcome, sample_folder(sample.at), _is_kept)
                draft.add_rows(sample.at, self._description(sample, part, outcome))
                if part == "text":
                    self._add_text(sample, draft, outcome)
            elif isinstance(outcome, Failure) and part == "text":
                draft.add_rows(sample.at, {"words": self._failed(outcome.cause)})

    def add_rearing(self, rearing: PlannedRearing) -> None:
        """What it did to the text stands with the input that it made."""
        input = rearing.conditions[REARED].input
        entry = Entry(area=Area.SAMPLES, at=self._home(input.at), metric=SAMPLE, part="rearing")
        entry.is_input = True
        draft = self._draft(entry, rearing.step)
        draft.add_rows(input.at, draft.add_shown(self.plan.graph.result(rearing.step)).numbers)

    def add_measure(self, measure: Measure) -> None:
        learner = self._learner(measure.at)
        is_own_step = isinstance(measure.step, Step) and not measure.rests_on
        step = learner.training if learner and not is_own_step else measure.step
        assert isinstance(step, Step), "only a learner can be unable to babble"
        draft = self._metric_draft(measure.at, measure.metric, step)
        draft.entry.ingredients |= self._ingredients_of_learners(measure)
        results = self._results(measure, draft)
        heard_other_text = learner and not learner.model.plugin.input_is_known()
        if heard_other_text and measure.metric.plugin.assumes_input and not measure.at.reference:
            for name, result in results.items():
                results[name] = replace(result, note=result.note or INPUT_UNKNOWN)
        draft.add_rows(measure.at, results)

    def add_comparison(self, measure: Measure) -> None:
        # A later run on other corpora or parsers makes another comparison, beside this one.
        scope = sorted({(split.at.corpus, split.at.parser) for split in self.plan.splits})
        metric = measure.metric.label
        entry = Entry(area=Area.COMPARISONS, at=measure.at, metric=metric, part=digest(scope)[:6])
        if measure.at.corpus:  # a rearing's conclusion is of one corpus and parser
            entry.part = ""
        entry.ingredients = self._ingredients_of_learners(measure)
        entry.ingredients |= self.ingredients.of_metric(measure.metric)
        draft = self.drafts[entry.path] = Draft(entry)
        draft.add_rows(measure.at, self._results(measure, draft))

    def _ingredients_of_learners(self, measure: Measure) -> dict[str, str]:
        ingredients: dict[str, str] = {}
        for at, read in measure.rests_on:
            ingredients |= self.ingredients.of(steps_in(read), at, measure.metric.label)
        return ingredients

    def _add_training(self, learner: Learner, condition: Condition) -> None:
        entry = Entry(area=Area.SAMPLES, at=learner.at, metric=SAMPLE, part=STAGES)
        stages, trained = self._draft(entry, learner.training), self.outcome(learner.training)
        if isinstance(trained, Failure):
            stages.add_rows(learner.at, {"words": self._failed(trained.cause)})
        if not isinstance(trained, Artifact):
            return
        for stage in stages_of(trained):
            if stage.loss is not None:
                loss = {"validation_loss": Result.of(stage.loss)}
                stages.add_rows(learner.at.at(stage=stage.number), loss)
        split = condition.split
        entry = Entry(area=Area.SNAPSHOTS, at=self._apart_from_parser(learner.at))
        entry.trained = Trained(
            model=learner.model.table(self.folder),
            facts={name: fact for name, fact in trained.facts.items() if name != "stages"},
            limits=Limits.of(self.plan.graph.result(split.text), split.sizing),
            methods=learner.model.plugin.model_copy(update=trained.facts.get("chosen")).methods(),
        )
        entry.stages = stages_of(trained)
        self._draft(entry, learner.training, learner.at).add_files(trained)

    def _add_text(self, sample: PlannedSample, draft: Draft, text: Artifact) -> None:
        examples = TextFacts.load(text.path).examples
        is_stage = sample.role is Role.STAGE
        draft.entry.examples[sample.name] = examples[: _EXAMPLES_OF_A_STAGE if is_stage else None]
        if is_stage or sample.role is Role.CONTROL:
            entry = Entry(area=Area.BABBLE, at=self._apart_from_parser(draft.entry.at))
            lines = "".join(f"{sentence}\n" for sentence in load_sentences(text.path))
            babble = self._draft(entry, sample.part("text"), sample.at)
            babble.add_file(f"{sample_folder(sample.at)}.txt", lines.encode())

    def _description(self, sample: PlannedSample, part: str, stored: Artifact) -> dict[str, Result]:
        facts = sample.annotator.facts(sample.part("text"))
        results = _sizes(facts) if part == "text" else SavedFindings.load(stored.path).numbers
        if facts.undefined:
            return dict.fromkeys(results, Result(Status.UNDEFINED, note=facts.undefined))
        return results

    def _results(self, measure: Measure, draft: Draft) -> dict[str, Result]:
        """A measure's numbers. What else it found is added to the draft."""
        lead = lead_measure(measure.metric.plugin) + measure.suffix
        if isinstance(measure.step, NotApplicable):
            return {lead: Result.of(measure.step)}
        outcome = self.outcome(measure.step)
        if isinstance(outcome, Failure):
            return {lead: self._failed(outcome.cause)}
        found = self.plan.graph.result(measure.step)
        if measure.suffix:
            numbers = SavedFindings.load(found.path).numbers
            return {name + measure.suffix: result for name, result in numbers.items()}
        return draft.add_shown(found, sample_folder(measure.at) if measure.sample else "").numbers

    def _metric_draft(self, at: Coordinates, metric: Chosen[Metric], source: Source) -> Draft:
        entry, plugin = Entry(area=Area.METRICS, at=self._home(at)), metric.plugin
        entry.metric, entry.ingredients = metric.label, self.ingredients.of_metric(metric)
        if not entry.at.model:
            entry.presentation = Presentation.of(plugin)
        return self._draft(entry, source)

    def _draft(self, entry: Entry, source: Source, at: Coordinates | None = None) -> Draft:
        """The draft at this entry's path, which now rests on `source` too."""
        if entry.path not in self.drafts:
            self.drafts[entry.path] = Draft(entry)
            if entry.metric and (learner := self._learner(entry.at)):
                entry.stages = [sample.stage for sample in learner.stages if sample.stage]
        draft = self.drafts[entry.path]
        draft.entry.ingredients |= self.ingredients.of([source], at or entry.at, entry.metric)
        return draft

    def _failed(self, cause: str) -> Result:
        return Result.failed(self.paths.from_message(cause))

    def _learner(self, at: Coordinates) -> Learner | None:
        return self.learners.get(at.without("stage", "reference"))

    def _home(self, at: Coordinates) -> Coordinates:
        """The coordinates of the entry that holds a place: its learner's, or the controls'."""
        return at.without("stage") if self._learner(at) else at.without("model")

    def _apart_from_parser(self, at: Coordinates) -> Coordinates:
        """Texts and snapshots are the same under every parser, unless it had a hand in them."""
        if at.rearing:
            return at
        splits = (split for split in self.plan.splits if split.at.corpus == at.corpus)
        return at if any(split.is_tokenized for split in splits) else at.without("parser")


def _sizes(facts: TextFacts) -> dict[str, Result]:
    mean_length = facts.words / max(1, facts.sentences)
    sizes: dict[str, float] = {"words": facts.words, "sentences": facts.sentences}
    if facts.overlong is not None:
        sizes["overlong"] = facts.overlong
    sizes["mean_length"] = Mean.of_spread(mean_length, facts.word_sd, facts.sentences)
    return {name: Result.of(size) for name, size in sizes.items()}


def _is_kept(file: str) -> bool:
    return file != FINDINGS and not file.startswith(f"{FOREST}/")
