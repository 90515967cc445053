"""Running `harness` as a user would, and reading what it wrote."""

import csv
import subprocess
import sys
import time
from pathlib import Path

from .in_process import run_command

TOYS = Path(__file__).resolve().with_name("toy_plugins.py")


class Command:
    """Runs `harness` as a user would, in a folder of its own."""

    def __init__(self, folder, own_process=False):
        self.folder, self.own_process = folder, own_process

    def __call__(self, *arguments, status=0):
        if self.own_process:
            line = self.line(*arguments)
            done = subprocess.run(line, cwd=self.folder, capture_output=True, encoding="utf-8")
        else:
            done = run_command([*map(str, arguments)], self.folder)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def line(self, *arguments):
        return [sys.executable, "-m", "harness", *map(str, arguments)]

    def error(self, *arguments, status=1):
        """The one line of an expected error."""
        lines = self(*arguments, status=status).stderr.splitlines()
        assert lines[-1].startswith("error: "), lines
        assert not any(line.startswith("error: ") for line in lines[:-1]), lines
        return lines[-1]


QUICK = ("--plugin", TOYS, "--parser", "quick-parser", "--metric", "length")


CELL = ("--corpus", "quick-corpus", "--model", "quick-model", *QUICK)


def rows(folder, **wanted):
    with (folder / "results.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def to_run(cli, *flags):
    lines = cli("run", *flags, "--dry-run").stdout.splitlines()
    return [line[8:] for line in lines if line.startswith("to run")]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found
