"""Whether abstract patterns come loose from their instances."""

from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import PositiveInt

import harness

CHANCE = 0.025
"""The share of pairs that falls on each side of the null's 95% range when nothing is learnt."""


class Abstraction(harness.Metric, harness.SpaceRules, default=True):
    """How far abstract catenae drift from their instances in distributional space."""

    needs = ("constructicon", "second babble")
    headline = {"coverage": "coverage", "mean_cosine": "cosine"}
    legend = (
        "Coverage is the share of the input's frequent catenae that occur, and cosine the mean "
        "similarity of a catena and its more abstract counterpart."
    )
    answers = (
        harness.Answer(
            "abstraction",
            "share_above_null",
            "the share of patterns that drifted from their instances during learning, and its "
            "null the share that drew closer",
            null="share_below_null",
            margin=CHANCE,
        ),
    )
    terms: ClassVar[dict[str, str]] = {
        "minimal pair, cat1, cat2": "A catena, cat1, and a more abstract one that covers it, cat2, "
        "such as [the cat] and [_DET _NOUN]. f(cat1) is the frequency of cat1.",
        "cosine": "How alike the company is that two catenae keep in a sample. 1 is the same.",
        "shift": "How far a pair's cosine fell from an early stage to the last. It is positive if "
        "the two moved apart, as they should when a pattern comes loose from its instance.",
        "null": "The same shift between two babbles of the last stage, where nothing was learnt.",
        "H, ε², δ": "The Kruskal–Wallis statistic, its effect size, and Cliff's effect size.",
    }
    measures_input = False  # `prepare` does
    libraries = ("scipy", "scikit-posthocs")
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {"first_stage": "first"}}

    include: Path | None = None
    """A file of further catenae to add, one a line, written like [the _NOUN]."""
    first_stage: Literal["fluent", "first"] | PositiveInt = "fluent"
    """Where shifts start: a stage's number, `first`, or `fluent`, which is the first stage that
    holds 95% as many targets as the last."""

    def ready(self) -> "Abstraction":
        self._included()
        return self

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        from .targets import prepare

        return prepare(self, self._included(), input, job.folder)

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Findings:
        from .targets import measure

        return measure(self, sample, input)

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        from .findings import findings

        return findings(self, series)

    def methods(self) -> str:
        named = {
            "first": "the first stage",
            "fluent": "the first stage that had 95% as many of these catenae as the last",
        }
        start = named.get(str(self.first_stage), f"stage {self.first_stage}")
        return (
            "To measure abstraction, each sample had a distributional space, whose targets and "
            f"contexts were the input's top {self.targets:,} catenae of two or three elements and "
            f"its top {self.lexical_targets:,} of words alone, less those expected under "
            f"{self.min_expected:g} times in a babble. Co-occurrences within sentences were "
            "weighted by positive pointwise mutual information and reduced to at most "
            f"{self.dimensions} dimensions by singular value decomposition. Each catena was paired "
            "with the more abstract ones that described the same words, and a pair's shift was its "
            f"cosine at {start}, minus that at the last stage. Cosines in the input were compared "
            "between bins of shift by the Kruskal–Wallis test and Dunn's test with Holm's "
            "correction. Where a learner could babble twice, the analysis was repeated on a null "
            "of two independent babbles of its last stage."
        )

    def _included(self) -> list[str]:
        if self.include is None:
            return []
        with harness.open_text(self.include) as file:
            # The first column, so that the output of `harness catenae` will do.
            lines = [line.partition("\t")[0].strip() for line in file]
        listed = [
            (n, line) for n, line in enumerate(lines, 1) if line.lower() not in ("", "catena")
        ]
        if not listed:
            raise harness.HarnessError(f"{self.include}: no catenae. Write one on each line.")
        for number, line in listed:
            if harness.Catenae.from_spellings([line]).sizes[0] < 2:
                raise harness.HarnessError(
                    f"{self.include}, line {number}: a catena needs two or more elements. "
                    "Write it like [the _NOUN]."
                )
        return [line for _, line in listed]
