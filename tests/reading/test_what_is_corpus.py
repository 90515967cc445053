"""Our own output is never corpus, and what a corpus holds twice is read once."""

import json
from contextlib import suppress
from itertools import count, islice

import pytest
from support.corpora import chat, fill, read, zipped

import harness
from harness import HarnessError

RUN = {"manifest.json": json.dumps({"format": 1, "runs": []}), "babble/a.txt": "Ba ba."}
TABLES = {"tables/babble.csv": "text\nBa ba.\n", "tables/stages_ngram.csv": "text\nBa.\n"}


def story(name, length=12):
    return [f"{name} saw duck number {number}." for number in range(1, length + 1)]


def lines(sentences):
    return "".join(f"{each}\n" for each in sentences)


def link(path, target):
    with suppress(OSError):
        path.symlink_to(target, target_is_directory=True)
    if not path.is_symlink():
        pytest.skip("this account may not make links")


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped], ids=["folder", "zip"])
@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("runs/first", RUN),
        ("paper", {".harness-export": "", "babble.txt": "Ba ba."}),
        ("unmarked", {**TABLES, "report.md": "Ba.", "report.log": "Ba."}),
        ("cache/harness-cache-v1", {"steps/text.txt": "Ba ba."}),
    ],
)
def test_our_own_output_is_left_out_and_listed(tmp_path, pack, folder, files):
    ours = {f"{folder}/{name}": text for name, text in files.items()}
    corpus = pack(fill(tmp_path / "project", {"a.txt": "Hello.", **ours}))
    assert read(corpus, plugin="text") == ["Hello."]
    left_out = harness.describe_corpus(corpus).files_left_out
    assert left_out == {f"{folder}/": "a run, an export or the cache of harness"}


def test_folders_that_only_look_like_ours_are_read(tmp_path):
    files = {"a/manifest.json": '{"format": 1}', "a/a.csv": "text\nOne.\n"}
    files |= {"b/tables/babble.csv": "text\nTwo.\n", "c/own.csv": "text\nThree.\n"}
    files |= {f"c/{name}": text for name, text in TABLES.items()}
    assert read(fill(tmp_path, files)) == ["One.", "Two.", "Three."]


def test_a_run_folder_is_refused_but_a_part_of_it_may_be_named(tmp_path):
    with pytest.raises(HarnessError, match="harness wrote results here"):
        read(fill(tmp_path, RUN))
    assert read(tmp_path / "babble") == ["Ba ba."]


def test_links_are_followed_once_and_not_into_a_run(tmp_path):
    fill(tmp_path, {"corpus/a.txt": "One.", "elsewhere/b.txt": "Two."})
    link(tmp_path / "corpus/more", tmp_path / "elsewhere")
    link(tmp_path / "elsewhere/back", tmp_path / "corpus")
    link(tmp_path / "corpus/old", fill(tmp_path / "run", RUN) / "babble")
    assert read(tmp_path / "corpus") == ["One.", "Two."]


@pytest.mark.parametrize("text", ["Hi.\n", "Hi.\n\nHo.\n\n" * 500], ids=["short", "long"])
def test_a_file_beside_its_compressed_copy_is_read_once(tmp_path, text, caplog):
    fill(tmp_path / "corpus", {"c.txt": text, "c.txt.gz": text})
    summary = harness.describe_corpus(tmp_path / "corpus")
    assert summary.sentences == len(text.split())
    assert summary.files_left_out == {"c.txt.gz": "repeats c.txt"}
    assert "corpus: left out 1 file repeating another" in caplog.text


def test_a_copy_under_another_name_and_with_other_line_ends_is_read_once(tmp_path):
    text = "\n\n".join(story("Al"))
    fill(tmp_path, {"a.txt": text, "b.txt": "\ufeff" + text.replace("\n", "\r\n")})
    assert read(tmp_path) == story("Al")


def test_files_that_only_start_alike_are_both_read(tmp_path):
    start = story("Al", 300)
    fill(tmp_path, {"a.txt": lines([*start, "One."]), "b.txt": lines([*start, "Two."])})
    assert read(tmp_path) == [*start, "One.", *start, "Two."]


