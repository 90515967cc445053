"""A treebank as Grew sees it: nodes with features, and an anchor node before each sentence."""

import re
import weakref
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..base.options import did_you_mean
from ..catenae.forest import counted_words
from ..catenae.rules import Rules
from ..text.treebank import Treebank
from .clauses import LABEL, LABEL_PARTS, Feature
from .values import Mask, Values

Numbers = NDArray[np.int32]

ANCHOR_FORM = "__0__"
_COLUMNS = {"form": "forms", "lemma": "lemmas", "upos": "UPOS tags", "xpos": "XPOS tags"}
_LABEL = re.compile(r"([^:@]*)(?::([^@]*))?(?:@(.*))?", re.DOTALL)  # as in `comp:obj@agent`


class Nodes:
    """Nodes are numbered through the treebank, so the numbers give their order and distance.

    Each array is made when first needed and never changed, so threads may share it.
    """

    def __init__(self, treebank: Treebank) -> None:
        self.treebank = treebank
        self.anchors = (treebank.starts + np.arange(len(treebank))).astype(np.int32)
        self.sentence = np.repeat(np.arange(len(treebank), dtype=np.int32), treebank.lengths + 1)
        self.is_word = np.ones(len(self.sentence), bool)
        self.is_word[self.anchors] = False
        self._values: dict[str, Values] = {}
        self._counted: dict[Rules, Mask] = {}

    @staticmethod
    def of(treebank: Treebank) -> "Nodes":
        """The same object for as long as the treebank lives, so that requests share the work."""
        if id(treebank) not in _SHARED:
            _SHARED[id(treebank)] = Nodes(replace(treebank))  # a copy, which lets the original die
            weakref.finalize(treebank, _SHARED.pop, id(treebank), None)
        return _SHARED[id(treebank)]

    def __len__(self) -> int:
        return len(self.sentence)

    def word_indices(self, nodes: Numbers) -> NDArray[np.int64]:
        """Their rows in `treebank.words`, with -1 for an anchor."""
        return np.where(self.is_word[nodes], nodes - self.sentence[nodes] - np.int64(1), -1)

    def forms_of(self, sentences: NDArray[np.int64]) -> Iterator[list[str]]:
        codes, forms = self.column("form").codes, self._forms
        anchors, lengths = self.anchors[sentences], self.treebank.lengths[sentences]
        for anchor, length in zip(anchors.tolist(), lengths.tolist(), strict=True):
            yield [forms[code] for code in codes[anchor + 1 : anchor + 1 + length].tolist()]

    @cached_property
    def _forms(self) -> list[str]:
        return list(self.column("form").distinct.to_pylist())

    @cached_property
    def is_parsed(self) -> Mask:
        """For each sentence, whether it has a real tree."""
        return self.treebank.parsed

    @cached_property
    def head(self) -> Numbers:
        """Each node's head, with -1 for an anchor."""
        head = np.repeat(self.anchors, self.treebank.lengths + 1)
        head[self.is_word] += self.treebank.words["head"].to_numpy()
        head[self.anchors] = -1
        return head

    @cached_property
    def dependents(self) -> Numbers:
        """How many each node has."""
        return np.bincount(self.head + 1, minlength=len(self) + 1)[1:].astype(np.int32)

    @cached_property
    def subtree_size(self) -> Numbers:
        size = np.ones(len(self), np.int32)
        for nodes, ancestors in self._leaps():
            np.add.at(size, ancestors, size[nodes])
        return size

    @cached_property
    def visit(self) -> Numbers:
        """Each node's turn in a walk down its tree. Its subtree has the turns that follow."""
        # Siblings side by side. A word's turn follows its head's and its elder siblings' subtrees.
        words = np.argsort(self.head, kind="stable")[len(self.anchors) :]
        sizes = self.subtree_size[words]
        before = np.cumsum(sizes) - sizes
        is_eldest = np.diff(self.head[words], prepend=-1) != 0
        in_elder_siblings = before - np.maximum.accumulate(np.where(is_eldest, before, 0))
        visit = np.zeros(len(self), np.int32)
        visit[words] = in_elder_siblings + 1
        for nodes, ancestors in self._leaps():
            visit[nodes] += visit[ancestors]
        return visit

    def _leaps(self) -> list[tuple[NDArray[np.intp], Numbers]]:
        """The nodes that have an ancestor 1, 2, 4… steps above them, and those ancestors."""
        leaps, above = [], self.head.copy()
        nodes = np.flatnonzero(self.is_word)
        while len(nodes):
            ancestors = above[nodes]
            leaps.append((nodes, ancestors))
            above[nodes] = further = above[ancestors]
            nodes = nodes[further >= 0]
        return leaps

    def counted(self, rules: Rules) -> Mask:
        """Whether each node is a word that counts for catenae."""
        if rules not in self._counted:
            mask = np.zeros(len(self), bool)
            mask[self.is_word] = counted_words(self.treebank, rules)
            self._counted[rules] = mask
        return self._counted[rules]

    def values(self, feature: Feature) -> Values:
        """Raises an error if these trees cannot have the feature, since no match would mislead."""
        values = self._feature(feature.name)
        if values.is_empty and self.is_parsed.any() and (why := self._why_never(feature.name)):
            raise feature.place.error(why)
        return values

    def column(self, name: str) -> Values:
        """A column of the treebank, as it is written there."""
        key = f"column {name}"
        if key not in self._values:
            array = self.treebank.words[name].combine_chunks().dictionary_encode()
            size = len(array.dictionary)
            of_anchor = pa.array([ANCHOR_FORM if name == "form" else None], array.dictionary.type)
            codes = np.full(len(self), size, np.min_scalar_type(size))
            codes[self.is_word] = array.indices.to_numpy()
            self._values[key] = Values(codes, pa.concat_arrays([array.dictionary, of_anchor]))
        return self._values[key]

    def _feature(self, name: str) -> Values:
        if name not in self._values:
            self._values[name] = self._find_feature(name)
        return self._values[name]

    def _find_feature(self, name: str) -> Values:
        if name == "form":
            return self.column("form")
        if name in _COLUMNS:
            return self.column(name).rewritten(lambda value: None if value in ("_", "") else value)
        if name == LABEL:
            return self.column("relation")
        if name in LABEL_PARTS.values():
            return self.column("relation").rewritten(lambda label: _parts_of(label)[name])
        # A request writes `Number[psor]` as `Number__psor`.
        key = re.sub(r"(?<=\w)__(\w+)$", r"[\1]", name.removeprefix("__MISC__"))
        in_feats, in_misc = (
            self.column(column).rewritten(lambda pairs: _value_in(pairs, key))
            for column in ("feats", "misc")
        )
        if name.startswith("__MISC__") or in_feats.is_empty:
            return in_misc
        return in_feats

    def _why_never(self, name: str) -> str:
        remedy = "Leave that test out, or use a parser or a treebank that gives them."
        if name in _COLUMNS:
            return f"these trees have no {_COLUMNS[name]}. {remedy}"
        if name in LABEL_PARTS.values() or name == "SpaceAfter":
            return ""
        if name.lower() in ("deprel", "relation", "rel", "dep", "label", "head"):
            return f"a word has no feature {name}. Test the edge to it, as in * -[obj]-> X."
        if name[0].islower() or name.lower() in _COLUMNS:  # UD's features start with a capital
            hint = did_you_mean("upos" if name in ("pos", "tag") else name, list(_COLUMNS))
            return f"no word has a feature {name}.{hint} Use form, lemma, upos or one like Tense."
        if set(self.column("feats").distinct.to_pylist()) <= {"_", None}:
            return f"these trees have no morphological features, such as {name}. {remedy}"
        return ""


_SHARED: dict[int, Nodes] = {}


def _parts_of(label: str) -> dict[str, str | None]:
    found = _LABEL.fullmatch(label)
    assert found  # any text does
    return dict(zip(LABEL_PARTS.values(), found.groups(), strict=True))


def _value_in(pairs: str, key: str) -> str | None:
    """From the like of `Case=Nom|Number=Sing`."""
    for pair in pairs.split("|"):
        if pair.startswith(f"{key}="):
            return pair[len(key) + 1 :]
    return None
