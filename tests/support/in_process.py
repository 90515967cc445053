"""Running commands and steps in the test's own process, which has the libraries loaded already.

Starting the processes and their imports take most of a small run's time. A test that is about
processes has the mark `processes`, and gets real ones.
"""

import io
import logging
import os
import subprocess
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest import mock

from harness.cli import main
from harness.engine.worker import perform

_LOG = logging.getLogger("harness")


class InProcessPool:
    def __init__(self, cores):
        self.cores = self.gpu_trainings = cores

    def submit(self, task):
        future = Future()
        with (
            mock.patch.dict(os.environ),
            mock.patch.multiple(_LOG, handlers=[], propagate=False),
            open(2, "w", encoding="utf-8", closefd=False) as log,
            redirect_stdout(log),
            redirect_stderr(log),
        ):
            future.set_result(perform(task))
        return future

    def close(self):
        pass


def run_command(arguments, folder):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    status = 0
    with (
        chdir(folder),
        mock.patch("sys.argv", ["harness", *arguments]),
        mock.patch.object(_LOG, "handlers", []),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
        finally:
            _LOG.setLevel(logging.NOTSET)
    texts = (each.buffer.getvalue().decode().replace("\r\n", "\n") for each in (out, err))
    return subprocess.CompletedProcess(arguments, status, *texts)
