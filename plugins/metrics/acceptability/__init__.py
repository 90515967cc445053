"""Whether a model prefers the grammatical sentence of a minimal pair."""

import logging
from pathlib import Path
from typing import ClassVar, Self

from pydantic import PositiveInt

import harness
from harness.helpers.text import clean

from .accuracy import score_pairs
from .pairs import Pair, read_pairs
from .selection import Selection
from .summary import summarise


class Acceptability(harness.Metric):
    """Accuracy on minimal pairs of sentences, by paradigm and stage."""

    needs = ("scores", "corpus")
    headline: ClassVar[dict[str, str]] = {"accuracy": "accuracy", "margin": "margin"}
    legend = (
        "The margin is the grammatical sentence's natural log probability minus the other's, "
        "on average."
    )
    citations = (
        "Warstadt, A., Parrish, A., Liu, H., Mohananey, A., Peng, W., Wang, S.-F., & Bowman, "
        "S. R. (2020). BLiMP: The Benchmark of Linguistic Minimal Pairs for English. Transactions "
        "of the Association for Computational Linguistics, 8, 377–392.",
    )

    pairs: Path | None = None
    """A file or folder in the format of BLiMP or Zorro. By default the corpus's own pairs."""
    within_vocabulary: bool = False
    """Keep only the pairs whose words are all in the input."""
    per_paradigm: PositiveInt | None = None
    """Keep only the first so many pairs of each paradigm, for a slow model."""
    as_written: bool = False
    """Leave capitals and punctuation as they are, not as the input would have them."""

    def ready(self) -> Self:
        if self.pairs:
            read_pairs(self.pairs)
        return self

    def check(self, corpus: harness.Corpus) -> None:
        if not (self.pairs or corpus.defines("minimal_pairs")):
            logging.getLogger("harness").warning(f"acceptability will be n/a: {_no_pairs()}.")

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        selection = Selection.of(
            self._given(input.corpus),
            input.sentences,
            as_written=self.as_written,
            within_vocabulary=self.within_vocabulary,
            per_paradigm=self.per_paradigm,
        )
        selection.save(job.folder)
        share = selection.share_in_vocabulary if selection.paradigms else _no_pairs()
        return harness.Findings({"pairs": len(selection.pairs), "share_in_vocabulary": share})

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Findings:
        selection = Selection.load(input.kept)
        if not selection.paradigms:
            raise _no_pairs()
        if not selection.pairs:
            raise harness.Undefined("no pair is within the input's vocabulary")
        return score_pairs(sample, selection.pairs)

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        return summarise(series, Selection.load(series.input.kept).paradigms)

    def methods(self) -> str:
        source = (
            f"the minimal pairs in {self.pairs.name}" if self.pairs else "the corpus's own pairs"
        )
        details = ["within the input's vocabulary"] if self.within_vocabulary else []
        if self.per_paradigm:
            details.append(f"at most {self.per_paradigm} a paradigm")
        details.append(
            "as written" if self.as_written else "with the input's capitals and punctuation"
        )
        return (
            f"Acceptability was measured on {source} ({', '.join(details)}), as the share in which "
            "the grammatical sentence was the more probable (Warstadt et al., 2020), with a tie "
            "as one half, averaged over paradigms."
        )

    def _given(self, corpus: harness.Corpus | None) -> list[Pair]:
        if self.pairs:
            return read_pairs(self.pairs)
        own = corpus.minimal_pairs() if corpus else None
        return [Pair(*map(clean, pair)) for pair in own or ()]


def _no_pairs() -> harness.Undefined:
    return harness.NotApplicable(
        "the corpus has no minimal pairs; give some with acceptability:pairs=PATH"
    )
