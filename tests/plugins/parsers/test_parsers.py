"""What every parser must get right, and UDPipe's downloads."""

import hashlib
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness_plugins.parsers.udpipe import published
from support.commands import TOYS, Command
from support.models import built_in
from support.reference import treebank

import harness
from harness import testing
from harness.helpers.text import write_sentences
from harness.pipeline.parser_training import accuracy

both = pytest.mark.parametrize("name", ["udpipe", "stanza"])
ENGLISH = "english-ewt-ud-2.5-191206.udpipe"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Gives a parser's toy model, and what `train-parser` printed."""
    cli, printed = Command(tmp_path_factory.mktemp("parsers")), {}

    def model(name):
        if name not in printed:
            flags = ("--parser", name, "--quick", "-o", name)
            printed[name] = cli("train-parser", "demo:size=12000", *flags).stdout
        return cli.folder / name, printed[name]

    return model


@both
def test_train_parser_reports_its_accuracy(trained, name):
    scores = dict(re.findall(r"(UPOS|LAS) ([\d.]+)", trained(name)[1]))
    assert 70 < float(scores["LAS"]) <= 100
    assert 85 < float(scores["UPOS"]) <= 100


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


@both
def test_the_contract_is_kept(trained, name):
    testing.check_parser(built_in("parser", f"{name}:model={trained(name)[0]}"))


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


@both
def test_awkward_lines_stay_in_step(trained, name):
    trees = harness.parse(Awkward, f"{name}:model={trained(name)[0]}", jobs=1)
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


@both
@pytest.mark.parametrize("tokenize", [False, True])
def test_input_and_babble_get_the_same_words(trained, tmp_path, name, tokenize):
    parser, model = f"{name}:model={trained(name)[0]}", testing.ToyModel(stages=1)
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


@both
def test_a_model_changed_under_its_name_is_checked_again(trained, cli, tmp_path, name):
    source, model = trained(name)[0], tmp_path / "my.model"
    (shutil.copytree if source.is_dir() else shutil.copy)(source, model)
    flags = ("run", "--plugin", TOYS, "--corpus", "quick-corpus", "--model", "quick-model")
    cli(*flags, "--parser", f"{name}:model=my.model", "--dry-run")
    for file in [model, *model.rglob("*")]:
        if file.is_file():
            file.write_text("not a model")
    assert "my.model" in cli.error(*flags, "--parser", f"{name}:model=my.model")
    assert not (tmp_path / "runs").exists()


def test_parse_writes_conllu_that_reads_back(trained, cli, tmp_path):
    sentences = ["don't eat the ball!", "where's Mommy's cup?", "don't eat the ball!"]
    write_sentences(tmp_path / "a.txt", sentences)
    cli("parse", "a.txt", "--parser", f"udpipe:model={trained('udpipe')[0]}", "-o", "a.conllu.gz")
    assert cli("corpus", "a.conllu.gz").stdout.splitlines() == sentences
    assert "[the ball]\t2\t" in cli("catenae", "a.conllu.gz", "--top", "all").stdout
    assert "is the input" in cli.error("parse", "a.txt", "-o", "a.txt")


@pytest.fixture
def hosts(trained, tmp_path, monkeypatch, empty_cache):
    """Two local folders in place of the publisher and its mirror, and the paths requested."""
    requests, content = [], trained("udpipe")[0].read_bytes()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    for host in ("one", "two"):
        (tmp_path / host).mkdir()
        for name in (ENGLISH, "french-gsd-ud-2.5-191206.udpipe"):
            (tmp_path / host / name).write_bytes(content)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sources = [f"http://127.0.0.1:{server.server_port}/{host}" for host in ("one", "two")]
        monkeypatch.setattr(published, "SOURCES", sources)
        monkeypatch.setitem(published.CHECKSUMS, "english-ewt", hashlib.sha256(content).hexdigest())
        yield requests
        server.shutdown()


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


def test_a_model_with_no_known_checksum_needs_two_sources_that_agree(hosts, tmp_path):
    model = built_in("parser", "udpipe:language=fr").ready().model
    assert model.name.startswith("french-gsd")
    assert len(hosts) == 2
    shutil.rmtree(model.parent)
    (tmp_path / "two" / model.name).write_text("something else")
    with pytest.raises(harness.HarnessError, match="checksum is wrong"):
        built_in("parser", "udpipe:language=French").ready()
    assert not model.exists()


def test_offline_the_error_says_where_to_get_a_model_and_the_demos_is_not_used(cli, tmp_path):
    write_sentences(tmp_path / "a.txt", testing.ToyCorpus().sentences())
    parser = ("--parser", "udpipe:mirror=http://127.0.0.1:1")
    for command in (("run", "--corpus", "demo", "--corpus", "a.txt"), ("compare", "demo", "a.txt")):
        message = cli.error(*command, *parser)
        assert "hdl.handle.net/11234/1-3131" in message
        assert "udpipe:model=FILE" in message


def test_french_does_not_get_english_trees_unasked(hosts, tmp_path):
    lines = ["tu veux encore un peu de gâteau?", "regarde le petit chien qui court dans le jardin."]
    write_sentences(tmp_path / "fr.txt", lines * 100)
    for call in (
        partial(harness.dry_run, corpus=tmp_path / "fr.txt"),
        partial(harness.parse, tmp_path / "fr.txt"),
    ):
        with pytest.raises(harness.HarnessError, match="udpipe:language=fr"):
            call()
    assert len(harness.parse(tmp_path / "fr.txt", "udpipe:language=en")) == 200
    with pytest.raises(harness.HarnessError, match="udpipe:language=fr"):
        harness.parse(tmp_path / "fr.txt", f"udpipe:sha256={'0' * 64}")  # the download fails too
