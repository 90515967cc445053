"""Whether a learner arrives at a construction that was withheld from it."""

from collections.abc import Sequence
from typing import ClassVar

import harness


class Generalisation(harness.Metric):
    """The verdict on a learner that was reared without a construction. It needs `--without`."""

    needs = ("scores", "treebank")
    libraries = ("numpy",)
    concludes = True
    terms: ClassVar[dict[str, str]] = {
        "reared learner": "A learner whose input lacks the sentences that have a construction.",
        "its control": (
            "The ordinary learner or, if over 2% of the words were taken, one that lost as many "
            "other sentences at random."
        ),
        "null": (
            "A second control, with another seed and other sentences lost. It shows how far two "
            "learners differ by chance."
        ),
        "preference": (
            "The share of pairs in which a learner finds a sentence with the construction likelier "
            "than its ungrammatical twin. Chance is 0.5."
        ),
        "bits lost": (
            "How many more bits a sentence with the construction costs the reared learner than its "
            "control, beyond what other sentences of that length do."
        ),
        "production": (
            "Sentences with the construction in 1,000 words of babble, counting only those whose "
            "words and frames the input has."
        ),
    }

    baseline: str = "ngram"
    """The model that a learner must outdo when both are reared alike, by its label or plugin."""

    def prepare(self, input: harness.Input, job: harness.Job) -> None:
        harness.Repertoire.of(input.treebank).save(job.folder)

    def measure_rearing(self, experiment: harness.Experiment) -> harness.Findings:
        from .preference import preference
        from .production import production

        preferred, produced = preference(experiment), production(experiment)
        numbers = {**preferred.numbers, **produced.numbers}
        return harness.Findings(numbers, tables=produced.tables, items=preferred.items)

    def conclude(self, outcomes: Sequence[harness.Outcome]) -> harness.Findings:
        from .summary import summary
        from .verdict import Learner, find_baseline, judge

        learners = Learner.group(outcomes)
        baseline = find_baseline(learners, self.baseline)
        return summary([judge(each, baseline) for each in learners], baseline)

    def methods(self) -> str:
        return (
            "A reared learner was taken to generalise only if, over three seeds or more, it "
            "preferred sentences with the withheld construction to their ungrammatical twins more "
            "often than chance and than a baseline model reared alike, by 95% intervals both over "
            "seeds and over pairs. Production was the rate of the construction in those babbled "
            "sentences whose words and frames the whole input had. Where loss was measured, the "
            "cost of a rearing was how many more bits than its control a reared learner needed for "
            "a held-out sentence with the construction, less the same difference for other "
            "sentences of that length."
        )
