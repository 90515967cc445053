"""Cleaning sentences, counting their words and storing them, as the core does."""

from ..base.labels import short
from ..text.sentences import (
    attach_punctuation,
    clean,
    count_words,
    read_sentences,
    split_punctuation,
    write_sentences,
)

__all__ = [
    "attach_punctuation",
    "clean",
    "count_words",
    "read_sentences",
    "short",
    "split_punctuation",
    "write_sentences",
]
