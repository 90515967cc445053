"""Minimal pairs that are made from a sample, by swapping two words of each match."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ..base.errors import HarnessError
from ..text.bare import bare_words
from ..text.language import is_unspaced
from ..text.sentences import has_word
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


class _Span(NamedTuple):
    start: int
    end: int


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
    nodes = list(matches.words)
    if len(swap) != 2 or len(set(swap).intersection(nodes)) != 2:
        raise HarnessError(
            f"{','.join(swap)} will not do as a swap. Give two of the nodes {', '.join(nodes)}."
        )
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
        text, spans = self._sentences[sentence], self._spans(sentence)
        if earlier == later or not all(
            self._can_move(text, spans.get(w)) for w in (earlier, later)
        ):
            return None
        left, right = spans[earlier], spans[later]
        words = self._capitals.exchanged(earlier, later)
        between = text[left.end : right.start]
        return text[: left.start] + words[0] + between + words[1] + text[right.end :]

    def _spans(self, sentence: int) -> dict[int, _Span]:
        """Where each word stands in the text. The words of a multi-word token stand nowhere."""
        text, first = self._sentences[sentence], self._starts[sentence]
        spans, read, word = {}, 0, first
        while word < first + self._lengths[sentence]:
            form, size = self._forms[word], 1
            if token := self._multiwords[word]:
                last, form, _ = token.split("\t")
                size = max(1, first + int(last) - word)
            start = text.find(form, read)
            if start < 0 or has_word(text[read:start]):  # the parser has respelt something
                return {}
            read = start + len(form)
            if size == 1:
                spans[word] = _Span(start, read)
            word += size
        return spans

    def _can_move(self, text: str, span: _Span | None) -> bool:
        if span is None or not has_word(text[span.start : span.end]):
            return False
        if self._is_unspaced:
            return True
        attached = text[: span.start].rpartition(" ")[2] + text[span.end :].partition(" ")[0]
        return not has_word(attached) and not _JOINERS.search(attached)
