"""Running a Stanza model."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pickle import UnpicklingError
from typing import Any

import stanza
import torch

import harness
from harness.helpers.text import clean

from ..downloads import summary
from .decoding import short_cuts
from .folder import PROCESSORS, ModelFolder, broken
from .hardware import choose_device

_CHUNK_CHARACTERS = 100_000
"""The text that is sorted by length and annotated together."""
_LONGEST_TOKEN = 1_000_000
"""Stanza would write `<UNK>` for a longer token, and cut a longer sentence into windows."""


class Engine:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        try:
            self.pipeline = stanza.Pipeline(
                folder.language,
                dir=str(folder.path),
                package=folder.package,
                processors=PROCESSORS,
                download_method=None,
                logging_level="ERROR",
                device=device,
                tokenize_no_ssplit=True,
                tokenize_max_seqlen=_LONGEST_TOKEN,
                pos_batch_size=250,
                depparse_batch_size=2_000,
            )
        except (torch.OutOfMemoryError, torch.AcceleratorError):
            raise
        except Exception as error:  # a damaged file can fail in any way
            if isinstance(error, UnpicklingError) and "not in the zipfile format" in str(error):
                raise harness.HarnessError(
                    f"{folder.path}: torch {torch.__version__} no longer reads the format of "
                    "Stanza's files. Install one that does: pip install 'torch<2.16'."
                ) from None
            raise broken(folder.path, _cause(error)) from error
        # This batch size is read from the model, not from the pipeline's options.
        with suppress(AttributeError, KeyError):  # it changes only the speed
            self.pipeline.processors["tokenize"].trainer.args["batch_size"] = 250

    def parse(self, sentences: Sequence[str]) -> Iterator[list[harness.Word]]:
        for words in self._annotated(sentences, None):
            yield [
                harness.Word(w.text, w.upos, w.head, w.deprel, w.lemma or "_", w.feats or "_")
                for w in words
            ]

    def tokenize(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        return ([word.text for word in words] for words in self._annotated(sentences, "tokenize"))

    def _annotated(self, sentences: Sequence[str], processors: str | None) -> Iterator[list[Any]]:
        for chunk in _chunks(sentences):
            # The tagger batches in the order given, and sentences of one length need no padding.
            texts = sorted(dict.fromkeys(filter(None, chunk)), key=len)
            with torch.no_grad(), short_cuts(), _collector_paused():
                documents = self.pipeline.bulk_process(texts, processors=processors)
            words = {each.text: each.sentences[0].words for each in documents if each.sentences}
            yield from (words.get(text, []) for text in chunk)


def load(folder: ModelFolder, job: harness.Job) -> Engine:
    """A worker keeps its last pipeline, since loading one can take seconds."""
    return _load(folder, folder.stamp(), choose_device(job))


@lru_cache(maxsize=1)
def _load(folder: ModelFolder, stamp: object, device: str) -> Engine:
    """`stamp` is only a part of the key, so that changed files are loaded anew."""
    return Engine(folder, device)


def _cause(error: BaseException) -> str:
    if isinstance(error, UnpicklingError):  # torch's own message advises loading it unsafely
        return "a file in it holds something other than weights"
    if isinstance(error, FileNotFoundError):
        while isinstance(error.__cause__, FileNotFoundError):
            error = error.__cause__
        return f"{error.filename or 'a file'} is missing"
    return summary(error)


def _chunks(sentences: Sequence[str]) -> Iterator[list[str]]:
    chunk, size = [], 0
    for sentence in sentences:
        # An empty line within a sentence would split it.
        chunk.append(clean(sentence))
        size += len(sentence)
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Stanza makes dozens of objects a word, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
