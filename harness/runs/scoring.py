"""Scoring a user's sentences with the snapshots in a run's folder."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError, Undefined
from ..base.labels import short
from ..pipeline.learning import stage_folder
from ..plugin.model import Model, Stage, leading_stage
from ..plugin.registry import Registry, load_registry
from ..plugin.returns import checked_scores
from ..study.settings import Study
from .choosing import choose_all, wanted_coordinates
from .items import as_frame, with_coordinates
from .learners import find_learners, model_of, passing_job
from .reading import Stored
from .results import Run
from .stimuli import read_stimuli, worded_for

if TYPE_CHECKING:
    import pyarrow as pa
    from pandas import DataFrame

log = logging.getLogger("harness")


def score(
    run: Run | Path | str,
    sentences: Iterable[str] | Path | str,
    *,
    like_input: bool = False,
    trust_remote_code: bool = False,
    plugin: Sequence[Path | str] = (),
    device: str = "auto",
    **coordinates: Any,
) -> "DataFrame":
    """Each sentence's natural log probability, for each learner of a run at each of its stages.

    `sentences` is a list, or the path of a file with one on each line. `like_input` first gives
    them the capitals and punctuation of the input. Coordinates, such as `model`, `seed` and
    `stage`, keep only some of the snapshots.
    """
    run = run if isinstance(run, Run) else Run(run)
    study, lines = Study.create(plugin=plugin, device=device), read_stimuli(sentences)
    wanted = wanted_coordinates(coordinates)
    stage = wanted.pop("stage", None)
    learners = find_learners(run, wanted, partial(choose_all, folder=run.folder, noun="model"))
    scorers = _scorers(run, learners, load_registry(study.plugin), stage)
    worded, tables = {}, []
    for stored, model in scorers:
        place = stored.entry.at.only(("corpus", "parser"))
        if place not in worded:
            written = worded_for(run, place, list(lines.values()), like_input)
            worded[place] = dict(zip(lines, written, strict=True))
        # Options that were only read from a folder are not the user's until they say so.
        model = model.ready() if trust_remote_code else model
        for each in _stages(stored, stage):
            tables.append(_scores(stored, model, each, worded[place], study.device))
    return as_frame(tables)


def _scorers(
    run: Run, learners: list[Stored], registry: Registry, stage: object
) -> list[tuple[Stored, Model]]:
    """Those that can score, and that have the stage. The user is told of the others."""
    scorers, faults, unlike = [], [], []
    for stored in learners:
        model, name = model_of(stored, run, registry), short(str(stored.entry.at.model))
        if not model.defines("score"):
            faults.append(f"{name} cannot score sentences")
        elif not _stages(stored, stage):
            faults.append(f"{name} has no stage {stage}")
        else:
            scorers.append((stored, model))
            if not model.gives_probabilities:
                unlike.append(name)
    listed = "; ".join(dict.fromkeys(faults))
    if not scorers:
        raise HarnessError(f"{run.folder}: {listed}. Choose another model or stage.")
    if faults:
        log.warning(f"Left out: {listed}.")
    for name in dict.fromkeys(unlike):
        log.warning(f"The scores of {name} rank sentences, but are not probabilities.")
    return scorers


def _stages(stored: Stored, wanted: object) -> list[Stage]:
    """All of them, or the one that is wanted."""
    stages = stored.entry.stages
    if wanted == "best":
        return [leading_stage(stages)]
    return [each for each in stages if wanted is None or str(each.number) == str(wanted)]


def _scores(
    stored: Stored, model: Model, stage: Stage, lines: dict[int, str], device: str
) -> "pa.Table":
    import pyarrow as pa
    from loky import cpu_count

    snapshot, sentences = stored.folder / stage_folder(stage.number), list(lines.values())
    if not snapshot.is_dir():
        raise HarnessError(f"{snapshot}: this snapshot is gone. Run the study again.")
    with passing_job(device, threads=cpu_count()) as job:
        try:
            scores = checked_scores(model, snapshot, sentences, job)
        except Undefined as reason:
            raise HarnessError(f"{snapshot}: {reason}. Choose another --model.") from None
    rows = {
        "line": list(lines),
        "sentence": sentences,
        "log_probability": scores,
        "pseudo": [not model.gives_probabilities] * len(lines),
    }
    return with_coordinates(pa.table(rows), stored.entry.at.at(stage=stage.number), stage)
