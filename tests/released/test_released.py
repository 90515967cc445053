"""What users stored with version 0.1.0 still opens. `make_fixtures.py` says how it was made."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.explorer import Visitor, serving, text_of
from support.models import built_in, score
from support.released import unpack

import harness

COORDINATES = ("corpus", "model", "seed", "stage", "parser", "metric", "measure")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("released"))


@pytest.fixture
def study(unpacked, tmp_path, monkeypatch):
    """A copy to work in. It lies elsewhere than the paths that the release wrote into it."""
    shutil.copytree(unpacked, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def written_values(run):
    """The numbers of `results.csv`, read without harness."""
    with (run / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["value"]]
    return {tuple(row[column] for column in COORDINATES): float(row["value"]) for row in rows}


def trials_in(database):
    query = "SELECT study_id, number, value FROM trials JOIN trial_values USING (trial_id)"
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"{query} ORDER BY trial_id").fetchall()


@pytest.mark.parametrize("name", ["run", "colag-run"])
def test_a_run_opens_with_all_its_numbers(study, name):
    written = written_values(study / name)
    results = harness.Run(name).results.dropna(subset="value")
    labels = results[list(COORDINATES)].astype("string").fillna("")
    opened = dict(zip(labels.itertuples(index=False, name=None), results.value, strict=True))
    assert len(written) > 50
    assert {key: opened.get(key) for key in written} == pytest.approx(written)


@pytest.mark.parametrize(
    ("name", "model", "seed"),
    [
        ("run", "char-lstm", 1),
        ("run", "transformer", 1),
        ("run", "hf", 1),
        ("run", "ngram", 1),
        ("run", "ngram", 2),
        ("colag-run", "tla", 1),
    ],
)
def test_a_snapshot_babbles_by_itself(study, name, model, seed):
    shutil.rmtree("tiny-gpt2")
    sentences = harness.babble(name, words=40, model=model, model_seed=seed)
    assert len(" ".join(sentences).split()) == pytest.approx(40, abs=10)
    assert len(set(sentences)) > 2


def test_a_snapshot_babbles_without_the_files_that_its_options_name(study):
    [entry] = Path("run/snapshots").glob("*/hf-*/entry.json")
    record = json.loads(entry.read_bytes())
    record["model"] |= {"tokenizer": str(study / "gone"), "trust_remote_code": True}
    entry.write_text(json.dumps(record), encoding="utf-8")
    assert harness.babble("run", words=10, model="hf")


def test_snapshots_score_as_they_did(study):
    sentences = Path("sentences.txt").read_text(encoding="utf-8").splitlines()
    recorded = json.loads(Path("scores.json").read_bytes())
    assert len(recorded) == 7
    for snapshot, scores in recorded.items():
        options = json.loads((Path(snapshot).parent / "entry.json").read_bytes())["model"]
        if options["plugin"] == "hf":
            options["name"] = "tiny-gpt2"
        model = built_in("model", options)
        assert score(model, study / snapshot, sentences) == pytest.approx(scores, rel=1e-4)


def test_a_run_scores_a_file_at_every_stage(study):
    shutil.rmtree("tiny-gpt2")
    scores = harness.score("run", "sentences.txt").groupby(["model", "seed", "stage"])
    found = [own.log_probability.tolist() for _, own in scores]
    recorded = json.loads(Path("scores.json").read_bytes()).values()
    assert len(found) == len(recorded)
    assert all(pytest.approx(each, rel=1e-4) in found for each in recorded)


@pytest.mark.parametrize(
    ("name", "models"),
    [("run", ["char-lstm", "transformer", "hf", "ngram"]), ("colag-run", ["tla"])],
)
def test_a_run_exports(study, name, models):
    harness.export_report(name, "html", out="export")
    [page] = Path("export").glob("*.html")
    assert all(model in page.read_text(encoding="utf-8") for model in models)


def test_a_run_is_extended_from_its_study_file(study):
    before = written_values(study / "run")
    further = "ngram:order=4,snapshots=1"
    run = harness.run("study.toml", out="run", model=further, metric="loss", jobs=1, quiet=True)
    after = written_values(study / "run")
    assert not run.failures
    assert {key: after.get(key) for key in before} == pytest.approx(before)
    assert any(key[1] == further and key[-1] == "bits_per_character" for key in after)
    assert harness.babble("run", words=10, model="char-lstm")
    assert list(Path("run/superseded").glob("1_*/results.csv"))


def test_a_run_gives_its_babble_and_says_what_to_rerun_for_the_rest(study):
    sample = harness.Run("run").sample(model="ngram", seed=2, stage=1)
    [file] = Path("run/babble").glob("*/ngram*seed-2/stage-1.txt")
    assert sample.sentences == file.read_text("utf-8").splitlines()
    with pytest.raises(harness.HarnessError, match=r"harness run .*manifest\.json"):
        _ = sample.treebank


def test_a_search_goes_on_with_its_trials(study):
    before = trials_in("tuned.trials.sqlite")
    tuned = harness.tune(corpus="demo:size=6000", model="ngram:snapshots=1", trials=4)
    *kept, added = trials_in("tuned.trials.sqlite")
    assert kept == before
    assert added[:2] == (before[0][0], 3)
    assert (tuned.trials, tuned.starting_loss) == (4, before[0][2])


def test_a_tuned_study_file_is_read(study):
    steps = harness.dry_run("tuned.toml", parser="udpipe:model=toy.udpipe", metric="loss", jobs=1)
    assert any("ngram-tuned" in step.label for step in steps)


def words_of(tree):
    """Of a block of CoNLL-U, or of a list of words."""
    if not isinstance(tree, str):
        return [(word.form, word.upos, word.head, word.relation) for word in tree]
    rows = [line.split("\t") for line in tree.splitlines()]
    return [(row[1], row[3], int(row[6]), row[7]) for row in rows if row and row[0].isdigit()]


@pytest.mark.parametrize(("parser", "model"), [("udpipe", "toy.udpipe"), ("stanza", "toy-stanza")])
def test_a_trained_parser_gives_the_same_trees(study, parser, model):
    sentences = Path("sentences.txt").read_text(encoding="utf-8").splitlines()
    job = harness.Job(folder=study, scratch=study, device="cpu")
    trees = built_in("parser", f"{parser}:model={model}").ready().parse(sentences, job)
    blocks = Path(f"{parser}.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    assert list(map(words_of, trees)) == list(map(words_of, blocks))


def test_the_explorer_keeps_accounts_grammars_and_annotations(study):
    with serving(study / "explorer") as server:
        ada = Visitor(server)
        ada.log_in("ada")
        assert "Subject last" in text_of(ada.get("/"))
        ada.submit("/sentences/9", {"note-pattern": "A later one"})
        shown = text_of(ada.get("/annotations"))
        for note in ("On the pattern: naïve & <plain>", "Two lines", "A later one"):
            assert note in shown

        forgetful = Visitor(server)
        forgetful.recover("ada", Path("explorer/recovery-code.txt").read_text(encoding="utf-8"))
        assert forgetful.is_logged_in()
