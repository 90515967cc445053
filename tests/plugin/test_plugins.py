"""Other people's plugins, and the contracts that ours keep too."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import CELL, TOYS, rows, to_run
from support.models import built_in

import harness
from harness import testing
from harness.helpers.text import write_sentences

pytestmark = pytest.mark.usefixtures("blank_figures")

EXAMPLE = Path(__file__).parents[2] / "examples/plugin-package/harness_example"
BIGRAM, QUESTIONS = EXAMPLE / "bigram.py", EXAMPLE / "questions.py"


def test_a_model_and_a_metric_are_short_and_work_from_files(cli, tmp_path):
    assert len(BIGRAM.read_text("utf-8").splitlines()) <= 25
    assert len(QUESTIONS.read_text("utf-8").splitlines()) <= 15
    files = ("--plugin", BIGRAM, "--plugin", QUESTIONS)
    cli("run", *CELL, *files, "--model", "bigram", "--metric", "questions:mark=.", "--out", "r")
    found = rows(tmp_path / "r", model="bigram", measure="questions")
    assert [row["value"] for row in found] == ["1.0"] * 3
    assert "What a question ends with" in cli("plugins", "questions", *files).stdout


def test_editing_a_plugin_or_its_helper_recomputes_its_cells_and_no_others(cli, tmp_path):
    (tmp_path / "__init__.py").touch()
    (tmp_path / "helper.py").write_text("SIZE = 1\n")
    (tmp_path / "mine.py").write_text(f"import helper\n{BIGRAM.read_text('utf-8')}")
    flags = (*CELL, "--plugin", "mine.py", "--model", "bigram")
    for file in ("mine.py", "helper.py"):
        cli("run", *flags)
        assert to_run(cli, *flags) == []
        with (tmp_path / file).open("a") as source:
            source.write("EDITED = True\n")
        assert to_run(cli, *flags) == ["train bigram"]


def test_a_plugin_edited_during_its_step_is_not_cached(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import harness.testing\n"
        "class Mine(harness.testing.ToyModel):\n"
        "    def learn(self, training):\n"
        "        with open(__file__, 'a') as source: source.write('# edited')\n"
        "        return super().learn(training)\n"
    )
    assert "edited during" in cli.error("run", *CELL, "--plugin", "mine.py", "--model", "mine")


def test_a_class_with_no_source_file_is_never_served_from_the_cache(tmp_path):
    script = (
        "import sys, harness, harness.testing as t\n"
        "value = int(sys.argv[1])\n"
        "class Fixed(harness.Metric):\n"
        "    def measure(self, sample, input): return {'fixed': value}\n"
        "toys = dict(corpus=t.ToyCorpus, model=t.ToyModel, parser=t.ToyParser)\n"
        "run = harness.run(**toys, metric=Fixed)\n"
        "print({row['value'] for row in run.rows if row['measure'] == 'fixed'})"
    )
    for value in ("1", "2"):
        shown = subprocess.check_output(
            [sys.executable, "-c", script, value], cwd=tmp_path, encoding="utf-8"
        )
        assert shown.strip() == f"{{{value}}}"


def test_a_broken_plugin_is_reported_and_the_rest_work(cli, tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_library\n")
    (tmp_path / "typo.py").write_text(
        "import harness\n@harness.hookimpl\ndef harness_modles(): ...\n"
    )
    said = cli("run", *CELL, "--plugin", "broken.py", "--plugin", "typo.py").stderr
    assert all(word in said for word in ("broken.py", "no_such_library", "harness_modles"))


def test_two_plugins_with_one_name_are_an_error_that_names_both(cli, tmp_path):
    (tmp_path / "twin.py").write_text(BIGRAM.read_text("utf-8"))
    message = cli.error("run", "--plugin", BIGRAM, "--plugin", "twin.py", "--model", "bigram")
    assert "bigram.py" in message
    assert "twin.py" in message


def test_help_and_plugins_import_nothing_heavy():
    for command in ("--help", "plugins"):
        line = [sys.executable, "-X", "importtime", "-m", "harness", command]
        log = subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stderr
        imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
        assert "pydantic" in imported
        assert not imported & {"torch", "numpy", "pyarrow", "duckdb", "matplotlib", "flask"}


TINY = {
    "char-lstm": "char-lstm:hidden=16,epochs=1,layers=2,snapshots=2",
    "transformer": "transformer:hidden=16,heads=2,layers=1,epochs=5,snapshots=2",
    "ngram": "ngram",
}


@pytest.mark.parametrize("model", TINY.values())
def test_our_learners_keep_the_contract(model):
    testing.check_model(built_in("model", model))


@pytest.mark.parametrize("name", ["char-lstm", "transformer"])
def test_a_second_temperature_reuses_the_training_and_equals_its_own_run(
    tmp_path, monkeypatch, name
):
    settings = {
        "plugin": TOYS,
        "corpus": "quick-corpus",
        "parser": "quick-parser",
        "metric": "length",
    }
    cold = f"{TINY[name]},temperature=0.5"
    warm_run = harness.run(**settings, model=TINY[name], out=tmp_path / "warm", jobs=1)
    steps = harness.dry_run(**settings, model=cold)
    assert {s.status for s in steps if s.label.startswith("train")} == {"cached"}
    assert {s.status for s in steps if s.label.startswith("babble")} == {"to run"}
    after = harness.run(**settings, model=cold, out=tmp_path / "after", jobs=1)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    assert after.rows == harness.run(**settings, model=cold, out=tmp_path / "alone", jobs=1).rows
    assert [row["value"] for row in after.rows] != [row["value"] for row in warm_run.rows]


def test_models_run_one_after_the_other_equal_their_own_runs(tmp_path, monkeypatch):
    settings = {
        "plugin": TOYS,
        "corpus": "quick-corpus",
        "parser": "quick-parser",
        "metric": "loss",
    }
    models = [*TINY.values(), "ngram:order=2"]
    together = harness.run(**settings, model=models, out=tmp_path / "all", jobs=1).rows
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    backwards = harness.run(**settings, model=models[::-1], out=tmp_path / "back", jobs=1).rows
    assert sorted(map(str, together)) == sorted(map(str, backwards))
    assert len({r["value"] for r in together if r["best"] and r["metric"] == "loss"}) >= len(models)


@pytest.mark.parametrize(
    "metric",
    [
        "catenae-correlation:top=300",
        "abstraction:targets=300",
        "novelty",
        "productivity",
        "acceptability",
        "loss",
    ],
)
def test_our_metrics_keep_the_contract(metric):
    testing.check_metric(
        built_in("metric", metric), corpus="demo:size=3000", model="ngram:snapshots=2"
    )


def test_our_corpora_keep_the_contract(tmp_path):
    demo = harness.open_corpus("demo:size=500")
    write_sentences(tmp_path / "a.txt", demo.sentences())
    (tmp_path / "a.conllu").write_text("".join(harness.conllu_blocks(demo.trees())))
    split = {"plugin": "split"}
    for part in ("training", "validation", "test"):
        split[part] = tmp_path / f"{part}.txt"
        write_sentences(split[part], [f"This is the {part} text."])
    for corpus in (demo, tmp_path / "a.txt", tmp_path / "a.conllu", split):
        testing.check_corpus(harness.open_corpus(corpus))


def test_the_contracts_catch_breaches():
    class Unseeded(testing.ToyModel):
        """Ignores the seed."""

        def babble(self, snapshot, babbling):
            while True:
                yield str(random.SystemRandom().random())

    class Nosy(testing.ToyParser):
        """Looks at the batch."""

        def parse(self, sentences, job):
            return [[harness.Word("a", "X", 0, f"r{len(sentences)}")] for _ in sentences]

    with pytest.raises(AssertionError, match="same seed"):
        testing.check_model(Unseeded())
    with pytest.raises(AssertionError, match="batch"):
        testing.check_parser(Nosy())


class Devices(harness.Metric):
    """Whether each scope is told to keep to the CPU."""

    needs = ("scores",)

    def measure_stages(self, series):
        return {"stages": float(series.best.job.device == "cpu")}

    def measure_study(self, study):
        return {"study": float(study[0].best.job.device == "cpu")}


def test_a_metric_that_scores_gets_the_device_in_every_scope(tmp_path):
    cell = {"corpus": testing.ToyCorpus, "model": testing.ToyModel, "parser": testing.ToyParser}
    rows = harness.run(**cell, metric=Devices, device="cpu", out=tmp_path, quiet=True).rows
    found = {row["measure"]: row["value"] for row in rows if row["metric"] == "devices"}
    assert found == {"stages": 1, "study": 1}
