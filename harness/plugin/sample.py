"""The samples that metrics measure, and that a run's folder gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import HarnessError, NotApplicable, Undefined
from ..catenae.rules import stored_rules
from ..text.storage import TextFacts, load_sentences, load_table
from .corpus import Corpus
from .findings import SavedFindings
from .job import Job
from .model import Model, Stage, leading_stage
from .request import Request
from .returns import checked_scores

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..catenae.constructicon import Constructicon
    from ..search.matches import Matches
    from ..text.treebank import Treebank


@dataclass(kw_only=True, repr=False)
class Sample:
    """A stage's babble, a control or an input. It offers what the metric lists in `needs`."""

    job: Job
    folders: dict[str, Path]
    model: Model | None = None
    undefined: Undefined | None = None
    """Why this stage has no text, if it has none."""
    name: str = ""
    """`input`, a control's name or the stage's number. Like `stage`, not set in `measure`."""
    stage: Stage | None = None

    @property
    def words_seen(self) -> int | None:
        """How much the learner had read by this stage, with repeats."""
        return self.stage.words_seen if self.stage else None

    @property
    def best(self) -> bool:
        """Whether this stage has the lowest validation loss or, with no loss, is the last."""
        return self.stage is not None and self.stage.best

    @cached_property
    def sentences(self) -> list[str]:
        """The text, as a list of strings."""
        return load_sentences(self._folder("text"))

    @cached_property
    def utterances(self) -> "DataFrame":
        """A row for each sentence: `text`, `document`, `position`, `speaker` and `age_months`.

        All but the text are missing where the source does not give them, as for babble.
        """
        return load_table(self._folder("text")).to_pandas()

    @property
    def is_shuffled(self) -> bool:
        """Whether the sentences are in random order, and not as in their documents."""
        return TextFacts.load(self._folder("text")).is_shuffled

    @cached_property
    def treebank(self) -> "Treebank":
        """A tree for each sentence."""
        from ..text.treebank import Treebank

        return Treebank.load(self._folder("treebank"))

    @cached_property
    def constructicon(self) -> "Constructicon":
        """The catenae of those trees."""
        from ..catenae.constructicon import Constructicon

        return Constructicon.load(self._folder("constructicon"), self.job.threads)

    def search(self, request: Request | str) -> "Matches":
        """The matches in `treebank` of a `Request`, or of anything that `Request.read` takes.

        A catena is found under the rules of the sample's constructicon, if it has one.
        """
        counted = self.folders.get("constructicon")
        rules = stored_rules(counted) if counted else None
        return Request.read(request).search(self.treebank, rules)

    @property
    def kept(self) -> Path:
        """The folder in which this metric's `prepare` or `measure` kept files for this sample."""
        return self._folder("kept")

    @cached_property
    def numbers(self) -> dict[str, float]:
        """What this metric's `measure` gave for this sample, without the undefined values."""
        results = SavedFindings.load(self.folders["kept"]).numbers
        return {name: each.value for name, each in results.items() if each.value is not None}

    @property
    def items(self) -> "DataFrame | None":
        """The rows that this metric's `measure` kept for this sample's items, if it kept any."""
        return items_in(self.folders["kept"])

    def score(self, sentences: Sequence[str]) -> Sequence[float]:
        """The snapshot's log probabilities. Raises `Undefined` if there is no model to ask."""
        if self.model is None:
            raise NotApplicable("a control has no model")
        return checked_scores(self.model, self.folders["snapshot"], sentences, self.job)

    def _folder(self, need: str) -> Path:
        if self.undefined:
            raise self.undefined
        if need not in self.folders:
            raise HarnessError(self._why_missing(need))
        return self.folders[need]

    def _why_missing(self, need: str) -> str:
        return f"The metric reads a sample's {need}. Add that to its `needs`."


@dataclass(kw_only=True, repr=False)
class Input(Sample):
    """The text that samples are compared with, and what else is known of the corpus."""

    sample_words: int = 0
    """The size of every babble and control."""
    corpus: Corpus | None = None
    """Set if the metric needs `corpus`."""

    @cached_property
    def validation(self) -> list[str]:
        return self._held_out("validation")

    @cached_property
    def test(self) -> list[str]:
        return self._held_out("test")

    @cached_property
    def held_out(self) -> Sample | None:
        """The validation and test text together, if the metric needs `held-out treebank`.

        None for a reference, and under `harness compare`.
        """
        if "held-out text" not in self.folders:
            return None
        folders = {part: self.folders[f"held-out {part}"] for part in ("text", "treebank")}
        return Sample(job=self.job, folders=folders, name="held-out")

    def _held_out(self, part: str) -> list[str]:
        """Empty for a reference, and under `harness compare`, which splits nothing."""
        return load_sentences(self.folders[part]) if part in self.folders else []


@dataclass(kw_only=True)
class Series:
    """One model's stages, for one corpus, size, seed and parser. The labels hold no paths."""

    corpus: str
    model: str
    seed: int
    parser: str
    rearing: str = ""
    """Empty for a learner that heard its whole input."""
    input: Input
    stages: list[Sample]
    controls: dict[str, Sample]
    second_babble: Sample | None = None
    """Another babble of the last stage, if the metric needs `second babble`."""

    @property
    def best(self) -> Sample:
        """The best stage. Of children's ages, none is best, and this is the oldest."""
        by_stage = {sample.stage: sample for sample in self.stages if sample.stage}
        return by_stage[leading_stage(list(by_stage))]

    @property
    def best_title(self) -> str:
        """What to call `best` in a sentence."""
        return "the best stage" if self.best.best else "the oldest age"


def items_in(kept: Path) -> "DataFrame | None":
    saved = SavedFindings.load(kept).items
    return saved.load(kept).to_pandas() if saved else None
