"""The training loop."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

import numpy as np
import torch

import harness

from .checkpoints import Checkpoint
from .graphs import Function, Replayed
from .hardware import Hardware
from .network import Batch, Network, State
from .options import NeuralModel
from .updates import Updater, on_device

SECONDS_BETWEEN_CHECKPOINTS = 120
_FIRST_SNAPSHOT = 1 / 64
_WARM_UP_STEPS = 20
_FALLING_SHARE = 0.7  # of training, over which the rate falls to zero
_AVERAGED_SHARE = 0.1  # of the steps so far
VALIDATION_SENTENCES = 10_000


@dataclass
class Position:
    """How far a training has come."""

    epoch: int = 0
    batch: int = 0
    steps: int = 0
    rate_factor: float = 1.0
    lowest_at_epoch_end: float = math.inf
    snapshots: list[tuple[str, int, float]] = field(default_factory=list)
    """The folder's name, the words seen and the loss."""
    best: tuple[str, int, float] | None = None


class Trainer:
    def __init__(
        self, network: Network, options: NeuralModel, job: harness.Training, hardware: Hardware
    ) -> None:
        assert options.epochs and options.batch, "with_defaults fills these"
        self.epochs, self.batch = options.epochs, options.batch
        self.options, self.job, self.hardware = options, job, hardware
        is_replayed = network.is_replayed_on(hardware.device)
        updater = Updater(network, options, hardware, is_replayed)
        self.network, self.shown = updater.network, updater.shown
        self.optimizers = updater.optimizers
        self._update: Function = updater.update
        self._validate: Function = updater.validate
        if is_replayed:
            self._update = Replayed(updater.update, hardware.device)
            self._validate = Replayed(updater.validate, hardware.device)
        validation = network.batches(job.validation[:VALIDATION_SENTENCES], self.batch)
        self.validation = list(on_device(validation, hardware.device))
        self.at = Position()
        self.carried: State = ()
        job.facts["hardware"] = str(hardware)

    def snapshots(self) -> Iterator[harness.Snapshot]:
        """Train, from where an interrupted attempt left off if there was one."""
        path, networks = self.job.scratch / "checkpoint.safetensors", [self.network, self.shown]
        checkpoint, saved = Checkpoint(path, networks, self.optimizers), time.monotonic()
        if restored := checkpoint.restore():
            self.at, self.carried = Position(**restored[0]), restored[1]
            yield from map(self._snapshot, self.at.snapshots)
        at, due = self.at, self._snapshot_times()
        batches_in = self.network.epochs(self.job.sentences, self.batch)
        shuffles = self.options.shuffle and not self.job.in_order
        while at.epoch < self.epochs:
            rng = np.random.default_rng([self.job.seed, at.epoch]) if shuffles else None
            batches = batches_in(rng)
            for batch in on_device(batches[at.batch :], self.hardware.device):
                before, now = (at.epoch + (at.batch + i) / len(batches) for i in (0, 1))
                self._step(batch, before / self.epochs)
                self.job.progress(now, self.epochs)
                at.batch += 1
                is_due, ends_epoch = any(before < each <= now for each in due), now == at.epoch + 1
                if is_due or ends_epoch:
                    yield from self._evaluate(now, is_due, ends_epoch)
                if ends_epoch:
                    at.epoch, at.batch, self.carried = at.epoch + 1, 0, ()
                if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    checkpoint.save(asdict(at), self.carried)
                    saved = time.monotonic()
        if at.best and at.best[0] not in [name for name, *_ in at.snapshots]:
            yield self._snapshot(at.best)

    def _snapshot_times(self) -> list[float]:
        """In epochs. The end of training is always one."""
        if every := self.options.snapshot_epochs:
            return [*range(every, self.epochs, every), self.epochs]
        shares = np.geomspace(1, _FIRST_SNAPSHOT, self.options.snapshots)
        return [self.epochs * float(share) for share in shares]

    def _step(self, batch: Batch, done: float) -> None:
        at, factor = self.at, self.at.rate_factor
        at.steps += 1
        if self.options.schedule == "linear":
            factor = min(1, at.steps / _WARM_UP_STEPS, (1 - done) / _FALLING_SHARE)
        weight_in_average = min(1, 1 / (_AVERAGED_SHARE * at.steps))
        self.carried = self._update(factor, weight_in_average, *batch, *self.carried)

    def _evaluate(
        self, epochs: float, is_due: bool, ends_epoch: bool
    ) -> Iterator[harness.Snapshot]:
        at = self.at
        self.shown.eval()
        loss = self._validation_loss()
        is_best = at.best is None or loss < at.best[2]
        if is_due or is_best or not math.isfinite(loss):
            folder = self.job.new_folder()
            self.shown.save(folder)
            taken = (folder.name, round(epochs * self.job.words), loss)
            at.best = taken if is_best else at.best
            if is_due or not math.isfinite(loss):
                at.snapshots.append(taken)
                yield self._snapshot(taken)
        if ends_epoch:
            at.rate_factor /= 1 if loss < at.lowest_at_epoch_end else 4
            at.lowest_at_epoch_end = min(loss, at.lowest_at_epoch_end)
        self.network.train()

    def _validation_loss(self) -> float:
        """Bits per token."""
        totals = []
        state: State = ()
        for batch in self.validation:
            outputs = self._validate(*batch, *state)
            totals.append(outputs[0])
            state = outputs[1:]
        loss, tokens = torch.stack(totals).cpu().double().sum(dim=0).tolist()
        return float(loss / tokens / math.log(2))

    def _snapshot(self, taken: tuple[str, int, float]) -> harness.Snapshot:
        return harness.Snapshot(self.job.scratch / taken[0], taken[1], taken[2])
