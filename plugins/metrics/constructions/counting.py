"""Counting the constructions in one sample."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

import harness
from harness.helpers.text import count_words

_COUNTS = "counts.json"
_YARDSTICK = "yardstick.json"
_REASON = "undefined.txt"
_EXAMPLES = 3
_NEW_FILLERS_SHOWN = 5


@dataclass(frozen=True)
class Count:
    """One construction in one sample. A filler is a word in its slot, in lower case."""

    sentences: int
    clean_sentences: int
    fillers: int
    """Like all below, of clean sentences alone."""
    new_fillers: int
    commonest_new: list[str]
    examples: list[str]


@dataclass(frozen=True)
class Counts:
    words: int
    sentences: int
    by_name: dict[str, Count]

    def rate(self, name: str) -> harness.Mean:
        return self._per_thousand_words(self.by_name[name].sentences)

    def clean_rate(self, name: str) -> harness.Mean:
        return self._per_thousand_words(self.by_name[name].clean_sentences)

    def save(self, folder: Path) -> None:
        (folder / _COUNTS).write_text(json.dumps(asdict(self)), "utf-8")

    @classmethod
    def of(cls, sample: harness.Sample) -> Self | None:
        """None for a sample that could not be counted."""
        return cls.load(sample.kept) if sample.numbers else None

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = json.loads((folder / _COUNTS).read_text("utf-8"))
        by_name = {name: Count(**count) for name, count in saved["by_name"].items()}
        return cls(saved["words"], saved["sentences"], by_name)

    def _per_thousand_words(self, sentences: int) -> harness.Mean:
        return harness.Mean.per_thousand_words(sentences, self.sentences, self.words)


@dataclass(frozen=True)
class Yardstick:
    """The constructions to count, and what the input has of them."""

    constructions: Sequence[harness.Construction]
    repertoire: harness.Repertoire
    fillers: dict[str, set[str]]
    """Those of all the input's matches, clean or not."""

    @classmethod
    def of(
        cls, constructions: Sequence[harness.Construction], input: harness.Sample
    ) -> tuple[Self, Counts]:
        """With the input's own counts, which come from the same searches."""
        found = _search(constructions, input)
        fillers = {name: set(each.fillers().keys()) for name, each in found.items()}
        yardstick = cls(constructions, harness.Repertoire.of(input.treebank), fillers)
        return yardstick, yardstick._counts(found, input)

    def count(self, sample: harness.Sample) -> Counts:
        return self._counts(_search(self.constructions, sample), sample)

    def save(self, folder: Path) -> None:
        self.repertoire.save(folder)
        saved = [
            {"construction": asdict(each), "fillers": sorted(self.fillers[each.name])}
            for each in self.constructions
        ]
        (folder / _YARDSTICK).write_text(json.dumps(saved), "utf-8")

    @staticmethod
    def save_reason(folder: Path, reason: harness.Undefined) -> None:
        """Why there is none, which `load` then raises for every sample."""
        (folder / _REASON).write_text(str(reason), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (folder / _REASON).exists():
            raise harness.Undefined((folder / _REASON).read_text("utf-8"))
        saved = json.loads((folder / _YARDSTICK).read_text("utf-8"))
        constructions = [
            harness.Construction(**(each["construction"] | {"swap": None})) for each in saved
        ]
        fillers = {each["construction"]["name"]: set(each["fillers"]) for each in saved}
        return cls(constructions, harness.Repertoire.load(folder), fillers)

    def _counts(self, found: "dict[str, _Found]", sample: harness.Sample) -> Counts:
        is_clean = self.repertoire.is_clean(sample.treebank)
        by_name = {}
        for name, each in found.items():
            clean = each.sentences[is_clean[each.sentences]]
            fillers = each.fillers(is_clean)
            new = [word for word, _ in fillers.most_common() if word not in self.fillers[name]]
            by_name[name] = Count(
                sentences=len(each.sentences),
                clean_sentences=len(clean),
                fillers=len(fillers),
                new_fillers=len(new),
                commonest_new=new[:_NEW_FILLERS_SHOWN],
                examples=[sample.sentences[index] for index in clean[:_EXAMPLES]],
            )
        return Counts(sum(map(count_words, sample.sentences)), len(sample.treebank), by_name)


@dataclass(frozen=True)
class _Found:
    """One construction's matches."""

    sentences: NDArray[np.int64]
    filler_sentences: NDArray[np.int64]
    filler_codes: NDArray[np.int32]
    forms: list[str]

    def fillers(self, within: NDArray[np.bool_] | None = None) -> Counter[str]:
        """How often each stands in the slot, in all sentences or in those marked."""
        codes = self.filler_codes
        if within is not None:
            codes = codes[within[self.filler_sentences]]
        fillers: Counter[str] = Counter()
        for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
            fillers[self.forms[code].lower()] += int(count)
        return fillers


def _search(
    constructions: Sequence[harness.Construction], sample: harness.Sample
) -> dict[str, _Found]:
    codes, forms = sample.treebank.column("form")
    found = {}
    for each in constructions:
        matches = harness.Request.read(each).search(sample.treebank)
        slots = matches.words[each.slot]
        is_word = slots >= 0  # and not the anchor
        found[each.name] = _Found(
            matches.sentences, matches.sentence_of[is_word], codes[slots[is_word]], forms
        )
    return found
