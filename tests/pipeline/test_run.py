"""The run: its cache, its folder and its errors, on plugins that take no time."""

import json
import shutil

import pytest
from filelock import FileLock
from support.commands import CELL, QUICK, TOYS, rows, to_run

import harness
from harness.helpers.text import count_words, read_sentences, write_sentences
from harness.testing import ToyCorpus, ToyModel, ToyParser

pytestmark = pytest.mark.usefixtures("blank_figures")


def test_the_main_job_learns_and_repeats_from_its_manifest(cli, tmp_path, monkeypatch):
    flags = ("--corpus", "quick-corpus:size=3000", *QUICK[:4], "--out", "first")
    model, metric = "char-lstm:hidden=48,epochs=3,snapshots=3", "catenae-correlation:top=2000"
    shown = cli("run", "--model", model, "--metric", metric, *flags).stdout
    assert all(len(line) <= 80 for line in shown.splitlines())
    rho = {
        (r["model"], r["stage"]): float(r["value"] or 0)
        for r in rows(tmp_path / "first", measure="rho")
    }
    [best] = rows(tmp_path / "first", measure="rho", best="True")
    assert rho[best["model"], "1"] + 0.3 < float(best["value"])
    assert float(best["value"]) > (rho["held-out", ""] + rho["shuffled", ""]) / 2
    assert len({row["value"] for row in rows(tmp_path / "first", measure="words")}) == 2

    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "empty"))
    assert sum(map(count_words, cli("babble", "first", "--words", 50).stdout.split("\n"))) == 50
    cli("run", "first/manifest.json", "--out", "second")
    assert rows(tmp_path / "first") == rows(tmp_path / "second")


def test_the_paper_preset_sets_only_what_the_user_left_open(cli, tmp_path):
    model = "char-lstm:epochs=6,hidden=16,embedding=8"
    cli(
        "run",
        "--corpus",
        "quick-corpus",
        "--model",
        model,
        *QUICK,
        "--preset",
        "paper",
        "--out",
        "r",
    )
    study = json.loads((tmp_path / "r/manifest.json").read_text("utf-8"))["runs"][0]["study"]
    assert (study["frequency"], study["min_frequency"]) == ("instances", 21)
    assert (study["model"][0]["optimizer"], study["model"][0]["hidden"]) == ("sgd", 16)
    words = {row["model"]: int(row["value"]) for row in rows(tmp_path / "r", measure="words")}
    assert words[model] == words["input"] > words["held-out"]
    seen = {int(row["words_seen"]) / words["input"] for row in rows(tmp_path / "r", model=model)}
    assert {5, 6} <= seen
    assert rows(tmp_path / "r", model=model, measure="length_at_held_out_size")
    assert "." not in next((tmp_path / "r/babble").glob("*/controls/parrot.txt")).read_text("utf-8")


def test_the_controls_are_what_they_claim(tmp_path):
    sentences = [f"w{i} x{i} y{i} z{i} u{i}." for i in range(500)]
    write_sentences(tmp_path / "corpus.txt", sentences)
    settings = {"plugin": TOYS, "model": ToyModel, "parser": ToyParser, "metric": "length"}
    harness.run(corpus=tmp_path / "corpus.txt", **settings, out=tmp_path / "r")
    texts = {p.stem: read_sentences(p) for p in tmp_path.glob("r/babble/*/controls/*.txt")}
    input = read_sentences(next(tmp_path.glob("r/snapshots/*/*/stage-1/memory.txt")))[1:]
    assert len(input) == 400
    assert sorted(input + texts["held-out"]) == sorted(sentences)
    assert len(set(texts["parrot"]) & set(input)) == 100
    assert [sorted(s[:-1].split()) for s in texts["shuffled"]] == [
        sorted(s[:-1].split()) for s in texts["parrot"]
    ]
    assert len(set(texts["shuffled"]) & set(input)) < 10


