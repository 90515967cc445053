"""Flags that are given twice, and where `-o` writes."""

import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.commands import TOYS

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, pipes and modes")


@pytest.mark.parametrize(
    "line",
    [
        "run --babble-words 5 --babble-words 6",
        "run --out a --out=b",
        "run --tokenize --no-tokenize",
        "corpus demo --words 5 --words 6",
        "corpus demo -o a --output b",
        "tune --words 500 --words 600",
        "train-parser demo -o a --parser udpipe --parser stanza",
        "cache prune --days 1 --days 2",
        "colag serve --port 1 --port 2",
    ],
)
def test_a_flag_that_cannot_repeat_is_refused_the_second_time(cli, line):
    assert "2 times" in cli.error(*line.split(), status=2)


@pytest.mark.parametrize("command", ["parse", "catenae"])
@pytest.mark.parametrize("victim", ["m.udpipe", "toys.py", "s.txt"])
def test_no_output_replaces_a_model_a_plugin_or_a_corpus(cli, tmp_path, command, victim):
    files = {"s.txt": b"a dog.\n", "m.udpipe": b"a model", "toys.py": TOYS.read_bytes()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    os.link(tmp_path / victim, tmp_path / "twin")
    flags = ("s.txt", "--parser", "udpipe:model=m.udpipe", "--plugin", "toys.py")
    for output in (victim, "twin"):
        assert "is the input" in cli.error(command, *flags, "-o", output)
    assert (tmp_path / victim).read_bytes() == files[victim]


def test_tuning_does_not_replace_its_own_study_file(cli, tmp_path):
    (tmp_path / "tuned.toml").write_text("model = 'ngram'")
    assert "is the input" in cli.error("tune", "tuned.toml")


@posix
def test_an_output_stays_a_link_a_private_file_or_a_pipe(cli, tmp_path):
    (tmp_path / "s.txt").write_text("a dog.\n")
    (tmp_path / "private.txt").touch(0o600)
    (tmp_path / "link.txt").symlink_to("private.txt")
    cli("corpus", "s.txt", "-o", "link.txt")
    assert (tmp_path / "link.txt").is_symlink()
    assert (tmp_path / "private.txt").read_text("utf-8") == "a dog.\n"
    assert stat.S_IMODE((tmp_path / "private.txt").stat().st_mode) == 0o600

    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        heard = reader.submit((tmp_path / "pipe").read_text)
        cli("corpus", "s.txt", "-o", "pipe")
    assert heard.result() == "a dog.\n"
    assert (tmp_path / "pipe").is_fifo()
    cli("corpus", "s.txt", "-o", os.devnull)
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)  # noqa: PTH116


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 5000 + "]" * 5000, "slurm" + ".a" * 3000 + " = 1"],
    ids=["lists", "keys"],
)
def test_a_deeply_nested_study_file_gets_one_line(cli, tmp_path, text):
    (tmp_path / "deep.toml").write_text(text)
    assert "deep.toml: nested too deeply" in cli.error("run", "deep.toml")
