"""How well a model predicts unseen text."""

import math
from typing import ClassVar

import harness
from harness.helpers.text import count_words


class Loss(harness.Metric):
    """Bits per character on the test text, so that models with different tokens compare."""

    needs = ("scores",)
    headline: ClassVar[dict[str, str]] = {"bits_per_character": "bits/char"}
    lower_is_better = True
    assumes_input = True

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        test = input.test
        if not test:
            raise harness.Undefined("the test text is empty")
        bits = -math.fsum(sample.score(test)) / math.log(2)
        if not math.isfinite(bits):
            raise harness.Undefined("the model gives a test sentence no finite score")
        return {
            "bits_per_character": bits / sum(len(sentence) + 1 for sentence in test),
            "bits_per_word": bits / sum(map(count_words, test)),
        }

    def methods(self) -> str:
        return (
            "Loss was measured in bits per character on the test text, with each sentence scored "
            "alone and its end counted as one character."
        )