def test_a_later_metric_leaves_the_shares_counted(cli, tmp_path):
    cli("run", *CELL, "--metric", "catenae-correlation:top=50", "--out", "r")
    before = rows(tmp_path / "r", measure="share_counted")
    shown = cli("run", *CELL, "--out", "r").stdout
    assert len(before) == 7
    assert rows(tmp_path / "r", measure="share_counted") == before
    assert "counted" in shown


def test_the_leaderboard_puts_the_lowest_loss_first(cli):
    flags = ("--corpus", "quick-corpus", "--plugin", TOYS, "--parser", "quick-parser")
    models = ("--model", "ngram:order=1", "--model", "ngram:order=3")
    board = cli("run", *flags, *models, "--metric", "loss").stdout.partition("Leaderboard")[2]
    assert board.index("order=3") < board.index("order=1")


def test_only_new_cells_run_and_old_ones_stay(cli, tmp_path, empty_cache):
    cli("run", *CELL, "--out", "r")
    assert to_run(cli, *CELL) == []
    before, other = rows(tmp_path / "r"), ("--model", "quick-model:stages=2")
    assert to_run(cli, *CELL, *other) == ["train quick-model:stages=2"]
    cli("run", "--corpus", "quick-corpus", *QUICK, *other, "--out", "r")
    assert all(row in rows(tmp_path / "r") for row in before)
    assert rows(tmp_path / "r", model="quick-model:stages=2")
    assert "--model" in cli.error("babble", "r", "--plugin", TOYS)


def test_what_is_replaced_is_kept_and_old_cells_are_not_shown_beside_new_controls(cli, tmp_path):
    cli("run", *CELL, "--model", "quick-model:stages=2", "--out", "r")
    before = (tmp_path / "r/results.csv").read_text("utf-8")
    shown = cli("run", *CELL, "--split-seed", 5, "--out", "r").stdout
    assert [path.read_text("utf-8") for path in tmp_path.glob("r/superseded/*/results.csv")] == [
        before
    ]
    assert list(tmp_path.glob("r/superseded/*/snapshots/*/*/stage-3/memory.txt"))
    old = rows(tmp_path / "r", model="quick-model:stages=2")
    assert old
    assert all("earlier input" in row["note"] for row in old)
    assert shown.count("stages=2") == 1


def test_a_corpus_is_known_by_content_not_by_name(cli, tmp_path):
    sentences = list(ToyCorpus(size=200).sentences())
    write_sentences(tmp_path / "a.txt", sentences)
    flags = ("--model", "quick-model", *QUICK)
    cli("run", "--corpus", "a.txt", *flags)
    shutil.copy(tmp_path / "a.txt", tmp_path / "b.txt")
    assert to_run(cli, "--corpus", "b.txt", *flags) == []
    write_sentences(tmp_path / "a.txt", sentences[1:])
    assert "train quick-model" in to_run(cli, "--corpus", "a.txt", *flags)


def test_a_study_file_with_windows_habits_equals_the_flags(cli, tmp_path):
    (tmp_path / "study").mkdir()
    write_sentences(tmp_path / "study/a, b.txt", ToyCorpus(size=200).sentences())
    lines = [
        f"plugin = '{TOYS}'",
        "Corpus = 'a, b.txt'",
        "",
        "models = [{plugin='quick-model', stages=2}]",
    ]
    lines += [
        "parser = 'quick-parser'",
        "metric = 'length'",
        "babble-words = 100",
        "seeds = [1, 2]",
    ]
    (tmp_path / "study/s.toml").write_text("\r\n".join(lines), "utf-8-sig")
    cli("run", "study/s.toml", "--out", "file")
    flags = ("--model", "quick-model:stages=2", "--babble-words", 100, "--seed", 1, "--seed", 2)
    cli("run", "--corpus", "study/a, b.txt", *QUICK, *flags, "--out", "flags")
    by_file, by_flags = (
        [list(row.values())[1:] for row in rows(tmp_path / n)] for n in ("file", "flags")
    )
    assert by_file == by_flags


