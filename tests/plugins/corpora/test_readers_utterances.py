"""Every reader gives documents, speakers and ages, where its source has them."""

import json

import pytest
from support.corpora import chat, conllu, fill, read, utterances

import harness
from harness.plugin.records import clean_utterances, cleaned


def article(title, text):
    return json.dumps({"id": "1", "revid": "1", "title": title, "text": text}) + "\n"


def film(*sentences):
    return "<document>" + "".join(f'<s id="1">{each}</s>' for each in sentences) + "</document>"


def cues(*sentences):
    return "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{each}\n\n" for each in sentences)


TWO_DOCUMENTS = {
    "text": {"a.txt": "\nOne.\nTwo.\n \n\nThree.\n"},
    "files": {"a.txt": "One.\nTwo.", "b.txt": "Three."},
    "labels": {"a.txt": "MOT: One.\nCHI: no\nMOT: Two.\n\nMOT: Three.\nCHI: no\n"},
    "chat": {"a.cha": chat("One .", "Two .") + chat("Three .")},
    "table": {"a.csv": "transcript_id,text\n7,One.\n7,Two.\n3,Three.\n"},
    "sessions": {"a.csv": "child,session,text\nAl,1,One.\nAl,1,Two.\nBo,1,Three.\n"},
    "ages": {"a.csv": "child,age_months,text\nAl,20,One.\nAl,20,Two.\nAl,21,Three.\n"},
    "cells": {"a.csv": "text,doc-id,category\nOne. Two.,a,child-books\nThree.,b,child-wiki\n"},
    "conllu": {"a.conllu": conllu("One.") + conllu("Two.") + "# newdoc\n" + conllu("Three.")},
    "wikiextractor": {"wiki_00": article("A", "One. Two.") + article("A", "Three.")},
    "opus": {"a.xml": f"<films>{film('One.', 'Two.')}{film('Three.')}</films>"},
    "subtitles": {"a.srt": cues("One.", "Two."), "b.srt": cues("Three.")},
    "babylm": {"simple_wiki.train": "= = = A = = =\nOne.\n\nTwo.\n= = = B = = =\nThree.\n"},
    "babylm with no headings": {"simple_wikipedia.train": "One. Two.\n\nThree.\n"},
}


@pytest.mark.parametrize("source", TWO_DOCUMENTS)
def test_documents(tmp_path, source):
    found = utterances(fill(tmp_path, TWO_DOCUMENTS[source]))
    assert [each[:2] for each in found] == [("One.", 0), ("Two.", 0), ("Three.", 1)]
    assert all(isinstance(each, str) for each in harness.open_corpus(tmp_path).sentences())


def test_a_transcript_is_one_document_though_its_rows_lie_apart(tmp_path):
    fill(tmp_path, {"a.csv": "transcript_id,text\n7,One.\n3,Two.\n7,Three.\n"})
    assert [each.document for each in utterances(tmp_path)] == [0, 1, 0]


def test_a_blank_line_between_all_turns_or_in_prose_ends_no_document(tmp_path):
    fill(tmp_path, {"a.txt": "MOT: One.\n\nMOT: Two.\n\n", "b.txt": "One.\n\nTwo."})
    assert [each.document for each in utterances(tmp_path / "a.txt")] == [0, 0]
    assert [each.document for each in utterances(tmp_path / "b.txt", plugin="prose")] == [0, 0]


NOTES = {"child_name": "Zoe", "corpus_name": "Lyon", "speaker_age": 30}
WITH_AGES = {
    "a.cha": chat(
        "hi", "*ZOE:\tho", people="ZOE Zoe Target_Child, MOT Mother", ages={"ZOE": "2;6"}
    ),
    "a.csv": "corpus,child,age_months,speaker,text\nLyon,Zoe,30,MOT,hi\nLyon,Zoe,30,Zoe,ho\n",
    "a.conllu": conllu("hi", speaker_role="Mother", **NOTES)
    + conllu("ho", speaker_role="Target_Child", **NOTES),
}


@pytest.mark.parametrize("name", WITH_AGES)
def test_speakers_and_ages(tmp_path, name):
    path = fill(tmp_path, {name: WITH_AGES[name]}) / name
    both = [("hi", 0, "Mother", 30), ("ho", 0, "Target_Child", 30)]
    assert utterances(path, speakers="all") == both
    assert read(path, max_age=30) == ["hi"]
    assert list(harness.open_corpus(path).child_speech()) == [("ho", "Lyon/Zoe", 30)]
    with pytest.raises(harness.HarnessError, match="outside min_age and max_age"):
        read(path, min_age=31)


def test_a_speaker_is_never_a_name_and_an_unknown_one_is_pointed_out(tmp_path, caplog):
    fill(tmp_path, {"a.txt": "Adam: hi\nEVE: ho\nB: ha\nAdam: hey\nMom: yes\nMom: no\n"})
    speakers = [each.speaker for each in utterances(tmp_path)]
    assert speakers == ["Speaker 1", "Speaker 2", "B", "Speaker 1", "Mother", "Mother"]
    assert "speakers of no known role were taken for adults" in caplog.text
    assert read(tmp_path, speakers="adam") == ["hi", "hey"]


def test_an_age_that_cannot_be_read_stops_nobody_who_did_not_ask_for_ages(tmp_path):
    fill(tmp_path, {"a.csv": "age,text\n3,hi\nold,ho\n"})
    assert [each.age_months for each in utterances(tmp_path)] == [None, None]


def test_a_childs_repeated_transcript_counts_once(tmp_path):
    said = [f"*CHI:\tI want the very big duck number {n} ." for n in range(1, 9)]
    fill(tmp_path, {"a.cha": chat(*said), "b.cha": chat("hello .", *said)})
    assert len(list(harness.open_corpus(tmp_path).child_speech())) == 8


def test_the_demo_comes_in_documents():
    demo = harness.open_corpus("demo:size=1000")
    found = list(clean_utterances(demo))
    assert [each.text for each in found] == list(demo.sentences())
    assert [each.document for each in found[49:51]] == [0, 1]


def test_each_part_of_a_split_keeps_its_documents(tmp_path):
    files = {"training": "One.\n\nTwo.", "validation": chat("hi"), "test": "Three."}
    fill(tmp_path, files)
    split = harness.open_corpus({"plugin": "split", **{name: tmp_path / name for name in files}})
    training, validation, _ = (list(cleaned(part)) for part in split.splits())
    assert [each.document for each in training] == [0, 1]
    assert validation == [("hi", 0, "Mother", None)]
    assert [each.document for each in clean_utterances(split)] == [0, 1, 2, 3]
