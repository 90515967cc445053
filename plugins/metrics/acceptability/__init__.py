"""Whether a model prefers the grammatical sentence of a minimal pair."""

import logging
from collections.abc import Sequence
from typing import Self

from pydantic import PositiveInt, model_validator

import harness
from harness.helpers.text import clean, is_unspaced

from ...pairs.options import PairsFile
from ...pairs.records import Pair
from .accuracy import score_pairs
from .differences import differences
from .selection import Selection
from .summary import summarise
from .swapping import UNVERIFIED, made_pairs

_MARGIN = "The margin is the mean of the good sentence's natural log probability minus the bad's."
_UNVERIFIED = "Unverified pairs were made by swapping two words, which is not always ungrammatical."
_UNSPACED = (
    "The minimal pairs have no spaces between their words, but the learners heard spaces there. "
    "Put them in, or the accuracies say little."
)


class Acceptability(harness.Metric, PairsFile):
    """Accuracy on minimal pairs of sentences, by paradigm and stage."""

    compares_rearings = True
    answers = (
        harness.Answer(
            "judgement",
            "accuracy",
            "how often a learner prefers a grammatical sentence to its twin; chance is half",
        ),
    )
    citations = (
        "Warstadt, A., Parrish, A., Liu, H., Mohananey, A., Peng, W., Wang, S.-F., & Bowman, "
        "S. R. (2020). BLiMP: The Benchmark of Linguistic Minimal Pairs for English. Transactions "
        "of the Association for Computational Linguistics, 8, 377–392.",
    )

    request: harness.Request | None = None
    """Instead of `pairs`, make unverified ones from this construction in the held-out text."""
    swap: tuple[str, ...] = ()
    """The two nodes of `request` that change places. By default the construction's own."""
    within_vocabulary: bool = False
    """Keep only the pairs whose words are all in the input."""
    per_paradigm: PositiveInt | None = None
    """Keep only the first so many pairs of each paradigm, for a slow model."""
    as_written: bool = False
    """Leave capitals and punctuation as they are, not as the input would have them."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.pairs and self.request:
            raise ValueError("give pairs or request. For both, repeat --metric")
        if self.request:
            self.request.nodes_to_swap(self.swap)
        elif self.swap:
            raise ValueError("swap names two nodes of a request. Give that as request")
        return self

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("scores", "held-out treebank" if self.request else "corpus")

    @property
    def headline(self) -> dict[str, str]:  # type: ignore[override]
        label = f"{UNVERIFIED} " if self.request else ""
        return {"accuracy": f"{label}accuracy", "margin": f"{label}margin"}

    @property
    def legend(self) -> str:  # type: ignore[override]
        return f"{_MARGIN} {_UNVERIFIED}" if self.request else _MARGIN

    def ready(self) -> Self:
        self.pairs_in_file()
        return self

    def check(self, corpus: harness.Corpus) -> None:
        if not (self.pairs or self.request or corpus.defines("minimal_pairs")):
            logging.getLogger("harness").warning(f"acceptability will be n/a: {self._no_pairs()}.")

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        selection = Selection.of(
            self._given(input),
            input.sentences,
            as_written=self.as_written or self.request is not None,
            within_vocabulary=self.within_vocabulary,
            per_paradigm=self.per_paradigm,
        )
        selection.save(job.folder)
        share = selection.share_in_vocabulary if selection.paradigms else self._no_pairs()
        found = harness.Findings({"pairs": len(selection.pairs), "share_in_vocabulary": share})
        if is_unspaced([pair.good for pair in selection.pairs.values()]):
            found.statements.append(_UNSPACED)
        return found

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Findings:
        selection = Selection.load(input.kept)
        if not selection.paradigms:
            raise self._no_pairs()
        if not selection.pairs:
            raise harness.Undefined("no pair is within the input's vocabulary")
        return score_pairs(sample, selection.pairs)

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        pairs = f"{UNVERIFIED} pairs" if self.request else "minimal pairs"
        return summarise(series, Selection.load(series.input.kept).paradigms, pairs)

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        return differences(study)

    def methods(self) -> str:
        source = (
            f"the minimal pairs in {self.pairs.name}" if self.pairs else "the corpus's own pairs"
        )
        if self.request:
            source = "unverified pairs, made by swapping two words of a held-out sentence"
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

    def _given(self, input: harness.Input) -> list[Pair]:
        if self.pairs:
            return self.pairs_in_file()
        if self.request:
            return made_pairs(input, self.request, self.request.nodes_to_swap(self.swap))
        own = input.corpus.minimal_pairs() if input.corpus else None
        return [Pair(*map(clean, pair)) for pair in own or ()]

    def _no_pairs(self) -> harness.Undefined:
        if self.request:
            return harness.Undefined("no match in the held-out text gives a pair")
        return harness.NotApplicable(
            "the corpus has no minimal pairs; give some with acceptability:pairs=PATH, "
            "or make some with acceptability:request=CONSTRUCTION"
        )
