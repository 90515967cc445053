"""Time whole commands beside an earlier release's, from empty caches, and print one table.

python benchmarks/release.py --release PYTHON --text childes.txt.gz --trees childes.conllu.gz \
    --pairs blimp --udpipe english-small.udpipe --biaffine english.biaffine

PYTHON is that of an environment with version 0.1.0. All rows together take hours. It needs an
idle machine, and exits with 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import HEADER, Row, Usage, run_module, with_steps
from scale import write_input

import harness

OLD_METRICS = ("--metric", "catenae-correlation", "--metric", "abstraction")
TO_TRAIN = ["text", "udpipe"]
BRIEF = "transformer:hidden=256,layers=4,vocabulary=4096,batch=256,epochs=1,snapshots=1"
"""The network that all of CHILDES gets."""


@dataclass(frozen=True)
class Study:
    used: Usage
    loss: float
    """The first model's lowest on the validation text."""


def study(python: str, *flags: object, **variables: str) -> Study:
    with TemporaryDirectory() as folder:
        line = ("harness", "run", *flags, "--device", "cpu", "--out", Path(folder, "run"))
        used = run_module(*line, python=python, **variables)
        losses = harness.Run(Path(folder, "run")).results.query("measure == 'validation_loss'")
        return Study(used, losses[losses.model == losses.model.iloc[0]].value.min())


def time_row(step: str, ours: Study, theirs: Study, target: float | None) -> Row:
    check = f"validation loss {ours.loss:.4f} against {theirs.loss:.4f}"
    seconds = ours.used.seconds, theirs.used.seconds
    return Row(step, *seconds, "s", target, check, ours.loss <= theirs.loss)


def first_run(given: argparse.Namespace) -> Row:
    sides = []
    for python in (sys.executable, given.release):
        with TemporaryDirectory() as compiled:  # as after installing, no loop is compiled yet
            flags = ("--model", "char-lstm", "--parser", "udpipe")
            sides.append(study(python, *flags, NUMBA_CACHE_DIR=compiled))
    return time_row("The README's first run", *sides, 2)


def training(
    given: argparse.Namespace, model: str, target: float | None, words: int | None = None
) -> Row:
    flags = ["--corpus", given.text, "--model", model, "--metric", "loss"]
    # Version 0.1 babbles and opens its parser even if no metric needs them.
    flags += ["--babble-words", 100, "--parser", f"udpipe:model={given.udpipe}"]
    if words:
        flags += ["--words", words]
    sides = study(sys.executable, *flags), study(given.release, *flags)
    return time_row(f"Training and scoring `{model}`", *sides, target)


def default_study(given: argparse.Namespace) -> Row:
    flags = ("--corpus", given.text, *OLD_METRICS, "--parser")
    ours = study(sys.executable, *flags, f"biaffine:model={given.biaffine}")
    theirs = study(given.release, *flags, f"udpipe:model={given.udpipe}")
    return time_row("The default study, with `biaffine` for `udpipe`", ours, theirs, 2)


def three_models(given: argparse.Namespace) -> Row:
    flags = ["--corpus", given.text, "--parser", f"udpipe:model={given.udpipe}", *OLD_METRICS]
    for model in ("char-lstm", "transformer", "ngram"):
        flags += ["--model", model]
    for metric in ("novelty", "productivity", "loss", f"acceptability:pairs={given.pairs}"):
        flags += ["--metric", metric]
    ours, theirs = (study(python, *flags).used for python in (sys.executable, given.release))
    step, is_small = "Three models and six metrics", ours.gigabytes <= 4
    return Row(step, ours.gigabytes, theirs.gigabytes, "GB", None, "at most 4 GB", is_small)


def catenae(given: argparse.Namespace) -> Row:
    with TemporaryDirectory() as folder:
        trees, our_list, their_list = (Path(folder, n) for n in ("a.conllu", "b.tsv", "c.tsv"))
        write_input("catenae", given.trees, 30_000_000, trees)
        ours = run_module("harness", "catenae", trees, "-o", our_list)
        theirs = run_module("harness", "catenae", trees, "-o", their_list, python=given.release)
        is_same = our_list.read_bytes() == their_list.read_bytes()
    check = f"{ours.gigabytes:.1f} GB against {theirs.gigabytes:.1f}, of at most 2"
    check += "; the same list" if is_same else "; the lists differ"
    step, passes = "Catenae of 30 million words", is_same and ours.gigabytes <= 2
    return Row(step, ours.seconds, theirs.seconds, "s", 1, check, passes)


ROWS: dict[str, tuple[Callable[[argparse.Namespace], Row], list[str]]] = {
    "first-run": (first_run, []),
    "transformer": (partial(training, model="transformer:snapshots=1", target=2), TO_TRAIN),
    "transformer-briefly": (partial(training, model=BRIEF, target=None, words=300_000), TO_TRAIN),
    "char-lstm": (partial(training, model="char-lstm:snapshots=1", target=1.5), TO_TRAIN),
    "study": (default_study, ["text", "udpipe", "biaffine"]),
    "three-models": (three_models, ["text", "udpipe", "pairs"]),
    "catenae": (catenae, ["trees"]),
}
"""Each row's function, and the inputs that it needs."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--release", required=True, help="a Python that has the earlier release")
    for name in ("text", "trees", "pairs", "udpipe", "biaffine"):
        parser.add_argument(f"--{name}", type=Path)
    needs = {name: inputs for name, (_, inputs) in ROWS.items()}
    given, all_met = with_steps(parser, needs), True
    print(HEADER)
    for name in given.steps:
        row = ROWS[name][0](given)
        print(row, flush=True)
        all_met &= row.is_met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
