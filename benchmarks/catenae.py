"""The top 10,000 catenae, beside a plain dictionary of counts, and at ten times the size.

python benchmarks/catenae.py TREEBANK.conllu.gz [--times 10]
"""

import argparse
import os
import resource
import sys
import time
from pathlib import Path

import numpy as np

import harness

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import reference

BASELINE_SENTENCES = 2_000


def report(name: str, words: int, seconds: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{name:18}{words:12,} words{seconds:8.1f} s{words / seconds:12,.0f}/s{peak:6.1f} GB")


def time_harness(name: str, treebank: harness.Treebank) -> None:
    began = time.perf_counter()
    constructicon = harness.Constructicon(treebank, threads=os.cpu_count() or 1)
    constructicon.top(10_000)
    report(name, int(constructicon.set_counts[1]), time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--times", type=int, default=10, help="the size of the larger treebank")
    arguments = parser.parse_args()
    treebank = harness.read_conllu(arguments.treebank)
    sample = treebank.take(np.random.default_rng(0).permutation(len(treebank))[:BASELINE_SENTENCES])
    small = harness.Constructicon(sample)
    small.top()  # loads the compiled loops

    time_harness("harness", treebank)
    trees, began = reference.trees_of(sample), time.perf_counter()
    sorted(reference.constructicon(trees).items(), key=lambda item: -item[1][1])
    report("plain dictionary", int(small.set_counts[1]), time.perf_counter() - began)
    larger = harness.Treebank.join([treebank] * arguments.times)
    time_harness(f"harness, {arguments.times} copies", larger)


if __name__ == "__main__":
    main()