def test_short_files_and_documents_may_be_alike_by_chance(tmp_path):
    fill(tmp_path, {"1.txt": "Good night.", "2.txt": "Good night.", "3.txt": "Go.\nNo.\n\n" * 20})
    assert read(tmp_path) == ["Good night."] * 2 + ["Go.", "No."] * 20


def test_a_folder_of_zips_gives_a_transcript_that_two_hold_once(tmp_path, caplog):
    shared, edited = chat(*story("Al")), chat(*story("Al"), "*CHI:\tno .")
    zipped(fill(tmp_path / "a", {"Adam/1.cha": shared}), tmp_path / "pool/A.zip")
    second = {"1.cha": shared, "2.cha": edited, "3.cha": chat("more .")}
    zipped(fill(tmp_path / "b", second), tmp_path / "pool/B.zip")
    assert read(tmp_path / "pool") == [*story("Al"), "more."]
    summary = harness.describe_corpus(tmp_path / "pool")
    assert summary.files_left_out == {"B.zip/1.cha": "repeats A.zip/Adam/1.cha"}
    assert summary.left_out["in a document that repeats an earlier one"] == 12
    assert "pool: left out 12 sentences of documents repeating another" in caplog.text


def test_more_zips_are_read_than_files_may_be_open(tmp_path):
    resource = pytest.importorskip("resource", reason="Windows sets no such limit")
    said = [f"sheep {number}" for number in range(1, 301)]
    for number, words in enumerate(said):
        folder = fill(tmp_path / str(number), {"1.cha": chat(f"{words} .")})
        zipped(folder, tmp_path / f"pool/{number}.zip")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))  # as on macOS
    try:
        assert read(tmp_path / "pool") == [f"{words}." for words in said]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_one_script_at_two_ages_is_two_recordings(tmp_path):
    fill(tmp_path, {f"{age}.cha": chat(*story("Al"), ages={"CHI": f"{age};"}) for age in (2, 3)})
    assert read(tmp_path) == story("Al") * 2


def test_a_long_document_is_streamed_and_still_known_again(tmp_path):
    class Endless(harness.FileCorpus):
        def read(self, file):
            return (f"Sheep {number}." for number in count())

    long = story("Al", 10_001)
    fill(tmp_path, {"a.txt": lines(long), "b.txt": lines(f" {each}" for each in long)})
    assert read(tmp_path) == long
    assert list(islice(Endless(path=tmp_path).sentences(), 2)) == ["Sheep 0.", "Sheep 1."]


def test_warnings_name_no_folder_and_no_file_within_the_corpus(tmp_path, caplog):
    text = lines(story("Al"))
    files = {"Adam/a.txt": text, "Adam/b.txt": text, "Adam/c.txt": f" {text}", "Adam.pdf": "%PDF-"}
    read(fill(tmp_path / "corpus", files))
    assert len(caplog.messages) == 3
    assert not any(tmp_path.name in each or "Adam" in each for each in caplog.messages)
    assert harness.describe_corpus(tmp_path / "corpus/Adam/a.txt").files == ["a.txt"]


@pytest.mark.parametrize("test", ["train/a.txt", "copy.txt.gz", "copy.csv", "train"])
@pytest.mark.parametrize("training", ["train/a.txt", "train"])
def test_a_split_refuses_one_text_as_two_parts(tmp_path, training, test):
    text = lines(story("Al"))
    files = {"train/a.txt": text, "copy.txt.gz": text, "copy.csv": f"text\n{text}"}
    fill(tmp_path, files | {"dev.txt": "Hello."})
    parts = {"training": training, "validation": "dev.txt", "test": test}
    with pytest.raises(HarnessError, match="in both the training and the test part"):
        harness.open_corpus({"plugin": "split", **{k: tmp_path / v for k, v in parts.items()}})


def test_a_split_refuses_a_test_file_that_lies_in_the_training_folder(tmp_path):
    fill(tmp_path, {"all/a.txt": "One.", "all/test.txt": "Two.", "dev.txt": "Three."})
    parts = {"training": "all", "validation": "dev.txt", "test": "all/test.txt"}
    with pytest.raises(HarnessError, match="in both the training and the test part"):
        harness.open_corpus({"plugin": "split", **{k: tmp_path / v for k, v in parts.items()}})
