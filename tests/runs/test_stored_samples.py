"""A run's folder can be studied, moved and extended."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx
from support.commands import CELL, QUICK, TOYS, rows

import harness
from harness.helpers.text import write_sentences
from harness.testing import ToyCorpus, ToyModel, ToyParser

pytestmark = pytest.mark.usefixtures("blank_figures")

ABSTRACTION = "abstraction:targets=300,lexical_targets=50,dimensions=20"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its cache is gone."""
    folder = tmp_path_factory.mktemp("studied")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CACHE", str(folder / "cache"))
        cell = {"corpus": ToyCorpus, "model": ToyModel(stages=2), "parser": ToyParser}
        harness.run(**cell, metric=ABSTRACTION, out=folder / "run", quiet=True)
    [steps] = folder.glob("cache/*/steps")  # beside them, Wine's desktop may hold a log open
    shutil.rmtree(steps)
    return harness.Run(folder / "run")


def test_a_sample_has_its_text_trees_and_catenae(run):
    sample = run.sample(model="toy-model", stage=1, seed=1)
    [babble] = run.folder.glob("babble/*/*/stage-1.txt")
    assert sample.sentences == babble.read_text("utf-8").splitlines()
    expected = list(ToyParser().parse(sample.sentences, None))
    assert [sentence.text for sentence in sample.treebank] == sample.sentences
    for sentence, words in zip(sample.treebank, expected, strict=True):
        heads = [word.head.position if word.head else 0 for word in sentence]
        assert heads == [word.head for word in words]
        assert all(each.head is word for word in sentence for each in word.dependents)
        assert sum(len(word.dependents) for word in sentence) == len(words) - 1
    assert [word.form for word in sample.treebank[-1]] == [word.form for word in expected[-1]]
    assert sample.treebank[1:3].texts == sample.sentences[1:3]
    with pytest.raises(IndexError):
        sample.treebank[len(expected)]
    input = run.sample(model="input")
    holding = sum(" the dog" in f" {each}" for each in input.sentences)
    assert input.constructicon.look_up(["[the dog]", "[the _NOUN]"]).frequency[1] > holding > 0
    [example] = input.constructicon.examples("[the dog]")
    assert {"the", "dog"} <= {word.form for word in input.treebank[example]}
    recounted = harness.count_catenae(input.treebank, top=50).table()
    assert input.constructicon.top(50).table() == recounted
    assert run.sample().stage.number == 2


def test_a_samples_space_has_the_cosines_of_the_report(run):
    pairs = run.table("minimal-pairs").dropna(subset="stage 1").head(20)
    space = run.sample(stage=1).space
    found = [space.vector(a) @ space.vector(b) for a, b in zip(pairs.cat1, pairs.cat2, strict=True)]
    assert len(found) == 20
    assert found == approx(list(pairs["stage 1"]), abs=1e-4)


@pytest.mark.parametrize("which", [{"stage": 1}, {"model": "input"}, {"model": "shuffled"}])
def test_stored_neighbours_are_those_of_the_space(run, which):
    sample = run.sample(**which)
    for catena in sample.neighbours.table["catena"].to_pylist()[::25]:
        names, cosines = zip(*sample.neighbours.of(catena), strict=True)
        assert cosines == approx([each for _, each in sample.space.neighbours(catena)], abs=1e-3)
        own = [sample.space.vector(name) @ sample.space.vector(catena) for name in names]
        assert cosines == approx(own, abs=1e-3)
        assert catena not in names
    assert sample.neighbours.of("[no such]") == []


def test_a_run_lists_its_samples_and_gives_one_learners_table(run):
    names = [sample.name for sample in run.samples()]
    assert names[:2] == ["1", "2"]
    assert sorted(names[2:]) == ["held-out", "input", "parrot", "shuffled"]
    assert run.samples()[0].sentences == run.sample(stage=1).sentences
    assert len(run.table("minimal-pairs", seed=1)) == len(run.table("minimal-pairs"))
    assert run.table("minimal-pairs", seed=2).empty


def test_a_run_that_built_no_space_has_one_all_the_same(cli, tmp_path):
    cli("run", *CELL, "--metric", "novelty", "--out", "r")
    [(_, cosine)] = harness.Run(tmp_path / "r").sample().space.neighbours("[the _NOUN]", 1)
    assert 0.5 < cosine <= 1


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"modle": "x"}, "Did you mean model"),
        ({"model": "lstm"}, "model=toy-model:stages=2 or held-out"),
        ({"stage": 9}, "from 1 to 2"),
        ({"seed": 4}, "seed=1"),
    ],
)
def test_a_sample_that_is_not_there_names_those_that_are(run, wanted, words):
    with pytest.raises(harness.HarnessError, match=words):
        run.sample(**wanted)


