"""The CoLAG domain against the published data, and the commands that query it."""

import gzip
import hashlib
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import product
from unittest.mock import Mock
from xml.etree import ElementTree

import numpy as np
import pytest
from harness_plugins.colag import api as colag
from harness_plugins.colag.generator import cache as domain_cache
from harness_plugins.colag.generator.loading import tables
from hypothesis import given, settings
from hypothesis import strategies as st
from support import colag_reference as reference
from support.colag_commands import command
from support.needs import need

import harness

QUESTION = "Q O3[+WH] Aux S Verb P"
grammars = st.sampled_from(colag.GRAMMARS)


@pytest.fixture(scope="module")
def published(shared):
    def read(name, separator="\t", header=False):
        path = shared / "colag" / name
        text = gzip.decompress(path.read_bytes()) if name.endswith("gz") else path.read_bytes()
        lines = text.decode().splitlines()[header:]
        return [[cell.strip() for cell in line.split(separator)] for line in lines if line.strip()]

    return read


def rows_of(pieces):
    header, *rows = (line.split("\t") for line in "".join(pieces).splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def digest(lines):
    return hashlib.sha256("".join(f"{line}\n" for line in sorted(lines)).encode()).hexdigest()


def test_valid_grammars(published):
    invalid = {int(id) for [id] in published("NG_GrammIDs.txt")}
    assert list(colag.GRAMMARS) == sorted(set(range(8192)) - invalid)
    for id in sorted(invalid)[::50]:
        with pytest.raises(harness.HarnessError, match="no valid grammar"):
            colag.read_grammar(id)


def test_all_sentences_with_their_ids(published):
    printed = command("export", "--rows", "sentences").stdout.splitlines()[1:]
    assert [line.split("\t") for line in printed] == published("COLAG_2011_sents.txt.gz")


def test_every_language_has_its_digests(published):
    everything = colag.select()
    sentences = [f"{each.force}\t{each.pattern}" for each in everything.sentences]
    trees = colag.as_brackets(everything.derivations).splitlines()
    expected = published("language-digests.tsv", header=True)
    assert len(expected) == 3072
    for grammar, *facts in expected:
        own = [sentences[id] for id in colag.language(grammar).ids.tolist()]
        own_trees = [trees[id] for id in everything.derivations_under(int(grammar)).ids.tolist()]
        assert [str(len(own)), str(len(own_trees)), digest(own), digest(own_trees)] == facts


def test_published_trees(published):
    expected = {tuple(row) for row in published("real-trees.tsv.gz", header=True)}
    rows = rows_of(colag.export(colag.select({grammar for grammar, _, _ in expected})))
    assert {(row["grammar"], row["structure_id"], row["tree"]) for row in rows} == expected


def test_published_structure_ids(published):
    expected = {(g, id) for g, id, _, _ in published("real-structure-lists.tsv.gz", header=True)}
    grammars = {grammar for grammar, _ in expected}
    assert {(g, str(id)) for g in grammars for id in colag.select(g).derivations.ids} == expected


@pytest.mark.parametrize("name", colag.NAMED_GRAMMARS)
def test_published_languages(published, name):
    rows = published("EngFrJapGerm_original.txt.gz")
    rows = [row for row in rows if int(row[0]) == colag.NAMED_GRAMMARS[name]]
    expected = {f"{force}\t{pattern}".replace('"', "") for _, _, force, pattern, _ in rows}
    assert command("sentences", name).stdout.splitlines() == sorted(expected)
    # The release pairs each sentence with every tree whose pattern differs only in Never's place.
    alike = defaultdict(list)
    for each in colag.select(name).derivations:
        tokens = each.sentence.pattern.split()
        alike["Never" in tokens, *(t for t in tokens if t != "Never")].append(each)
    pairs = [(a.sentence.id, b.id) for group in alike.values() for a, b in product(group, group)]
    assert Counter(pairs) == Counter((int(row[1]), int(row[4])) for row in rows)


def test_triggers_and_irrelevance(published):
    found = [[str(each.id), each.irrelevance] for each in colag.select().sentences]
    assert found == published("irrelevance-output.txt.gz", " ")


@settings(max_examples=25)
@given(grammars)
def test_relations_are_those_of_sets(grammar):
    languages = reference.languages()
    own = languages[grammar]
    assert colag.relations(grammar) == (
        [g for g in languages if languages[g] == own and g != grammar],
        [g for g in languages if languages[g] > own],
        [g for g in languages if languages[g] < own],
    )


@settings(max_examples=40)
@given(
    st.lists(grammars, min_size=1, max_size=4),
    st.sampled_from([{}, {"WHM": 1}, {"PI": 0, "NS": 0}]),
    st.lists(st.sampled_from(["DEC", "Q", "IMP"]), max_size=2),
    st.lists(st.sampled_from(["P", "O1", "[+WH]", "O1[+WH]", "[+WA]", "ka"]), max_size=2),
    st.lists(st.sampled_from(["Adv", "Not", "S[+WH]"]), max_size=2),
    st.lists(grammars, max_size=1),
)
def test_filters(chosen, values, forces, having, lacking, not_in):
    languages = reference.languages()
    kept = {g for g in chosen if reference.adopt(g, values) == g}
    expected = {
        (force, pattern)
        for grammar in kept
        for force, pattern in languages[grammar]
        if force in (forces or [force])
        and all(token in pattern for token in having)
        and not any(token in pattern for token in lacking)
    }.difference(*(languages[g] for g in not_in))
    found = colag.select(
        chosen, values=values, forces=forces, having=having, lacking=lacking, not_in=not_in
    )
    assert found.grammars == sorted(kept)
    assert [(each.force, each.pattern) for each in found.sentences] == sorted(expected)
    assert {each.sentence for each in found.derivations} == set(found.sentences)


def test_filter_by_trigger(published):
    marks = published("irrelevance-output.txt.gz", " ")
    expected = [int(id) for id, own in marks if own[7] == "1" and own[8] == "0"]
    assert colag.select(triggers="PI=1,TM=0").sentences.ids.tolist() == expected


@pytest.mark.parametrize("grammar", [136, 611, 2253, 3856, 7949, 6327])
def test_rules_generate_exactly_the_trees(grammar):
    trees = [each.tree for each in colag.select(grammar).derivations]
    rules = defaultdict(list)
    for left, right in colag.context_free_rules(trees):
        rules[left].append(right)

    def expand(symbol):
        if symbol.startswith('"'):
            return [symbol]
        choices = (parts for right in rules[symbol] for parts in product(*map(expand, right)))
        return [f"({symbol.split('[HEAD')[0]}{''.join(parts)})" for parts in choices]

    generated = [tree for start in rules if start.startswith("CP") for tree in expand(start)]
    assert sorted(generated) == sorted(tree.brackets() for tree in trees)


@pytest.mark.parametrize(
    "text", [611, "English", "0001001100011", "99, opt=1", "000.001100011+OPT = 1"]
)
def test_ways_to_name_a_grammar(text):
    assert colag.read_grammar(text) == 611


@given(st.text("0123456789.,=+[] SPNOTQWHenglish?²", max_size=16))
def test_any_text_is_read_or_refused(text):
    for read in (colag.read_values, colag.find_sentences, lambda each: colag.select(having=each)):
        try:
            read(text)
        except harness.HarnessError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("sentences english,VtoI=1", "VtoI=1 with AH=1"),
        ("sentences NS=1,NT=1", "a null subject needs an optional topic"),
        ("sentences klingon", "english, french, german, japanese"),
        ("sentences english --with Noun", "S, O1, O2, P, O3, Adv, Verb, Aux, Not, Never, ka"),
        ("sentences english --parameter WHM=0", "english,WHM=0"),
        ("triggers S Verb PP", "Write P O3"),
        ("relations WHM=1", "1,536 grammars"),
        ("trees english -o all.svg", "420 trees"),
    ],
)
def test_errors_give_the_cause(arguments, expected):
    with pytest.raises(harness.HarnessError, match=re.escape(expected)):
        command(*arguments.split())


