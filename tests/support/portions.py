"""Small texts that go the way of large ones."""

from contextlib import contextmanager

import pytest

_SIZES = (
    "harness.text.treebank._PART_WORDS",
    "harness.catenae.sets._WORDS_IN_STRETCH",
    "harness.catenae.sets._FEWEST_IN_BATCH",
    "harness.catenae.cooccurrence._MOST_WORDS_KEPT",
    "harness_plugins.models.ngram.tokens._SENTENCES_AT_ONCE",
    "harness_plugins.metrics.novelty.wording._SENTENCES_AT_ONCE",
)


@contextmanager
def portions_of(size):
    """So many words or sentences at a time. It also serves as a decorator."""
    with pytest.MonkeyPatch.context() as patch:
        for name in _SIZES:
            patch.setattr(name, size)
        yield