def test_a_run_that_parsed_nothing_says_what_to_rerun(cli, tmp_path):
    cli("run", *CELL, "--out", "r")
    with pytest.raises(harness.HarnessError, match=r"harness run .*manifest\.json.*reads trees"):
        _ = harness.Run(tmp_path / "r").sample().treebank


def test_a_later_run_that_needs_less_leaves_the_samples_be(cli, tmp_path):
    cli("run", *CELL, "--metric", "productivity", "--out", "r")
    cli("run", *CELL[:-2], "--metric", "loss", "--out", "r")
    for name in ("input", "shuffled", "quick-model"):
        sample = harness.Run(tmp_path / "r").sample(model=name)
        assert sample.treebank.texts == sample.sentences != []


def test_a_project_that_is_moved_whole_is_repeated(cli, tmp_path):
    (tmp_path / "project/data").mkdir(parents=True)
    write_sentences(tmp_path / "project/data/a.txt", ToyCorpus(size=200).sentences())
    shutil.copy(QUICK[1], tmp_path / "project/toys.py")
    cli.folder = tmp_path / "project"
    flags = ("--corpus", "data/a.txt", "--model", "quick-model", "--plugin", "toys.py", *QUICK[2:])
    cli("run", *flags, "--out", "runs/r")
    manifest = (tmp_path / "project/runs/r/manifest.json").read_text("utf-8")
    assert tmp_path.name not in manifest
    assert json.loads(manifest)["runs"][0]["study"]["corpus"][0]["path"] == "../../data/a.txt"
    cli.folder = tmp_path
    (tmp_path / "project").rename(tmp_path / "moved")
    assert "changed" not in cli("run", "moved/runs/r/manifest.json", "--out", "again").stderr
    assert rows(tmp_path / "again") == rows(tmp_path / "moved/runs/r")


@pytest.mark.parametrize("content", ['{"name": "my app"}', '{"format": 1}', "[]", "no json"])
def test_a_folder_with_somebody_elses_manifest_is_left_alone(cli, tmp_path, content):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/manifest.json").write_text(content)
    errors = cli.error("run", *CELL, "--out", "site"), cli.error("report", "site")
    assert [each.name for each in (tmp_path / "site").iterdir()] == ["manifest.json"]
    assert "holds other files" in errors[0]
    assert "site" in errors[1]


def test_results_that_excel_has_open_are_kept_and_the_run_finishes(cli, tmp_path, monkeypatch):
    cli("run", *CELL, "--out", "r")
    before, rename = rows(tmp_path / "r"), Path.rename

    def as_on_windows(path, target):
        if path.name == "results.csv":
            raise PermissionError(13, "The process cannot access the file")
        return rename(path, target)

    more = ("run", *CELL, "--model", "quick-model:stages=1", "--out", "r")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", as_on_windows)
        message = cli.error(*more)
    assert all(words in message for words in ("results.csv", "results.new.csv", "Close it"))
    assert rows(tmp_path / "r") == before
    assert "stages=1" in (tmp_path / "r/report.html").read_text("utf-8")
    new = (tmp_path / "r/results.new.csv").read_bytes()
    cli(*more)
    assert (tmp_path / "r/results.csv").read_bytes() == new
    assert not (tmp_path / "r/results.new.csv").exists()


def test_a_babble_past_the_limit_is_refused_at_once(cli, monkeypatch):
    cli("run", *CELL, "--out", "r")
    monkeypatch.setattr(ToyModel, "babble", lambda *_: pytest.fail("It began to babble."))
    assert "100,000,000" in cli.error("babble", "r", "--plugin", TOYS, "--words", 10**12)


class ByThreads(ToyModel):
    """Learns differently with each number of threads, as a network does."""

    def learn(self, training):
        training.sentences = training.sentences[:: training.threads]
        return super().learn(training)


def test_what_was_measured_on_replaced_snapshots_is_outdated(tmp_path):
    cell = {"plugin": QUICK[1], "corpus": ToyCorpus, "parser": ToyParser, "out": tmp_path}
    models = [ByThreads(stages=1), ToyModel(stages=1)]
    harness.run(**cell, model=models, metric="length", threads=1)
    run = harness.run(**cell, model=models, metric="loss", threads=2)
    assert list(run.results.query("measure == 'length' and best").status) == ["outdated", "value"]


def test_the_methods_keep_the_settings_that_a_later_run_did_not_use(cli, tmp_path):
    cli("run", *CELL, "--overlong", "cut", "--out", "r")
    cli("run", *CELL[:-2], "--metric", "loss", "--out", "r")
    assert "sentences were cut at" in (tmp_path / "r/report.html").read_text("utf-8")
