"""Sampling from the paper's architecture, beside `nn.LSTM` in float32."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import torch
from harness_plugins.models import CharLstm
from harness_plugins.models.neural.hardware import Hardware
from learners import ARCHITECTURE, OPERATIONS, PlainLstm, babble, peak_operations, training_job
from measuring import Row, timed
from scipy.stats import ks_2samp

import harness

CHARACTERS = 1_500_000
STREAMS = 1_024
COMPARED = 10_000  # sentences


@torch.inference_mode()
def plain_streams(snapshot: Path, streams: int, steps: int, device: str) -> list[str]:
    network, rest = PlainLstm.load(snapshot)
    network, first_letters = network.to(device), rest["first_letters"].to(device)
    state = tuple(rest["primed"].repeat(1, 1, streams, 1).to(device))
    drawn = [torch.zeros(streams, dtype=torch.long, device=device)]
    for _ in range(steps):
        logits, state = network(drawn[-1][None], state)
        weights = torch.where(drawn[-1][:, None] == 0, first_letters, logits[0].softmax(dim=1))
        drawn.append(torch.multinomial(weights, 1)[:, 0])
    alphabet = ["\n", "", *json.loads((snapshot / "shape.json").read_text())["characters"]]
    return ["".join(alphabet[each] for each in row) for row in torch.stack(drawn[1:], 1).tolist()]


def sameness(model: CharLstm, snapshot: Path, job: harness.Job, *sides: list[str]) -> float:
    """The lower p of Kolmogorov–Smirnov tests on the sentences' lengths and probabilities."""
    lengths = [[len(sentence) for sentence in side] for side in sides]
    scores = [model.score(snapshot, side, job) for side in sides]
    rounded = [[round(score, 2) for score in side] for side in scores]  # so that repeats tie
    return min(ks_2samp(*lengths).pvalue, ks_2samp(*rounded).pvalue)


def rows(given: Namespace) -> Iterator[Row]:
    with training_job(given) as job:
        model = CharLstm(**ARCHITECTURE, epochs=1, snapshots=1)
        snapshot = list(model.learn(job))[-1].folder
        babble(model, snapshot, job, 100)  # loads the compiled loops
        ours, seconds = timed(
            lambda: babble(model, snapshot, job, CHARACTERS, lambda s: len(s) + 1)
        )
        pace, steps = CHARACTERS / seconds, CHARACTERS // STREAMS
        streams, seconds = timed(lambda: plain_streams(snapshot, STREAMS, steps, job.device))
        theirs = [s for stream in streams for s in stream.split("\n")[: COMPARED // STREAMS]]
        p = sameness(model, snapshot, job, ours[:COMPARED], theirs)
        check = f"same distribution, p = {p:.2f}"
        check += f"; {OPERATIONS * pace / peak_operations(job):.0%} of the peak"
        target = 1.5 if Hardware.set_up(job).dtype == torch.float32 else 2
        name, plain = f"Babbling, LSTM, against {STREAMS:,} streams", steps * STREAMS / seconds
        yield Row(name, pace, plain, "chars/s", target, check, p > 0.001)
        _, seconds = timed(lambda: plain_streams(snapshot, 1, 1_000, job.device))
        yield Row("Babbling, LSTM, against one stream", pace, 1_000 / seconds, "chars/s")
