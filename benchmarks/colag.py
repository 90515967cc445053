"""The CoLAG generator, a cached query, and the fast learners beside the plain Python reference.

    python benchmarks/colag.py [--trials 1000] [--every 1] [--threads N]

By default it runs the whole study of Sakas (2003). The reference runs a sample of it on one core,
and its time leaves out all set-up, which the time of the fast learners includes.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import click
from harness_plugins.colag import api

from harness.helpers.commands import Sheet, plain_console, show_sheet

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support import colag_reference as reference

REFERENCE_TARGETS = api.NAMED_GRAMMARS.values()
REFERENCE_TRIALS = 100


@contextmanager
def timed():
    """Yields a list that ends up holding the seconds of wall and of CPU time."""
    seconds, wall, cpu = [], time.perf_counter(), sum(os.times()[:4])
    yield seconds
    seconds += [time.perf_counter() - wall, sum(os.times()[:4]) - cpu]


def query_times():
    command = [sys.executable, "-m", "harness", "colag", "sentences", "english"]
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first query, which generates the domain", "cached query"):
            with timed() as seconds:
                environment = os.environ | {"HARNESS_CACHE": cache}
                subprocess.run(command, env=environment, capture_output=True, check=True)
            yield {"command": name, "wall s": seconds[0], "CPU s": seconds[1]}


def reference_rate(learner):
    """Sentences for each second of CPU time."""
    for target in REFERENCE_TARGETS:
        reference.race(learner, target, 1)
    began = time.process_time()
    results = [reference.race(learner, target, REFERENCE_TRIALS) for target in REFERENCE_TARGETS]
    return sum(cost for own in results for _, cost in own) / (time.process_time() - began)


@click.command(help=__doc__)
@click.option("--trials", default=1000)
@click.option("--every", default=1, help="Take only every N-th target.")
@click.option("--threads", type=int)
def main(trials, every, threads):
    console = plain_console()
    show_sheet(console, Sheet("", "The domain", list(query_times())))
    api.simulate(reference.LEARNERS, trials=1)  # compiles, the first time
    with timed() as seconds:
        results = api.simulate(reference.LEARNERS, api.GRAMMARS[::every], trials, threads=threads)
    rows = results.summary()
    for row in rows:
        row["reference /s"] = round(reference_rate(row["learner"]))
        del row["trials"], row["wrong"]
    show_sheet(console, Sheet("", "The study", rows))

    sentences = sum(row["sentences"] for row in rows)
    reference_seconds = sum(row["sentences"] / row["reference /s"] for row in rows)
    times = {"fast, wall": seconds[0], "fast, CPU": seconds[1], "reference": reference_seconds}
    rows = [
        {
            "time": name,
            "seconds": round(spent, 1),
            "sentences a second": round(sentences / spent),
            "× reference": round(reference_seconds / spent),
        }
        for name, spent in times.items()
    ]
    caption = "The reference's seconds are projected from its rate for each learner."
    show_sheet(console, Sheet("", f"{sentences:,} sentences", rows, caption))


if __name__ == "__main__":
    main()
