"""One distributional space, beside scipy's sparse product and `svds`.

python benchmarks/space.py TREEBANK.conllu.gz [--no-baseline]
"""

import argparse
import os
import resource
import time

import numpy as np
from harness_plugins.metrics.abstraction import Abstraction
from harness_plugins.metrics.abstraction.space import build_space, cosines
from harness_plugins.metrics.abstraction.targets import choose_targets, minimal_pairs
from scipy.sparse.linalg import svds

import harness


def with_scipy(constructicon: harness.Constructicon, targets: harness.Catenae) -> np.ndarray:
    holding = constructicon.sentences_holding(targets).astype(np.float32)
    counts = (holding @ holding.T).tocoo()
    counts.data[counts.row == counts.col] = 0
    sums = counts.sum(axis=1, dtype=float)
    ratio = counts.data * sums.sum() / sums[counts.row] / sums[counts.col]
    counts.data = np.log2(np.maximum(ratio, 1)).astype(np.float32)
    counts.eliminate_zeros()
    u, s, _ = svds(counts.tocsr(), 300, random_state=0)
    return u * s / np.linalg.norm(u * s, axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    began = time.perf_counter()
    threads = os.cpu_count() or 1
    constructicon = harness.Constructicon(harness.read_conllu(arguments.treebank), threads=threads)
    targets = choose_targets(Abstraction(), constructicon, [], babble_share=0.25)
    chosen = time.perf_counter()
    ours, _ = build_space(constructicon, targets, 300)
    built = time.perf_counter()
    pairs = minimal_pairs(constructicon, targets)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"reading, and choosing {len(targets):,} targets: {chosen - began:.1f} s")
    print(f"harness: {built - chosen:.1f} s")
    print(f"{len(pairs):,} minimal pairs: {time.perf_counter() - built:.1f} s; {peak:.1f} GB peak")
    if not arguments.no_baseline:
        began = time.perf_counter()
        theirs = with_scipy(constructicon, targets)
        print(f"scipy: {time.perf_counter() - began:.1f} s")
        difference = np.nanmax(np.abs(cosines(ours, pairs) - cosines(theirs, pairs)))
        print(f"largest difference in a pair's cosine: {difference:.1e}")


if __name__ == "__main__":
    main()
