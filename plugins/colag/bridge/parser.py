"""Parsing by looking a sentence up in the domain."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import harness

from ..citations import SAKAS_2003


class ColagParser(harness.Parser, name="colag"):
    """UD-style trees from the CoLAG derivations. What no grammar generates stays unparsed."""

    citations = (SAKAS_2003,)

    lexicon: Path | str | None = None
    """The corpus's lexicon file. Bare patterns and the builtin words need none."""
    language: str | int | None = None
    """Parse only this grammar's sentences. By default those of any grammar."""

    def ready(self) -> Self:
        self._trees([])  # a bad lexicon or language is an error now, not later
        return self

    def parse(self, sentences: Sequence[str], job: harness.Job) -> list[harness.Tree]:
        return self._trees(sentences)

    def tokenize(self, sentences: Sequence[str], job: harness.Job) -> Iterator[list[str]]:
        from ..tokens import split_tokens

        for text in sentences:
            yield split_tokens(text)

    def methods(self) -> str:
        grammar = "any grammar" if self.language is None else f"the grammar {self.language}"
        return (
            "Dependency trees were read off the CoLAG derivations (Sakas, 2003), for the sentences "
            f"that {grammar} generates."
        )

    def _trees(self, texts: Sequence[str]) -> list[harness.Tree]:
        from ..parameters import read_grammar
        from .dependencies import dependency_tree
        from .lexicon import BUILTIN, Lexicon

        names = [self.lexicon] if self.lexicon else [None, BUILTIN]
        lexicons = [Lexicon.named(name) for name in names]
        grammar = None if self.language is None else read_grammar(self.language)

        def tree(text: str) -> harness.Tree:
            for lexicon in lexicons:
                sentence = lexicon.read(text)
                if sentence and (grammar is None or sentence.is_in(grammar)):
                    return dependency_tree(sentence, text)
            return None

        return [tree(text) for text in texts]
