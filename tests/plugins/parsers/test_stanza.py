"""The Stanza parser. Published models are played by the demo's toy, on a server of our own."""

import hashlib
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from harness_plugins.parsers import examples
from harness_plugins.parsers.stanza import Stanza
from harness_plugins.parsers.stanza.examples import labels, pieces

import harness

SENTENCES = ["the dog can't see a cat.", "look. the dogs swim! do they?", "ba " * 150 + "ba", "no"]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza") / "toy"
    scores = harness.train_parser("demo:size=20000", folder, "stanza", quick=True)
    return SimpleNamespace(folder=folder, scores=scores)


@pytest.fixture
def job(tmp_path):
    return harness.Job(folder=tmp_path, scratch=tmp_path, device="cpu")


@pytest.fixture
def copy(toy, tmp_path):
    return shutil.copytree(toy.folder, tmp_path / "copy")


def parse(folder, sentences, job):
    return list(Stanza(model=folder).ready().parse(sentences, job))


def treebank(*sentences):
    """From rows of `ID FORM UPOS HEAD RELATION`, or `RANGE FORM`, with `;` between."""
    text = ""
    for sentence in sentences:
        for row in sentence.split(";"):
            number, form, upos, head, relation = [*row.split(), *"___"][:5]
            text += "\t".join([number, form, "_", upos, "_", "_", head, relation, "_", "_"]) + "\n"
        text += "\n"
    return harness.parse_conllu(text)


def test_the_toy_parses_the_demo_with_features_and_lemmas(toy, job):
    assert toy.scores["las"] > 90
    [tree] = parse(toy.folder, ["the dogs can't see a cat."], job)
    assert [word.form for word in tree] == ["the", "dogs", "ca", "n't", "see", "a", "cat", "."]
    assert (tree[1].lemma, tree[1].head, tree[1].relation) == ("dog", 5, "nsubj")
    assert "Number=Plur" in tree[1].feats and "Number=Sing" in tree[6].feats


def test_the_last_letter_is_not_taken_for_a_full_stop(toy, job):
    tokens = Stanza(model=toy.folder).tokenize(["she can't jump", "swims. dog the"], job)
    assert list(tokens) == [["she", "ca", "n't", "jump"], ["swims", ".", "dog", "the"]]


def test_a_tree_covers_its_sentence_whatever_the_batch(toy, job, monkeypatch):
    from harness_plugins.parsers.stanza import engine

    sentences = [*SENTENCES, "", "a dog\n\nswims.", "x" * 1_500, *SENTENCES]
    trees = parse(toy.folder, sentences, job)
    for sentence, tree in zip(sentences, trees, strict=True):
        assert "".join(word.form for word in tree).replace(" ", "") == "".join(sentence.split())
        assert sum(word.head == 0 for word in tree) == bool(sentence)
    tokens = Stanza(model=toy.folder).tokenize(sentences, job)
    assert list(tokens) == [[word.form for word in tree] for tree in trees]
    monkeypatch.setattr(engine, "_CHUNK_CHARACTERS", 1)
    assert parse(toy.folder, sentences, job) == trees


def test_the_short_cut_finds_the_tree_that_stanza_would():
    from harness_plugins.parsers.stanza.decoding import best_heads
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

    rng = np.random.default_rng(0)
    for size in rng.integers(2, 12, 500):
        scores = np.log(rng.dirichlet(np.ones(size), size))
        np.fill_diagonal(scores, -np.inf)
        assert list(best_heads(scores)[1:]) == list(chuliu_edmonds_one_root(scores)[1:])


def test_a_pipeline_is_kept_until_its_files_change(copy, job):
    parser = Stanza(model=copy)
    engine = parser._engine(job)
    assert parser._engine(job) is engine
    os.utime(copy / "und/pos/trained.pt", ns=(0, 0))
    assert parser._engine(job) is not engine


@pytest.mark.parametrize("file", ["resources.json", "und/pos/trained.pt", "und/mwt/trained.pt"])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: file.write_text("not a model"),
        lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    ],
    ids=["missing", "text", "cut short"],
)
def test_a_broken_folder_is_named_in_one_line(copy, job, file, damage):
    damage(copy / file)
    with pytest.raises(harness.HarnessError, match="not a Stanza model") as caught:
        parse(copy, ["a dog."], job)
    assert str(caught.value).startswith(str(copy)) and "\n" not in str(caught.value)


@pytest.mark.parametrize("processor", ["tokenize", "mwt", "pos", "lemma", "depparse"])
def test_a_model_file_cannot_run_code(copy, job, processor):
    import torch

    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(copy / "sprung"),)

    torch.save({"config": Trap()}, copy / "und" / processor / "trained.pt")
    with pytest.raises(harness.HarnessError, match="other than weights"):
        parse(copy, ["a dog."], job)
    assert not (copy / "sprung").exists()


