"""The baseline that only counts."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

import harness
from harness.helpers.text import count_words

_FIRST_SHARE = 1 / 64
_DEFAULT_ORDERS = {"words": 3, "characters": 7}


class Ngram(harness.Model):
    """An n-gram model of words or characters, with interpolated Kneser–Ney smoothing."""

    uses_device = False
    libraries = ("numpy",)
    citations = (
        "Kneser, R., & Ney, H. (1995). Improved backing-off for m-gram language modeling. "
        "Proceedings of ICASSP, 181–184.",
        "Chen, S. F., & Goodman, J. (1999). An empirical study of smoothing techniques for "
        "language modeling. Computer Speech & Language, 13(4), 359–394.",
    )

    unit: Literal["words", "characters"] = "words"
    """The tokens. Punctuation at either end of a word is a token of its own."""
    order: Annotated[PositiveInt | None, harness.Tune(2, 10)] = None
    """The n of the n-grams. By default 3 for words and 7 for characters."""
    discount: Annotated[float | None, Field(gt=0, le=1), harness.Tune(0.3, 1)] = None
    """Taken from every count. By default three are estimated for each order."""
    snapshots: int = Field(default=7, ge=1, le=1_000)
    """How many shares of the input to learn from, growing geometrically from 1/64 to all."""

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        import numpy as np

        from .language import Language
        from .tokens import Coded, encode

        if self.order is None:
            training.facts["chosen"] = {"order": self._order}
        types, stream = encode(training.sentences, self.unit)
        validation = encode(training.validation, self.unit)
        characters = sum(len(sentence) + 1 for sentence in training.validation)
        ends = np.flatnonzero(stream == 0)[1:]
        words = np.cumsum([count_words(sentence) for sentence in training.sentences])
        shares = np.geomspace(1, _FIRST_SHARE, self.snapshots)
        for last in np.unique(np.searchsorted(words, shares * words[-1])):
            text = Coded(types, stream[: ends[last] + 1])
            language = Language.fit(text, self.unit, self._order, self.discount)
            folder = training.new_folder()
            language.save(folder)
            bits = -float(language.score_tokens(validation).sum()) / math.log(2)
            training.progress(int(words[last]), int(words[-1]))
            yield harness.Snapshot(folder, int(words[last]), bits / characters if bits else None)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        from .language import Language

        return Language.load(snapshot).babble(babbling.rng, babbling.max_characters)

    def score(self, snapshot: Path, sentences: Sequence[str], job: harness.Job) -> list[float]:
        from .language import Language

        return list(Language.load(snapshot).score(sentences).tolist())

    def methods(self) -> str:
        discounts = f"a discount of {self.discount:g}" if self.discount else "estimated discounts"
        spelling = ", backing off to a character model of spelling" if self.unit == "words" else ""
        stages = " Its stages learnt from shares of the input that grew geometrically from 1/64."
        return (
            f"The learner ngram was a {self._order}-gram model of {self.unit} with interpolated "
            f"Kneser–Ney smoothing and {discounts} (Kneser & Ney, 1995; Chen & Goodman, 1999)"
            f"{spelling}.{stages if self.snapshots > 1 else ''}"
        )

    @property
    def _order(self) -> int:
        return self.order or _DEFAULT_ORDERS[self.unit]
