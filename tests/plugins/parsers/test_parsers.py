"""The UDPipe parser and its downloads, and the core's handling of any parser."""

import hashlib
import re
import shutil
import socket
from functools import partial

import pytest
from harness_plugins.parsers.udpipe import published
from support.models import built_in
from support.reference import treebank
from support.released import unpack
from support.serving import serving_files

import harness
from harness import testing
from harness.helpers.text import write_sentences
from harness.pipeline.parser_training import accuracy

pytestmark = pytest.mark.usefixtures("blank_figures")

ENGLISH = "english-ewt-ud-2.5-191206.udpipe"
FRENCH = "french-gsd-ud-2.5-191206.udpipe"


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("parsers")) / "toy.udpipe"


def test_train_parser_writes_a_model_and_reports_its_accuracy(cli):
    printed = cli("train-parser", "demo:size=1000", "--quick", "-o", "toy.udpipe").stdout
    scores = dict(re.findall(r"(UPOS|LAS) ([\d.]+)", printed))
    assert 70 < float(scores["LAS"]) <= 100
    assert 85 < float(scores["UPOS"]) <= 100
    testing.check_parser(built_in("parser", f"udpipe:model={cli.folder / 'toy.udpipe'}"))


def test_accuracy_aligns_words_that_were_tokenized_differently():
    gold = [
        ("ice", "NOUN", 2, "compound"),
        ("cream", "NOUN", 4, "obj"),
        ("I", "PRON", 4, "nsubj"),
        ("like", "VERB", 0, "root"),
    ]
    ours = [("icecream", "NOUN", 3, "obj"), ("I", "PRON", 3, "obj"), ("like", "NOUN", 0, "root:x")]
    scores = accuracy(treebank([ours]), treebank([gold]))
    assert scores == pytest.approx({"upos": 200 / 7, "uas": 400 / 7, "las": 200 / 7, "words": 4})


class Awkward(harness.Corpus):
    def sentences(self):
        return [
            "a dog\u2028runs.",
            "a cat\rsits.",
            "a\0ball.",
            "",
            "ba " * 2000,
            "look. it's a dog! see?",
        ]


def test_awkward_lines_stay_in_step(toy):
    trees = harness.parse(Awkward, f"udpipe:model={toy}", jobs=1)
    expected = ["adogruns.", "acatsits.", "aball.", "ba" * 2000, "look.it'sadog!see?"]
    assert ["".join(forms) for forms in trees.split("form")] == expected
    assert trees.parsed.tolist() == [True, True, True, False, True]
    constructicon = harness.Constructicon(trees)
    assert constructicon.look_up(["[ba ba]"]).frequency[0] == 0
    assert constructicon.forest.share_counted < 0.01


class Contracting(testing.ToyCorpus):
    def sentences(self):
        return [f"she can't jump {number}." for number in range(40)]


class Words(harness.Metric):
    needs = ("treebank",)

    def measure(self, sample, input):
        ours, theirs = (
            {tuple(f[:4]) for f in each.treebank.split("form")} for each in (sample, input)
        )
        return {"same": ours == theirs == {("she", "ca", "n't", "jump")}}


@pytest.mark.parametrize("tokenize", [False, True])
def test_input_and_babble_get_the_same_words(toy, tmp_path, tokenize):
    parser, model = f"udpipe:model={toy}", testing.ToyModel(stages=1)
    run = harness.run(
        corpus=Contracting,
        model=model,
        parser=parser,
        metric=Words,
        tokenize=tokenize,
        out=tmp_path,
        jobs=1,
    )
    assert [row["value"] for row in run.rows if row["measure"] == "same" and row["stage"]] == [1]


def test_a_model_changed_under_its_name_is_checked_again(toy, tmp_path):
    model = shutil.copy(toy, tmp_path / "my.model")
    study = {"corpus": testing.ToyCorpus, "model": testing.ToyModel, "metric": Words, "jobs": 1}
    harness.dry_run(parser=f"udpipe:model={model}", **study)
    model.write_bytes(b"not a model")
    with pytest.raises(harness.HarnessError, match=r"my\.model: not a UDPipe model"):
        harness.run(parser=f"udpipe:model={model}", out=tmp_path / "run", **study)
    assert not (tmp_path / "run").exists()


def test_parse_writes_conllu_that_reads_back(toy, cli, tmp_path):
    sentences = ["don't eat the ball!", "where's Mommy's cup?", "don't eat the ball!"]
    write_sentences(tmp_path / "a.txt", sentences)
    cli("parse", "a.txt", "--parser", f"udpipe:model={toy}", "-o", "a.conllu.gz")
    assert list(harness.read_corpus(tmp_path / "a.conllu.gz")) == sentences
    counted = harness.Constructicon(harness.read_conllu(tmp_path / "a.conllu.gz"))
    assert counted.look_up(["[the ball]"]).frequency.tolist() == [2]
    assert "is the input" in cli.error("parse", "a.txt", "-o", "a.txt")


