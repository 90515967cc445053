"""One distributional space, beside scipy's sparse product and `svds`."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from measuring import Row, timed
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


def rows(given: Namespace) -> Iterator[Row]:
    constructicon = harness.Constructicon(harness.read_conllu(given.trees), threads=given.cores)
    chosen = harness.Targets.choose(constructicon, 0.25, harness.SpaceRules())
    targets, pairs = chosen.catenae, chosen.minimal_pairs(constructicon)
    ours, seconds = timed(lambda: harness.Space.build(constructicon, chosen))
    theirs, plain = timed(lambda: with_scipy(constructicon, targets))
    difference = np.nanmax(
        np.abs(ours.cosines(pairs) - replace(ours, vectors=theirs).cosines(pairs))
    )
    step, check = f"A space of {len(targets):,} catenae", f"cosines within {difference:.0e}"
    yield Row(step, seconds, plain, "s", 3, check, difference < 1e-3)
