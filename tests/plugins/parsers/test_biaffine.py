"""The biaffine parser. Universal Dependencies is played by a server of our own."""

import itertools
import json
import random
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from harness_plugins.parsers.biaffine import Biaffine, engine, training
from harness_plugins.parsers.biaffine.trees import best_heads
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support.serving import serving_files

import harness
from harness import testing
from harness.helpers.text import clean

FRENCH = (
    "1 Il PRON 2 nsubj; 2 va VERB 0 root; 3-4 au; 3 à ADP 5 case; 4 le DET 5 det; "
    "5 lit NOUN 2 obl; 6 . PUNCT 2 punct",
    "1 Il PRON 2 nsubj; 2 parle VERB 0 root; 3-4 des; 3 de ADP 5 case; 4 les DET 5 det; "
    "5 chats NOUN 2 obl; 6 . PUNCT 2 punct",
    "1 Il PRON 2 nsubj; 2 voit VERB 0 root; 3 des DET 4 det; 4 chats NOUN 2 obj; 5 . PUNCT 2 punct",
)


def conllu(sentence, text=None):
    """From rows of `ID FORM UPOS HEAD RELATION [LEMMA FEATS]`, or `RANGE FORM`, `;` between."""
    lines = [f"# text = {text}"] if text else []
    for row in sentence.split(";"):
        number, form, upos, head, relation, lemma, feats = [*row.split(), *"_____"][:7]
        lines.append("\t".join([number, form, lemma, upos, "_", feats, head, relation, "_", "_"]))
    return "\n".join(lines) + "\n\n"


def job_in(folder, **more):
    return harness.Job(folder=folder, scratch=folder, device="cpu", **more)


def trained(text, folder, **more):
    trees, job = harness.parse_conllu(text), job_in(folder, **more)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "_FEWEST_BATCHES", 10)  # enough for a few sentences
        Biaffine().train(trees, folder / "model", job, quick=True)
    return Biaffine(model=folder / "model")


def parse(parser, *sentences):
    return harness.parse_conllu("\n\n".join(parser.parse(sentences, job_in(parser.model.parent))))


def words(parser, sentence):
    return next(iter(parser.tokenize([sentence], job_in(parser.model.parent))))


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    Biaffine().train(
        harness.open_corpus("demo:size=8000").trees(), folder / "toy", job_in(folder), True
    )
    return Biaffine(model=folder / "toy")


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    return trained("".join(map(conllu, FRENCH)) * 20, tmp_path_factory.mktemp("french"))


def test_it_keeps_the_contract(toy):
    testing.check_parser(toy)


@pytest.mark.parametrize("text", ["The dogs can't see a cat.", "the dogs can't see a cat"])
def test_the_toy_gives_trees_lemmas_and_features(toy, text):
    tree = parse(toy, text)
    assert tree.words["form"].to_pylist()[1:6] == ["dogs", "ca", "n't", "see", "a"]
    assert tree.words["head"].to_pylist()[:7] == [2, 5, 5, 5, 0, 7, 5]
    dogs = tree.words.to_pylist()[1]
    assert [dogs[name] for name in ("lemma", "upos", "relation")] == ["dog", "NOUN", "nsubj"]
    assert "Number=Plur" in dogs["feats"]
    assert tree.words["multiword"].to_pylist()[2] == "4\tcan't\t_"


def test_an_unknown_word_stays_whole_and_gets_a_lemma(toy):
    word = parse(toy, "the wugs can see a cat.").words.to_pylist()[1]
    assert (word["form"], word["lemma"], word["upos"]) == ("wugs", "wug", "NOUN")


def test_text_that_is_tokenized_already_keeps_its_words(toy):
    assert words(toy, "the dog ca n't swim .") == ["the", "dog", "ca", "n't", "swim", "."]


def gibberish(rng):
    pieces = ["the", "dog", "can't", " ", " ", " ", ".", "_", "#", "\t", "\n", "İ", "\u0301", "我"]
    pieces += [chr(rng.randrange(limit)) for limit in (0x80, 0x800, 0x3100, 0x20000)]
    return "".join(rng.choices(pieces, k=rng.randrange(30)))


