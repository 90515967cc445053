"""The metric `frames` on one sample, beside a loop over its sentences that gives half as much.

The sample is the treebank's first 600,000 words, and the input is the rest.
"""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness_plugins.metrics.frames.measures import frame_measures
from harness_plugins.metrics.frames.standard import Standard
from measuring import Row, timed

import harness

WORDS = 600_000
LIMIT_SECONDS = 5
LEFT_OUT = ("punct", "discourse", "vocative")


def plain_frame(word: harness.Token) -> str | None:
    counted = [
        each
        for each in word.dependents
        if each.upos != "PUNCT" and each.relation.split(":")[0] not in LEFT_OUT
    ]
    before = [each.relation for each in counted if each.position < word.position]
    after = [each.relation for each in counted if each.position > word.position]
    return " ".join([f"{word.relation}:", *before, word.upos, *after]) if counted else None


def plain_known(sample: harness.Treebank, known: set[str]) -> list[bool]:
    return [known.issuperset(filter(None, map(plain_frame, each))) for each in sample]


def rows(given: Namespace) -> Iterator[Row]:
    trees = harness.read_conllu(given.trees)
    cut = int(np.searchsorted(np.cumsum(harness.Wording.of(trees).lengths), WORDS))
    sample, input = trees[:cut], trees[cut:]
    standard, preparing = timed(lambda: Standard.of(input, None, known_from=3))
    with TemporaryDirectory() as folder:
        standard.save(Path(folder))
        _, ours = timed(lambda: frame_measures(sample, Standard.load(Path(folder))))
    repertoire = standard.repertoire
    expected, theirs = timed(lambda: plain_known(sample, set(repertoire.frames.to_pylist())))
    differing = int((repertoire.has_known_frames(sample) != expected).sum())
    yield Row(
        f"`frames` of {WORDS:,} words, against a loop",
        ours,
        theirs,
        "s",
        check=f"{differing} of {len(sample):,} sentences differ; the input takes {preparing:.1f} s",
        passes=not differing and ours < LIMIT_SECONDS,
    )

    tenfold = harness.Treebank.join([sample] * 10)
    _, once = timed(lambda: (repertoire.is_new(sample), repertoire.is_clean(sample)))
    _, ten_times = timed(lambda: (repertoire.is_new(tenfold), repertoire.is_clean(tenfold)))
    step = f"New and clean sentences of {10 * WORDS:,} words, against {WORDS:,}"
    yield Row(step, 10 * WORDS / ten_times, WORDS / once, "words/s")
