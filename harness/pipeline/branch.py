"""Planning the samples of one corpus and parser: the input, the controls and each stage."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.labels import short
from ..engine.graph import Graph
from ..engine.steps import Artifact, Part, Step
from ..plugin.corpus import Corpus
from ..plugin.model import Model
from ..plugin.parser import Parser
from ..study.choices import Chosen
from ..study.matrix import CONTROLS
from ..study.settings import Study
from . import learning, texts
from .annotator import Annotator, Text


@dataclass(eq=False)
class Planned:
    """A sample."""

    name: str
    text: Text
    stage: dict[str, Any] = field(default_factory=dict)
    """For a stage: its number, words seen, loss, and whether it is the best."""
    model: Model | None = None
    snapshot: Part | None = None
    cut: "Planned | None" = None
    """The same at the size of the held-out text, if it is larger."""


@dataclass(eq=False)
class Learner:
    model: Chosen[Model]
    seed: int
    title: str
    training: Step
    stages: list[Planned] = field(default_factory=list)
    """Empty until the training has ended well."""


def plan_split(graph: Graph, corpus: Chosen[Corpus], study: Study) -> Step:
    arguments = {"corpus": corpus.plugin, "words": study.words}
    label = f"read {short(corpus.label)}"
    return graph.add(Step(label, texts.split_corpus, arguments, study.split_seed))


class Branch:
    def __init__(self, graph: Graph, study: Study, corpus: Chosen[Corpus], parser: Chosen[Parser]):
        """The corpus must have been split by now."""
        self.graph, self.study, self.corpus, self.parser = graph, study, corpus, parser
        self.annotator = Annotator(graph, parser, corpus.plugin, study)
        self.split = plan_split(graph, corpus, study)
        written = self.written = graph.result(self.split)
        input_words = texts.sample_size("training", written)
        self._held_out_words = texts.sample_size("held-out", written)
        self._sample_words = texts.sample_size(study.babble_words, written)
        if self._sample_words > input_words:
            raise HarnessError(
                f"{corpus.label}: the input is too small to fill the parrot control. "
                f"Use --babble-words {input_words} or less."
            )
        self.learners: list[Learner] = []

    def plan_references(self) -> None:
        """Plan the input and the controls."""
        input_words = texts.sample_size("training", self.written)
        if self.study.tokenize:
            self.split = self.annotator.tokenized(self.split, self._title("tokenize"))
        self.input = Planned(
            "input", Text(self._title("input"), self.split / "training", input_words)
        )
        self.controls = [self._control(name) for name in CONTROLS]

    def check(self, model: Chosen[Model]) -> Step | None:
        """A step that fails at once if the model cannot work on this corpus."""
        if not model.plugin.defines("check"):
            return None
        longest = (self.written / "training").facts["longest"]
        arguments = {"model": model.plugin, "longest": longest, **self._about_corpus()}
        return self.graph.add(Step(f"check {short(model.label)}", learning.check_model, arguments))

    def add_learner(self, model: Chosen[Model], seed: int) -> None:
        threads = self.study.training_threads
        arguments = {
            **(self._about_corpus() if model.plugin.needs_corpus else {}),
            "model": model.plugin,
            "training": self.split / "training",
            "validation": self.split / "validation",
            "threads": threads,
        }
        title, how = self._title(short(model.label), seed), (seed, threads, self.study.device)
        step = Step(f"train {title}", learning.train, arguments, *how, trains=True)
        self.learners.append(Learner(model, seed, title, self.graph.add(step)))

    def plan_stages(self, learner: Learner) -> bool:
        """Plan the learner's babble if its training has just ended, and say whether it has."""
        trained = self.graph.peek(learner.training)
        if learner.stages or not isinstance(trained, Artifact):
            return False
        for stage in trained.facts["stages"]:
            learner.stages.append(self._with_cut(self.babble(learner, stage)))
        return True

    def babble(self, learner: Learner, stage: dict[str, Any], draw: int = 1) -> Planned:
        number, model = stage["stage"], learner.model.plugin
        snapshot = learner.training / learning.stage_folder(number)
        name = f"{short(learner.model.label)} stage {number}" + (" again" if draw > 1 else "")
        title = self._title(name, learner.seed)
        arguments = {
            "model": model,
            "snapshot": snapshot,
            "split": self.split,
            "size": self.study.babble_words,
            "overlong": self.study.overlong,
            "draw": draw,
        }
        # Stages that shared a seed would share their luck, and so look more alike than they are.
        seed = int(digest([learner.seed, number, draw])[:8], 16)
        step = Step(f"babble {title}", learning.babble, arguments, seed, device=self.study.device)
        text = Text(title, self.graph.add(step), self._sample_words, [self.input.text])
        return Planned(str(number), text, stage, model, snapshot)

    def _about_corpus(self) -> dict[str, Any]:
        return {"corpus": self.corpus.plugin, "babble_words": self._sample_words}

    def _control(self, name: str) -> Planned:
        title = self._title(name)
        arguments = {"name": name, "split": self.split, "size": self.study.babble_words}
        step = Step(f"draw {title}", texts.draw_control, arguments, self.study.split_seed)
        control = Planned(name, Text(title, self.graph.add(step), 0, [self.input.text]))
        if name == "held-out":
            control.text.words = min(self._sample_words, self._held_out_words)
            control.cut = replace(control) if self._sample_words > self._held_out_words else None
            return control
        if name == "shuffled":  # the parrot's sentences are all parsed with the input
            control.text.words = self._sample_words
        return self._with_cut(control)

    def _with_cut(self, sample: Planned) -> Planned:
        if self._sample_words > self._held_out_words:
            title = f"{sample.text.title}, cut"
            arguments = {"text": sample.text.source, "split": self.split}
            step = self.graph.add(Step(f"draw {title}", texts.cut_text, arguments))
            sample.cut = replace(sample, text=Text(title, step, 0, [sample.text]))
        return sample

    def _title(self, name: str, seed: int | None = None) -> str:
        """A name with what it takes to tell it from the others in this study."""
        study = self.study
        details = [short(self.corpus.label)] * (len(study.corpus) > 1)
        details += [f"seed {seed}"] * (seed is not None and len(study.seed) > 1)
        return f"{name} ({', '.join(details)})" if details else name
