"""A row of the table, and the clocks that fill it."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import psutil

HEADER = "| Step | harness | Baseline | Ratio | Target | Check |\n|---|--:|--:|--:|--:|---|"
_SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True)
class Row:
    step: str
    ours: float
    theirs: float
    unit: str
    """`s`, `GB`, or a rate."""
    target: float | None = None
    check: str = ""
    """How the two sides' results compare."""
    passes: bool = True

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.unit.endswith("/s") else self.theirs / self.ours

    @property
    def is_met(self) -> bool:
        return self.passes and self.ratio >= (self.target or 0)

    def __str__(self) -> str:
        sides = [f"{each:,.{int(each < 100)}f} {self.unit}" for each in (self.ours, self.theirs)]
        target = f"{self.target:g}×" if self.target else ""
        target += "" if self.is_met else " **missed**"
        ratio = f"{self.ratio:.{1 + (self.ratio < 1)}f}×"
        return f"| {' | '.join([self.step, *sides, ratio, target, self.check])} |"


def with_steps(parser: ArgumentParser, needs: dict[str, list[str]]) -> Namespace:
    """The arguments, among them the `steps` to run. `needs` has the flags that each step needs."""
    parser.add_argument("steps", nargs="*", help=f"{', '.join(needs)}; by default all")
    given = parser.parse_args()
    given.steps = given.steps or list(needs)
    for step in given.steps:
        if step not in needs:
            parser.error(f"there is no step {step}")
        for name in needs[step]:
            if not getattr(given, name):
                parser.error(f"{step} needs --{name}")
    return given


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    """0 on Windows, which does not tell it."""
    gigabytes: float
    """The peak of all its processes together."""
    output: str


def run_module(*arguments: Any, python: str = sys.executable, **variables: str) -> Usage:
    """`python -m`, with an empty cache unless a variable names one. Its start is timed too."""
    with TemporaryDirectory() as cache, TemporaryFile("w+", encoding="utf-8") as log:
        # -P, or a checkout that is the current folder would stand in for the installed one.
        line = [python, "-P", "-m", *map(str, arguments)]
        environment = {**os.environ, "HARNESS_CACHE": cache, "PYTHONUTF8": "1", **variables}
        began, cpu_before, peak = time.perf_counter(), _cpu_of_children(), 0
        process = psutil.Popen(line, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        seconds = time.perf_counter() - began
        log.seek(0)
        if process.returncode:
            raise RuntimeError(log.read())
        return Usage(seconds, _cpu_of_children() - cpu_before, peak / 1e9, log.read())


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