def test_a_stage_that_babbles_nothing_usable_is_undefined(cli, tmp_path):
    flags = ("--corpus", "quick-corpus", "--model", "faulty:fault=endless", "--out", "r")
    shown = cli("run", *flags, *QUICK, "--metric", "catenae-correlation", "--metric", "abstraction")
    [row] = rows(tmp_path / "r", measure="rho", stage="1")
    assert (row["value"], row["note"][:16]) == ("", "babbling gave up")
    assert "undefined" in shown.stdout
    assert "(no babble: babbling gave up" in shown.stdout
    assert "of faulty:fault=endless could not be measured" in (
        tmp_path / "r/report.html"
    ).read_text("utf-8")
    assert "nan" not in shown.stdout.lower()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--corpus", "missing.txt"), ["missing.txt", "no such file"]),
        (("--corpus", "empty.txt"), ["empty.txt", "no sentences"]),
        (("--corpus", "latin.txt"), ["latin.txt, line 2", "UTF-8"]),
        (("--corpus", "short.txt"), ["short.txt", "too small"]),
        (("--corpus", "cut.txt.gz"), ["cut.txt.gz", "damaged"]),
        (("--model", "char-lsmt"), ["Did you mean char-lstm"]),
        (("--model", "char-lstm:epoch=2"), ["'epoch'", "Did you mean epochs"]),
        (("--model", "char-lstm:epochs=two"), ["epochs=two", "integer"]),
        (("--words", "-5"), ["words=-5"]),
        (("--babble-words", "900000"), ["--babble-words 79"]),
        (("--words", "200000", "--words", "300000"), ["--words 200000", "whole input"]),
        (("--model", "ngram:label=input"), ["input", "label="]),
        (("--reference", "short.txt", "--metric", "loss"), ["--reference", "do nothing"]),
        (("--reference", "demo"), ["corpus itself"]),
        (("--catena-size", "9"), ["catena_size=9", "8"]),
        (("--parser", "udpipe:model=missing.udpipe"), ["missing.udpipe", "no such file"]),
        (("--out", "."), ["holds other files"]),
        (("--plugin", "missing.py"), ["missing.py"]),
        (("short.txt",), ["--corpus"]),
        (("--model", "ngram,char-lstm"), ["repeat --model"]),
        (("empty.toml",), ["empty.toml", "no settings"]),
        (("broken.toml",), ["broken.toml", "line 1"]),
        (("unknown.toml",), ["unknown.toml", "'modle'"]),
    ],
)
def test_bad_input_gets_one_line_before_any_training(cli, tmp_path, flags, words):
    files = {"empty.txt": b"\n", "latin.txt": b"ok\ncaf\xe9\n", "short.txt": b"hi there.\n"}
    files |= {"cut.txt.gz": b"\x1f\x8b\x08\x00\x00\x00", "broken.toml": b"model = char-lstm"}
    for name, content in {**files, "unknown.toml": b"modle = 'x'", "empty.toml": b""}.items():
        (tmp_path / name).write_bytes(content)
    parser = () if "--parser" in flags else ("--parser", "quick-parser")
    message = cli.error("run", "--plugin", TOYS, *parser, *flags)
    assert all(word in message for word in words), message
    assert not (tmp_path / "runs").exists()


def test_a_folder_in_use_or_from_a_later_release_is_refused(cli, tmp_path):
    with FileLock(tmp_path / "r/.lock"):
        assert "another run" in cli.error("run", *CELL, "--out", "r")
    (tmp_path / "r/manifest.json").write_text('{"format": 1, "runs": []}')
    assert "not finished" in cli.error("run", "r/manifest.json")
    (tmp_path / "r/manifest.json").write_text('{"format": 99}')
    assert "Upgrade" in cli.error("report", "r")


