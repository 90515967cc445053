"""`harness catenae` at all three levels, beside STARK at one. Both read a file and write a list.

Words include punctuation. STARK gets a sample of the sentences that harness counts.
"""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Row, run_module

import harness

STARK_WORDS = 100_000
STARK_SETTINGS = {
    **{"size": "2-5", "processing_size": "1-5", "node_type": "upos", "max_lines": 10_000},
    **dict.fromkeys(("greedy_counter", "fixed", "label_subtypes"), "yes"),
    **dict.fromkeys(("complete", "labeled", "association_measures", "example"), "no"),
    **dict.fromkeys(("node_info", "head_info", "grew_match", "depsearch"), "no"),
}


def stark_pace(treebank: harness.Treebank, folder: Path, cores: int) -> float:
    order = np.random.default_rng(0).permutation(len(treebank))
    order = order[treebank.lengths[order] <= harness.Rules().max_length]
    sample = treebank.take(order[treebank.lengths[order].cumsum() <= STARK_WORDS])
    files = {"input": folder / "sample.conllu", "output": folder / "stark.tsv"}
    harness.write_output(harness.conllu_blocks(sample), files["input"])
    settings = {**STARK_SETTINGS, **files, "cpu_cores": cores}
    lines = ["[settings]", *(f"{name} = {value}" for name, value in settings.items())]
    (folder / "stark.ini").write_text("\n".join(lines))
    return len(sample.words) / run_module("stark", "--config_file", folder / "stark.ini").seconds


def rows(given: Namespace) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        command = ("harness", "catenae", given.trees, "--jobs", given.cores, "-o", folder / "a.tsv")
        run_module(*command)  # compiles the loops, if this is their first use
        # Before this process grows: a child's peak memory starts from its parent's.
        used = run_module(*command)
        treebank = harness.read_conllu(given.trees)
        theirs = max(stark_pace(treebank, folder, cores) for cores in {1, given.cores})
    ours, check = len(treebank.words) / used.seconds, f"{used.gigabytes:.2f} GB"
    yield Row("Top 10,000 catenae", ours, theirs, "words/s", 100, check, used.gigabytes < 1)
