"""Failures, interruptions, shared caches and clusters."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from support.commands import CELL, QUICK, TOYS, rows, to_run, until
from support.needs import IS_WINE

pytestmark = pytest.mark.usefixtures("blank_figures")

MATRIX = (*CELL, "--model", "quick-model:stages=2", "--seed", 1, "--seed", 2)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def start(cli, *arguments, **more):
    line = cli.line(*arguments)
    with subprocess.Popen(line, cwd=cli.folder, stdout=subprocess.DEVNULL, **more) as process:
        try:
            yield process
            process.wait(300)
        finally:
            process.kill()


def waiting_worker(folder):
    return psutil.Process(int(until(lambda: list(folder.glob("*.pid")))[0].stem))


@pytest.mark.processes
def test_failed_cells_show_their_causes_and_the_rest_finish(cli, tmp_path):
    causes = {"exception": "no luck", "crash": "worker died", "diverge": "diverged"}
    faulty = [flag for fault in causes for flag in ("--model", f"faulty:fault={fault}")]
    shown = cli("run", *CELL, *faulty, "--out", "r", status=1)
    for fault, cause in causes.items():
        [row] = rows(tmp_path / "r", model=f"faulty:fault={fault}", metric="length")
        assert row["value"] == ""
        assert cause in row["note"]
        assert cause in shown.stderr
    assert "failed" in shown.stdout
    assert all(row["value"] for row in rows(tmp_path / "r", model="quick-model"))


@pytest.mark.processes
def test_killed_at_random_moments_a_run_ends_as_an_unbroken_one(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "one"))
    began = time.monotonic()
    cli("run", *MATRIX, "--out", "unbroken")
    seconds, rng = time.monotonic() - began, random.Random(0)
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "two"))
    for _ in range(3):
        with start(cli, "run", *MATRIX, "--out", "broken") as process:
            time.sleep(rng.uniform(0.2, 0.6) * seconds)
            process.kill()
    cli("run", *MATRIX, "--out", "broken")
    assert rows(tmp_path / "broken") == rows(tmp_path / "unbroken")


@pytest.mark.processes
def test_a_training_goes_on_from_its_saved_state(cli, tmp_path, monkeypatch):
    model = "hasty-lstm:hidden=16,epochs=2,dropout=0.1,snapshots=3"
    plugin = ("--plugin", TOYS.with_name("hasty_lstm.py"))
    flags = ("run", "--corpus", "quick-corpus:size=300", "--model", model, *plugin, *QUICK)
    cli(*flags, "--out", "unbroken")
    steps = int((tmp_path / "steps.txt").read_text("utf-8"))
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DIE_AFTER_STEPS", str(steps * 2 // 3))
    cli(*flags, "--out", "broken", status=1)
    cli(*flags, "--out", "broken")
    assert int((tmp_path / "steps.txt").read_text("utf-8")) == steps - steps * 2 // 3 + 1
    assert rows(tmp_path / "broken") == rows(tmp_path / "unbroken")


@pytest.mark.parametrize("blow", ["kill", "Ctrl-C"])
@pytest.mark.processes
def test_no_worker_outlives_its_run(cli, tmp_path, blow):
    model, heeding = ("--model", f"waiting:signals={tmp_path}"), {}
    if blow == "Ctrl-C":
        if sys.platform == "win32":
            pytest.skip("Windows sends Ctrl-C only to all the processes of a console")
        # A test runner in the background may itself have been told to ignore Ctrl-C.
        heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with start(
        cli, "run", *CELL, *model, stderr=subprocess.PIPE, encoding="utf-8", **heeding
    ) as process:
        waiting_worker(tmp_path)
        assert "using the cache" in cli.error("cache", "clear")
        children = psutil.Process(process.pid).children(recursive=True)
        if blow == "kill":
            process.kill()
        else:
            process.send_signal(signal.SIGINT)
        until(lambda: all(map(is_gone, children)), 20)
        if blow == "Ctrl-C":
            assert process.wait() == 130
            assert "Traceback" not in process.stderr.read()


def test_a_worker_that_dies_while_idle_is_replaced(cli, tmp_path, empty_cache):
    flags = ("--corpus", "quick-corpus", "--model", f"waiting:signals={tmp_path}", *QUICK)
    flags += ("--jobs", 2, "--threads", 1)
    with start(cli, "run", *flags) as process:
        busy = waiting_worker(tmp_path)
        until(lambda: all("waiting" in step for step in to_run(cli, *flags)))
        time.sleep(1)  # for the other worker to hand over its last step
        others = [child for child in busy.parent().children() if child != busy]
        [idle] = [child for child in others if "popen_loky" in str(child.cmdline())]
        idle.kill()
        time.sleep(0.5)
        (tmp_path / "go").touch()
    assert process.returncode == 0


def test_two_runs_share_a_cache_and_train_once(cli, tmp_path):
    flags = ("run", *CELL, "--model", f"waiting:signals={tmp_path}")
    with start(cli, *flags, "--out", "a") as a, start(cli, *flags, "--out", "b") as b:
        until(
            lambda: (
                (tmp_path / "a/manifest.json").exists() and (tmp_path / "b/manifest.json").exists()
            )
        )
        waiting_worker(tmp_path)
        time.sleep(1)
        (tmp_path / "go").touch()
    assert (a.returncode, b.returncode) == (0, 0)
    assert len(list(tmp_path.glob("*.pid"))) == 1
    assert rows(tmp_path / "a") == rows(tmp_path / "b")


def test_damage_is_recomputed_and_clearing_spares_other_files(cli, tmp_path, empty_cache):
    cli("run", *CELL, "--out", "a")
    for number, file in enumerate(sorted(empty_cache.glob("*/steps/**/*.*"))):
        if number % 3 == 0:
            file.write_bytes(file.read_bytes()[:-2])
    cli("run", *CELL, "--out", "b")
    assert rows(tmp_path / "a") == rows(tmp_path / "b")

    [steps] = empty_cache.glob("*/steps")
    mine = [empty_cache / "notes.txt", steps / "thesis.txt"]
    for file in mine:
        file.write_text("mine")
    assert "train" in cli("cache").stdout
    assert "Removed 0 entries" in cli("cache", "prune").stdout
    cli("cache", "clear")
    assert list(steps.iterdir()) == mine[1:]
    assert mine[0].exists()
    assert cli("babble", "a", "--plugin", TOYS).stdout
    cli("report", "a")


def test_a_full_disk_is_named_and_costs_nothing(cli, tmp_path, monkeypatch):
    (tmp_path / "full.py").write_text(
        "import errno, os, harness.testing\n"
        "class Full(harness.testing.ToyModel):\n"
        "    def learn(self, training):\n"
        "        yield from super().learn(training)\n"
        "        if 'FULL' in os.environ:\n"
        "            raise OSError(errno.ENOSPC, 'No space left on device')\n"
    )
    flags = ("run", *CELL, "--plugin", "full.py", "--model", "full", "--out", "r")
    monkeypatch.setenv("FULL", "1")
    assert "disk is full" in cli.error(*flags)
    monkeypatch.delenv("FULL")
    cli(*flags)
    full, plain = (
        [r["value"] for r in rows(tmp_path / "r", model=m)] for m in ("full", "quick-model")
    )
    assert full == plain


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, of which the second claims a GPU."""
    if sys.platform == "win32":
        pytest.skip("the test's cluster is stopped by its process group, which Windows lacks")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = ("worker", address, "--nthreads", "1", *private)
    lines = [
        ("scheduler", "--port", str(port), *private),
        worker,
        (*worker, "--resources", "GPU=1"),
    ]
    with ExitStack() as stack:
        processes = []
        for line in lines:
            command = [sys.executable, "-m", "dask", *line]
            processes.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True))
            stack.callback(processes[-1].wait)
            stack.callback(os.killpg, processes[-1].pid, signal.SIGKILL)
        from distributed import Client

        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, psutil.Process(processes[2].pid), processes[0]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cli, tmp_path, cluster, monkeypatch):
    address, gpu_nanny, _ = cluster
    flags = (
        "run",
        *MATRIX,
        "--model",
        f"waiting:signals={tmp_path}",
    )
    with start(cli, *flags, "--scheduler", address) as abandoned:
        child = waiting_worker(tmp_path)
        abandoned.kill()
    until(lambda: is_gone(child), 30)
    next(tmp_path.glob("*.pid")).unlink()

    with start(cli, *flags, "--scheduler", address, "--out", "dask") as process:
        child = waiting_worker(tmp_path)
        assert gpu_nanny in child.parents()
        child.parent().kill()
        until(lambda: is_gone(child), 30)
        (tmp_path / "go").touch()
    assert process.returncode == 0
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "local-cache"))
    cli(*flags, "--out", "local")
    assert rows(tmp_path / "dask") == rows(tmp_path / "local")


def test_a_step_ends_when_its_scheduler_dies(cli, tmp_path, cluster):
    address, _, scheduler = cluster
    flags = ("run", *CELL, "--model", f"waiting:signals={tmp_path}", "--scheduler", address)
    with start(cli, *flags) as process:
        child = waiting_worker(tmp_path)
        scheduler.kill()
        process.kill()
    until(lambda: is_gone(child), 30)


@pytest.mark.skipif(
    IS_WINE, reason="Dask waits for a clock as coarse as Windows', and Wine's is fine"
)
def test_a_dask_that_hides_its_workers_state_still_does_the_steps(cli, tmp_path, monkeypatch):
    from distributed import LocalCluster, Worker

    monkeypatch.delattr(Worker, "get_current_task")
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    private = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **private) as cluster:
        cli("run", *CELL, "--scheduler", cluster.scheduler_address, "--out", "r")
    assert all(row["value"] for row in rows(tmp_path / "r", measure="length"))