@pytest.fixture
def hosts(toy, tmp_path, monkeypatch, empty_cache):
    """Two local folders in place of the publisher and its mirror, and the paths requested."""
    content = toy.read_bytes()
    for host in ("one", "two"):
        (tmp_path / host).mkdir()
        for name in (ENGLISH, FRENCH):
            (tmp_path / host / name).write_bytes(content)
    with serving_files(tmp_path) as (url, asked):
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(published, "SOURCES", [f"{url}/one", f"{url}/two"])
        monkeypatch.setitem(published.CHECKSUMS, "english-ewt", hashlib.sha256(content).hexdigest())
        yield asked


def test_english_is_the_default_and_is_downloaded_once(hosts, caplog):
    with caplog.at_level("INFO", "harness"):
        for _ in range(2):
            assert len(harness.parse(testing.ToyCorpus(size=5), jobs=1)) == 5
    assert hosts == [f"/one/{ENGLISH}"]
    assert caplog.text.count("CC BY-NC-SA") == 1


def test_a_wrong_checksum_is_refused(hosts, tmp_path):
    (tmp_path / "one" / ENGLISH).write_text("a login page")
    assert built_in("parser", "udpipe").ready().model.stat().st_size > 10_000
    with pytest.raises(harness.HarnessError, match="checksum is wrong"):
        built_in("parser", f"udpipe:sha256={'0' * 64}").ready()


def test_a_mistyped_checksum_does_not_cost_the_downloaded_model(hosts):
    model = built_in("parser", "udpipe").ready().model
    with pytest.raises(harness.HarnessError, match="checksum is wrong"):
        built_in("parser", f"udpipe:sha256={'0' * 64}").ready()
    hosts.clear()
    assert built_in("parser", "udpipe").ready().model == model
    assert not hosts


def spoil(file, how):
    if how == "absent":
        file.unlink()
    else:
        file.write_bytes(b"<html>Log in</html>" if how == "a web page" else file.read_bytes()[:-99])


@pytest.mark.parametrize("host", ["one", "two"])
@pytest.mark.parametrize("how", ["absent", "a web page", "cut short"])
def test_one_good_source_is_enough(hosts, toy, tmp_path, host, how):
    spoil(tmp_path / host / FRENCH, how)
    model = built_in("parser", "udpipe:language=fr").ready().model
    assert model.read_bytes() == toy.read_bytes()


def test_a_mirror_alone_is_enough(hosts):
    built_in("parser", f"udpipe:language=French,mirror={published.SOURCES[1]}").ready()
    assert hosts == [f"/two/{FRENCH}"]


def test_with_no_good_source_each_fault_is_named_and_nothing_is_kept(hosts, tmp_path, empty_cache):
    spoil(tmp_path / "one" / FRENCH, "absent")
    spoil(tmp_path / "two" / FRENCH, "a web page")
    with pytest.raises(harness.HarnessError, match=r"answered 404; .* not a UDPipe model"):
        built_in("parser", "udpipe:language=fr").ready()
    assert not list(empty_cache.rglob("*.udpipe"))


def test_the_first_download_pins_the_checksum(hosts, toy, tmp_path):
    french = built_in("parser", "udpipe:language=fr")
    model, whole = french.ready().model, toy.read_bytes()
    (tmp_path / "one" / FRENCH).write_bytes(whole + b"\0")  # it would load
    spoil(model, "cut short")
    assert french.ready().model.read_bytes() == whole
    assert hosts == [f"/one/{FRENCH}", f"/one/{FRENCH}", f"/two/{FRENCH}"]


def test_offline_the_error_says_where_to_get_a_model_and_the_demos_is_not_used(
    tmp_path, empty_cache, monkeypatch
):
    write_sentences(tmp_path / "a.txt", testing.ToyCorpus().sentences())
    corpora = ["demo:size=2000", tmp_path / "a.txt"]
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        parser = f"udpipe:mirror=http://127.0.0.1:{deaf.getsockname()[1]}"
        words = r"no connection.*hdl.handle.net/11234/1-3131.*udpipe:model=FILE"
        with pytest.raises(harness.HarnessError, match=words):
            harness.dry_run(corpus=corpora, parser=parser, jobs=1)
        with pytest.raises(harness.HarnessError, match=words):
            harness.compare(*corpora, parser, jobs=1)


def test_french_does_not_get_english_trees_unasked(hosts, tmp_path):
    lines = ["tu veux encore un peu de gâteau?", "regarde le petit chien qui court dans le jardin."]
    write_sentences(tmp_path / "fr.txt", lines * 100)
    for call in (
        partial(harness.dry_run, corpus=tmp_path / "fr.txt"),
        partial(harness.parse, tmp_path / "fr.txt"),
    ):
        with pytest.raises(harness.HarnessError, match="udpipe:language=fr"):
            call()
    assert len(harness.parse(tmp_path / "fr.txt", "udpipe:language=en", jobs=1)) == 200
    with pytest.raises(harness.HarnessError, match="udpipe:language=fr"):
        harness.parse(tmp_path / "fr.txt", f"udpipe:sha256={'0' * 64}")  # the download fails too
