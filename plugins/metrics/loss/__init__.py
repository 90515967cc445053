"""How well a model predicts unseen text."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import ClassVar

import harness
from harness.helpers.text import count_words, item_name

from .differences import differences


class Loss(harness.Metric):
    """Bits per character on the test text, so that models with different tokens compare."""

    needs = ("scores",)
    headline: ClassVar[dict[str, str]] = {
        "bits_per_character": "bits/char",
        "bits_per_character_unseen": "bits/char unseen",
        "share_in_input": "test in input",
    }
    legend = (
        "Test in input is the share of test sentences that the input holds too; the others are "
        "unseen."
    )
    answers = (
        harness.Answer(
            "prediction",
            "bits_per_character",
            "how surprised a learner is by each character of real text; lower is better",
        ),
    )
    lower_is_better = True
    assumes_input = True
    compares_rearings = True

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Findings:
        if sample.model:
            _require_probabilities(sample.model)
        test = input.test
        if not test:
            raise harness.Undefined("the test text is empty")
        counts = Counter(test)
        scores = dict(zip(counts, sample.score(list(counts)), strict=True))
        bits = [-scores[sentence] / math.log(2) for sentence in test]
        if not all(map(math.isfinite, bits)):
            raise harness.Undefined("the model gives a test sentence no finite score")
        characters = [len(sentence) + 1 for sentence in test]
        heard = set(input.sentences)
        is_unseen = [sentence not in heard for sentence in test]
        on_unseen: harness.Mean | harness.Undefined
        if any(is_unseen):
            unseen = (list(compress(values, is_unseen)) for values in (bits, characters))
            on_unseen = harness.Mean.of_ratio(*unseen)
        else:
            on_unseen = harness.Undefined("the input holds every test sentence")
        numbers = {
            "bits_per_character": harness.Mean.of_ratio(bits, characters),
            "bits_per_word": harness.Mean.of_ratio(bits, [*map(count_words, test)]),
            "share_in_input": harness.Mean.of_share(is_unseen.count(False), len(test)),
            "bits_per_character_unseen": on_unseen,
        }
        items = {
            "item": [item_name(sentence) for sentence in counts],
            "sentence": list(counts),
            "count": list(counts.values()),
            "n_words": [count_words(sentence) for sentence in counts],
            "n_characters": [len(sentence) + 1 for sentence in counts],
            "in_input": [sentence in heard for sentence in counts],
            "log_probability": list(scores.values()),
        }
        return harness.Findings(numbers, items=items)

    def measure_rearing(self, experiment: harness.Experiment) -> harness.Numbers:
        from .cost import cost_of_rearing

        try:
            _require_probabilities(experiment.model)
            return cost_of_rearing(experiment)
        except harness.Undefined as reason:
            return {"bits_lost": reason}

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        return differences(study)

    def methods(self) -> str:
        return (
            "Loss was the negative log probability of the test text, in bits per character, with "
            "each sentence scored alone and its end counted as one character. It was measured "
            "again on only those test sentences that the input did not hold."
        )


def _require_probabilities(model: harness.Model) -> None:
    if not model.gives_probabilities:
        raise harness.NotApplicable(f"the scores of {model.plugin_name} are not probabilities")
