"""A CoLAG language as a corpus."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, NonNegativeInt

import harness

from ..citations import SAKAS_2003

if TYPE_CHECKING:
    from ..domain import Sentence
    from .lexicon import Lexicon


class Colag(harness.Corpus):
    """Sentences of one of the 3,072 CoLAG languages, with some of its patterns withheld."""

    trains_parser = True
    citations = (
        SAKAS_2003,
        "Sakas, W. G., & Fodor, J. D. (2012). Disambiguating syntactic triggers. "
        "Language Acquisition, 19, 83–143.",
    )

    language: str | int = "english"
    """english, french, german, japanese, an id, 13 digits, or a change such as english+WHM=0."""
    lexicon: Path | str | None = None
    """`builtin`, or a file with lines such as `Verb give show`. By default bare patterns."""
    withheld: float = Field(default=0.2, ge=0, le=0.95)
    """The share of the language's patterns that the corpus never shows."""
    size: int = Field(default=100_000, ge=100, le=100_000_000)
    """How many words to generate."""
    seed: NonNegativeInt = 0
    """For choosing the withheld patterns, and drawing sentences and words."""

    def default_parser(self) -> str:
        """The parser knows the bare tokens and our words, and has to be told of any others."""
        return f"colag:lexicon={self.lexicon}" if isinstance(self.lexicon, Path) else "colag"

    @property
    def grammar(self) -> int:
        from ..parameters import read_grammar

        return read_grammar(self.language)

    def ready(self) -> Self:
        self.vocabulary()
        self.shown_and_withheld()  # generates the domain once, and not in every worker
        return self

    def vocabulary(self) -> "Lexicon":
        from .lexicon import Lexicon

        return Lexicon.named(self.lexicon)

    def shown_and_withheld(self) -> "tuple[list[Sentence], list[Sentence]]":
        """A pattern is withheld under all its forces, or a copy with another mark would count."""
        from ..domain import language

        sentences = list(language(self.grammar))
        patterns = sorted({sentence.pattern for sentence in sentences})
        hidden = set(
            random.Random(self.seed).sample(patterns, round(self.withheld * len(patterns)))
        )
        shown = [sentence for sentence in sentences if sentence.pattern not in hidden]
        return shown, [sentence for sentence in sentences if sentence.pattern in hidden]

    def sentences(self) -> Iterator[str]:
        return (text for _, text in self._drawn())

    def trees(self) -> "harness.Treebank":
        from .dependencies import as_conllu

        return harness.parse_conllu("".join(as_conllu(*each) for each in self._drawn()))

    def methods(self) -> str:
        from ..parameters import grammar_name

        words = "with words from a lexicon" if self.lexicon else "as bare patterns"
        return (
            "The corpus was drawn evenly from the sentences of the CoLAG grammar "
            f"{grammar_name(self.grammar)} (Sakas, 2003; Sakas & Fodor, 2012), {words}, with "
            f"{self.withheld:.0%} of the patterns withheld."
        )

    def _drawn(self) -> "Iterator[tuple[Sentence, str]]":
        shown, _ = self.shown_and_withheld()
        lexicon = self.vocabulary()
        # Words have a generator of their own, so that every lexicon gets the same patterns.
        patterns = random.Random(f"patterns {self.seed}")
        wording = random.Random(f"words {self.seed}")
        words = 0
        while True:
            sentence = patterns.choice(shown)
            words += len(sentence.pattern.split())
            if words > self.size:
                return
            yield sentence, lexicon.say(sentence, wording)
