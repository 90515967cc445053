"""`harness catenae` at all three levels, beside STARK at one. Both read a file and write a list.

Words include punctuation. STARK gets a sample of the sentences that harness counts. So that the
sizes need not be equal, each side's time on ten sentences, which is its start, is taken off.
"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Row, Usage, run_module

import harness

STARK_WORDS = 100_000
STARK_SETTINGS = {
    **{"size": "2-5", "processing_size": "1-5", "max_lines": 10_000},
    "cpu_cores": 1,  # with two it is half as fast
    **dict.fromkeys(("greedy_counter", "fixed", "label_subtypes"), "yes"),
    **dict.fromkeys(("complete", "labeled", "association_measures", "example"), "no"),
    **dict.fromkeys(("node_info", "head_info", "grew_match", "depsearch"), "no"),
}


def stark(level: str, trees: Path) -> Usage:
    files = {"input": trees, "output": trees.with_suffix(".tsv")}
    lines = (f"{k} = {v}" for k, v in {**STARK_SETTINGS, **files, "node_type": level}.items())
    trees.with_suffix(".ini").write_text("\n".join(["[settings]", *lines]))
    return run_module("stark", "--config_file", trees.with_suffix(".ini"))


def rows(given: Namespace) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        tiny, sample, output = (Path(folder, name) for name in ("a.conllu", "b.conllu", "c.tsv"))
        count = partial(run_module, "harness", "catenae", "--jobs", given.cores, "-o", output)
        # Before this process grows, since a child's peak memory starts from its parent's.
        used = sorted(count(given.trees) for _ in range(3))[1]
        treebank = harness.read_conllu(given.trees)
        order = np.random.default_rng(0).permutation(len(treebank))
        order = order[treebank.lengths[order] <= harness.Rules().max_length]
        drawn = treebank.take(order[treebank.lengths[order].cumsum() <= STARK_WORDS])
        harness.write_output(harness.conllu_blocks(drawn), sample)
        harness.write_output(harness.conllu_blocks(drawn.take(range(10))), tiny)
        ours = len(treebank.words) / (used.seconds - count(tiny).seconds)
        forms, tags = (
            len(drawn.words) / (stark(level, sample).seconds - stark(level, tiny).seconds)
            for level in ("form", "upos")
        )
    check = f"the whole command takes {used.seconds:.1f} s and {used.gigabytes:.2f} GB"
    step = "Top 10,000 catenae, against STARK on"
    yield Row(f"{step} forms", ours, forms, "words/s", 100, check, used.gigabytes < 1)
    yield Row(f"{step} tags", ours, tags, "words/s")
