"""Cleaning sentences, counting their words and storing them, as the core does."""

from ..base.labels import short
from ..reading.repeats import Repeats
from ..text.language import is_unspaced
from ..text.sentences import (
    attach_punctuation,
    clean,
    count_words,
    read_sentences,
    space_words,
    split_punctuation,
    write_sentences,
)

__all__ = [
    "Repeats",
    "attach_punctuation",
    "clean",
    "count_words",
    "is_unspaced",
    "read_sentences",
    "short",
    "space_words",
    "split_punctuation",
    "write_sentences",
]
