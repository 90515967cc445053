import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support import reference
from support.portions import portions_of
from support.reference import treebank

import harness

MARY = [
    ("Mary", "PROPN", 2, "nsubj"),
    ("had", "VERB", 0, "root"),
    ("a", "DET", 5, "det"),
    ("little", "ADJ", 5, "amod"),
    ("lamb", "NOUN", 2, "obj"),
]
trees = st.lists(reference.tree(), min_size=1, max_size=7)
ways = st.sampled_from(["sentences", "instances"])


def counted(trees, threads=1, **rules):
    return harness.Constructicon(treebank(trees), harness.Rules(**rules), threads)


def listed(catenae):
    return {row["catena"]: (row["frequency"], row["mi"]) for row in catenae.table().to_pylist()}


def kind_of(catena):
    forms = [element[0] not in "_@" for element in catena[1:-1].split()]
    return "lexical" if all(forms) else "partial" if any(forms) else "abstract"


def assert_counts(found, expected):
    assert all(
        expected[c][0] == f and abs(expected[c][1] - mi) < 1e-8 for c, (f, mi) in found.items()
    )


def test_mary_has_the_sets_of_the_method():
    assert counted([MARY]).set_counts[1:].tolist() == [5, 4, 4, 3, 1]
    assert len(counted([MARY]).top(None)) + 15 == 645


@pytest.mark.parametrize(("heads", "sets"), [([0, 1, 1, 1, 1, 1, 1], 63), (range(7), 21)])
def test_a_star_and_a_chain(heads, sets):
    tree = [(f"w{i}", "X", head, "obj") for i, head in enumerate(heads)]
    assert counted([tree], catena_size=7).set_counts[2:].sum() == sets


@settings(max_examples=40)
@given(trees, ways, st.integers(2, 5), st.integers(4, 9))
def test_all_catenae_equal_the_reference(trees, way, size, length):
    expected = reference.constructicon(trees, way, max_size=size, max_length=length)
    found = listed(counted(trees, frequency=way, catena_size=size, max_length=length).top(None))
    assert found.keys() == expected.keys()
    assert_counts(found, expected)


@settings(max_examples=80)
@given(
    trees,
    ways,
    st.integers(1, 300),
    st.sampled_from(["all", "lexical", "partial", "abstract"]),
    st.integers(1, 3),
    st.integers(1, 3),
)
@portions_of(60)
def test_top_and_bottom_lists_equal_the_reference(trees, way, n, kind, least, threads):
    trees = trees + trees[:3] * 3  # repeats give the pruning something to do
    frequent = {c: v for c, v in reference.constructicon(trees, way).items() if v[0] >= least}
    expected = {c: v for c, v in frequent.items() if kind in ("all", kind_of(c))}
    constructicon = counted(trees, threads, frequency=way, min_frequency=least)
    found = listed(constructicon.top(n, kind))
    assert list(found) == sorted(expected, key=lambda c: (-round(expected[c][1], 9), c))[:n]
    assert_counts(found, expected)
    assert constructicon.bottom(n).mi == approx(sorted(mi for _, mi in frequent.values())[:n])


@settings(max_examples=40)
@given(trees, trees, ways, st.integers(1, 3))
@portions_of(9)
def test_look_ups_equal_the_reference(trees, others, way, threads):
    expected = reference.constructicon(trees, way)
    wanted = [*reference.constructicon(others), "[never seen]", "[a a]"]
    constructicon = counted(trees, threads, frequency=way)
    found = listed(constructicon.look_up(wanted))
    assert found.keys() == set(wanted)
    assert_counts(found, {catena: expected.get(catena, (0, 0)) for catena in wanted})


@settings(max_examples=25)
@given(trees, st.integers(1, 7))
@portions_of(9)
def test_sentences_examples_and_prefixes_equal_the_reference(trees, prefix):
    constructicon = counted(trees)
    catenae, own = constructicon.top(50), [reference.constructicon([tree]) for tree in trees]
    holding = [[catena in each for each in own] for catena in listed(catenae)]
    assert constructicon.sentences_holding(catenae).toarray().tolist() == holding
    assert all(row[i] for row, i in zip(holding, constructicon.examples(catenae), strict=True))
    expected = reference.constructicon(trees[:prefix])
    found = listed(constructicon.first(prefix).top(None))
    assert found.keys() == expected.keys()
    assert_counts(found, expected)


def test_odd_forms_are_ordinary_words_also_after_saving(tmp_path):
    forms = ["choo choo", "_", "#", '"', "@obj", "_NOUN", "nan", "]"]
    trees = [[("the", "DET", 2, "det"), (form, "NOUN", 0, "obj")] for form in forms]
    treebank(trees).save(tmp_path)
    constructicon = harness.Constructicon(harness.Treebank.load(tmp_path))
    lexical = listed(constructicon.top(None, "lexical"))
    constructicon.save(tmp_path)
    again = harness.Constructicon.load(tmp_path).look_up([*lexical, "[the @obj]", "[the _NOUN]"])
    assert again.frequency.tolist() == [1] * len(forms) + [len(forms)] * 2
    assert {'[the "@obj"]', '[the "choo choo"]', "[the nan]"} < lexical.keys()


def test_too_many_sets_are_refused():
    star = [(f"w{i}", "X", min(i, 1), "obj") for i in range(200)]
    with pytest.raises(harness.HarnessError, match="--catena-size"):
        counted([star], catena_size=8, max_length=200).top()


def test_the_paper_preset_gives_the_authors_numbers(cli, shared):
    with gzip.open(shared / "oracle/catenae.tsv.gz", "rt") as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1:]
    theirs = {f"[{catena}]": (int(f), float(mi)) for catena, f, mi in rows if " " in catena}
    flags = ("--preset", "paper", "--top", "all", "--min-frequency", 3)
    header, *lines = cli("catenae", shared / "oracle/sample.conllu", *flags).stdout.splitlines()
    ours = {c: (int(f), float(mi)) for c, f, mi in (line.split("\t") for line in lines)}
    assert header == "catena\tfrequency\tmi"
    assert len(ours) == len(theirs) == 20_812
    assert_counts(ours, theirs)