def test_cells_of_an_edited_plugin_are_not_pooled_with_new_ones(cli, tmp_path):
    source = "import harness.testing\nclass Mine(harness.testing.ToyModel):\n    'Version {}.'\n"
    flags = ("run", "--corpus", "quick-corpus", *QUICK, "--plugin", "mine.py", "--model", "mine")
    for seed, version in ((1, 1), (2, 2), (3, 2)):
        (tmp_path / "mine.py").write_text(source.format(version))
        cli(*flags, "--seed", seed, "--out", "r")
    notes = {row["seed"]: bool(row["note"]) for row in rows(tmp_path / "r", model="mine")}
    assert notes == {"1": True, "2": False, "3": False}
    assert "with seeds 2 and 3." in (tmp_path / "r/report.html").read_text("utf-8")


def test_a_sentence_ended_by_force_is_discarded_even_if_it_ends_in_a_space(tmp_path):
    class Rambling(ToyModel):
        def babble(self, snapshot, babbling):
            while True:
                yield from ("a dog.", "a" * babbling.max_characters + " ")

    settings = {"plugin": TOYS, "corpus": ToyCorpus, "parser": ToyParser, "metric": "length"}
    results = harness.run(**settings, model=Rambling(stages=1), out=tmp_path).results
    assert results.query("best and measure == 'length'").value.tolist() == [6]


def test_files_that_were_not_read_are_named_in_every_run(cli, tmp_path):
    (tmp_path / "corpus").mkdir()
    write_sentences(tmp_path / "corpus/a.txt", ToyCorpus().sentences())
    (tmp_path / "corpus/paper.pdf").write_text("%PDF-1.4")
    for _ in range(2):
        said = cli("run", "--corpus", "corpus", "--model", "quick-model", *QUICK, "--out", "r")
        assert "a PDF file" in said.stderr
    assert "a PDF file" in (tmp_path / "r/report.html").read_text("utf-8")


def test_an_output_never_replaces_the_input(cli, tmp_path):
    (tmp_path / "d.csv").write_text("text\nhi there.\n")
    for corpus in ("d.csv", "d.csv:column=text", "table:path=."):
        assert "is the input" in cli.error("corpus", corpus, "-o", "d.csv")
    assert (tmp_path / "d.csv").read_text("utf-8") == "text\nhi there.\n"


def test_a_long_label_keeps_its_options_where_they_tell_models_apart(cli):
    long, brief = "quick-model:stages=00000002", "quick-model:stages=1"
    flags = ("run", "--corpus", "quick-corpus", *QUICK, "--model", long)
    shown = cli(*flags, "--model", brief, "--out", "both").stdout
    assert long in shown.partition("Stages and controls")[2].partition("What was found")[0]
    assert "quick-model stage 2*" in cli(*flags, "--out", "one").stdout


def test_on_a_terminal_messages_stand_clear_of_the_bars(cli, empty_cache, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = cli("run", *CELL).stderr
    assert "steps planned so far" in shown
    assert shown.partition("quick-corpus: ")[0].endswith("\x1b[2K")  # the bars were erased first


def test_another_spelling_of_a_path_names_the_same_cells(cli, tmp_path):
    for folder in ("mine", "other"):
        (tmp_path / folder).mkdir()
        write_sentences(tmp_path / folder / "a.txt", ToyCorpus(size=100).sentences())

    def corpora_after(*corpora):
        flags = [each for corpus in corpora for each in ("--corpus", corpus)]
        cli("run", *flags, "--model", "ngram:snapshots=1", "--metric", "loss", "--out", "run")
        return {row["corpus"] for row in rows(tmp_path / "run")}

    assert corpora_after("mine/a.txt", "./mine/a.txt") == {"mine/a.txt"}
    assert corpora_after(tmp_path / "mine" / "a.txt") == {"mine/a.txt"}
    assert corpora_after("other/a.txt") == {"mine/a.txt", "other/a.txt"}
