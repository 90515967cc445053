"""Pairs that are made by swapping two words of a match."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from harness.testing import ToyCorpus, ToyParser

MARKED = harness.Request.read("pattern { A [lemma=a]; B [lemma=b] }")


def sample_of(*written):
    """From sentences such as `Can:a you:b go|?`, where `|` parts two tokens with no space.

    `:a` and `:b` mark the words to swap, `/NOUN` is a tag, and `del=de+el` a multi-word token.
    """
    texts, blocks = [], []
    for sentence in written:
        text, rows, count = "", [], 0
        for chunk in sentence.split():
            for token in chunk.split("|"):
                whole, _, parts = token.rpartition("=")
                words = parts.split("+")
                if whole:
                    rows.append([f"{count + 1}-{count + len(words)}", whole, *"_" * 8])
                for word in words:
                    count += 1
                    word, _, lemma = word.partition(":")
                    form, _, tag = word.partition("/")
                    link = ["1", "dep"] if count > 1 else ["0", "root"]
                    rows.append([str(count), form, lemma or "_", tag or "X", *"__", *link, *"__"])
                text += whole or form
            text += " "
        texts.append(text.strip())
        blocks.append("".join("\t".join(row) + "\n" for row in rows))
    treebank = harness.parse_conllu("\n".join(blocks))
    return SimpleNamespace(sentences=texts, search=lambda request: request.search(treebank))


def bad_ones(*written, attested=()):
    pairs = harness.swapped_pairs(sample_of(*written), MARKED, ("A", "B"), attested)
    return [pair.bad for pair in pairs]


CAPITALISED = ("So I/PRON think it/PRON can|.", "Yes|, we/PRON saw Sue/PROPN|.")
SPOKEN = ("so I/PRON think it/PRON can|.", "yes|, we/PRON saw Sue/PROPN|.")


@pytest.mark.parametrize(
    ("around", "sentence", "expected"),
    [
        (SPOKEN, "can:a you:b go|?", "you can go?"),
        (SPOKEN, "I/PRON:b will:a go|.", "will I go."),
        (SPOKEN, "Al/PROPN:a ran:b|.", "ran Al."),
        (SPOKEN, "Can:a you:b go|?", "You can go?"),
        (SPOKEN, "oh|, (|big:a|) dog:b|!", "oh, (dog) big!"),
        (CAPITALISED, "Will:a you:b|?", "You will?"),
        (CAPITALISED, "I/PRON:a will:b|.", "Will I."),
        (CAPITALISED, "She/PRON:a will:b|.", "Will she."),
        (CAPITALISED, "Al/PROPN:a ran:b|.", "Ran Al."),
        (CAPITALISED, "TV:a works:b|.", "Works TV."),
        (CAPITALISED, "¿|Vas:a tú:b|?", "¿Tú vas?"),
        (CAPITALISED, "No|. Can:a you:b|?", "No. You can?"),
        (CAPITALISED, "We like:a Sue/PROPN:b|.", "We Sue like."),
        (("Der Hund/NOUN bellt|.",), "Katzen/NOUN:a schlafen:b|.", "Schlafen Katzen."),
        (("Bu k\u0131z|.",), "Il\u0131k:a inek:b|.", "İnek \u0131l\u0131k."),
        (SPOKEN, "vi del=de+el la:a casa:b|.", "vi del casa la."),
        (("it 's here .",), "what 's:a he:b doing ?", "what he 's doing ?"),
        ((), "他:a 来:b 了|。", "来 他 了。"),
        ((), "我们:a|喜欢|小狗:b|。", "小狗喜欢我们。"),
    ],
)
def test_only_the_two_words_move(around, sentence, expected):
    assert bad_ones(sentence, *around) == [expected]


@pytest.mark.parametrize(
    "sentence",
    [
        "what's=what+'s:a he:b doing|?",
        "what|'s:a he:b doing|?",
        "do:a|n't you:b go|?",
        "the:a dogs:b|' toys|.",
        "a well|-|known:a man:b|.",
        "No:a no:b|.",
        "come:a here|.:b",
    ],
)
def test_part_of_a_word_and_a_swap_that_changes_nothing_give_no_pair(sentence):
    assert bad_ones(sentence, *SPOKEN) == []


def test_an_order_that_somebody_said_is_not_taken_for_ungrammatical():
    questions = ("can:a you:b go|?", "is:a it:b|?", "will:a he:b|?", "will:a he:b|?")
    assert bad_ones(*questions, "You can go|.", attested=["it is."]) == ["he will?"]


def test_a_sentence_that_the_learner_heard_gives_no_pair():
    assert bad_ones("is:a it:b|?", "will:a he:b|?", attested=["Is it!"]) == ["he will?"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["a", "ab", "ba", "é", "a|,", "(|b|)"]), min_size=2), st.data())
def test_punctuation_and_look_alike_words_stay_in_place(chunks, data):
    places = data.draw(st.permutations(range(len(chunks))))[:2]
    words = [chunk.strip("(|,)") for chunk in chunks]
    marked, expected = list(chunks), list(chunks)
    for place, other, mark in zip(places, places[::-1], "ab", strict=True):
        marked[place] = chunks[place].replace(words[place], f"{words[place]}:{mark}")
        expected[place] = chunks[place].replace(words[place], words[other])
    swapped = " ".join(expected).replace("|", "")
    reordered = "".join(each.strip("(|,)") for each in expected) != "".join(words)
    assert bad_ones(" ".join(marked)) == ([swapped] if reordered else [])


def test_acceptability_makes_pairs_and_calls_them_unverified(tmp_path):
    metric = "acceptability:request=pattern { N -[amod]-> A },swap=A,N"
    cell = {"corpus": ToyCorpus(size=300), "model": "ngram:snapshots=1", "parser": ToyParser}
    run = harness.run(**cell, metric=metric, out=tmp_path, jobs=1, quiet=True)
    items = run.items("acceptability")
    assert len(items) > 20 and items.correct.mean() > 0.9
    assert set(items.paradigm) == {"swapped_unverified"}
    assert set(items.good) <= set(ToyCorpus(size=300).sentences())
    for good, bad in zip(items.good, items.bad, strict=True):
        assert good != bad and Counter(good[:-1].split()) == Counter(bad[:-1].split())
    assert "unverified accuracy" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("request=pattern { N -[amod]-> A }", "two of the request's nodes: N, A"),
        ("request=pattern { N -[amod]-> A },swap=A,V", "two of the request's nodes"),
        ("swap=A,N", "Give that as request"),
        ("first=good", "Give it as pairs"),
    ],
)
def test_options_that_do_not_fit_are_refused(cli, options, message):
    assert message in cli.error("run", "--metric", f"acceptability:{options}")
