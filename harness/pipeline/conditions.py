"""Planning the conditions of a split: each is an input, with its controls and its learners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.labels import short
from ..engine.steps import Source, Step
from ..plugin.model import Model, Stage
from ..study.choices import Chosen
from ..study.coordinates import CONTROLS, INPUT, Coordinates
from . import babbling, learning, texts
from .samples import PlannedSample, Role
from .splits import Split


@dataclass(eq=False)
class Learner:
    at: Coordinates
    model: Chosen[Model]
    title: str
    training: Step
    stages: list[PlannedSample] = field(default_factory=list)
    """Empty until the training has ended well."""


def conditions_of(
    split: Split, known: Sequence[PlannedSample], varying: list[str]
) -> list["Condition"]:
    """One for each size, the largest last. `known` are parsed anyway, for earlier splits."""
    *smaller, largest = split.study.sizes
    if smaller and split.corpus.plugin.defines("splits"):
        raise HarnessError(
            f"{split.corpus.label}: a corpus that comes split is used whole, so give one --words "
            "at most. For several sizes, give its training file as the corpus."
        )
    whole = Condition(split.at.at(words=largest), split, split.text / "training", known, varying)
    conditions = []
    for words in smaller:
        arguments = {"written": split.written / "training", "training": whole.text, "words": words}
        text = split.graph.add(Step(f"draw {words:,} words", texts.smaller_input, arguments))
        conditions.append(whole.variant(text, words=words))
    return [*conditions, whole]


@dataclass(frozen=True)
class Reared:
    """How a condition differs from the ordinary one that it was reared from."""

    ordinary: "Condition"
    validation: Source
    upbringing: learning.Upbringing
    words_to_parse: int = 0
    """0 if the ordinary input holds all its sentences."""
    is_null: bool = False
    """A null trains with a seed of its own, and is measured only in its experiment."""


@dataclass(eq=False)
class Condition:
    at: Coordinates
    split: Split
    text: Source
    """What its learners hear."""
    known: Sequence[PlannedSample]
    varying: list[str]
    """The axes that titles must name."""
    source: "Condition | None" = None
    """The condition with the split's whole training text, unless this is that one."""
    reared: Reared | None = None
    learners: list[Learner] = field(default_factory=list)

    def variant(self, text: Source, **axes: Any) -> "Condition":
        """A condition whose learners hear a text that is made from this one's."""
        at = self.at.at(**axes)
        return Condition(at, self.split, text, self.input.with_known, self.varying, self.whole)

    @property
    def ordinary(self) -> "Condition":
        """The same before any rearing. Its controls serve the reared learners too."""
        return self.reared.ordinary if self.reared else self

    @property
    def whole(self) -> "Condition":
        """Its held-out text, its sample size and the text to compare with are those of this."""
        return self.source or self

    @cached_property
    def input(self) -> PlannedSample:
        words = 0 if self.source else self.split.words("training")
        if self.reared:
            words = self.reared.words_to_parse
        at = self.at.at(model=INPUT)
        return self._sample(at, Role.INPUT, lambda: self.text, words, self.known)

    @cached_property
    def controls(self) -> list[PlannedSample]:
        return self.ordinary.controls if self.reared else [*map(self._plan_control, CONTROLS)]

    @cached_property
    def held_out(self) -> PlannedSample:
        """All of the validation and test text, of which the control may be only a part."""
        split, control = self.split, self.whole.control("held-out")
        step = Step(f"draw {control.title}", texts.whole_held_out, {"split": split.text})
        words_beyond_control = max(0, split.words("held-out") - split.sample_words)
        return control.with_text(partial(split.graph.add, step), words_beyond_control)

    def control(self, name: str) -> PlannedSample:
        return self.controls[CONTROLS.index(name)]

    def add_learner(self, model: Chosen[Model], seed: int) -> None:
        split, plugin, threads = self.split, model.plugin, self.split.study.training_threads
        asks_more = plugin.needs_corpus or plugin.brings_text
        arguments: dict[str, Any] = {
            "model": plugin,
            "input": self.text,
            "validation": split.text / "validation",
            "threads": threads,
            "surroundings": split.surroundings(plugin) if asks_more else None,
        }
        at = self.at.at(model=model.label, seed=seed)
        if self.reared:
            arguments |= {
                "validation": self.reared.validation,
                "upbringing": self.reared.upbringing,
            }
            if self.reared.is_null:
                seed = _derived_seed(seed, "null")
        title = self._title(at)
        training = Step(
            f"train {title}",
            learning.train,
            arguments,
            seed=seed,
            threads=threads,
            device=split.study.device_for(plugin),
            trains=True,
        )
        self.learners.append(Learner(at, model, title, split.graph.add(training)))

    def stage(self, learner: Learner, stage: Stage, draw: int = 1) -> PlannedSample:
        """A snapshot and its babble. Draw 2 is a second, independent babble."""
        split, at = self.split, learner.at.at(stage=stage.number)
        model = learner.model.plugin
        snapshot = learner.training / learning.stage_folder(stage.number)
        title = self._title(at) if draw == 1 else f"{self._title(at)} again"

        def plan_babble() -> Step:
            arguments = {"snapshot": snapshot, "split": split.text, "sizing": split.sizing}
            step = Step(
                f"babble {title}",
                babbling.babble,
                {**arguments, "model": model, "draw": draw},
                # Stages that shared a seed would share their luck, and so look more alike.
                seed=_derived_seed(at.seed, at.stage, draw),
                device=split.study.device_for(model),
            )
            return split.graph.add(step)

        known = self.whole.input.with_known
        sample = self._sample(at, Role.STAGE, plan_babble, split.sample_words, known)
        sample = replace(sample, title=title, stage=stage, model=model, snapshot=snapshot)
        return self._with_cut(sample) if draw == 1 else sample

    def _plan_control(self, name: str) -> PlannedSample:
        split, at = self.split, self.at.at(model=name)
        input = self.whole.text if name == "held-out" else self.text
        arguments = {"name": name, "input": input, "split": split.text, "sizing": split.sizing}
        step = Step(f"draw {self._title(at)}", texts.draw_control, arguments, seed=split.seed)
        words = {
            "held-out": min(split.sample_words, split.words("held-out")),
            "parrot": 0,  # its sentences are all parsed with the input
            "shuffled": split.sample_words,
        }
        known = self.whole.input.with_known
        control = self._sample(at, Role.CONTROL, partial(split.graph.add, step), words[name], known)
        return self._with_cut(control)

    def _with_cut(self, sample: PlannedSample) -> PlannedSample:
        split, title = self.split, f"{sample.title}, cut"

        def plan_cut() -> Step:
            arguments = {"text": sample.part("text"), "split": split.text}
            return split.graph.add(Step(f"draw {title}", texts.cut_text, arguments))

        if split.sample_words > split.words("held-out"):
            sample.cut = sample.with_text(plan_cut)
            sample.cut.title = title
        return sample

    def _sample(
        self,
        at: Coordinates,
        role: Role,
        plan: Callable[[], Source],
        words: int,
        known: Sequence[PlannedSample],
    ) -> PlannedSample:
        return PlannedSample(
            at=at,
            role=role,
            title=self._title(at),
            annotator=self.split.annotator,
            plan_text=plan,
            words_to_parse=words,
            known=known,
        )

    def _title(self, at: Coordinates) -> str:
        """A sample's name, with what it takes to tell it from the others in this study."""
        name = short(str(at.model)) + (f" stage {at.stage}" if at.stage else "")
        details = at.only(self.varying).without("model", "parser").title()
        return f"{name} ({details})" if details else name


def _derived_seed(*source: object) -> int:
    return int(digest(list(source))[:8], 16)