def test_any_text_gets_one_tree_of_its_own_characters(toy):
    rng = random.Random(0)
    sentences = ["", *(gibberish(rng) for _ in range(40))]
    job = job_in(toy.model.parent)
    together = list(toy.parse(sentences, job))
    assert together == [next(iter(toy.parse([each], job))) for each in sentences]
    for sentence, rows in zip(sentences, together, strict=True):
        if not clean(sentence):
            assert rows is None
            continue
        tree = harness.parse_conllu(rows).words.to_pylist()  # it refuses a cycle
        assert "".join(word["form"] for word in tree) == clean(sentence).replace(" ", "")
        assert [word["relation"] for word in tree if not word["head"]] == ["root"]
        assert [word["head"] for word in tree if word["relation"] == "root"] == [0]


def test_chunks_and_batches_change_no_tree(toy, monkeypatch):
    sentences = [*harness.read_corpus("demo:size=500"), "ba " * 600 + "ba", ""]
    whole = list(toy.parse(sentences, job_in(toy.model.parent)))
    monkeypatch.setattr(engine, "_CHUNK_CHARACTERS", 500)
    monkeypatch.setattr(engine, "_BATCH_WORDS", 12)
    assert list(toy.parse(sentences, job_in(toy.model.parent))) == whole


def is_tree(heads):
    roots = {word for word, head in enumerate(heads) if word == head}
    reached = set(range(len(heads)))
    for _ in heads:
        reached = {heads[word] for word in reached}
    return len(roots) == 1 and reached == roots


@pytest.mark.parametrize("length", range(1, 6))
def test_the_tree_is_the_best_of_all_with_one_root(length):
    every = np.array(list(filter(is_tree, itertools.product(range(length), repeat=length))))
    assert len(every) == length ** (length - 1)  # Cayley's formula
    scores = np.random.default_rng(0).integers(-9, 9, (200, length, length)).astype(np.float32)
    places = np.arange(length)
    for arcs, heads in zip(scores, best_heads(scores), strict=True):
        assert is_tree(heads)
        assert arcs[places, heads].sum() == arcs[places, every].sum(axis=1).max()


def test_a_contraction_is_split_where_its_neighbours_call_for_it(french):
    assert words(french, "il parle des chats.") == ["il", "parle", "de", "les", "chats", "."]
    assert words(french, "il voit des chats.") == ["il", "voit", "des", "chats", "."]
    tree = parse(french, "il va au lit.")
    assert tree.words["head"].to_pylist() == [2, 0, 5, 5, 2, 2]
    assert tree.words["multiword"].to_pylist()[2] == "4\tau\t_"
    assert tree.words["misc"].to_pylist()[4] == "SpaceAfter=No"


def test_a_treebank_without_lemmas_or_features_gives_none(french):
    tree = parse(french, "il voit des chiens.")
    assert tree.column("lemma").values == tree.column("feats").values == ["_"]


def test_features_are_learnt_from_the_trees_that_have_them(tmp_path):
    bare = conllu("1 dogs NOUN 2 nsubj; 2 bark VERB 0 root")
    full = conllu("1 dogs NOUN 2 nsubj dog Number=Plur; 2 bark VERB 0 root bark Tense=Pres")
    tree = parse(trained(bare * 16 + full * 4, tmp_path), "dogs bark")
    assert tree.words["feats"].to_pylist() == ["Number=Plur", "Tense=Pres"]
    assert tree.words["lemma"].to_pylist() == ["dog", "bark"]


def test_chinese_is_segmented_unless_it_is_spaced_already(tmp_path):
    text = ""
    for who, does, what in itertools.product(
        ["我", "妈妈"], ["喜欢", "吃"], ["苹果", "鱼", "米饭"]
    ):
        rows = (
            f"1 {who} PRON 2 nsubj; 2 {does} VERB 0 root; 3 {what} NOUN 2 obj; 4 。 PUNCT 2 punct"
        )
        text += conllu(rows, f"{who}{does}{what}。")
    chinese = trained(text * 3, tmp_path)
    assert words(chinese, "妈妈喜欢吃苹果。") == ["妈妈", "喜欢", "吃", "苹果", "。"]
    assert words(chinese, "妈妈 喜欢 吃鱼。") == ["妈妈", "喜欢", "吃鱼", "。"]
    assert len(words(chinese, "妈妈喜欢苹果 我喜欢米饭")) == 6


