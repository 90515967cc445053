"""The Stanza parser. Published models are played by the demo's toy, on a server of our own."""

import hashlib
import json
import os
import random
import shutil
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from types import SimpleNamespace

import numpy as np
import pytest
from harness_plugins.parsers import examples
from harness_plugins.parsers.stanza import Stanza
from harness_plugins.parsers.stanza.examples import labels, pieces
from support.serving import serving_files

import harness
from harness import testing

SENTENCES = ["the dog can't see a cat.", "look. the dogs swim! do they?", "ba " * 150 + "ba", "no"]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("stanza")
    job = harness.Job(folder=scratch, scratch=scratch, device="cpu")
    Stanza().train(harness.open_corpus("demo:size=6000").trees(), scratch / "toy", job, quick=True)
    return scratch / "toy"


@pytest.fixture
def job(tmp_path):
    return harness.Job(folder=tmp_path, scratch=tmp_path, device="cpu")


@pytest.fixture
def copy(toy, tmp_path):
    return shutil.copytree(toy, tmp_path / "copy")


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
    gold = harness.open_corpus("demo:size=8000").trees()
    unseen = gold.take(range(len(gold) - 200, len(gold)))
    found = [[word.head for word in tree] for tree in parse(toy, unseen.texts, job)]
    assert np.mean([a == b for a, b in zip(found, unseen.split("head"), strict=True)]) > 0.7
    [tree] = parse(toy, ["the dogs can't see a cat."], job)
    assert [word.form for word in tree] == ["the", "dogs", "ca", "n't", "see", "a", "cat", "."]
    assert (tree[1].lemma, tree[1].head, tree[1].relation) == ("dog", 5, "nsubj")
    assert "Number=Plur" in tree[1].feats and "Number=Sing" in tree[6].feats


def test_the_contract_is_kept(toy):
    testing.check_parser(Stanza(model=toy))


def test_the_last_letter_is_not_taken_for_a_full_stop(toy, job):
    tokens = Stanza(model=toy).tokenize(["she can't jump", "swims. dog the"], job)
    assert list(tokens) == [["she", "ca", "n't", "jump"], ["swims", ".", "dog", "the"]]


def test_a_tree_covers_its_sentence_whatever_the_batch(toy, job, monkeypatch):
    from harness_plugins.parsers.stanza import engine

    sentences = [
        *SENTENCES,
        "",
        "a dog\n\nswims.",
        "x" * 1_500,
        "a cat\rsits\u2028here.",
        *SENTENCES,
    ]
    trees = parse(toy, sentences, job)
    for sentence, tree in zip(sentences, trees, strict=True):
        assert "".join(word.form for word in tree).replace(" ", "") == "".join(sentence.split())
        assert sum(word.head == 0 for word in tree) == bool(sentence)
    tokens = Stanza(model=toy).tokenize(sentences, job)
    assert list(tokens) == [[word.form for word in tree] for tree in trees]
    monkeypatch.setattr(engine, "_CHUNK_CHARACTERS", 1)
    assert parse(toy, sentences, job) == trees


def test_the_short_cut_finds_the_tree_that_stanza_would():
    from harness_plugins.parsers.stanza.decoding import best_heads
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

    rng = np.random.default_rng(0)
    for size in rng.integers(2, 12, 500):
        scores = np.log(rng.dirichlet(np.ones(size), size))
        np.fill_diagonal(scores, -np.inf)
        expected = chuliu_edmonds_one_root(scores)
        assert list(best_heads(chuliu_edmonds_one_root, scores)[1:]) == list(expected[1:])


@pytest.mark.parametrize("change", [None, "absent", "other arguments", "other answers"])
def test_short_cuts_are_taken_only_in_a_stanza_that_they_fit(monkeypatch, change):
    from harness_plugins.parsers.stanza.decoding import short_cuts
    from stanza.models.depparse import model

    name, search = "resolve_head_constraint_violations", model.chuliu_edmonds_one_root
    repair = getattr(model, name)

    def counting_from_one(scores, label_log_probs, tree, vocab, max_iterations=5):
        heads, relations = repair(scores, label_log_probs, tree, vocab)
        return heads, [each + 1 for each in relations]

    if change == "absent":
        monkeypatch.delattr(model, name)
    elif change == "other arguments":
        monkeypatch.setattr(model, name, lambda tree, scores: tree)
    elif change == "other answers":
        monkeypatch.setattr(model, name, counting_from_one)
    with short_cuts():
        assert (model.chuliu_edmonds_one_root is search) == bool(change)
    assert model.chuliu_edmonds_one_root is search


def test_a_stanza_whose_trainers_have_changed_names_the_version_to_install(job, monkeypatch):
    monkeypatch.delattr("stanza.models.tokenizer.DEFAULT_FEAT_FUNCS")
    with pytest.raises(harness.HarnessError, match=r"DEFAULT_FEAT_FUNCS.*pip install 'stanza=="):
        Stanza().train(treebank("1 go VERB 0 root"), job.folder / "model", job, quick=True)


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


def test_a_torch_that_cannot_read_stanzas_format_is_named(copy, job, monkeypatch):
    def refuse(*arguments, **options):  # as torch 2.16 does
        raise UnpicklingError("Cannot use it with a checkpoint that is not in the zipfile format")

    monkeypatch.setattr("torch.load", refuse)
    with pytest.raises(harness.HarnessError, match=r"pip install 'torch<2\.16'"):
        parse(copy, ["a dog."], job)


