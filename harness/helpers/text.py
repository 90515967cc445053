"""Cleaning sentences, counting their words and storing them, as the core does."""

from ..base.labels import public_labels, short
from ..base.options import did_you_mean
from ..base.prose import listed, spelt_count
from ..base.spreadsheets import never_a_formula
from ..plugin.items import item_name
from ..reading.repeats import Repeats
from ..text.conventions import Conventions
from ..text.language import guess_language, is_unspaced
from ..text.sentences import (
    attach_punctuation,
    clean,
    count_words,
    read_sentences,
    space_words,
    split_punctuation,
    write_sentences,
)
from ..text.spans import word_spans

__all__ = [
    "Conventions",
    "Repeats",
    "attach_punctuation",
    "clean",
    "count_words",
    "did_you_mean",
    "guess_language",
    "is_unspaced",
    "item_name",
    "listed",
    "never_a_formula",
    "public_labels",
    "read_sentences",
    "short",
    "space_words",
    "spelt_count",
    "split_punctuation",
    "word_spans",
    "write_sentences",
]
