"""The engine against independent answers."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import grew_reference, reference

import harness


def found_positions(request, treebank):
    lines = harness.Request.read(request).search(treebank).concordance()
    return [(line.sentence, *line.positions.values()) for line in lines]


@pytest.mark.parametrize("seed", range(4))
def test_matches_equal_the_reference_on_random_trees_and_requests(seed):
    rng = random.Random(seed)
    trees = [grew_reference.random_tree(rng) for _ in range(12)]
    treebank = harness.parse_conllu("".join(map(grew_reference.as_conllu, trees)))
    with_matches = 0
    for _ in range(70):
        text, blocks = grew_reference.random_request(rng)
        expected = [
            (number, *positions)
            for number, tree in enumerate(trees)
            for positions in grew_reference.matches(tree, *blocks)
        ]
        assert found_positions(text, treebank) == expected, text
        with_matches += bool(expected)
    assert with_matches > 25


def test_threads_may_search_one_treebank_at_once():
    rng = random.Random(0)
    text = "".join(grew_reference.as_conllu(grew_reference.random_tree(rng)) for _ in range(40))
    requests = [grew_reference.random_request(rng)[0] for _ in range(24)]
    alone, together = harness.parse_conllu(text), harness.parse_conllu(text)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda request: found_positions(request, together), requests))
    assert found == [found_positions(request, alone) for request in requests]


def test_a_catena_is_found_as_often_as_it_is_counted():
    rng = random.Random(0)
    trees = []
    for _ in range(60):
        words = grew_reference.random_tree(rng)[1:]
        forms, tags = ["a", "A", "dog"], ["NOUN"] * 4 + ["VERB"] * 4 + ["PUNCT"]
        labels = ["obj"] * 4 + ["nmod:poss"] * 4 + ["flat:name"]
        trees.append(
            [
                (rng.choice(forms), rng.choice(tags), w.head.position, rng.choice(labels))
                for w in words
            ]
        )
    treebank, rules = reference.treebank(trees), harness.Rules(max_length=5)
    instances = reference.constructicon(trees, "instances", max_length=5)
    sentences = reference.constructicon(trees, "sentences", max_length=5)
    commonest = sorted(instances, key=instances.get)[-15:]
    for catena in commonest + rng.sample(sorted(instances), 15):
        found = harness.Request.read(catena).search(treebank, rules)
        assert (len(found), len(found.sentences)) == (instances[catena][0], sentences[catena][0])


@pytest.mark.parametrize(("part", "count"), [("train", 351), ("dev", 53), ("test", 48)])
def test_the_existentials_are_those_that_grew_marked(shared, part, count):
    treebank = harness.read_conllu(shared / f"data/treebanks/en_ewt-{part}.conllu.gz")
    request = "pattern { B [lemma=be] } with { B -[nsubj|csubj]-> S; B -> T; T [xpos=EX] }"
    notes = treebank.column("misc")
    marked = notes.where(["Existential-CopPred-ThereExpl" in _cxn(each) for each in notes.values])
    found = harness.Request.read(request).search(treebank)
    assert found.words["B"].tolist() == marked.nonzero()[0].tolist()
    assert len(found) == count


def _cxn(misc):
    return [name for pair in misc.split("|") if pair[:4] == "Cxn=" for name in pair[4:].split(",")]
