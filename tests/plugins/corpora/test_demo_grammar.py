"""The demo grammar's sentences, trees and minimal pairs, read back as a user would read them."""

import math
import os
import re
import statistics
import subprocess
import sys
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

import pytest
from harness_plugins.corpora.demo import Demo
from harness_plugins.corpora.demo.grammar import utterances
from harness_plugins.corpora.demo.morphology import verb
from harness_plugins.corpora.demo.pairs import PARADIGMS, minimal_pairs

import harness


class Token(NamedTuple):
    id: int
    form: str
    lemma: str
    upos: str
    feats: str
    head: int
    relation: str


def rows(block: str) -> list[list[str]]:
    return [line.split("\t") for line in block.splitlines()[1:-1]]


def parse(block: str) -> list[Token]:
    return [
        Token(int(row[0]), row[1], row[2], row[3], row[5], int(row[6]), row[7])
        for row in rows(block)
        if row[0].isdigit()
    ]


def dependents(tree: list[Token], head: Token, *relations: str) -> list[Token]:
    return [token for token in tree if token.head == head.id and token.relation in relations]


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text)


SAMPLE = list(islice(utterances(1), 5000))
TEXTS = [utterance.text for utterance in SAMPLE]
TREES = [parse(utterance.conllu()) for utterance in SAMPLE]
PAIRS = minimal_pairs(1, 100)


def test_every_tree_has_one_root_that_all_words_reach() -> None:
    for tree in TREES:
        assert [token.id for token in tree] == list(range(1, len(tree) + 1))
        assert [token.relation for token in tree if token.head == 0] == ["root"]
        for token in tree:
            ancestor = token.id
            for _ in tree:
                ancestor = tree[ancestor - 1].head if ancestor else 0
            assert ancestor == 0
            assert len(dependents(tree, token, "nsubj")) <= 1
            assert len(dependents(tree, token, "obj")) <= 1
            if token.relation in ("aux", "cop", "det", "case", "mark", "cc", "punct"):
                assert all(other.head != token.id for other in tree)


def test_features_are_sorted_and_nouns_have_number() -> None:
    for token in {token for tree in TREES for token in tree}:
        assert token.feats.split("|") == sorted(token.feats.split("|"), key=str.lower)
        assert token.upos not in ("NOUN", "PROPN") or "Number=" in token.feats


def test_tokens_spell_the_text() -> None:
    for utterance in SAMPLE:
        block = utterance.conllu()
        assert block.startswith(f"# text = {utterance.text}\n")
        assert block.endswith("\n\n")
        table, spelled, covered = rows(block), "", 0
        for position, row in enumerate(table):
            assert len(row) == 10
            assert all(row)
            if "-" in row[0]:
                covered = int(row[0].split("-")[1])
                assert row[1] == table[position + 1][1] + table[position + 2][1]
            elif int(row[0]) <= covered:
                continue
            spelled += row[1] + ("" if row[9] == "SpaceAfter=No" else " ")
        assert spelled == utterance.text + " "


def test_text_is_written_as_in_childes() -> None:
    for text, tree in zip(TEXTS, TREES, strict=True):
        assert re.fullmatch(r"[A-Za-z']+(,? [A-Za-z']+)*[.?!]", text)
        assert text[0].islower() or tree[0].upos == "PROPN" or tree[0].form == "I"
        assert not re.search(r"\ba [aeiou]|\ban [^aeiou]|amn't|willn't|cann't", text)


def test_the_seed_alone_decides_the_output() -> None:
    script = (
        "from itertools import islice\n"
        "from harness_plugins.corpora.demo import grammar, pairs\n"
        "print([u.text for u in islice(grammar.utterances(1), 300)], pairs.minimal_pairs(1, 100))"
    )
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=environment, encoding="utf-8"
        )
        assert printed == f"{TEXTS[:300]} {PAIRS}\n"
    assert [utterance.text for utterance in islice(utterances(2), 300)] != TEXTS[:300]


def test_present_tense_verbs_agree_with_their_subjects() -> None:
    checked: Counter[bool] = Counter()
    for tree in TREES:
        for finite in (token for token in tree if "Tense=Pres|VerbForm=Fin" in token.feats):
            predicate = tree[finite.head - 1] if finite.relation in ("aux", "cop") else finite
            (subject,) = dependents(tree, predicate, "nsubj")
            if "PronType=Rel" in subject.feats:
                subject = tree[predicate.head - 1]
            third_singular = not (
                "Number=Plur" in subject.feats
                or subject.form in ("I", "you")
                or dependents(tree, subject, "conj")
            )
            marked = finite.form.endswith("s") and finite.form != finite.lemma
            assert marked == third_singular, tree
            checked[third_singular] += 1
    assert min(checked[True], checked[False]) > 500


