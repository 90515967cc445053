"""Time and memory of a command on an input as large as BabyLM's, made from a small one.

python benchmarks/scale.py run childes.txt.gz --size 10000000 --model ngram --parser biaffine
python benchmarks/scale.py catenae childes.conllu.gz --size 30000000

Other flags go to the command. Copies of a text would flatter it, since a sentence is parsed only
once. So `run` gets sentences that all differ: each is the start of a real one and the end of
another, joined at a word that they share. `catenae` gets the real trees over and over, each time
with their words dealt anew among those of the same tag and relation. Neither adds to the
vocabulary.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from measuring import run_module

import harness
from harness.helpers.files import write_output

SPLICES_AT_ONCE = 100_000


def spliced_sentences(corpus: Path, words: int) -> Iterator[str]:
    """Lines that all differ, up to so many words."""
    sentences = [sentence.split() for sentence in dict.fromkeys(harness.read_corpus(corpus))]
    tokens = [token for sentence in sentences for token in sentence]
    lengths = np.array([len(sentence) for sentence in sentences])
    ends = np.repeat(lengths.cumsum(), lengths)
    starts = ends - np.repeat(lengths, lengths)
    codes = pa.array(tokens).dictionary_encode().indices.to_numpy()
    by_word, frequency = np.argsort(codes, kind="stable"), np.bincount(codes)
    first_of_word = frequency.cumsum() - frequency

    rng, seen = np.random.default_rng(0), set()
    while True:
        left = rng.integers(len(tokens), size=SPLICES_AT_ONCE)
        right = by_word[first_of_word[codes[left]] + rng.integers(frequency[codes[left]])]
        seen_before = len(seen)
        splices = np.column_stack([starts[left], left, right, ends[right]])
        for start, cut, resume, end in splices.tolist():
            line = " ".join(tokens[start:cut] + tokens[resume:end])
            if line not in seen:
                seen.add(line)
                yield f"{line}\n"
                words -= (cut - start) + (end - resume)
                if words <= 0:
                    return
        if len(seen) == seen_before:
            sys.exit(f"{corpus} is too small to give so many sentences. Lower --size.")


def redealt_trees(file: Path, words: int) -> Iterator[str]:
    """CoNLL-U of so many words, to the nearest whole copy. Punctuation does not count."""
    trees, rng = harness.read_conllu(file), np.random.default_rng(0)
    tag, relation = trees.column("upos"), trees.column("relation")
    kind = tag.codes * len(relation.values) + relation.codes
    places, source = np.argsort(kind, kind="stable"), np.empty(len(kind), np.int64)
    for _ in range(max(1, round(words / harness.Wording.of(trees).lengths.sum()))):
        source[places] = np.argsort(kind + rng.random(len(kind)))
        forms = trees.words["form"].take(source)
        place = trees.words.column_names.index("form")
        dealt = replace(trees, words=trees.words.set_column(place, "form", forms))
        texts = pa.array(map(" ".join, dealt.split("form")), pa.string())
        dealt = replace(dealt, sentences=dealt.sentences.set_column(0, "text", texts))
        yield from harness.conllu_blocks(dealt)


def write_input(command: str, source: Path, words: int, file: Path) -> None:
    make = spliced_sentences if command == "run" else redealt_trees
    write_output(make(source, words), file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0], allow_abbrev=False)
    parser.add_argument("command", choices=["run", "catenae"])
    parser.add_argument("source", type=Path, help="a corpus for run, or CoNLL-U for catenae")
    parser.add_argument("--size", type=int, required=True, help="in words")
    parser.add_argument("--keep", type=Path, help="a folder for the input, cache and results")
    given, flags = parser.parse_known_args()
    with TemporaryDirectory() as temporary:
        folder = given.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        if given.command == "run":
            file = folder / f"{given.size}.txt"
            arguments = ["run", "--corpus", str(file), "--out", str(folder / f"run-{given.size}")]
        else:
            file = folder / f"{given.size}.conllu"
            arguments = ["catenae", str(file), "-o", str(folder / f"{given.size}.tsv")]
        if not file.exists():
            with ProcessPoolExecutor(1) as apart:  # which gives its memory back
                apart.submit(write_input, given.command, given.source, given.size, file).result()
        used = run_module("harness", *arguments, *flags, HARNESS_CACHE=str(folder / "cache"))
    print(used.output)
    print(f"{used.seconds:,.0f} s, {used.cpu_seconds:,.0f} CPU s, {used.gigabytes:.2f} GB at most")


if __name__ == "__main__":
    main()
