import numpy as np
import pytest
from pytest import approx
from support import reference

import harness
from harness.catenae import vectors


@pytest.fixture(scope="module")
def small():
    treebank = harness.open_corpus("demo:size=1500").trees()
    constructicon = harness.Constructicon(treebank, threads=2)
    return reference.trees_of(treebank), constructicon, constructicon.top(700, max_size=3)


# With 20 dimensions the iterative solver is used, and with 130 the direct one.
@pytest.mark.parametrize("dimensions", [20, 130])
def test_the_space_equals_a_dense_one(small, dimensions):
    trees, constructicon, targets = small
    counts, ppmi, cosines = reference.space(trees, targets.spellings.to_pylist(), dimensions)
    found = vectors.cooccurrences(constructicon.sentences_holding(targets), threads=2)
    assert (found == counts).all()
    assert np.abs(vectors.weigh_by_ppmi(found) - ppmi).max() < 1e-5
    space = harness.Space.build(constructicon, harness.Targets(targets, dimensions))
    assert np.abs(space.vectors @ space.vectors.T - cosines).max() < 1e-3
    spellings = targets.spellings.to_pylist()
    place = spellings.index("[the _NOUN]")
    nearest = space.neighbours("[the _NOUN]", 5)
    assert [cosine for _, cosine in nearest] == approx(sorted(cosines[place])[-2:-7:-1], abs=1e-3)
    for catena, cosine in nearest:
        assert cosines[place, spellings.index(catena)] == approx(cosine, abs=1e-3)


def test_the_minimal_pairs_equal_the_reference(small):
    trees, constructicon, targets = small
    spellings = targets.spellings.to_pylist()
    found = {
        (spellings[a], spellings[b])
        for a, b in harness.Targets(targets, 20).minimal_pairs(constructicon)
    }
    assert found == reference.minimal_pairs(trees, spellings)
    assert ("[the _NOUN]", "[_DET _NOUN]") in found


def test_a_catena_that_is_absent_has_no_cosine(small):
    targets = harness.Catenae.union([small[2], harness.Catenae.from_spellings(["[no such]"])])
    space = harness.Space.build(small[1], harness.Targets(targets, 20))
    for catena, why in (("[no such]", "no vector"), ("[not listed]", "not in the space")):
        with pytest.raises(harness.HarnessError, match=why):
            space.neighbours(catena)
    assert space.held.sum() == len(targets) - 1
    assert np.isnan(space.cosines(np.array([[0, len(targets) - 1]]))).all()