def test_an_absent_language_or_device_names_those_present(toy, job):
    with pytest.raises(harness.HarnessError, match="Give language=und"):
        Stanza(model=toy.folder, language="fr").ready()
    job.device = "cuda:99"
    with pytest.raises(harness.HarnessError, match=r"no device cuda:99.*cpu"):
        parse(toy.folder, ["a dog."], job)


def test_a_bare_treebank_trains_repeatably_and_reports_progress(job, tmp_path, monkeypatch):
    """It has no text, lemmas, features or multi-word tokens."""
    import torch
    from harness_plugins.parsers.stanza import training

    monkeypatch.setattr(training, "_TOY_PASSES", 1)
    trees = treebank(*["1 кот NOUN 2 nsubj; 2 спит VERB 0 root; 3 . PUNCT 2 punct"] * 12)
    shares = []
    job.progress = lambda done, total: shares.append(done / total)
    for name in ("first", "second"):
        shares.clear()
        Stanza().train(trees, tmp_path / name, job, quick=True)
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] == 1
    for processor in ("tokenize", "pos", "depparse"):
        first, second = (
            torch.load(tmp_path / name / "und" / processor / "trained.pt")["model"]
            for name in ("first", "second")
        )
        assert all(torch.equal(first[name], second[name]) for name in first)
    assert parse(tmp_path / "first", ["кот спит."], job) == [
        [
            ("кот", "NOUN", 2, "nsubj", "кот", "_"),
            ("спит", "VERB", 0, "root", "спит", "_"),
            (".", "PUNCT", 2, "punct", ".", "_"),
        ]
    ]


def test_examples_label_tokens_and_add_what_the_treebank_lacks():
    rows = "1 Va VERB 0 root; 2-3 au; 2 à ADP 4 case; 3 le DET 4 det; 4 lit NOUN 1 obl"
    trees = treebank(*[rows] * 200, "1 il PRON 2 nsubj; 2 va VERB 0 root")
    random.seed(0)
    found = {examples.written(each): each for each in examples.examples(trees)}
    assert labels(found["Va au lit"]) == "010030002"
    assert [word.head for word in examples.words_of(found["va au, lit"])] == [0, 5, 5, 3, 1]
    assert list(map(examples.written, pieces(found["Va au lit"], 5))) == ["Va au", "lit"]


def test_an_untagged_tree_is_refused(job, tmp_path):
    with pytest.raises(harness.HarnessError, match="'hello' lacks a part of speech"):
        Stanza().train(treebank("1 hello _ 0 root"), tmp_path / "model", job, quick=True)


def use_server(monkeypatch, port):
    monkeypatch.setenv("STANZA_RESOURCES_URL", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("STANZA_RESOURCES_VERSION", "test")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("STANZA_MODEL_URL", raising=False)


@pytest.fixture
def publisher(toy, tmp_path, monkeypatch, empty_cache):
    """Serves the toy as the English model, in Stanza's layout, and records what is asked for."""
    site, asked = tmp_path / "site", []
    shutil.copytree(toy.folder / "und", site / "en")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        entry = json.loads((toy.folder / "resources.json").read_text())["und"]
        for file in site.glob("en/*/*.pt"):
            entry[file.parent.name][file.stem]["md5"] = hashlib.md5(file.read_bytes()).hexdigest()
        url = f"http://127.0.0.1:{server.server_port}/{{lang}}/{{filename}}"
        index = {"url": url, "en": entry, "english": {"alias": "en"}}
        (site / "resources_test.json").write_text(json.dumps(index))
        use_server(monkeypatch, server.server_port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(site=site, asked=asked)
        server.shutdown()


def test_a_published_model_is_checked_and_downloaded_once(publisher, cli):
    (cli.folder / "text.txt").write_text("the dogs can't see a cat.\n")
    command = ("parse", "text.txt", "--parser", "stanza", "-o", "trees.conllu")
    file = publisher.site / "en/depparse/trained.pt"
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    assert "arrived damaged" in cli.error(*command)
    file.write_bytes(whole)
    publisher.asked.clear()
    cli(*command)
    assert "\tn't\t" in (cli.folder / "trees.conllu").read_text()
    assert publisher.asked == ["/en/depparse/trained.pt"]

    rerun = (
        "import sys, harness; harness.parse('text.txt', 'stanza:language=English');"
        "assert not {'torch', 'stanza'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", rerun], cwd=cli.folder, check=True)
    assert "published default model for the language en" in Stanza().ready().methods()
    with pytest.raises(harness.HarnessError, match=r"klingon.*these languages: en\."):
        Stanza(language="klingon").ready()
    assert len(publisher.asked) == 1


def test_offline_the_error_says_how_to_pass_a_model(cli, monkeypatch, empty_cache):
    (cli.folder / "text.txt").write_text("le chat dort.\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use_server(monkeypatch, deaf.getsockname()[1])
        error = cli.error("parse", "text.txt", "--parser", "stanza:language=fr", "-o", "x.conllu")
    assert "no connection" in error and "stanza:model=FOLDER" in error
