"""Workers on a Dask cluster. They must see the cache, the corpora and the plugins at our paths."""

import logging
import multiprocessing
import threading
from concurrent.futures import Future, wait
from contextlib import ExitStack
from typing import Any

from ..base.errors import HarnessError
from .pool import LocalPool
from .steps import Artifact
from .worker import Failure, Task, outcome_of

log = logging.getLogger("harness")
_slot = threading.local()


class DaskPool:
    def __init__(self, address: str | None, slurm: dict[str, Any] | None) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise HarnessError(
                "A cluster needs Dask. Install it with `pip install distributed dask-jobqueue`."
            ) from None
        with ExitStack() as stack:
            cluster = address or stack.enter_context(_slurm_cluster(slurm or {}))
            try:
                self._client = stack.enter_context(
                    Client(cluster, timeout=15, set_as_default=False)
                )
            except (OSError, ValueError):
                raise HarnessError(
                    f"{address}: no Dask scheduler answers. Start one with `dask scheduler`, "
                    "and give the address that it prints."
                ) from None
            if not self._client.nthreads():
                log.info("Waiting for the cluster's first worker.")
                self._client.wait_for_workers(1)
            self._open = stack.pop_all()

    @property
    def cores(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    @property
    def gpu_trainings(self) -> int:
        """Dask itself keeps them to the GPUs that the workers declare."""
        return self.cores

    def submit(self, task: Task) -> Future[Any]:
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        on_gpu = task.wants_gpu and any(worker["resources"].get("GPU") for worker in workers)
        executor = self._client.get_executor(pure=False, resources={"GPU": 1} if on_gpu else None)
        future: Future[Any] = executor.submit(perform_in_child, task)
        return future

    def close(self) -> None:
        self._open.close()


def perform_in_child(task: Task) -> Artifact | Failure:
    """A step has a process to itself, as it sets seeds, may hold the GIL for minutes, or crash."""
    from distributed import get_worker

    worker = get_worker()
    if not task.store.root.is_dir():
        return Failure(
            f"The worker {worker.address} cannot see {task.store.root}. "
            "Set HARNESS_CACHE to a folder on a shared file system."
        )
    if hasattr(_slot, "pool") and _slot.run != task.run:  # it may hold code that has been edited
        vars(_slot).pop("pool").close()
    if not hasattr(_slot, "pool"):
        # A daemon may have no children lest it orphan them, but ours end with their parent.
        multiprocessing.current_process().daemon = False
        _slot.pool, _slot.run = LocalPool(1, idle_seconds=30), task.run
    future = _slot.pool.submit(task)
    while not wait([future], timeout=0.5).done:
        if _is_abandoned(worker):
            vars(_slot).pop("pool").close()
            return Failure("The run was stopped.")
    return outcome_of(future)


def _is_abandoned(worker: Any) -> bool:
    """Whether the run has gone, or the scheduler has.

    Dask has no public call for this. Without its private state, the step just runs to its end.
    """
    try:
        if worker.status.name in ("closing", "closed"):
            return True
        return bool(worker.state.tasks[worker.get_current_task()].state == "cancelled")
    except (AttributeError, KeyError):
        return False


def _slurm_cluster(settings: dict[str, Any]) -> Any:
    import shutil

    from dask_jobqueue import SLURMCluster

    if not shutil.which("sbatch"):
        raise HarnessError(
            "The study asks for Slurm, but sbatch is not found. Run it on the cluster."
        )
    options = {"cores": 4, "processes": 1, "memory": "8GB", "walltime": "24:00:00", **settings}
    jobs, gpus = options.pop("jobs", 1), options.pop("gpus", 0)
    extra = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler: dict[str, Any] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    if options.get("interface"):
        options.setdefault("security", True)  # or any user of that network could run code as us
    else:
        scheduler["host"] = "127.0.0.1"
        extra += ["--host", "127.0.0.1"]
        log.info("Listening on loopback only. For other nodes, set interface under [slurm].")
    if gpus:
        extra += ["--resources", f"GPU={gpus}"]
        options["job_extra_directives"] = [
            *options.get("job_extra_directives", ()),
            f"--gpus={gpus}",
        ]
    options["worker_extra_args"] = [*extra, *options.get("worker_extra_args", ())]
    options["scheduler_options"] = scheduler | options.get("scheduler_options", {})
    try:
        return SLURMCluster(n_workers=jobs * options["processes"], **options)
    except (ValueError, RuntimeError, TypeError) as error:
        raise HarnessError(f"[slurm]: {error} Check the study file's settings.") from None
