"""The metric `constructions` on one stored sample, with the English set, beside its limit."""

import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness_plugins.metrics.constructions import Constructions
from measuring import Row, timed

import harness
from harness.helpers.text import count_words
from harness.text.storage import save_text, table_of_sentences

SAMPLE_WORDS, SECONDS = 600_000, 5


def stored(trees: harness.Treebank, folder: Path) -> dict:
    """What a `Sample` is made from."""
    folders = {part: folder / part for part in ("text", "treebank", "kept")}
    for each in folders.values():
        each.mkdir(parents=True)
    save_text(folders["text"], table_of_sentences(trees.written()))
    trees.save(folders["treebank"])
    return {"job": harness.Job(folder=folders["kept"], scratch=folder), "folders": folders}


def rows(given: Namespace) -> Iterator[Row]:
    trees, metric = harness.read_conllu(given.trees), Constructions(language="en")
    trees = trees.take(np.random.default_rng(0).permutation(len(trees)))
    words = np.cumsum([count_words(sentence) for sentence in trees.written()])
    end = int(np.searchsorted(words, min(SAMPLE_WORDS, words[-1] // 2), side="right"))
    with TemporaryDirectory() as folder:
        input = harness.Input(**stored(trees[end:], Path(folder, "input")))
        sample = harness.Sample(**stored(trees[:end], Path(folder, "sample")))
        metric.prepare(input, input.job).save(input.kept)
        began = time.process_time()
        _, seconds = timed(lambda: metric.measure(sample, input))
        check = f"CPU time {time.process_time() - began:.1f} s"
    step = f"`constructions` on {words[end - 1]:,} stored words, against {SECONDS} s"
    yield Row(step, seconds, SECONDS, "s", 1, check)
