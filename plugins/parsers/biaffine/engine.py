"""Running a model. Python handles each distinct word once; all other work is on arrays.

It runs on the CPU, where every core can parse, and the trees do not depend on a GPU's rounding.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from numpy.typing import NDArray

import harness
from harness.helpers.text import clean

from .storage import TrainedModel
from .tokenizer import Tokenized
from .trees import best_heads

_CHUNK_CHARACTERS = 500_000
"""The text that is tokenized, and then sorted by length, at one time."""
_BATCH_WORDS = 2_000

Numbers = NDArray[np.int64]


class Analysis(NamedTuple):
    """A number for each word. Heads count from 1, as in CoNLL-U."""

    upos: Numbers
    bundles: Numbers
    heads: Numbers
    relations: Numbers


class Engine:
    def __init__(self, model: TrainedModel) -> None:
        self.model, self.network = model, model.network

    def tokenize(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        for text in map(self.model.tokenizer, _chunks(sentences)):
            yield from text.by_sentence(text.forms).to_pylist()

    def parse(self, sentences: Sequence[str]) -> Iterator[str | None]:
        for text in map(self.model.tokenizer, _chunks(sentences)):
            forms = text.forms.dictionary_encode()
            rows = self._rows(text, forms, self._analyse(forms, text.lengths))
            for tree in pc.binary_join(text.by_sentence(rows), "\n").to_pylist():
                yield tree or None

    @torch.inference_mode()
    def _analyse(self, forms: pa.DictionaryArray, lengths: Numbers) -> Analysis:
        clues = self.model.vocabulary.encode(forms.dictionary.to_pylist())
        vectors = self.network.clues(torch.from_numpy(clues))
        codes = forms.indices.to_numpy()
        columns = np.zeros((len(Analysis._fields), len(codes)), np.int64)
        for words in _batches(lengths, _BATCH_WORDS):
            columns[:, words] = self._analyse_batch(vectors[torch.from_numpy(codes[words])])
        return Analysis(*columns)

    def _analyse_batch(self, vectors: torch.Tensor) -> Analysis:
        roles = self.network(vectors)
        upos = _best(self.network.upos(roles.tagged))
        bundles = _best(self.network.bundle_scores(roles, torch.from_numpy(upos)))
        heads = best_heads(self.network.arc_scores(roles).numpy())
        is_root = heads == np.arange(heads.shape[1])
        # Relation 0, `root`, goes to the root and to no other word.
        relations = 1 + _best(self.network.relation_scores(roles, torch.from_numpy(heads))[..., 1:])
        return Analysis(
            upos, bundles, np.where(is_root, 0, heads + 1), np.where(is_root, 0, relations)
        )

    def _rows(self, text: Tokenized, forms: pa.DictionaryArray, analysis: Analysis) -> pa.Array:
        """Each word's row of CoNLL-U, after that of the multi-word token that it opens, if any."""
        sentence_starts = np.repeat(text.lengths.cumsum() - text.lengths, text.lengths)
        ids = np.arange(len(forms)) - sentence_starts + 1
        first_words = text.token_lengths.cumsum() - text.token_lengths
        is_multiword = text.token_lengths > 1
        unspaced = np.repeat(~text.space_after & ~is_multiword, text.token_lengths)
        relations = pa.array(self.model.vocabulary.relations).take(analysis.relations)
        word_columns = self._word_columns(forms, analysis)
        rows = _joined(
            "\t", _text(ids), word_columns, _text(analysis.heads), relations, "_", _misc(unspaced)
        )

        openers = first_words[is_multiword]
        last_ids = ids[openers] + text.token_lengths[is_multiword] - 1
        spans = _joined("-", _text(ids[openers]), _text(last_ids))
        tokens, misc = text.tokens.filter(is_multiword), _misc(~text.space_after[is_multiword])
        token_rows = _joined("\t", spans, tokens, "\t".join("_" * 7), misc)
        opens = np.zeros(len(ids), bool)
        opens[openers] = True
        return pc.replace_with_mask(rows, opens, _joined("\n", token_rows, rows.take(openers)))

    def _word_columns(self, forms: pa.DictionaryArray, analysis: Analysis) -> pa.Array:
        """The columns from FORM to FEATS."""
        vocabulary, spellings = self.model.vocabulary, forms.dictionary.to_pylist()
        shape = (len(spellings) + 1, len(vocabulary.upos), len(vocabulary.bundles))
        readings = (forms.indices.to_numpy(), analysis.upos, analysis.bundles)
        distinct, which = np.unique(np.ravel_multi_index(readings, shape), return_inverse=True)
        columns = []
        for spelling, tag, bundle in np.transpose(np.unravel_index(distinct, shape)).tolist():
            form, upos = spellings[spelling], vocabulary.upos[tag]
            feats = vocabulary.bundles[bundle]
            lemma = self.model.lemmatizer(form, upos, feats)
            columns.append(f"{form}\t{lemma}\t{upos}\t_\t{feats}")
        return pa.array(columns, pa.string()).take(which)


def load(path: Path, job: harness.Job) -> Engine:
    """A worker keeps its last model."""
    torch.set_num_threads(job.threads)
    status = path.stat()
    return _load(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _load(path: Path, size: int, modified: int) -> Engine:
    return Engine(TrainedModel.load(path))


def _chunks(sentences: Sequence[str]) -> Iterator[list[str]]:
    cleaned = [clean(sentence) for sentence in sentences]
    chunk_of = np.cumsum([len(sentence) for sentence in cleaned]) // _CHUNK_CHARACTERS
    _, starts, counts = np.unique(chunk_of, return_index=True, return_counts=True)
    return (cleaned[start : start + count] for start, count in zip(starts, counts, strict=True))


def _batches(lengths: Numbers, size: int) -> Iterator[Numbers]:
    """Word numbers as [sentence, word]. Sentences of one length need no padding, so none can
    affect another."""
    starts = lengths.cumsum() - lengths
    for length in np.unique(lengths[lengths > 0]):
        words = starts[lengths == length, None] + np.arange(length)
        yield from np.array_split(words, min(len(words), 1 + words.size // size))


def _best(scores: torch.Tensor) -> Numbers:
    best: Numbers = scores.numpy().argmax(-1)  # several times as fast as torch's
    return best


def _text(numbers: Numbers) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _misc(unspaced: NDArray[np.bool_]) -> pa.Array:
    return pc.if_else(unspaced, "SpaceAfter=No", "_")


def _joined(separator: str, *columns: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*columns, separator)
