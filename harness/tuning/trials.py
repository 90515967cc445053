"""One trial: a training that reports its losses, and may be stopped early."""

from pathlib import Path
from tempfile import TemporaryDirectory

import optuna

from ..base.errors import HarnessError
from ..engine.progress import Display
from ..engine.steps import Artifact
from ..pipeline.learning import training_for
from ..plugin.job import Job
from ..plugin.model import Model
from ..plugin.returns import checked_snapshots
from ..study.settings import Study


class NoLoss(HarnessError):
    """The model reports no loss, which no other trial would mend."""


def lowest_loss(
    model: Model,
    split: Artifact,
    study: Study,
    trial: optuna.trial.BaseTrial,
    display: Display,
    label: str,
) -> float:
    losses = []
    with TemporaryDirectory() as folder:
        job = Job(
            folder=Path(folder),
            scratch=Path(folder),
            seed=study.seeds[0],
            threads=study.training_threads,
            device=study.device,
            progress=lambda done, total: display.advance(label, done / total),
        )
        job.seed_global_generators()
        training = training_for(job, split / "training", split / "validation")
        for number, snapshot in enumerate(checked_snapshots(model, training)):
            if snapshot.loss is not None:
                losses.append(float(snapshot.loss))
                trial.report(losses[-1], number)
                if trial.should_prune():
                    raise optuna.TrialPruned
    if not losses:
        raise NoLoss(f"{model.plugin_name} gives no validation loss. Tune another model.")
    return min(losses)
