"""Folders, zips, the choice of reader, the limits, and the account of what was read."""

import gzip
import io
import tarfile
import zipfile

import pytest
from support.corpora import fill, zipped

import harness
from harness import HarnessError

CHAT = "@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n*MOT:\t{} .\n*CHI:\tno .\n@End\n"
SUBRIP = "1\n00:00:01,000 --> 00:00:02,000\n{}.\n"
SAMPLES = {
    ".cha": CHAT,
    ".srt": SUBRIP,
    ".txt": "{}.\n",
    ".csv": "id,text\n1,{}.\n",
    ".jsonl": '{{"text": "{}."}}\n',
    ".conllu": "# text = {0}.\n1\t{0}\t_\tX\t_\t_\t0\troot\t_\t_\n",
    ".xml": '<document><s id="1">{}.</s></document>',
    ".train": "= = = Title = = =\n{}.\n",
    "": '<doc id="1" title="T">\n{}.\n</doc>\n',
}
STRAYS = {
    "README.md": "Cite us.",
    "0metadata.cdc": "Title: ours",
    ".DS_Store": "\0\0\0\1",
    "__MACOSX/._a.cha": "\0\5",
    "manual.pdf": "%PDF-1.4",
    "nothing.txt": "",
}


def read(corpus, **settings):
    return list(harness.read_corpus(corpus, **settings))


@pytest.mark.parametrize("suffix", SAMPLES)
@pytest.mark.parametrize("pack", [lambda folder: folder, zipped], ids=["folder", "zip"])
def test_every_format_in_a_folder_or_zip(tmp_path, suffix, pack):
    names = [f"a/9{suffix}", f"a/10{suffix}.gz", f"b/1{suffix}.bz2", f"b/2{suffix}.xz"]
    names.append(f"é{suffix.upper()}.zst")
    files = {name: SAMPLES[suffix].format(f"été{n}") for n, name in enumerate(names)}
    summary = harness.CorpusSummary()
    sentences = read(pack(fill(tmp_path / "corpus", files | STRAYS)), summary=summary)
    assert sentences == [f"été{n}." for n in range(5)]
    assert summary.files == names
    assert summary.files_left_out.keys() == STRAYS.keys()


@pytest.mark.parametrize("suffix", SAMPLES)
def test_content_counts_for_more_than_the_suffix(tmp_path, suffix):
    assert read(fill(tmp_path, {"a.txt": SAMPLES[suffix].format("été")}) / "a.txt") == ["été."]


def test_a_mixed_folder_needs_a_choice(tmp_path, caplog):
    fill(tmp_path, {"a.cha": CHAT.format("one"), "b.txt": SUBRIP.format("Two"), "c.txt": "Three."})
    with pytest.raises(HarnessError, match=r"several formats: .*1 for subtitles \(such as b\.txt"):
        read(tmp_path)
    assert read(f"text:path={tmp_path}") == ["Three."]
    assert "not reading 2 files (for the reader chat; for the reader subtitles)" in caplog.text


def test_short_notes_beside_transcripts_are_left_out_but_a_long_text_is_not(tmp_path):
    fill(tmp_path, {"a.cha": CHAT.format("one"), "notes.txt": "Recorded at home.\n" * 20})
    assert list(harness.describe_corpus(tmp_path).files_left_out) == ["notes.txt"]
    fill(tmp_path, {"notes.txt": "Recorded at home.\n" * 2000})
    with pytest.raises(HarnessError, match="several formats"):
        read(tmp_path)


def office_document():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("notes.txt", "Hello.")
    return data.getvalue()


def tar_archive():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return data.getvalue()


FOREIGN = {
    "a PDF": b"%PDF-1.4\n1 0 obj\n",
    "an Office": office_document(),
    "Office document": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(50),
    "a tar": tar_archive(),
    "an RTF": rb"{\rtf1\ansi Hello.}",
    "a web page": b"<!DOCTYPE html>\n<p>Hello.</p>",
    "an XML": b"<?xml version='1.0'?>\n<text>Hello.</text>",
    "a JSON": b'[\n {"text": "Hello."}\n]',
    "binary": bytes(range(128)),
    "not UTF-8": "Hello.\nGoodbye.\n".encode("utf-16-le"),
}


@pytest.mark.parametrize("kind", FOREIGN)
@pytest.mark.parametrize("reader", ["", "text:path="], ids=["unnamed", "named"])
def test_other_formats_never_pass_for_text(tmp_path, kind, reader):
    fill(tmp_path, {"a.txt": FOREIGN[kind]})
    with pytest.raises(HarnessError, match=rf"a\.txt: this is .*{kind}"):
        read(f"{reader}{tmp_path / 'a.txt'}")


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_another_encoding_is_an_error_unless_named(tmp_path, encoding, line):
    path = fill(tmp_path, {"a.cha": CHAT.format("été").encode(encoding)}) / "a.cha"
    with pytest.raises(HarnessError, match=f"line {line}: not UTF-8"):
        read(path)
    assert read(f"{path}:encoding={encoding}") == ["été."]
    with pytest.raises(HarnessError, match="no such encoding"):
        read(f"{path}:encoding=hex")


