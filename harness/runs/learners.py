"""Putting a run's trained models to work again, from its folder alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..base.errors import HarnessError
from ..plugin.job import Job
from ..plugin.model import Model
from ..plugin.registry import Registry
from ..study.choices import Choice
from ..study.choosing import choose
from ..study.coordinates import Coordinates
from .entries import Area
from .reading import Stored
from .results import Run

Chooser = Callable[[list[Coordinates], dict[str, Any]], list[Coordinates]]
"""Of some places, those that have the wanted values. It raises an error if none will do."""


def find_learners(run: Run, wanted: dict[str, Any], chooser: Chooser) -> list[Stored]:
    """Their snapshots. Outdated ones still work, but are chosen only if no current one will do."""

    def among(every: list[Stored]) -> list[Stored]:
        by_place = {each.entry.at: each for each in every}
        places, rest = list(by_place), wanted
        if all(at.model != wanted.get("model") for at in places):
            # A model that has a label may be named by its plugin too.
            own = [each.entry.at for each in every if _plugin_of(each) == wanted.get("model")]
            if own:
                places, rest = own, {axis: wanted[axis] for axis in wanted if axis != "model"}
        return [by_place[at] for at in chooser(places, rest)]

    every = run.stored(Area.SNAPSHOTS, outdated=True)
    if not every:
        raise HarnessError(f"{run.folder} holds no trained model. Mend the run, and run it again.")
    try:
        return among(run.stored(Area.SNAPSHOTS))
    except HarnessError:
        return among(every)


def model_of(snapshots: Stored, run: Run, registry: Registry) -> Model:
    """A snapshot holds all that it needs, so the model's own files may have moved."""
    assert snapshots.entry.trained
    choice = Choice.read(snapshots.entry.trained.model, run.folder)
    model: Model = choose("model", choice, registry, paths_must_exist=False).plugin
    return model


@contextmanager
def passing_job(device: str, seed: int = 0, threads: int = 1) -> Iterator[Job]:
    """A job that leaves nothing behind."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        job = Job(folder=folder, scratch=folder, seed=seed, threads=threads, device=device)
        job.seed_global_generators()
        yield job


def _plugin_of(snapshots: Stored) -> object:
    return snapshots.entry.trained and snapshots.entry.trained.model["plugin"]
