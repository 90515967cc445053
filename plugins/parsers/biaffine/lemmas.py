"""Lemmas, from the treebank's own and from the endings of its words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

import harness

T = TypeVar("T")
_LONGEST_ENDING = 4


@dataclass(frozen=True)
class Lemmatizer:
    known: dict[str, str]
    """By word and part of speech, and by features too where they change the lemma."""
    endings: dict[str, tuple[int, str]]
    """For other words: how many letters to take off, and what to put in their place."""

    @classmethod
    def train(cls, words: Iterable[harness.Word]) -> Self:
        lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        changes: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        seen = Counter((w.form.lower(), w.upos, w.feats, w.lemma) for w in words if w.lemma != "_")
        for (word, upos, feats, lemma), count in seen.items():
            lemmas[f"{word}\t{upos}"][lemma] += count
            lemmas[f"{word}\t{upos}\t{feats}"][lemma] += count
            stem = _shared_start(word, lemma.lower())
            for ending, key in _ending_keys(word, upos, feats):
                if len(word) - stem <= len(ending):
                    changes[key][len(word) - stem, lemma.lower()[stem:]] += 1
        best = _most_common(lemmas)
        known = {key: lemma for key, lemma in best.items() if best.get(_shorter(key)) != lemma}
        return cls(known, _most_common({k: v for k, v in changes.items() if v.total() > 1}))

    def __call__(self, form: str, upos: str, feats: str) -> str:
        if not self.known:
            return "_"
        word = form.lower()
        if lemma := self.known.get(f"{word}\t{upos}\t{feats}") or self.known.get(f"{word}\t{upos}"):
            return lemma
        cased = form if upos == "PROPN" else word
        for _, key in _ending_keys(word, upos, feats):
            if key in self.endings:
                taken_off, added = self.endings[key]
                return cased[: len(cased) - taken_off] + added or cased
        return cased


def _ending_keys(word: str, upos: str, feats: str) -> Iterator[tuple[str, str]]:
    """The word's endings, longest first, each with its key."""
    for size in range(min(len(word), _LONGEST_ENDING), 0, -1):
        yield word[-size:], f"{word[-size:]}\t{upos}\t{feats}"


def _shared_start(word: str, lemma: str) -> int:
    return next(size for size in range(len(word), -1, -1) if lemma.startswith(word[:size]))


def _shorter(key: str) -> str:
    return key.rpartition("\t")[0]


def _most_common(counts: dict[str, Counter[T]]) -> dict[str, T]:
    return {key: found.most_common(1)[0][0] for key, found in counts.items()}
