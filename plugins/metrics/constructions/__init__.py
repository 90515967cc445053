"""Named constructions, followed through the input, the controls and every stage."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from pydantic import Field

import harness
from harness.helpers.text import guess_language

from . import choice, sets

if TYPE_CHECKING:
    from .counting import Counts

_NEAR_INPUT = "constructions_near_input"
_MOST_HEADLINES = 3


class Constructions(harness.Metric):
    """How often named constructions occur, which words fill them, and when they emerge."""

    needs = ("text", "treebank")
    measures_input = False  # `prepare` does
    concludes = True
    data_files = (sets.ENGLISH, sets.UNIVERSAL)
    terms: ClassVar[dict[str, str]] = {
        "clean sentence": "One whose words and frames are all in the input. A parser's mistakes "
        "are rarer there.",
        "clean rate": "Clean sentences with a construction, per 1,000 words.",
        "floor": "A construction's rate in shuffled words, where it can only be chance or the "
        "parser's mistake.",
        "emergence": "Where a construction's clean rate first reaches half of its value at the "
        "last stage, and stays there.",
        "slot, filler": "A construction's slot is one of its words, such as the verb after want "
        "to. A filler is a word that stands there.",
    }

    file: Path | None = None
    """A TOML file of names and requests. By default, the shipped set for the input's language."""
    only: tuple[str, ...] = ()
    """Follow just these, of the file or of the shipped sets, such as want-to,passive."""
    language: str | None = Field(default=None, pattern="^[a-z]{2}$")
    """The input's language, such as en or fr. By default it is told from the text."""

    @property
    def headline(self) -> dict[str, str]:  # type: ignore[override]
        """A few constructions each get a column and a curve. Many share one."""
        if few := self._few():
            return {f"clean_rate_{each.name}": each.name for each in few}
        return {_NEAR_INPUT: "like input"}

    @property
    def headline_phrases(self) -> dict[str, str]:  # type: ignore[override]
        phrases = {_NEAR_INPUT: "uses {} of the constructions at about the input's rate"}
        for each in self._few():
            phrases[f"clean_rate_{each.name}"] = (
                f"uses “{each.name}” in {{}} clean sentences per 1,000 words"
            )
        return phrases

    @property
    def legend(self) -> str:  # type: ignore[override]
        if self._few():
            return "Under a construction's name: clean sentences with a match, per 1,000 words."
        return (
            "Like input is the number of constructions whose clean rate is from half to twice the "
            "input's."
        )

    def ready(self) -> Self:
        self._named()
        return self

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        from .counting import Yardstick

        try:
            constructions, note = self._for_input(input)
        except harness.Undefined as reason:
            Yardstick.save_reason(job.folder, reason)
            raise
        yardstick, counts = Yardstick.of(constructions, input)
        yardstick.save(job.folder)
        counts.save(job.folder)
        rows = [
            {"construction": each.name, "description": each.description, "slot": each.slot}
            | {"request": " ".join(each.request.split())}
            for each in constructions
        ]
        title, caption = "The constructions", "The slot is the node whose words are counted."
        table = harness.Table("construction-requests", title, rows, caption)
        statements = [note] if note else []
        if self.file:  # a slip in a request would otherwise pass for a rate of 0
            for each in constructions:
                statements += harness.Request.read(each).likely_slips(input.treebank)
        return harness.Findings(_numbers(counts, counts), [table], statements=statements)

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from .counting import Counts, Yardstick

        counts = Yardstick.load(input.kept).count(sample)
        counts.save(sample.job.folder)
        return _numbers(counts, Counts.load(input.kept))

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        from .emergence import Course
        from .summary import summarise

        course = Course.of(series)
        return summarise(course) if course else harness.Findings()

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        from .orders import compare_learners

        return compare_learners(study)

    def methods(self) -> str:
        source = f"in {self.file.name}" if self.file else "that come with harness"
        chosen = f" ({', '.join(self.only)})" if self.only else ""
        return (
            f"Constructions were found with the Grew requests {source}{chosen}, and counted as "
            "sentences with a match per 1,000 words, in all sentences and in clean ones, whose "
            "words and dependency frames the input has. A construction emerged where its clean "
            "rate first reached half of its last value and stayed there, provided that this value "
            "exceeded the rate in shuffled words. Orders of emergence were compared by Kendall's τ."
        )

    def _named(self) -> Sequence[harness.Construction]:
        """Those that the options name. None means that the input's language is to choose."""
        own = sets.read_set(self.file) if self.file else []
        if not self.only:
            return own
        return sets.picked(self.only, {each.name: each for each in own} or sets.all_shipped())

    def _few(self) -> Sequence[harness.Construction]:
        named = self._named()
        return named if len(named) <= _MOST_HEADLINES else []

    def _for_input(self, input: harness.Input) -> tuple[Sequence[harness.Construction], str]:
        """The constructions to follow, and what a reader must know of that choice."""
        named = self._named()
        if named and not any(each.language for each in named):
            return named, ""
        language = self.language or guess_language(input.sentences)
        if not named:
            return choice.set_for(language)
        choice.require_language(named, language)
        return named, ""


def _numbers(counts: "Counts", input: "Counts") -> harness.Numbers:
    numbers: dict[str, float] = {_NEAR_INPUT: 0}
    for name, count in counts.by_name.items():
        rate, usual = counts.clean_rate(name), input.clean_rate(name)
        if usual and usual / 2 <= rate <= usual * 2:
            numbers[_NEAR_INPUT] += 1
        numbers[f"clean_rate_{name}"] = rate
        numbers[f"rate_{name}"] = counts.rate(name)
        numbers[f"fillers_{name}"] = count.fillers
        numbers[f"new_fillers_{name}"] = count.new_fillers
    return numbers
