"""A parameter-setting learner as a model: its snapshots, and its babble."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import harness
from harness.helpers.files import read_versioned

from ..domain import language
from ..generator.grammar_sets import PLACE
from ..learning.engine import Engine
from ..learning.task import Task
from .lexicon import Lexicon

FORMAT = 1
_FILE = "grammar.json"
_STAGES = 7


def stages(
    engine: Callable[[Task], Engine], lexicon: Lexicon, training: harness.Training
) -> Iterator[harness.Snapshot]:
    """From the first sentence to the last, geometrically: some learners need only a dozen."""
    heard = [sentence for sentence in map(lexicon.read, training.sentences) if sentence]
    if not heard:
        raise harness.HarnessError("The input holds no CoLAG sentence. Use the parser colag.")
    distinct, indices = np.unique([sentence.id for sentence in heard], return_inverse=True)
    seed = int(training.rng.integers(2**63))
    grammars = engine(Task(distinct)).follow(indices, seed).grammars
    words = np.cumsum([len(sentence.pattern.split()) for sentence in heard])
    for count in np.unique(np.geomspace(1, len(heard), _STAGES).round().astype(int)):
        grammar, folder = int(grammars[count]), training.new_folder()
        stored = {"format": FORMAT, "grammar": grammar, "lexicon": lexicon.entries}
        (folder / _FILE).write_text(json.dumps(stored), "utf-8")
        note = f"grammar {grammar} after sentence {count:,}"
        yield harness.Snapshot(folder, int(words[count - 1]), note=note)


def babble(snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
    stored = read_versioned(snapshot / _FILE, FORMAT)
    if PLACE[stored["grammar"]] < 0:
        raise harness.Undefined(f"its weights round to the invalid grammar {stored['grammar']}")
    sentences, lexicon = list(language(stored["grammar"])), Lexicon(stored["lexicon"])
    rng = random.Random(babbling.seed)
    while True:
        yield lexicon.say(rng.choice(sentences), rng)
