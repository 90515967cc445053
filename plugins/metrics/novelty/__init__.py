"""How much of a sample is not in the input."""

from typing import ClassVar

import harness


class Novelty(harness.Metric, default=True):
    """The share of a sample's sentences, n-grams, lexical catenae and words that are new."""

    needs = ("text", "constructicon")
    headline: ClassVar[dict[str, str]] = {
        "novel_sentences": "new sentences",
        "novel_3grams": "new 3-grams",
    }
    legend = (
        "New sentences and new 3-grams are the shares of a sample's sentences, and of its runs of "
        "three words, that the input lacks."
    )
    answers = (
        harness.Answer("new sentences", "novel_sentences", "the share that the input lacks"),
        harness.Answer("unknown words", "novel_words"),
    )
    assumes_input = True
    measures_input = False
    contrast = (
        "A learner that generalises lies near held-out, and one that copies near the parrot. "
        "Shuffled is new for want of grammar."
    )
    citations = (
        "McCoy, R. T., Smolensky, P., Linzen, T., Gao, J., & Celikyilmaz, A. (2023). How much do "
        "language models copy from their training data? Evaluating linguistic novelty in text "
        "generation using RAVEN. Transactions of the Association for Computational Linguistics, "
        "11, 652–670.",
    )

    def prepare(self, input: harness.Input, job: harness.Job) -> None:
        from .wording import KnownWording

        KnownWording.of(input.sentences, input.validation + input.test).save(job.folder)

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from .catenae import novel_catenae
        from .wording import KnownWording

        return {
            **KnownWording.load(input.kept).novelty_of(sample.sentences),
            "novel_catenae": novel_catenae(sample.constructicon, input.constructicon),
        }

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        best, real = (
            each.numbers.get("novel_sentences")
            for each in (series.best, series.controls["held-out"])
        )
        if best is None or real is None:
            return harness.Findings()
        statement = (
            f"At {series.best_title}, {best:.0%} of the sentences are not in the input, "
            f"against {real:.0%} of held-out sentences."
        )
        return harness.Findings(statements=[statement])

    def methods(self) -> str:
        return (
            "Novelty was the share of a sample's sentences, word n-grams and fully lexical catenae "
            "that the input lacks (after McCoy et al., 2023), ignoring case and punctuation."
        )
