"""How alike two constructicons are."""

import logging
from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

import harness

_FEWEST_WORDS = 9_000


class CatenaeCorrelation(harness.Metric, default=True):
    """Spearman's ρ and Jaccard overlap between the catenae of a sample and of its input."""

    needs = ("text", "treebank", "constructicon")
    measures_input = False
    headline: ClassVar[dict[str, str]] = {"rho": "ρ", "jaccard": "Jaccard"}
    legend = (
        "ρ is the rank correlation between a sample's strongest catenae and the input's, and "
        "Jaccard the overlap of those two lists."
    )
    answers = (
        harness.Answer(
            "nearness", "rho", "how alike a sample and the input rank their constructions"
        ),
        harness.Answer("unknown words", "share_unknown_words"),
    )
    terms: ClassVar[dict[str, str]] = {
        "MI": "Mutual information: how much more often a catena occurs than its elements would "
        "give by chance, weighted by its frequency. The strongest catenae have the highest MI.",
        "lexical, partly filled, abstract": "A catena of word forms alone, of some, and of none.",
        "G²": "The log-likelihood ratio: how surely two frequencies differ.",
    }
    libraries = ("scipy",)
    citations = (
        "Van de Cruys, T. (2011). Two multivariate generalizations of pointwise mutual "
        "information. Proceedings of the Workshop on Distributional Semantics and "
        "Compositionality, 16–20.",
    )

    top: int = Field(default=10_000, ge=3, le=1_000_000)
    """The length of each sample's list."""
    top_of_kind: int = Field(default=1_000, ge=3, le=1_000_000)
    """The length of the lexical, partly filled and abstract lists."""
    longest_list: int = Field(default=1_000_000, ge=3, le=1_000_000)
    """Across corpora, Jaccard is given for lists of 10,000, 100,000 and so on up to this."""

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from .agreement import against_input
        from .vocabulary import share_unknown

        return {
            **against_input(sample.constructicon, input.constructicon, self.top, self.top_of_kind),
            "share_unknown_words": share_unknown(sample.treebank, input.kept),
        }

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        from .listings import input_listings
        from .vocabulary import save_vocabulary

        tables = input_listings(input, self.top)  # before the treebank takes up memory
        save_vocabulary(input.treebank, job.folder)
        if input.sample_words < _FEWEST_WORDS:
            logging.getLogger("harness").warning(
                f"Samples of under {_FEWEST_WORDS:,} words make ρ unreliable: gibberish can "
                "outscore real text. Bring a corpus of 50,000 words or more."
            )
        return harness.Findings(tables=tables)

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        from .stages import compare_stages

        return compare_stages(series, self.top)

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        from .across import compare_study

        return compare_study(study, self.top, self.longest_list)

    def methods(self) -> str:
        return (
            "To measure how like the input a sample was, the catenae of each were ranked by "
            "multivariate mutual information (MI; Van de Cruys, 2011). Spearman's ρ was taken "
            f"between the MI of one text's top {self.top:,} catenae and their MI in the other (0 "
            "if absent), and averaged over both directions. The overlap of the two lists was "
            "measured by Jaccard's index."
        )
