"""What leaves the user's machine holds no path, and on request no text."""

import csv
import json

import pytest
from support.commands import QUICK, TOYS, Command, rows

import harness
from harness.helpers.text import write_sentences
from harness.testing import ToyCorpus

PRIVATE = ("Ann Private", "Private", "my-studies")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Two corpora of one name, every file by its absolute path, a warning and a failure."""
    folder = tmp_path_factory.mktemp("home") / "Ann Private" / "my-studies"
    for name, size in (("first", 300), ("second", 200)):
        (folder / name / "talk").mkdir(parents=True)
        sentences = [f"zebedee {each}" for each in ToyCorpus(size=size).sentences()]
        write_sentences(folder / name / "talk/a.txt", sentences)
        (folder / name / "talk/paper.pdf").write_text("%PDF-1.4")
    write_sentences(folder / "said.txt", ["zebedee sees the dog."] * 100)
    flags = [flag for name in ("first", "second") for flag in ("--corpus", folder / name / "talk")]
    flags += ["--model", f"texts:path={folder / 'said.txt'}", "--model", "faulty:fault=exception"]
    flags += [
        "--plugin",
        TOYS,
        "--parser",
        "quick-parser",
        "--metric",
        "catenae-correlation:top=99",
    ]
    Command(folder)("run", *flags, "--out", folder / "r", status=1)
    return folder


def text_of(files):
    return "".join(file.name + file.read_text("utf-8", "ignore") for file in files)


def test_the_report_and_its_exports_hold_no_path(project):
    written = harness.export_report(project / "r")
    text = text_of([project / "r/report.html", *written])
    text += "".join(row["note"] for row in rows(project / "r"))
    for name in (*PRIVATE, project.parents[1].name, "harness-cache"):
        assert name not in text
    assert all(words in text for words in ("said.txt", "talk (2)", "no luck", "zebedee"))


def test_an_export_for_sharing_has_numbers_figures_and_settings_and_no_text(project):
    Command(project)("report", "r", "--share")
    share = project / "r/share"
    text = text_of(file for file in share.rglob("*") if file.is_file())
    assert not any(words in text for words in (*PRIVATE, "zebedee", "the dog", "no luck"))
    assert [row["value"] for row in rows(share)] == [row["value"] for row in rows(project / "r")]
    assert list(share.glob("figures/curves*.pdf"))
    with (share / "tables/corpora.csv").open(encoding="utf-8") as file:
        assert any(row["ρ"] for row in csv.DictReader(file))
    [run] = json.loads((share / "settings.json").read_bytes())["runs"]
    assert (run["study"]["model"][0]["path"], run["study"]["seed"]) == ("said.txt", [1])


def test_an_export_for_sharing_is_never_mixed_with_another(project):
    cli = Command(project)
    cli("report", "r", "--format", "csv", "--out", "whole")
    assert "empty one" in cli.error("report", "r", "--share", "--out", "whole")
    cli("report", "r", "--share", "--format", "csv", "--out", "safe")
    assert "for sharing" in cli.error("report", "r", "--out", "safe")


def test_an_export_among_the_users_files_is_never_read_as_corpus(project, tmp_path):
    write_sentences(tmp_path / "mine.txt", ["only this."])
    harness.export_report(project / "r", ["markdown", "csv"], tmp_path)
    assert list(harness.read_corpus(f"text:path={tmp_path}")) == ["only this."]


def test_a_label_keeps_a_childs_name_out_of_an_export_for_sharing(cli, tmp_path):
    turns = [f"Lily\t{each}" for each in ToyCorpus(size=100).sentences()]
    (tmp_path / "Naima.tsv").write_text("\n".join(["speaker\tutterance", *turns]), "utf-8")
    (tmp_path / "kids.tsv").write_text("child\tage_months\tutterance\n" + "Keith\t20\tba.\n" * 100)
    model = "children:path=kids.tsv,bands=1,child=Keith,label=B"
    cli(
        "run",
        "--corpus",
        "Naima.tsv:label=A,speakers=Lily",
        "--model",
        model,
        *QUICK,
        "--out",
        "r",
    )
    assert "Naima.tsv" in (tmp_path / "r/report.html").read_text("utf-8")
    text = text_of(harness.export_report(tmp_path / "r", ["html", "csv"], share=True))
    assert "[withheld]" in text
    assert not any(name in text for name in ("Naima", "Keith", "Lily"))


def test_neither_an_option_nor_a_stages_file_names_a_child_in_what_is_shared(cli, tmp_path):
    (tmp_path / "kids").mkdir()
    for name in ("Adam", "Sarah"):
        write_sentences(tmp_path / f"kids/{name}.txt", ToyCorpus(size=100).sentences())
    (tmp_path / "k.tsv").write_text("child\tage_months\tutterance\n" + "Keith\t20\tba.\n" * 100)
    models = [
        "--model",
        "texts:path=kids,label=T",
        "--model",
        "children:path=k.tsv,bands=1,child=Keith",
    ]
    cli("run", "--corpus", "quick-corpus:size=100", *models, *QUICK, "--out", "r")
    assert "Keith" not in (tmp_path / "r/report.html").read_text("utf-8")
    text = text_of(harness.export_report(tmp_path / "r", ["html", "csv", "svg"], share=True))
    assert "20–20 mo" in text
    assert not any(name in text for name in ("Adam", "Sarah", "Keith"))
