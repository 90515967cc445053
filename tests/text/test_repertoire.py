import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import frames as plain
from support.frames import written
from support.portions import portions_of
from support.reference import treebank

import harness

GIVE = "Oh/INTJ/4/discourse you/PRON/4/nsubj can/AUX/4/aux give/VERB/0/root it/PRON/4/obj"


def runs(subject, end="."):
    return written(f"{subject}/NOUN/2/nsubj run/VERB/0/root {end}/PUNCT/2/punct")


def test_a_frame_leaves_out_punctuation_discourse_and_vocatives():
    tree = written(f"{GIVE} my/PRON/7/nmod:poss boy/NOUN/4/vocative !/PUNCT/4/punct")
    frames = harness.Frames.of(treebank([written("Oh/INTJ/0/root !/PUNCT/1/punct"), tree]))
    assert frames.written.to_pylist() == ["root: nsubj aux VERB obj", "vocative: nmod:poss NOUN"]
    assert (frames.sentences.tolist(), frames.words.tolist()) == ([1, 1], [5, 8])


def test_it_takes_three_distinct_sentences_to_make_a_frame_known():
    two = [runs("dogs"), runs("Dogs", "?"), runs("dogs"), runs("cats")]
    sample = treebank([runs("mice"), runs("CATS", "!")])
    before = harness.Repertoire.of(treebank(two))
    after = harness.Repertoire.of(treebank([*two, runs("rats")]))
    assert before.unseen_frames(sample) == [[(2, "root: nsubj VERB")]] * 2
    assert after.has_known_frames(sample).tolist() == [True, True]
    assert after.is_new(sample).tolist() == [True, False]
    assert after.is_clean(sample).tolist() == [False, True]


def test_a_sentence_that_its_parser_gave_up_on_is_never_well_formed():
    flat = treebank([written(f"{each}/X/0/unparsed b/X/1/unparsed") for each in "abc"])
    repertoire = harness.Repertoire.of(flat)
    assert repertoire.frames.to_pylist() == []
    assert not repertoire.has_known_frames(flat).any()
    assert not repertoire.is_clean(treebank([written("a/X/0/unparsed")])).any()


def test_an_empty_treebank_has_nothing_and_lacks_nothing(tmp_path):
    some = treebank([runs("dogs")])
    none = some[:0]
    harness.Repertoire.of(none).save(tmp_path)
    assert harness.Repertoire.load(tmp_path).is_new(some).tolist() == [True]
    assert harness.Repertoire.of(some).is_clean(none).tolist() == []
    assert harness.Repertoire.of(some).unseen_frames(none) == []


def test_a_later_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("harness.text.repertoire._FORMAT", 2)
        harness.Repertoire.of(treebank([runs("dogs")])).save(tmp_path)
    with pytest.raises(harness.HarnessError, match="Upgrade harness"):
        harness.Repertoire.load(tmp_path)


@settings(max_examples=40)
@given(st.lists(plain.tree(), min_size=4, max_size=14), st.integers(1, 3))
@portions_of(7)
def test_it_equals_the_plain_reference(trees, known_from):
    input, sample = trees[:-3], treebank(trees)
    with tempfile.TemporaryDirectory() as folder:
        harness.Repertoire.of(sample[:-3], known_from).save(Path(folder))
        repertoire = harness.Repertoire.load(Path(folder))
    known, heard = plain.known_frames(input, known_from), set(map(plain.words_of, input))
    vocabulary = {word for words in heard for word in words}
    unseen = [[at for at in plain.frames_of(t).items() if at[1] not in known] for t in trees]
    assert repertoire.unseen_frames(sample) == unseen
    assert repertoire.has_known_frames(sample).tolist() == [not each for each in unseen]
    assert repertoire.is_new(sample).tolist() == [plain.words_of(t) not in heard for t in trees]
    assert repertoire.is_clean(sample).tolist() == [
        not frames and vocabulary.issuperset(plain.words_of(tree))
        for tree, frames in zip(trees, unseen, strict=True)
    ]