def test_an_interrupted_training_goes_on_to_the_same_model(french, tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > 2.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    text, seen = "".join(map(conllu, FRENCH)) * 20, []
    with pytest.raises(KeyboardInterrupt):
        trained(text, tmp_path, progress=interrupt)
    resumed = trained(text, tmp_path, progress=lambda done, total: seen.append(done))
    assert seen[0] == 2
    assert resumed.model.read_bytes() == french.model.read_bytes()


@pytest.mark.parametrize("damage", ["text", "cut", "other weights", "folder"])
def test_a_broken_model_is_named(toy, tmp_path, damage):
    path = tmp_path / "broken"
    if damage == "other weights":
        save_file({"weight": np.zeros(1)}, path)
    elif damage == "folder":
        path.mkdir()
    else:
        path.write_bytes(b"hello" if damage == "text" else toy.model.read_bytes()[:-100])
    with pytest.raises(harness.HarnessError, match="broken: not a biaffine model"):
        parse(Biaffine(model=path), "a dog")


def test_a_later_format_is_refused(toy, tmp_path):
    with safe_open(toy.model, "np") as file:
        [(key, description)] = file.metadata().items()
    later = json.dumps(json.loads(description) | {"format": 2})
    save_file(load_file(toy.model), tmp_path / "later", {key: later})
    with pytest.raises(harness.HarnessError, match="a later harness"):
        parse(Biaffine(model=tmp_path / "later"), "a dog")


def test_unusable_options_are_explained(toy):
    with pytest.raises(harness.HarnessError, match=r"no treebank for klingon.* fr, "):
        Biaffine(language="klingon").ready()
    with pytest.raises(harness.HarnessError, match="not both"):
        Biaffine(model=toy.model, language="fr").ready()


@pytest.fixture
def server(tmp_path, empty_cache):
    def publish(repository, prefix, readme="README.md"):
        folder = tmp_path / "site" / repository / "r2.16"
        folder.mkdir(parents=True)
        (folder / readme).write_text(f"# Summary\n\nLicense: Free {prefix}\nGenre: news\n", "utf-8")
        for part in ("train", "dev"):
            trees = "".join(map(conllu, FRENCH)) * 10
            (folder / f"{prefix}-ud-{part}.conllu").write_text(trees, "utf-8")
        return folder

    with serving_files(tmp_path / "site") as (url, requests):
        yield SimpleNamespace(url=url, publish=publish, requests=requests)


def test_two_runs_fetch_and_train_english_once_between_them(server, caplog):
    server.publish("UD_English-CHILDES", "en_childes")
    server.publish("UD_English-EWT", "en_ewt", "README.txt")
    parsers = [
        Biaffine(language=name, mirror=server.url, iterations=1) for name in (None, "English")
    ]
    with caplog.at_level("INFO", "harness"), ThreadPoolExecutor(2) as pool:
        first, second = pool.map(Biaffine.ready, parsers)
        assert first == second == parsers[0].ready() == first.ready()
    assert server.requests == [
        "/UD_English-CHILDES/r2.16/README.md",
        "/UD_English-CHILDES/r2.16/en_childes-ud-train.conllu",
        "/UD_English-EWT/r2.16/README.md",
        "/UD_English-EWT/r2.16/README.txt",
        "/UD_English-EWT/r2.16/en_ewt-ud-train.conllu",
        "/UD_English-CHILDES/r2.16/en_childes-ud-dev.conllu",
    ]
    for once in ("Licence: Free en_childes.", "Licence: Free en_ewt.", "Training", "Its LAS"):
        assert caplog.text.count(once) == 1
    assert "UD_English-CHILDES and UD_English-EWT (Universal Dependencies 2.16)" in first.methods()
    assert words(first, "il va au lit") == ["il", "va", "à", "le", "lit"]


@pytest.mark.parametrize("name", ["README.md", "fr_gsd-ud-train.conllu"])
def test_a_wrong_download_is_explained_and_not_kept(server, name):
    folder, parser = (
        server.publish("UD_French-GSD", "fr_gsd"),
        Biaffine(language="fr", mirror=server.url),
    )
    right = (folder / name).read_bytes()
    (folder / "fr_gsd-ud-dev.conllu").unlink()
    (folder / name).write_text("<html>Log in</html>", "utf-8")
    with pytest.raises(harness.HarnessError, match="What the server sent is not"):
        parser.ready()
    (folder / name).write_bytes(right)
    with pytest.raises(harness.HarnessError, match=r"fr_gsd-ud-dev.*the server answered 404"):
        parser.ready()
