import numpy as np
import pytest
from pytest import approx
from support import reference
from support.portions import portions_of

import harness
from harness.catenae import vectors
from harness.catenae.cooccurrence import cooccurrences
from harness.catenae.distinct import distinct_sorted


@pytest.fixture(scope="module")
def small():
    treebank = harness.open_corpus("demo:size=1500").trees()
    constructicon = harness.Constructicon(treebank, threads=2)
    return reference.trees_of(treebank), constructicon, constructicon.top(700, max_size=3)


# With 20 dimensions the iterative solver is used, and with 60 the direct one. With 130, the
# dimensions that tell apart catenae of the same sentences are kept too.
@pytest.mark.parametrize("dimensions", [20, 60, 130])
def test_the_space_equals_a_dense_one(small, dimensions):
    trees, constructicon, targets = small
    counts, ppmi, cosines = reference.space(trees, targets.spellings.to_pylist(), dimensions)
    found = cooccurrences(constructicon.stretches_holding(targets), len(targets), threads=2)
    assert (found == counts).all()
    assert np.abs(vectors.weigh_by_ppmi(found, counts.sum(1), counts.sum()) - ppmi).max() < 1e-5
    space = harness.Space.build(constructicon, harness.Targets(targets, dimensions))
    assert np.abs(space.vectors @ space.vectors.T - cosines).max() < 1e-3
    spellings = targets.spellings.to_pylist()
    place = spellings.index("[the _NOUN]")
    nearest = space.neighbours("[the _NOUN]", 5)
    assert [cosine for _, cosine in nearest] == approx(sorted(cosines[place])[-2:-7:-1], abs=1e-3)
    for catena, cosine in nearest:
        assert cosines[place, spellings.index(catena)] == approx(cosine, abs=1e-3)


def test_a_large_sample_has_the_same_space_and_pairs_by_portions(small):
    _, whole, catenae = small
    targets = harness.Targets(catenae, 20)
    expected = harness.Space.build(whole, targets).vectors, targets.minimal_pairs(whole)
    with portions_of(300):
        by_portions = harness.Constructicon(whole.forest, threads=2)
        assert len(list(by_portions.stretches_holding(catenae))) > 4
        assert np.array_equal(harness.Space.build(by_portions, targets).vectors, expected[0])
        assert np.array_equal(targets.minimal_pairs(by_portions), expected[1])


def test_every_catena_has_the_nearest_others_as_its_stored_neighbours(small):
    space = harness.Space.build(small[1], harness.Targets(small[2], 20))
    cosines = space.vectors @ space.vectors.T
    np.fill_diagonal(cosines, -np.inf)
    for row, found in enumerate(harness.Neighbours.find(space, 3).table.to_pylist()):
        assert len(set(found["nearest"])) == 3
        assert cosines[row, found["nearest"]] == approx(found["cosines"], abs=1e-4)
        assert sorted(found["cosines"]) == approx(sorted(cosines[row])[-3:], abs=1e-4)


@pytest.mark.parametrize("highest", [3, 2**31 - 1])
def test_distinct_rows_are_numpys(highest):
    rng = np.random.default_rng(0)
    rows = rng.choice(np.array([-1, 0, highest - 1, highest], np.int32), (500, 5))
    _, first, which = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    assert [*map(list, distinct_sorted(rows))] == [list(first), list(which.ravel())]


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
