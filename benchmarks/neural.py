"""Time the neural models with their defaults on a whole corpus: training, babbling and scoring.

python benchmarks/neural.py childes.txt.gz --device cuda

Each model trains in a new process, so that time includes the imports and the device's start. The
other steps follow in the same process. The script runs under any release, which gives a baseline.
"""

import argparse
import math
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from harness_plugins.models import CharLstm, Transformer

import harness

MODELS = {"char-lstm": CharLstm, "transformer": Transformer}
THREADS = 4


@contextmanager
def reported(model: str, step: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"| `{model}` | {step} | {time.perf_counter() - began:.1f} s |", flush=True)


def words_in(sentences: list[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)


def babble(model: harness.Model, snapshot: Path, babbling: harness.Babbling) -> None:
    words = 0
    for sentence in model.babble(snapshot, babbling):
        words += len(sentence.split())
        if words >= babbling.words:
            return


def time_steps(name: str, sentences: list[str], device: str) -> None:
    """The split and the size of a babble are as in a study."""
    model, tenth = MODELS[name](), len(sentences) // 10
    validation, test = sentences[:tenth], sentences[tenth : 2 * tenth]
    training = sentences[2 * tenth :]
    with TemporaryDirectory() as folder:
        job = {"folder": Path(folder), "scratch": Path(folder)}
        job |= {"device": device, "threads": THREADS, "seed": 1}
        texts = {"sentences": training, "validation": validation, "words": words_in(training)}
        with reported(name, f"training on {texts['words']:,} words"):
            snapshots = list(model.learn(harness.Training(**job, **texts)))
        best = min(snapshots, key=lambda snapshot: snapshot.loss)
        print(f"| `{name}` | validation loss | {best.loss:.4f} bits a token |", flush=True)
        sizes = {"words": words_in(validation + test), "max_characters": max(map(len, training))}
        for stage, snapshot in {"first": snapshots[0], "best": best}.items():
            with reported(name, f"babbling {sizes['words']:,} words, {stage} snapshot"):
                babble(model, snapshot.folder, harness.Babbling(**job, **sizes))
        with reported(name, f"scoring {len(test):,} sentences"):
            scores = model.score(best.folder, test, harness.Job(**job))
        bits = -math.fsum(scores) / math.log(2) / sum(len(sentence) + 1 for sentence in test)
        print(f"| `{name}` | test loss | {bits:.4f} bits a character |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("text", type=Path, help="a corpus")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--words", type=int, default=10**9, help="use no more of the corpus")
    parser.add_argument("--model", choices=MODELS, action="append", help="by default both")
    given = parser.parse_args()
    sentences = list(harness.read_corpus(given.text, given.words))
    print("| Model | Step | Result |\n|---|---|--:|", flush=True)
    for name in given.model or MODELS:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(time_steps, name, sentences, given.device).result()


if __name__ == "__main__":
    main()
