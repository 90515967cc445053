"""Doing one step, inside a worker process."""

import errno
import io
import logging
import os
import pickle
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..base.errors import HarnessError
from ..base.files import FACTS, replacing, write_json
from ..plugin.job import Job
from ..plugin.registry import import_plugin_file
from .fingerprints import Watched
from .steps import Artifact
from .store import Store

PROGRESS = "progress"
LOG = "log.txt"
WARNINGS = "warnings"
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Failure:
    cause: str


@dataclass(frozen=True)
class Task:
    store: Store
    key: str
    call: bytes
    """The work and its arguments, which can be unpickled only once the plugin files are loaded."""
    plugin_files: tuple[Path, ...]
    watched: tuple[Watched, ...]
    """The plugins' code and data, which must stay as they were when the key was made."""
    run: str
    """Tells one run's tasks from another's."""
    seed: int
    threads: int
    device: str
    wants_gpu: bool


def perform(task: Task) -> Artifact | Failure:
    workspace = task.store.workspace(task.key)
    try:
        # Another run may be doing the same step. If so, wait and take its output.
        with task.store.lock(task.key):
            return task.store.get(task.key) or _compute(task, workspace)
    except HarnessError as error:
        return Failure(str(error))
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return Failure(f"{task.store.root}: the disk is full. Make room, and run this again.")
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return Failure(f"{cause} (the traceback is in {workspace / LOG})")


def outcome_of(future: Future[Artifact | Failure]) -> Artifact | Failure:
    """A finished future's outcome. `perform` raises nothing, so an error is a worker's death."""
    if future.cancelled():
        return Failure("The cluster dropped the step. Run the command again to go on from there.")
    if error := future.exception():
        return Failure(
            f"The worker died ({type(error).__name__}): native code crashed, memory ran out or "
            "it was killed. Run the command again to go on from there."
        )
    return future.result()


def _compute(task: Task, workspace: Path) -> Artifact:
    shutil.rmtree(workspace / "done", ignore_errors=True)
    job = Job(
        folder=workspace / "done" / "output",
        scratch=workspace / "scratch",
        seed=task.seed,
        threads=task.threads,
        device=task.device,
        progress=_reporter(workspace / PROGRESS),
    )
    job.folder.mkdir(parents=True)
    job.scratch.mkdir(exist_ok=True)
    # The variables reach the libraries that the work will load, and the limit those loaded now.
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(task.threads)))
    stamps = [file.before_use() for file in task.watched]
    with _logging_to(workspace / LOG), _warnings_to(job.facts), threadpool_limits(task.threads):
        for file in task.plugin_files:
            with suppress(Exception):  # the main process has reported it and left it out
                import_plugin_file(file)
        work, arguments = pickle.loads(task.call)
        job.seed_global_generators()
        work(job, **arguments)
    for watched, stamp in zip(task.watched, stamps, strict=True):
        watched.after_use(stamp)
    if job.facts:
        write_json(job.folder / FACTS, job.facts)
    return task.store.commit(task.key, work.__name__.replace("_", " "))


@contextmanager
def _warnings_to(facts: dict[str, Any]) -> Iterator[None]:
    """Keep the step's warnings with its output, so that they are shown when it is cached too."""
    handler, log = BufferingHandler(sys.maxsize), logging.getLogger("harness")
    handler.setLevel(logging.WARNING)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
    if handler.buffer:
        facts[WARNINGS] = list(dict.fromkeys(record.getMessage() for record in handler.buffer))


def _reporter(path: Path) -> Callable[[float, float], None]:
    """Progress goes through a file, which the main process can read from any machine."""
    last = 0.0

    def report(done: float, total: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.25:
            last = time.monotonic()
            # Windows refuses while the main process reads the file. The next report will do.
            with suppress(PermissionError), replacing(path) as partial:
                partial.write_text(str(done / total if total else 0))

    return report


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Send all output to a file, that of native code too, and end it with any traceback."""
    saved = [os.dup(1), os.dup(2)]
    path.write_bytes(b"")
    with path.open("a", encoding="utf-8", errors="replace", buffering=1) as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            yield
        except Exception:
            traceback.print_exc(file=log)
            raise
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for stream, descriptor in enumerate(saved, 1):
                os.dup2(descriptor, stream)
                os.close(descriptor)


def open_plain_streams() -> None:
    """A Windows console's own streams fail once their descriptors lead to a log file."""
    for descriptor, name in enumerate(("stdout", "stderr"), 1):
        file = io.FileIO(descriptor, "w", closefd=False)
        setattr(sys, name, io.TextIOWrapper(file, "utf-8", "replace", line_buffering=True))
