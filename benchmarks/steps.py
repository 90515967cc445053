"""Time each step of a study beside its baseline, and print one table.

python benchmarks/steps.py --text childes.txt.gz --trees childes.conllu.gz --pairs blimp

It needs the `benchmarks` extra and an idle machine. It exits with 1 if a target is missed.
The targets are for a CPU.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from loky import cpu_count
from measuring import HEADER, Row, with_steps

STEPS = {
    "training": ["text"],
    "babbling": ["text"],
    "generating": ["text"],
    "parsing": ["text"],
    "catenae": ["trees"],
    "searching": ["trees"],
    "space": ["trees"],
    "frames": ["trees"],
    "constructions": ["trees"],
    "scoring": ["pairs"],
    "masking": ["pairs"],
    "reading": ["text"],
}
"""Each step's module, and the inputs that it needs."""


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--text", type=Path, help="a corpus of a million words or more")
    parser.add_argument("--trees", type=Path, help="a CoNLL-U treebank")
    parser.add_argument("--pairs", type=Path, help="BLiMP's folder")
    parser.add_argument("--udpipe", type=Path, help="a model; by default the published English one")
    parser.add_argument("--stanza", type=Path, help="a model; by default the published English one")
    parser.add_argument("--biaffine", type=Path, help="a model; by default the English one")
    parser.add_argument("--hf", default="distilbert/distilgpt2", help="a causal model")
    parser.add_argument("--treesearch", default=sys.executable, help="a Python with treesearch-ud")
    parser.add_argument("--masked", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--cores", type=int, default=cpu_count())
    parser.add_argument("--device", default="cpu")
    return with_steps(parser, STEPS)


def rows_of(step: str, given: argparse.Namespace) -> list[Row]:
    return list(import_module(step).rows(given))


def main() -> None:
    given, all_met = read_arguments(), True
    print(HEADER)
    for step in given.steps:
        # In a new process, so that no step inherits another's threads or memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            for row in process.submit(rows_of, step, given).result():
                row = row if given.device == "cpu" else replace(row, target=None)
                print(row, flush=True)
                all_met &= row.is_met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
