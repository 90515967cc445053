"""A row of the table, and the clocks that fill it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Row:
    step: str
    ours: float
    theirs: float
    unit: str
    """`s`, or a rate."""
    target: float | None = None
    check: str = ""
    """How the two sides' results compare."""
    passes: bool = True

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours if self.unit == "s" else self.ours / self.theirs

    @property
    def is_met(self) -> bool:
        return self.passes and self.ratio >= (self.target or 0)

    def __str__(self) -> str:
        sides = [f"{each:,.{int(each < 100)}f} {self.unit}" for each in (self.ours, self.theirs)]
        target = f"{self.target:g}×" if self.target else ""
        target += "" if self.is_met else " **missed**"
        ratio = f"{self.ratio:.{1 + (self.ratio < 1)}f}×"
        return f"| {' | '.join([self.step, *sides, ratio, target, self.check])} |"


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def run_module(*arguments: Any) -> Usage:
    """`python -m`, with an empty cache. Its start is timed too."""
    with TemporaryDirectory() as cache:
        line, began = [sys.executable, "-m", *map(str, arguments)], time.perf_counter()
        with open(f"{cache}/log", "w+") as log:  # noqa: PTH123
            environment = {**os.environ, "HARNESS_CACHE": cache}
            process = subprocess.Popen(line, env=environment, stdout=log, stderr=log)
            _, status, used = os.wait4(process.pid, 0)
            log.seek(0)
            if status:
                raise RuntimeError(log.read())
        unit = 1 if sys.platform == "darwin" else 1024
        return Usage(time.perf_counter() - began, used.ru_maxrss * unit / 1e9)
