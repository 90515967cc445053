"""What a finished plan has to show, as entries for the run's folder."""

from collections.abc import Iterator
from typing import Any

from ..base.files import digest
from ..base.labels import slug
from ..engine.steps import Artifact, Part, Step
from ..engine.worker import Failure
from ..pipeline.branch import Branch, Learner, Planned
from ..pipeline.learning import babble_limits, stage_folder
from ..pipeline.plan import Measures, Plan
from ..study.choices import Chosen
from ..text.sentences import TEXT
from .entries import Entry
from .results import CUT, FAILED, SAMPLE


class Collector:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.outcome = plan, plan.graph.outcome
        self.fingerprint = plan.graph.fingerprints.digest

    def entries(self) -> Iterator[Entry]:
        for branch in self.plan.branches:
            yield from self._texts(branch)
            yield from self._descriptions(branch)
        for measures in self.plan.measures:
            yield from self._measures(measures)
        for metric, step in self.plan.comparisons:
            branches = self.plan.branches
            # A later run on other corpora or parsers makes another comparison, beside this one.
            scope = digest(sorted([each.corpus.label, each.parser.label] for each in branches))
            record = self._provenance(branches, metric, *self.plan.matrix.models)
            entry = Entry(
                f"comparisons/{slug(metric.label)}_{scope[:6]}", {"metric": metric.label}, record
            )
            self._add_findings(entry, step, metric.plugin.plugin_name)
            yield entry

    def _texts(self, branch: Branch) -> Iterator[Entry]:
        """The snapshots, the babble and the controls' texts."""
        base, labels = slug(branch.corpus.label), {"corpus": branch.corpus.label}
        if branch.study.tokenize:
            base += f"_{slug(branch.parser.label)}"
            labels["parser"] = branch.parser.label
        yield self._with_texts(Entry(f"babble/{base}/controls", labels), branch.controls)
        for learner in branch.learners:
            trained, input = self.outcome(learner.training), self.outcome(branch.split / "training")
            if isinstance(trained, Artifact) and isinstance(input, Artifact):
                path, own = f"{base}/{_folder(learner)}", labels | _labels(learner)
                record = {
                    "model": learner.model.table(),
                    "training": trained.facts,
                    "limits": babble_limits(input, branch.study.overlong),
                }
                snapshots = Entry(f"snapshots/{path}", own, record)
                snapshots.add_files(trained)
                yield snapshots
                yield self._with_texts(Entry(f"babble/{path}", own), learner.stages)

    def _with_texts(self, entry: Entry, samples: list[Planned]) -> Entry:
        for sample in samples:
            if isinstance(text := self.outcome(sample.text.source), Artifact):
                entry.files[f"{_stem(sample)}.txt"] = (text.path / TEXT, text.files[TEXT])
        return entry

    def _descriptions(self, branch: Branch) -> Iterator[Entry]:
        """Each sample's size and first sentences, under the metric `sample`."""
        entry = self._entry(branch, None)
        yield from self._with_shares(entry, [branch.input, *branch.controls])
        for learner in branch.learners:
            entry = self._entry(branch, None, learner)
            self._note_failure(entry, learner.training, "words")
            entry.record["stages"] = [sample.stage for sample in learner.stages]
            yield from self._with_shares(entry, learner.stages)

    def _with_shares(self, entry: Entry, samples: list[Planned]) -> Iterator[Entry]:
        """The shares have entries of their own, which a later run that parses nothing leaves be."""
        for step, share in (("treebank", "share_unparsed"), ("constructicon", "share_counted")):
            own = Entry(f"{entry.path}_{step}", entry.labels, dict(entry.record))
            for sample in samples:
                if facts := self._facts(getattr(sample.text, step)):
                    reason = self._facts(sample.text.source).get("undefined")
                    own.add_numbers({share: reason or facts[share]}, _sample_labels(sample))
            yield from [own] * bool(own.rows)
        yield self._described(entry, samples)

    def _described(self, entry: Entry, samples: list[Planned]) -> Entry:
        entry.record["examples"] = {}
        for sample in samples:
            text, labels = sample.text, _sample_labels(sample)
            if self._note_failure(entry, text.source, "words", labels):
                continue
            facts = self._facts(text.source)
            entry.record["examples"][sample.name] = facts["examples"][: 4 if sample.stage else None]
            numbers: dict[str, Any] = {
                name: facts[name] for name in ("words", "sentences", "overlong") if name in facts
            }
            numbers["mean_length"] = facts["words"] / max(1, facts["sentences"])
            if facts.get("undefined"):
                numbers = dict.fromkeys(numbers, facts["undefined"])
            if sample.stage.get("loss") is not None:
                numbers["validation_loss"] = sample.stage["loss"]
            entry.add_numbers(numbers, labels)
        return entry

    def _measures(self, measures: Measures) -> Iterator[Entry]:
        branch, metric = measures.branch, measures.metric
        lead = next(iter(metric.plugin.headline), metric.plugin.plugin_name)
        controls = self._entry(branch, metric)
        shown = ("headline", "legend", "contrast", "lower_is_better")
        controls.record |= {name: getattr(metric.plugin, name) for name in shown}
        if measures.prepared:
            self._add_findings(controls, measures.prepared, lead, {"model": "input"})
        yield self._with_samples(controls, measures, branch.controls, lead)
        for learner in branch.learners:
            entry = self._entry(branch, metric, learner)
            self._note_failure(entry, learner.training, lead)
            if learner in measures.of_stages:
                self._add_findings(entry, measures.of_stages[learner], metric.plugin.plugin_name)
            self._with_samples(entry, measures, learner.stages, lead)
            if metric.plugin.assumes_input and not learner.model.plugin.input_is_known():
                entry.rows = [{**row, "note": row["note"] or "input unknown"} for row in entry.rows]
            yield entry

    def _with_samples(
        self, entry: Entry, measures: Measures, samples: list[Planned], lead: str
    ) -> Entry:
        for sample in filter(measures.of_samples.__contains__, samples):
            labels = _sample_labels(sample)
            self._add_findings(entry, measures.of_samples[sample], lead, labels, _stem(sample))
            if sample.cut and "text" in measures.of_samples[sample].arguments["sample"]["folders"]:
                step = measures.of_samples[sample.cut]
                if not self._note_failure(entry, step, lead + CUT, labels):
                    numbers = self._facts(step)["numbers"]
                    entry.add_numbers({name + CUT: numbers[name] for name in numbers}, labels)
        return entry

    def _add_findings(
        self, entry: Entry, step: Step, lead: str, labels: Any = None, sample: str = ""
    ) -> None:
        if not self._note_failure(entry, step, lead, labels):
            entry.add_findings(self.plan.graph.result(step), labels, sample)

    def _note_failure(
        self, entry: Entry, source: Step | Part, measure: str, labels: Any = None
    ) -> bool:
        outcome = self.outcome(source)
        if isinstance(outcome, Failure):
            entry.add_numbers({measure: FAILED + outcome.cause}, labels or {})
        return isinstance(outcome, Failure)

    def _facts(self, source: Step | Part | None) -> dict[str, Any]:
        outcome = source and self.outcome(source)
        return outcome.facts if isinstance(outcome, Artifact) else {}

    def _entry(
        self, branch: Branch, metric: Chosen[Any] | None, learner: Learner | None = None
    ) -> Entry:
        """For a metric or else the descriptions, of a learner or else the controls."""
        labels = {"corpus": branch.corpus.label, "parser": branch.parser.label}
        labels["metric"] = metric.label if metric else SAMPLE
        path = ["metrics", *map(slug, labels.values()), _folder(learner) if learner else "controls"]
        record = self._provenance([branch], metric, learner.model if learner else None)
        return Entry("/".join(path), labels | (_labels(learner) if learner else {}), record)

    def _provenance(self, branches: list[Branch], *plugins: Chosen[Any] | None) -> dict[str, Any]:
        """What an entry's numbers rest on, so that a later run can tell if they still compare."""
        made_by = [[p.plugin.kind, p.label, self.fingerprint(p.plugin)] for p in plugins if p]
        return {"bases": [*map(self._basis, branches)], "made_by": made_by}

    def _basis(self, branch: Branch) -> str:
        sources = [branch.input.text.source, *(each.text.source for each in branch.controls)]
        texts = [getattr(self.outcome(source), "digest", None) for source in sources]
        settings = [branch.study.rules.model_dump(), branch.study.overlong]
        labels = [branch.corpus.label, branch.parser.label]
        return digest([labels, texts, self.fingerprint(branch.parser.plugin), settings])


def _folder(learner: Learner) -> str:
    return f"{slug(learner.model.label)}_seed-{learner.seed}"


def _labels(learner: Learner) -> dict[str, Any]:
    return {"model": learner.model.label, "seed": learner.seed}


def _stem(sample: Planned) -> str:
    return stage_folder(sample.stage["stage"]) if sample.stage else sample.name


def _sample_labels(sample: Planned) -> dict[str, Any]:
    if not sample.stage:
        return {"model": sample.name}
    return {key: sample.stage[key] for key in ("stage", "words_seen", "best")}
