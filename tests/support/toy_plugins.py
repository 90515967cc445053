"""Plugins for `--plugin`, so that the command line can be tested in no time."""

import os
import time
from pathlib import Path

import harness
from harness import testing


class QuickCorpus(testing.ToyCorpus):
    """Toy sentences."""


class QuickModel(testing.ToyModel):
    """A toy learner."""


class QuickParser(testing.ToyParser):
    """A toy parser."""


class Length(harness.Metric):
    """Characters in a sentence."""

    def measure(self, sample, input):
        return {"length": sum(map(len, sample.sentences)) / len(sample.sentences)}


class Faulty(testing.ToyModel):
    """Goes wrong as told."""

    fault: str

    def learn(self, training):
        if self.fault == "exception":
            raise ValueError("no luck")
        if self.fault == "crash":
            os.abort()
        if self.fault == "diverge":
            yield harness.Snapshot(training.new_folder(), 1, float("nan"))
        yield from super().learn(training)

    def babble(self, snapshot, babbling):
        while self.fault == "endless":
            yield "ba " * 500


class Waiting(testing.ToyModel):
    """Notes its process in the folder `signals`, and waits there for a file named `go`."""

    signals: str

    def learn(self, training):
        Path(self.signals, f"{os.getpid()}.pid").touch()
        while not Path(self.signals, "go").exists():
            time.sleep(0.05)
        yield from super().learn(training)
