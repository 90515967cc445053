"""Minimal pairs that are made from a sample, by swapping two words of each match."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from ..base.errors import HarnessError
from ..text.bare import bare_words
from ..text.language import is_unspaced
from ..text.sentences import has_word
from ..text.spans import Span, word_spans
from .capitals import Capitals

if TYPE_CHECKING:
    from ..text.treebank import Treebank
    from .matches import Matches

# Beside a word, these belong to it or join it to another, as in dogs' and well-known.
_JOINERS = re.compile("['’-]")


class Searchable(Protocol):
    """What is needed of a `Sample`."""

    @property
    def sentences(self) -> list[str]: ...

    def search(self, request: Any) -> "Matches": ...


@dataclass(frozen=True)
class SwappedPair:
    good: str
    """A sentence of the sample, letter for letter."""
    bad: str
    """The same with two words swapped. Nobody has verified that it is ungrammatical."""
    sentence: int
    """The index of `good` in the sample."""


def check_swap(swap: Sequence[str], nodes: Sequence[str], source: str) -> None:
    """`source` names the request in the error."""
    if len(swap) != 2 or len(set(swap).intersection(nodes)) != 2:
        fault = f"swap={','.join(swap)} will not do" if swap else "it has no swap"
        raise HarnessError(
            f"{source}: {fault}. Give swap= two of the request's nodes: {', '.join(nodes)}."
        )


def swapped_pairs(
    sample: Searchable, request: Any, swap: Sequence[str], attested: Iterable[str] = ()
) -> list[SwappedPair]:
    """A pair for each distinct sentence with a match, in which the nodes `swap` change places.

    Punctuation, and the capital that opens a sentence, stay where they are. A match gives no pair
    if either word is only part of a written one, as `'s` is of `what's`, or if the words in their
    new order are those of a sentence in the sample or in `attested`, such as the input. Nor does a
    sentence that is in `attested` itself, since a learner might only remember it.
    """
    matches, sentences = sample.search(request), sample.sentences
    check_swap(swap, list(matches.words), "The request")
    if not len(matches):
        return []
    swapper = _Swapper(matches.treebank, sentences)
    heard = set(map(bare_words, set(attested)))
    said = heard.union(map(bare_words, sentences))
    pairs: dict[str, SwappedPair] = {}
    columns = (matches.sentence_of, matches.words[swap[0]], matches.words[swap[1]])
    for sentence, *words in zip(*(column.tolist() for column in columns), strict=True):
        good = sentences[sentence]
        if good not in pairs and bare_words(good) not in heard:
            bad = swapper.swapped(sentence, min(words), max(words))
            if bad and bare_words(bad) not in said:
                pairs[good] = SwappedPair(good, bad, sentence)
    return list(pairs.values())


class _Swapper:
    def __init__(self, treebank: "Treebank", sentences: list[str]) -> None:
        self._sentences, self._is_unspaced = sentences, is_unspaced(sentences)
        self._starts, self._lengths = treebank.starts.tolist(), treebank.lengths.tolist()
        self._forms, self._tags, self._multiwords = (
            treebank.words[name].to_pylist() for name in ("form", "upos", "multiword")
        )
        self._capitals = Capitals(self._forms, self._tags, self._starts)

    def swapped(self, sentence: int, earlier: int, later: int) -> str | None:
        """The words are given by their indices in the treebank."""
        text, first = self._sentences[sentence], self._starts[sentence]
        if earlier == later or earlier < first:  # one word twice, or the anchor
            return None
        own = slice(first, first + self._lengths[sentence])
        spans = word_spans(text, self._forms[own], self._multiwords[own])
        if _is_respelt(text, spans):
            return None
        left, right = spans[earlier - first], spans[later - first]
        if not (self._can_move(earlier, text, left) and self._can_move(later, text, right)):
            return None
        new_left, new_right = self._capitals.exchanged(earlier, later)
        between = text[left.end : right.start]
        return text[: left.start] + new_left + between + new_right + text[right.end :]

    def _can_move(self, word: int, text: str, span: Span) -> bool:
        """Whether it is written as a word of its own."""
        written = text[span.start : span.end]
        if written != self._forms[word] or not has_word(written):
            return False
        if self._is_unspaced:
            return True
        attached = text[: span.start].rpartition(" ")[2] + text[span.end :].partition(" ")[0]
        return not has_word(attached) and not _JOINERS.search(attached)


def _is_respelt(text: str, spans: list[Span]) -> bool:
    """Whether the parser's words are not the text's, so that their spans cannot be trusted."""
    read = 0
    for start, end in spans:
        if start == end or has_word(text[read:start]):
            return True
        read = end
    return False
