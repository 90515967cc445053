"""Flags that are given twice, and where `-o` writes."""

import errno
import os
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.commands import TOYS
from support.released import unpack

import harness.cli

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


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return (unpack(tmp_path_factory.mktemp("released")) / "toy.udpipe").read_bytes()


@pytest.mark.parametrize("command", ["parse", "catenae"])
@pytest.mark.parametrize("victim", ["m.udpipe", "toys.py", "s.txt"])
def test_no_output_replaces_a_model_a_plugin_or_a_corpus(cli, tmp_path, model, command, victim):
    files = {"s.txt": b"a dog.\n", "m.udpipe": model, "toys.py": TOYS.read_bytes()}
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


def write_a_dog_to(cli, output):
    (cli.folder / "s.txt").write_text("a dog.\n", "utf-8")
    cli("corpus", "s.txt", "-o", output)


@posix
def test_an_output_stays_a_link(cli, tmp_path):
    (tmp_path / "real.txt").touch()
    (tmp_path / "link.txt").symlink_to("real.txt")
    write_a_dog_to(cli, "link.txt")
    assert (tmp_path / "link.txt").is_symlink()
    assert (tmp_path / "real.txt").read_bytes() == b"a dog.\n"


@posix
def test_an_output_stays_private(cli, tmp_path):
    (tmp_path / "private.txt").touch(0o600)
    write_a_dog_to(cli, "private.txt")
    assert stat.S_IMODE((tmp_path / "private.txt").stat().st_mode) == 0o600
    assert (tmp_path / "private.txt").read_bytes() == b"a dog.\n"


@posix
def test_an_output_stays_a_pipe(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_a_dog_to(cli, "pipe")
        assert (tmp_path / "pipe").is_fifo()
        assert pipe.read() == b"a dog.\n"


@posix
def test_an_output_stays_a_device(cli, tmp_path):
    device = Path(os.devnull)
    if os.geteuid() == 0:  # who could replace the machine's own
        number, device = device.stat().st_rdev, tmp_path / "null"
        try:
            os.mknod(device, stat.S_IFCHR | 0o600, number)
            device.write_bytes(b"")
        except PermissionError:
            pytest.skip("this container allows no new devices")
    write_a_dog_to(cli, device)
    assert device.is_char_device()


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 5000 + "]" * 5000, "slurm" + ".a" * 3000 + " = 1"],
    ids=["lists", "keys"],
)
def test_a_deeply_nested_study_file_gets_one_line(cli, tmp_path, text):
    (tmp_path / "deep.toml").write_text(text)
    assert "deep.toml: nested too deeply" in cli.error("run", "deep.toml")


@pytest.mark.parametrize(("depth", "remedy"), [(1, "Check the path"), (30, "too long for Windows")])
def test_windows_refusal_of_a_long_path_is_explained(cli, monkeypatch, depth, remedy):
    def refuse(*arguments, **settings):
        path = "runs/" + "a-folder/" * depth
        raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified", path)

    monkeypatch.setattr(harness, "run", refuse)
    monkeypatch.setattr(harness.cli, "sys", SimpleNamespace(**{**vars(sys), "platform": "win32"}))
    assert remedy in cli.error("run")
