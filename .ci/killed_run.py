"""Check that a killed run leaves no process behind, and that the same command finishes it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

SECONDS_TO_START, SECONDS_TO_END = 300, 60

PLUGIN = """
import os
import time
from pathlib import Path

import harness
from harness import testing


class QuickCorpus(testing.ToyCorpus):
    pass


class QuickParser(testing.ToyParser):
    pass


class Length(harness.Metric):
    def measure(self, sample, input):
        return {"length": len(sample.sentences)}


class Waiting(testing.ToyModel):
    signals: str

    def learn(self, training):
        Path(self.signals, f"{time.time_ns()}.learning").touch()
        return super().learn(training)

    def babble(self, snapshot, babbling):
        Path(self.signals, f"{os.getpid()}.pid").touch()
        while not Path(self.signals, "go").exists():
            time.sleep(0.2)
        return super().babble(snapshot, babbling)
"""


def command(folder: Path) -> list[str]:
    """A study whose model learns, and babbles only once the folder has a file named `go`."""
    study = ["--plugin", str(folder / "toys.py"), "--model", f"waiting:signals={folder}"]
    study += ["--corpus", "quick-corpus", "--parser", "quick-parser", "--metric", "length"]
    study += ["--jobs", "2", "--out", str(folder / "run")]
    return [sys.executable, "-P", "-m", "harness", "run", *study]


def kill_while_babbling(folder: Path) -> list[psutil.Process]:
    """Kill the run alone, as Task Manager does. Returns the processes that it had started."""
    with subprocess.Popen(command(folder)) as run:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not any(folder.glob("*.pid")):
                if run.poll() is not None or time.monotonic() > deadline:
                    sys.exit("The model never began to babble.")
                time.sleep(0.2)
            started = psutil.Process(run.pid).children(recursive=True)
            if int(next(folder.glob("*.pid")).stem) not in {each.pid for each in started}:
                sys.exit("The model did not babble in a worker, so nothing was checked.")
            return started
        finally:
            run.kill()


def check(folder: Path) -> None:
    (folder / "toys.py").write_text(PLUGIN, "utf-8")
    started = kill_while_babbling(folder)
    _, alive = psutil.wait_procs(started, timeout=SECONDS_TO_END)
    for process in alive:
        process.kill()
    if alive:
        sys.exit(f"{len(alive)} of {len(started)} processes outlived the killed run.")
    (folder / "go").touch()
    subprocess.run(command(folder), check=True)
    if "waiting" not in (folder / "run/results.csv").read_text("utf-8"):
        sys.exit("The second run did not finish the study.")
    if len(list(folder.glob("*.learning"))) != 1:
        sys.exit("The second run trained the model again.")
    print(f"All {len(started)} processes ended with the run, and the next run went on from there.")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        os.environ["HARNESS_CACHE"] = str(Path(name, "cache"))
        check(Path(name))