def test_questions_about_a_sentence():
    languages = reference.languages()
    expected = [g for g in languages if ("Q", QUESTION[2:]) in languages[g]]
    listed = command("grammars", "--sentence", f"{QUESTION[2:]}?").stdout.splitlines()
    assert listed == [f"{g}\t{g:013b}" for g in expected]
    triggers = ",".join(f"{n}={v}" for n, v in reference.shared_by(expected).items())
    assert f"triggers    {triggers}\n" in command("triggers", QUESTION).stdout
    assert "is a proper subset of 867" in command("relations", "english", "867").stdout


def test_pictures_hold_the_tree(tmp_path):
    brackets = command("trees", "english", QUESTION, "--format", "brackets").stdout
    labels = re.findall(r"\[.*?\]|\w+", brackets)
    derivations = colag.select("english", sentence=QUESTION).derivations
    assert re.findall(r"\[.*?\]|\w+", colag.as_text(derivations).split("\n", 1)[1]) == labels

    texts = ElementTree.fromstring(colag.as_svg(derivations, titled=False)).findall(".//{*}text")
    assert Counter(each.text for each in texts) == Counter(labels)
    words = sorted((float(each.get("x")), each.text) for each in texts if each.get("font-weight"))
    assert [word for _, word in words] == ["O3", "Aux", "S", "Verb", "P"]

    qtree = colag.as_qtree(derivations)
    assert qtree.count("[.") == qtree.count(" ]") == brackets.count("(")
    assert re.findall(r"textbf\{(\w+)", qtree) == ["O3", "Aux", "S", "Verb", "P"]

    command("trees", "english", QUESTION, "-o", tmp_path / "tree.pdf")
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", tmp_path / "tree.pdf", "-"], encoding="utf-8")
        assert all(label in text for label in labels)


