"""The training loop."""

import copy
import math
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

import numpy as np
import torch
from torch.nn.functional import cross_entropy

import harness

from .checkpoints import Checkpoint
from .hardware import Hardware
from .network import IGNORED, Batch, Network, State
from .optimizers import create_optimizers
from .options import NeuralModel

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
        self.shown = (copy.deepcopy(network) if options.average else network).to(hardware.device)
        self.network = network.to(hardware.device)
        hidden = network.hidden_matrices()
        self.optimizers = create_optimizers(options, network, hidden, hardware.dtype)
        self.validation = network.batches(job.validation[:VALIDATION_SENTENCES], self.batch)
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
        while at.epoch < self.epochs:
            order = np.random.default_rng([self.job.seed, at.epoch]).permutation
            sentences = [self.job.sentences[i] for i in order(len(self.job.sentences))]
            batches = self.network.batches(sentences, self.batch)
            for batch in batches[at.batch :]:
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
        loss, carried = self._loss(self.network, batch, self.carried, "mean")
        self.carried = tuple(each.detach() for each in carried)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.options.clip)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = optimizer.defaults["lr"] * factor
            optimizer.step()
            optimizer.zero_grad()
        if self.options.average:
            weight = min(1, 1 / (_AVERAGED_SHARE * at.steps))
            with torch.no_grad():
                for mean, new in zip(
                    self.shown.parameters(), self.network.parameters(), strict=True
                ):
                    mean.lerp_(new, weight)

    def _loss(
        self, network: Network, batch: Batch, state: State, reduction: str
    ) -> tuple[torch.Tensor, State]:
        tokens, targets = (each.to(self.hardware.device) for each in batch)
        with self.hardware.autocast():
            logits, state = network(tokens, state)
        loss = cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction=reduction)
        return loss, state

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

    @torch.no_grad()
    def _validation_loss(self) -> float:
        """Bits per token."""
        total, state = 0.0, tuple[torch.Tensor, ...]()
        for batch in self.validation:
            loss, state = self._loss(self.shown, batch, state, "sum")
            total += float(loss)
        tokens = sum(int((targets != IGNORED).sum()) for _, targets in self.validation)
        return total / tokens / math.log(2)

    def _snapshot(self, taken: tuple[str, int, float]) -> harness.Snapshot:
        return harness.Snapshot(self.job.scratch / taken[0], taken[1], taken[2])
