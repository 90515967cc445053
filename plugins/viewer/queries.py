"""What users type to search: plain words, a catena, a construction's name or a Grew request."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

import harness
from harness.helpers.text import clean

from .library import Library
from .settings import Entry
from .spans import Span, overlap, spans_in

WORDS, CATENA, CONSTRUCTION, REQUEST = "words", "catena", "construction", "request"
LONGEST = 2_000

_SIGN_OF_A_REQUEST = re.compile(r"[{}]|->|\[[^\]]*(=|<>)")
_SIGN_OF_A_CATENA = re.compile(r"(?<!\S)(_[A-Z]+|@[a-z:]+)(?!\S)")  # a tag or a relation
_MARKS_AFTER_A_WORD = re.compile(r"(?<=\w)[,.;:!?]+ ")
# Each stands for the others, as keyboards and corpora differ in them.
_LOOKALIKES = ("'’\N{LEFT SINGLE QUOTATION MARK}", '"“”„')
_NO_LETTER_IN_ARROW, _NO_LETTER_IN_PYTHON = r"[^\pL\pN\pM]", r"[\W_]"


@dataclass(frozen=True)
class Match:
    spans: list[Span]
    """In the sentence's text."""
    words: dict[int, str]
    """The places of its words in the tree, each with its name in the request, if it has one."""


@dataclass(frozen=True)
class Query(ABC):
    typed: str
    kind: str

    @abstractmethod
    def sentences(self, library: Library, entry: Entry) -> NDArray[np.integer]:
        """The indices of those with a match."""

    @abstractmethod
    def matches(self, text: str, tree: harness.Treebank | None) -> list[Match]:
        """In one sentence."""


class Words(Query):
    """Whole words in a row, in any letter case, with any punctuation between them.

    A word runs on past an apostrophe, so `can` is not in `can't`, though `eau` is in `l'eau`.
    """

    def sentences(self, library: Library, entry: Entry) -> NDArray[np.integer]:
        # Arrow's expressions cannot look ahead or behind, so they differ from those of `matches`.
        between = _NO_LETTER_IN_ARROW
        end = rf"(?:$|[^\pL\pN\pM'’]|['’](?:$|{between}))"
        pattern = self._pattern(f"(?:^|{between})", f"{between}+", end)
        found = pc.match_substring_regex(library.text(entry), pattern, ignore_case=True)
        return np.flatnonzero(found.to_numpy(zero_copy_only=False))

    def matches(self, text: str, tree: harness.Treebank | None) -> list[Match]:
        pattern = self._pattern(r"(?<![^\W_])", f"{_NO_LETTER_IN_PYTHON}+", r"(?!['’]?[^\W_])")
        spans = spans_in(text, tree) if tree else []
        matches = []
        for found in re.finditer(pattern, text, re.IGNORECASE):
            places = [place for place, span in enumerate(spans) if overlap(span, found.span())]
            matches.append(Match([found.span()], dict.fromkeys(places, "")))
        return matches

    def _pattern(self, before: str, between: str, after: str) -> str:
        typed = _MARKS_AFTER_A_WORD.sub(" ", clean(self.typed))
        pattern = between.join("".join(map(_escaped, word)) for word in typed.split())
        if typed[0].isalnum():
            pattern = before + pattern
        if typed[-1].isalnum():
            pattern += after
        return pattern


@dataclass(frozen=True)
class InTrees(Query):
    request: harness.Request
    rules: harness.Rules
    """Which words count for a catena."""

    def sentences(self, library: Library, entry: Entry) -> NDArray[np.integer]:
        return self.request.search(library.trees(entry), self.rules).sentences

    def matches(self, text: str, tree: harness.Treebank | None) -> list[Match]:
        if tree is None:
            return []
        found, spans = self.request.search(tree, self.rules), spans_in(text, tree)
        matches = []
        for row in range(len(found)):
            places = {int(own[row]): name for name, own in found.words.items() if own[row] >= 0}
            if self.kind == CATENA:  # whose nodes' names are not the user's
                places = dict.fromkeys(places, "")
            matches.append(Match([spans[place] for place in places], places))
        return matches


def read_query(typed: str, as_words: bool, library: Library, rules: harness.Rules) -> Query:
    """Unlike `harness search`, this never takes the text for the name of a file."""
    if len(typed) > LONGEST:
        raise harness.HarnessError(
            f"That has {len(typed):,} characters. Shorten it to {LONGEST:,} or fewer."
        )
    if not clean(typed):
        raise harness.HarnessError("There is nothing to search for. Type a word.")
    kind = WORDS if as_words else _kind_of(typed, list(library.constructions))
    if kind == WORDS:
        return Words(typed, kind)
    if kind == CONSTRUCTION:
        return InTrees(typed, kind, harness.Request.read(library.constructions[typed]), rules)
    if kind == CATENA and not typed.startswith("["):
        typed = f"[{typed}]"
    return InTrees(typed, kind, harness.Request(typed), rules)


def _kind_of(typed: str, constructions: Sequence[str]) -> str:
    if typed in constructions:
        return CONSTRUCTION
    if typed.startswith("["):
        return CATENA
    if _SIGN_OF_A_REQUEST.search(typed):
        return REQUEST
    return CATENA if _SIGN_OF_A_CATENA.search(typed) else WORDS


def _escaped(character: str) -> str:
    for alike in _LOOKALIKES:
        if character in alike:
            return f"[{alike}]"
    return re.escape(character)
