"""Whether a sample's new sentences are built as the input's are, and how much syntax they span."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import PositiveInt

import harness

_LEAST_FOR_REAL_TEXT = 0.5


class FramesMetric(harness.Metric, name="frames", default=True):
    """How many of a sample's new sentences use only the input's frames, and how many they span."""

    needs = ("text", "treebank", "held-out treebank")
    headline: ClassVar[dict[str, str]] = {"well_formed": "well-formed", "range": "range"}
    legend = (
        "Well-formed is the share of a sample's new sentences whose frames (each word with its "
        "dependents' relations) the input has. Range is the share of the input's sentences whose "
        "frames those new sentences have."
    )
    answers = (
        harness.Answer(
            "well-formedness",
            "well_formed",
            "the share of the new sentences that are built only from patterns that the input has",
        ),
        harness.Answer(
            "range", "range", "the share of the input's sentences whose patterns the new ones use"
        ),
    )
    terms: ClassVar[dict[str, str]] = {
        "frame": "A word's relation, then its part of speech among its dependents' relations, in "
        "order. “You can give it” has one: root: nsubj aux VERB obj. Frames are blind to "
        "agreement and to meaning.",
        "known, unseen": "A frame is known if several distinct sentences of the input have it, "
        "three by default. Otherwise it is unseen.",
    }
    # `assumes_input` is not set, so that all sizes are held to the largest input, which includes
    # the others. A smaller one knows fewer frames, and would mark down even real speech.
    measures_input = False

    known_from: PositiveInt = 3
    """How many distinct sentences of the input must have a frame for it to be known."""

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        from .standard import Standard
        from .tables import length_table

        held_out = input.held_out.treebank if input.held_out else None
        standard = Standard.of(input.treebank, held_out, self.known_from)
        standard.save(job.folder)
        return harness.Findings(tables=[length_table(standard.weights)])

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from .measures import frame_measures
        from .standard import Standard

        return frame_measures(sample.treebank, Standard.load(input.kept))

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        from .tables import unseen_table

        best, real = series.best.numbers, series.controls["held-out"].numbers
        findings = harness.Findings()
        if "range" in best:
            findings.tables.append(unseen_table(series))
        if "well_formed" in best and "well_formed" in real:
            findings.statements.append(
                f"At {series.best_title}, {best['well_formed']:.0%} of the new sentences have "
                f"only known frames, against {real['well_formed']:.0%} of new held-out sentences."
            )
        if real.get("well_formed", 1) < _LEAST_FOR_REAL_TEXT:
            findings.statements.append(
                "Most real sentences of these lengths have a frame that the input lacks, so "
                "well-formed says little here. It needs more input, or shorter sentences."
            )
        return findings

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        from .figure import path_figures

        return harness.Findings(figures=path_figures(study))

    def methods(self) -> str:
        return (
            "A word's frame was its relation, its part of speech and its dependents' relations in "
            "order, without punctuation, discourse words and vocatives; it was known if at least "
            f"{self.known_from} distinct sentences of the input had it. A sentence was new if the "
            "input lacked it. Well-formedness was the share of a sample's distinct new sentences "
            "whose frames were all known. It was computed for each length from the 25th to the "
            "95th percentile of the new held-out sentences, and weighted as among those. Range "
            "was the share of the input's distinct sentences of those lengths whose frames all "
            "occurred in the sample's new sentences."
        )