def test_damaged_archives(tmp_path):
    archive = zipped(fill(tmp_path / "corpus", {"a.txt": "Hello there.\n" * 50}))
    whole = archive.read_bytes()
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"Hello.\n" * 50)[:-9])
    (tmp_path / "cut.zip").write_bytes(whole[:-30])
    archive.write_bytes(whole[:40] + bytes(4) + whole[44:])
    for path in (archive, tmp_path / "cut.zip", tmp_path / "a.txt.gz"):
        with pytest.raises(HarnessError, match="damaged or cut short"):
            read(path)


def test_a_folder_with_nothing_to_read(tmp_path):
    with pytest.raises(HarnessError, match=r"no file here .*manual\.pdf: a PDF"):
        read(fill(tmp_path, STRAYS))


def test_an_endless_line_is_refused(tmp_path):
    fill(tmp_path, {"a.txt": "Hello.\n" + "ba " * 6_000_000})
    with pytest.raises(HarnessError, match="line 2: longer than 16 MB"):
        read(tmp_path / "a.txt")


def test_files_that_unpack_without_end_are_refused(tmp_path):
    data = (b"b" * 9_999 + b"\n") * 2_000
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(data))
    for path in (tmp_path / "a.txt.gz", zipped(fill(tmp_path / "corpus", {"a.txt": data}))):
        with pytest.raises(HarnessError, match="unpacks to more than 200 times its size"):
            next(harness.read_corpus(path))


def test_a_transcript_too_large_to_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.base.opening.LARGEST_WHOLE_FILE", 20)
    with pytest.raises(HarnessError, match="the limit for this format"):
        read(fill(tmp_path, {"a.cha": CHAT.format("one")}))


def test_a_third_party_reader_reads_one_file_and_gets_zips(tmp_path):
    plugin = tmp_path / "slashes.py"
    plugin.write_text(
        """import harness
class Slashes(harness.FileCorpus):
    suffixes = (".slash",)
    def read(self, file):
        with harness.open_text(file) as text:
            return text.read().split("/")
"""
    )
    archive = zipped(fill(tmp_path / "corpus", {"a.slash": "a/b", "b.slash.gz": "c", **STRAYS}))
    assert read(archive, plugin=[plugin]) == ["a", "b", "c"]


def test_the_command_accounts_for_what_it_read(tmp_path, cli):
    fill(tmp_path / "corpus", {"a.cha": CHAT.format("où est le canard"), "README": "Cite us."})
    done = cli("corpus", "corpus")
    assert done.stdout == "où est le canard.\n"
    assert done.stderr.splitlines() == [
        "Read 1 file as chat: a.cha",
        "Left out 1 file (about the corpus): README",
        "Left out 1: said by Target_Child, not among the speakers",
        "Size: 1 sentence, 4 words, 17 characters",
        "Sentence length in words: mean 4.0, median 4, 95th percentile 4, longest 4",
    ]


def test_the_summary_of_a_sample(tmp_path):
    fill(tmp_path, {"a.txt": "One two.\n\n***\n\x1b[32mThree four.\x1b[0m\nFive six.\n"})
    assert read(tmp_path)[1] == "Three four."
    summary = harness.describe_corpus(tmp_path, words=4)
    assert (summary.available, summary.sentences, summary.words) == (3, 2, 4)
    assert summary.left_out == {"no word": 1}
    with pytest.raises(HarnessError, match="no sentence fits in --words 1"):
        read(tmp_path, words=1)


def test_a_split_with_an_empty_file_is_refused(tmp_path):
    fill(tmp_path, {"full.txt": "Hello.\n", "empty.txt": "\n"})
    files = {"training": "full.txt", "validation": "empty.txt", "test": "full.txt"}
    with pytest.raises(HarnessError, match=r"empty\.txt: no sentences"):
        harness.open_corpus({"plugin": "split", **{k: tmp_path / v for k, v in files.items()}})


@pytest.mark.parametrize(
    ("name", "format"),
    [
        *((name, ".srt") for name in ("License to Kill.srt", "Manifest.srt", "notice.txt")),
        *((name, ".txt") for name in ("Copying Beethoven.txt", "possums.txt")),
        ("info.cha", ".cha"),
    ],
)
def test_a_title_is_not_taken_for_notes_on_the_corpus(tmp_path, name, format):
    notes = dict.fromkeys(["LICENSE-MIT", "License.txt", "SHA256SUMS", "info.txt"], "Cite us.")
    notes |= {"metadata.csv": "id,text\n1,Ours.\n", "README.txt": SUBRIP.format("Example")}
    fill(tmp_path / "corpus", {name: SAMPLES[format].format("Hello"), **notes})
    assert read(tmp_path / "corpus") == ["Hello."]
    left_out = harness.describe_corpus(tmp_path / "corpus").files_left_out
    assert left_out == dict.fromkeys(notes, "about the corpus")


def test_compressed_parquet_is_refused_with_the_remedy(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"text": ["Hello."]}), table := io.BytesIO())
    fill(tmp_path, {"a.parquet.gz": table.getvalue()})
    with pytest.raises(HarnessError, match="unpack it if it is compressed"):
        read(tmp_path / "a.parquet.gz")
