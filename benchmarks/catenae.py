"""`harness catenae` at all three levels, beside STARK at one. Both read a file and write a list.

Words are those of sentences within the length limit, with punctuation. STARK gets a sample of them,
whole or without the words that harness drops. So that the sizes need not be equal, each side's time
on ten sentences, which is its start, is taken off.
"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Row, Usage, run_module

import harness
from harness.helpers.files import write_output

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


def pruned(treebank: harness.Treebank) -> Iterator[str]:
    """As CoNLL-U, with only the words that enter catenae."""
    forest = harness.Constructicon(treebank).forest
    for words in np.split(
        np.arange(len(forest.parent)), np.flatnonzero(np.diff(forest.sentence)) + 1
    ):
        yield f"# sent_id = {words[0]}\n"
        for position, word in enumerate(words, 1):
            form, upos, relation = (forest.symbols[s] for s in forest.types[forest.word_type[word]])
            head = 0 if forest.parent[word] == word else forest.parent[word] - words[0] + 1
            yield harness.Word(form, upos[1:], head, relation[1:]).row(position) + "\n"
        yield "\n"


def rows(given: Namespace) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        tiny, whole, cut, output = (Path(folder, f"{name}.conllu") for name in "abcd")
        count = partial(run_module, "harness", "catenae", "--jobs", given.cores, "-o", output)
        used = sorted(count(given.trees) for _ in range(3))[1]
        treebank = harness.read_conllu(given.trees)
        order = np.random.default_rng(0).permutation(len(treebank))
        order = order[treebank.lengths[order] <= harness.Rules().max_length]
        drawn = treebank.take(order[treebank.lengths[order].cumsum() <= STARK_WORDS])
        write_output(harness.conllu_blocks(drawn.take(range(10))), tiny)
        write_output(harness.conllu_blocks(drawn), whole)
        write_output(pruned(drawn), cut)
        ours = treebank.lengths[order].sum() / (used.seconds - count(tiny).seconds)
        start = stark("form", tiny).seconds
        forms, tags, pruned_forms = (
            len(drawn.words) / (stark(*each).seconds - start)
            for each in (("form", whole), ("upos", whole), ("form", cut))
        )
    check = f"the whole command takes {used.seconds:.1f} s and {used.gigabytes:.2f} GB"
    step = "Top 10,000 catenae, against STARK on"
    yield Row(f"{step} forms", ours, forms, "words/s", 100, check, used.gigabytes < 1)
    yield Row(f"{step} tags", ours, tags, "words/s")
    yield Row(f"{step} forms, pruned alike", ours, pruned_forms, "words/s")