def test_determiners_agree_with_their_nouns() -> None:
    for tree in TREES:
        for token in (token for token in tree if token.relation in ("det", "nummod")):
            noun = tree[token.head - 1]
            if token.form in ("a", "an", "another", "this", "that"):
                assert "Number=Sing" in noun.feats
            if token.form in ("these", "those") or token.upos == "NUM":
                assert "Number=Plur" in noun.feats
            if noun.lemma in ("milk", "rice", "toast"):
                assert token.lemma not in ("a", "another")


@pytest.mark.parametrize(
    "forms",
    ["stir stirred stirring", "carry carried carrying", "see saw seeing", "wipe wiped wiping"],
)
def test_verb_spelling(forms: str) -> None:
    lemma, past, progressive = forms.split()
    assert (verb(lemma, "Past").form, verb(lemma, "Prog").form) == (past, progressive)


def test_all_the_relations_occur() -> None:
    expected = """root nsubj obj iobj obl xcomp ccomp advcl acl:relcl mark expl vocative discourse
        conj cc cop aux compound:prt nmod:poss det amod nummod advmod case punct"""
    assert {token.relation for tree in TREES for token in tree} == set(expected.split())


@pytest.mark.parametrize(
    "pattern",
    [
        r"^let's \w+",
        r"^don't \w+.*[.!]$",
        r"^did you \w+.*\?$",
        r"^what are you \w+ing",
        r"^where's ",
        r"\bcan't\b",
        r"^there's an? ",
        r"\bgive me (the|a|your) ",
        r"\bgive (the|a|your) \w+ to ",
        r"\bpick up the ",
        r"\bpick the \w+ up\b",
        r"\bMommy's ",
        r"\bwant to ",
        r"\bthink that ",
        r" because ",
        r"\bif you ",
    ],
)
def test_construction_occurs(pattern: str) -> None:
    assert any(re.search(pattern, text) for text in TEXTS)


def test_pronoun_objects_come_before_particles() -> None:
    for tree in TREES:
        for first, second in pairwise(tree):
            if first.relation == "compound:prt" and second.relation == "obj":
                assert second.upos != "PRON"


def test_lengths_are_short_with_a_tail() -> None:
    lengths = [len(text.split()) for text in TEXTS]
    assert 4.5 < statistics.mean(lengths) < 5.5
    assert min(lengths) == 1
    assert 14 <= max(lengths) <= 24


def test_frequencies_are_roughly_zipfian() -> None:
    counts = [count for _, count in Counter(words(" ".join(TEXTS))).most_common()]
    assert len(counts) > 700
    log_ranks = [math.log(rank) for rank in range(1, 501)]
    log_counts = [math.log(count) for count in counts[:500]]
    assert -1.5 < statistics.linear_regression(log_ranks, log_counts).slope < -0.8
    assert statistics.correlation(log_ranks, log_counts) < -0.97


def test_pairs_are_distinct_and_minimal() -> None:
    assert Counter(paradigm for paradigm, _, _ in PAIRS) == dict.fromkeys(PARADIGMS, 100)
    assert len({(good, bad) for _, good, bad in PAIRS}) == len(PAIRS)
    for paradigm, good, bad in PAIRS:
        changes = sum(a != b for a, b in zip(words(good), words(bad), strict=True))
        if paradigm == "word_order":
            assert changes > 1
            assert sorted(words(good)) == sorted(words(bad))
        else:
            assert changes == 1


def test_no_ungrammatical_sentence_is_also_offered_as_grammatical() -> None:
    assert not {bad for _, _, bad in PAIRS} & {*TEXTS, *(good for _, good, _ in PAIRS)}


@pytest.mark.parametrize("paradigm", PARADIGMS)
def test_preferring_short_strings_scores_at_chance(paradigm: str) -> None:
    differences = [len(good) - len(bad) for name, good, bad in PAIRS if name == paradigm]
    assert abs(sum(d < 0 for d in differences) - sum(d > 0 for d in differences)) <= 1


def test_asking_for_more_pairs_than_exist_is_an_error(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(PARADIGMS, "word_order", lambda _: ("eat it.", "it eat."))
    with pytest.raises(ValueError, match="word_order"):
        minimal_pairs(1, 2)


def test_trees_are_the_same_when_read_in_blocks(monkeypatch: pytest.MonkeyPatch) -> None:
    whole = "".join(harness.conllu_blocks(Demo(size=300).trees()))
    monkeypatch.setattr("harness_plugins.corpora.demo._TREES_AT_ONCE", 7)
    assert "".join(harness.conllu_blocks(Demo(size=300).trees())) == whole
