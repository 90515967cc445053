"""What a stored result was made from, as the keys of its steps have it.

A result stays current until a later run into its folder has another value for one of its
ingredients. They are read off the steps: each plugin, each group of settings, each step's
version, and the snapshots that a training gave, which may differ with the device or the threads.
"""

from collections.abc import Iterable

from ..base.files import FACTS, digest
from ..base.options import Options
from ..engine.steps import Artifact, Source, Step, leaves_of, steps_in
from ..pipeline.plan import Plan
from ..plugin.component import Component
from ..plugin.metric import Metric
from ..study.choices import Chosen
from ..study.coordinates import Coordinates

_SNAPSHOTS = "snapshots of"

_Used = tuple[str, str, str]
"""What sort of thing it is, which one if that is known without a label, and its digest."""


def ingredient(kind: str, label: str | None) -> str:
    """The name under which a plugin stands among the ingredients."""
    return f"{kind} {label}"


def on_corpus(kind: str, which: str | None, corpus: str | None) -> str:
    """The name of one that holds for a single corpus."""
    return f"{ingredient(kind, which)} on {corpus}"


class Ingredients:
    def __init__(self, plan: Plan) -> None:
        self._fingerprint = plan.graph.fingerprints.digest
        self._outcome = plan.graph.outcome
        self._corpora = {each.label: self._fingerprint(each.plugin) for each in plan.matrix.corpora}
        self._used: dict[Step, frozenset[_Used]] = {}

    def of(self, sources: Iterable[Source], at: Coordinates, metric: str = "") -> dict[str, str]:
        """Those of some steps that belong at one place."""
        used = {each for step in steps_in(list(sources)) for each in self._behind(step)}
        return {
            self._name(kind, which, value, at, metric): value for kind, which, value in sorted(used)
        }

    def of_metric(self, metric: Chosen[Metric]) -> dict[str, str]:
        return {ingredient("metric", metric.label): self._fingerprint(metric.plugin)}

    def _name(self, kind: str, which: str, value: str, at: Coordinates, metric: str) -> str:
        """Rearings, models and metrics hold for the whole folder, and all else for one corpus."""
        if kind == "corpus" and value != self._corpora[str(at.corpus)]:
            return ingredient("reference", at.reference)
        if kind == _SNAPSHOTS:
            return ingredient(kind, at.without("stage", "reference").folder())
        labels = {"corpus": at.corpus, "rearing": at.rearing, "model": at.model, "metric": metric}
        if kind in labels:
            return ingredient(kind, labels[kind])
        return on_corpus(kind, at.parser if kind == "parser" else which, at.corpus)

    def _behind(self, step: Step) -> frozenset[_Used]:
        if step not in self._used:
            used = {("step", step.work.__name__, str(vars(step.work)["version"]))}
            if step.trains and isinstance(trained := self._outcome(step), Artifact):
                files = {name: sha for name, sha in trained.files.items() if name != FACTS}
                used.add((_SNAPSHOTS, "", digest(files)))
            for value in leaves_of(step.arguments):
                if isinstance(value, Component):
                    used.add((value.kind, "", self._fingerprint(value)))
                elif isinstance(value, Options):
                    settings = digest(value.model_dump(mode="json"))
                    used.add(("settings", type(value).__name__, settings))
            self._used[step] = frozenset(used).union(*map(self._behind, step.inputs))
        return self._used[step]
