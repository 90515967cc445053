"""A synthetic corpus of child-directed English, with the trees that generated it."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from pydantic import Field

import harness
from harness.helpers.text import count_words

if TYPE_CHECKING:
    from .tree import Utterance

_TREES_AT_ONCE = 100_000  # Arrow holds no string above 2 GB
_UTTERANCES_A_DOCUMENT = 50


class Demo(harness.Corpus, default=True):
    """Synthetic child-directed English from a small grammar, for trying things out offline."""

    trains_parser = True
    notice = (
        "The demo corpus is synthetic, and its parser is a toy trained on it: these numbers say "
        "nothing about children. Bring real text, a sentence a line, with --corpus FILE."
    )

    size: int = Field(default=100_000, ge=100, le=100_000_000)
    """How many words to generate."""

    def sentences(self) -> Iterator[str]:
        return (utterance.text for utterance in self._utterances())

    def records(self) -> Iterator[harness.Utterance]:
        for place, sentence in enumerate(self.sentences()):
            yield harness.Utterance(sentence, place // _UTTERANCES_A_DOCUMENT, "Adult")

    def trees(self) -> "harness.Treebank":
        trees, parts = (each.conllu() for each in self._utterances()), []
        while block := "".join(islice(trees, _TREES_AT_ONCE)):
            parts.append(harness.parse_conllu(block))
        return harness.Treebank.join(parts)

    def minimal_pairs(self) -> list[tuple[str, str, str]]:
        from .pairs import minimal_pairs

        return minimal_pairs(seed=0, per_paradigm=200)

    def methods(self) -> str:
        return (
            f"The corpus was about {self.size:,} words of synthetic child-directed English, "
            "generated from a small grammar."
        )

    def _utterances(self) -> "Iterator[Utterance]":
        from .grammar import utterances

        words = 0
        for utterance in utterances(seed=0):
            words += count_words(utterance.text)
            if words > self.size:
                return
            yield utterance