def test_the_largest_qtree_trees_fit_a_page(tmp_path):
    has_qtree = shutil.which("kpsewhich") and not subprocess.call(["kpsewhich", "qtree.sty"])
    need(has_qtree, "needs TeX with the package qtree")
    sample = colag.select().derivations[::500]
    largest = sorted(sample, key=lambda each: len(each.tree.brackets()))[-8:]
    (tmp_path / "trees.tex").write_text(
        "\\documentclass{article}\\usepackage{qtree,adjustbox}\\begin{document}\n"
        f"{colag.as_qtree(largest)}\\end{{document}}",
        "utf-8",
    )
    line = ["pdflatex", "-interaction=nonstopmode", "trees.tex"]
    assert b"Overfull" not in subprocess.check_output(line, cwd=tmp_path)


def test_the_command_counts_the_grammars_that_have_the_sentences():
    count = sum(("Q", "Aux S Verb") in each for each in reference.languages().values())
    said = command("sentences", "all", "--sentence", "Aux S Verb?").stderr
    assert said == f"Sentences selected: 1, in {count} of the 3,072 grammars.\n"


def test_export_is_compressed_on_request(tmp_path):
    command("export", "000.001100011", "--rows", "languages", "-o", tmp_path / "two.tsv.gz")
    rows = rows_of([gzip.decompress((tmp_path / "two.tsv.gz").read_bytes()).decode()])
    assert Counter(row["grammar"] for row in rows) == {"99": 360, "611": 360}


def test_notes_stay_text_in_one_cell():
    notes = {"note": lambda sentence, tree: f" =1+1\t{sentence}\n{tree}"}
    [row] = rows_of(colag.export(colag.select(611, sentence=QUESTION), notes=notes))
    assert row["note"] == f"'=1+1 {row['sentence_id']} {row['structure_id']}"


def test_a_damaged_domain_is_generated_again(tmp_path, monkeypatch):
    monkeypatch.setattr(domain_cache, "generate", generate := Mock(return_value=tables()))
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path))
    domain_cache.cached_tables()
    [stored] = tmp_path.rglob("domain.npz")
    damaged = bytearray(stored.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    stored.write_bytes(damaged)
    for _ in range(2):
        assert all(map(np.array_equal, domain_cache.cached_tables(), generate.return_value))
        assert generate.call_count == 2


def test_the_api_refuses_bad_input_at_once():
    everything = colag.select()
    with pytest.raises(harness.HarnessError, match="256 is no valid grammar"):
        everything.derivations_under(256)
    with pytest.raises(harness.HarnessError, match="no rows 'typo'"):
        colag.export(everything, "typo")
    assert len(everything.derivations_under("english")) == 420


def test_ambiguous_and_irrelevant_parameters(published):
    for id, marks in published("irrelevance-output.txt.gz", " ")[::500]:
        sentence, named = colag.get_sentence(id), list(zip(reference.NAMES, marks, strict=True))
        assert sentence.ambiguous == [name for name, mark in named if mark == "*"]
        assert sentence.irrelevant == [name for name, mark in named if mark == "~"]


def test_comparing_grammars():
    english, french = (reference.languages()[grammar] for grammar in (611, 584))
    counts = [len(english - french), len(french - english), len(english & french)]
    only_first, only_second, in_both, differing = colag.compare("english", 584)
    assert [len(only_first), len(only_second), in_both] == counts
    assert differing == ["PI", "VtoI", "AH", "QInv"]
    assert colag.compare("WHM=1,PI=0", "SP=0,WHM=1").differing == ["SP", "PI"]
    assert "equivalent\t99\tOPT=0\n" in command("relations", "english").stdout
    assert "1: obligatory" in command("parameters", "english").stdout