def test_an_absent_language_or_device_names_those_present(toy, job):
    with pytest.raises(harness.HarnessError, match="Give language=und"):
        Stanza(model=toy, language="fr").ready()
    job.device = "cuda:99"
    with pytest.raises(harness.HarnessError, match=r"no device cuda:99.*cpu"):
        parse(toy, ["a dog."], job)


def test_a_bare_treebank_trains_repeatably_and_reports_progress(job, tmp_path, monkeypatch):
    """It has no text, lemmas, features or multi-word tokens."""
    import torch
    from harness_plugins.parsers.stanza import training

    monkeypatch.setattr(training, "_TOY_PASSES", 1)
    monkeypatch.setattr(training, "_MOST_SPELLING_STEPS_A_PASS", 30)
    monkeypatch.setattr(training, "_FEWEST_STEPS_A_PASS", 20)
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


def use_server(monkeypatch, url):
    """Stanza reads STANZA_RESOURCES_URL when it is imported, which is too early here."""
    from stanza.resources import common

    ours = partial(common.download_resources_json, resources_url=url, resources_version="test")
    monkeypatch.setattr(common, "download_resources_json", ours)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def publisher(toy, tmp_path, monkeypatch, empty_cache):
    """Serves the toy under three languages' names, with an index laid out as Stanza's is."""
    site = tmp_path / "site"
    entry = json.loads((toy / "resources.json").read_bytes())["und"]
    for file in toy.glob("und/*/*.pt"):
        entry[file.parent.name][file.stem]["md5"] = hashlib.md5(file.read_bytes()).hexdigest()
    without_lemmas = {name: value for name, value in entry.items() if name != "lemma"}
    without_lemmas["packages"] = {"default": entry["packages"]["default"] | {"lemma": "identity"}}
    index = {"en": entry, "zh-hans": entry, "vi": without_lemmas}
    for code in index:
        shutil.copytree(toy / "und", site / code)
    for name, code in {"english": "en", "zh": "zh-hans", "simplified_chinese": "zh-hans"}.items():
        index[name] = {"alias": code}
    with serving_files(site) as (url, asked):
        index["url"] = f"{url}/{{lang}}/{{filename}}"
        (site / "resources_test.json").write_text(json.dumps(index), encoding="utf-8")
        use_server(monkeypatch, url)
        yield SimpleNamespace(site=site, url=url, asked=asked)


def test_a_published_model_is_checked_and_downloaded_once(publisher, job):
    file = publisher.site / "en/depparse/trained.pt"
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    with pytest.raises(harness.HarnessError, match="arrived damaged"):
        Stanza().ready()
    file.write_bytes(whole)
    publisher.asked.clear()
    parser = Stanza().ready()
    assert list(parser.tokenize(["she can't jump"], job)) == [["she", "ca", "n't", "jump"]]

    again = (
        "import sys; from harness_plugins.parsers.stanza import Stanza;"
        "Stanza(language='English').ready(); assert not {'torch', 'stanza'} & set(sys.modules)"
    )
    no_other_host = {**os.environ, "STANZA_RESOURCES_URL": publisher.url}
    subprocess.run([sys.executable, "-c", again], env=no_other_host, check=True)
    with pytest.raises(harness.HarnessError, match=r"klingon.*these languages: en, vi, zh-hans\."):
        Stanza(language="klingon").ready()
    assert publisher.asked == ["/en/depparse/trained.pt"]


def test_the_methods_tell_a_published_model_from_a_users_own(publisher, empty_cache, tmp_path):
    parser = Stanza().ready()
    own = Stanza(model=shutil.copytree(parser.model, tmp_path / "published")).ready()
    for lock in empty_cache.rglob("*.lock"):
        lock.unlink()  # as Windows does when a lock is released
    assert "published default model for the language en" in parser.methods()
    assert "published default model" not in own.methods()


def test_a_language_whose_lemmas_are_its_forms_is_downloaded(publisher, job):
    [tree] = Stanza(language="vi").ready().parse(["the dogs swim."], job)
    assert [word.lemma for word in tree] == ["the", "dogs", "swim", "."]


@pytest.mark.parametrize("name", ["chinese", "Mandarin", "zh", "Simplified Chinese", "zh-Hans"])
def test_chinese_is_known_by_its_names(publisher, name):
    assert Stanza(language=name).ready().language == "zh-hans"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda index: None, "the server answered 404"),
        (lambda index: "<html>Log in</html>", "a file arrived damaged"),
        (lambda index: '{"message": "Log in"}', "a file arrived damaged"),
        (lambda index: index.replace('"md5"', '"sum"'), "ValueError: Cannot find the following"),
    ],
)
def test_a_failed_download_gives_its_true_cause(publisher, spoil, cause):
    file = publisher.site / "resources_test.json"
    spoilt = spoil(file.read_text(encoding="utf-8"))
    file.unlink()
    if spoilt:
        file.write_text(spoilt, encoding="utf-8")
    with pytest.raises(harness.HarnessError, match=rf"\({cause}"):
        Stanza().ready()


def test_offline_the_error_says_how_to_pass_a_model(monkeypatch, empty_cache):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use_server(monkeypatch, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(harness.HarnessError, match=r"no connection.*stanza:model=FOLDER"):
            Stanza(language="fr").ready()
