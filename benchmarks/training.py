"""Training the paper's architecture, beside the paper's recipe on `nn.LSTM` in float32."""

import math
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

import torch
from harness_plugins.models import CharLstm
from harness_plugins.models.char_lstm.alphabet import Alphabet
from learners import ARCHITECTURE, OPERATIONS, PAPER, PlainLstm, peak_operations, training_job
from measuring import Row, timed
from torch import Tensor
from torch.nn.functional import cross_entropy

import harness

EPOCHS = 5


def as_streams(sentences: list[str], alphabet: Alphabet, device: str) -> Tensor:
    tokens = torch.from_numpy(alphabet.tokens("\n".join(sentences)))
    even = tokens[: len(tokens) // PAPER["batch"] * PAPER["batch"]]
    return even.view(PAPER["batch"], -1).T.to(device)


def losses(network: PlainLstm, streams: Tensor) -> Iterator[Tensor]:
    state = None
    for start in range(0, len(streams) - 1, PAPER["window"]):
        window = streams[start : start + PAPER["window"] + 1]
        logits, state = network(window[:-1], state and tuple(each.detach() for each in state))
        yield cross_entropy(logits.flatten(0, 1), window[1:].flatten(), reduction="none")


@torch.no_grad()
def bits_per_character(network: PlainLstm, streams: Tensor) -> float:
    return torch.cat(list(losses(network.eval(), streams))).mean().item() / math.log(2)


def papers_recipe(training: Tensor, validation: Tensor, alphabet: int) -> tuple[float, ...]:
    """The lowest loss, the seconds until it, and the characters a second without validation."""
    torch.manual_seed(1)
    network, lowest = PlainLstm(alphabet).to(training.device), (math.inf, 0.0)
    optimizer = torch.optim.SGD(network.parameters(), PAPER["learning_rate"])

    def epoch() -> None:
        for loss in losses(network.train(), training):
            optimizer.zero_grad()
            loss.mean().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), PAPER["clip"])
            optimizer.step()

    began, stepping = time.perf_counter(), 0.0
    for _ in range(EPOCHS):
        stepping += timed(epoch)[1]
        bits = bits_per_character(network, validation)
        optimizer.param_groups[0]["lr"] /= 1 if bits < lowest[0] else 4
        lowest = min(lowest, (bits, time.perf_counter() - began))
    return *lowest, EPOCHS * training.numel() / stepping


def until_loss(job: harness.Training, validation: Tensor, goal: float) -> tuple[float, float]:
    """The default recipe, up to the first epoch that the baseline's own loop scores as well."""
    seconds, began = 0.0, time.perf_counter()
    for snapshot in CharLstm(**ARCHITECTURE, snapshot_epochs=1).learn(job):
        seconds += time.perf_counter() - began
        bits = bits_per_character(PlainLstm.load(snapshot.folder)[0].to(job.device), validation)
        if bits <= goal:
            break
        began = time.perf_counter()
    return seconds, bits


def pace(model: CharLstm, job: harness.Training, steps: int = 120) -> float:
    """Characters a second, once training is under way."""
    times: list[float] = []
    size = sum(len(sentence) + 1 for sentence in job.sentences)
    chosen = model.model_copy(update={"epochs": 1, "snapshots": 1, "snapshot_epochs": None})
    sentences = job.sentences[: len(job.sentences) * steps * model.batch * model.window // size]
    clocked = {"progress": lambda *_: times.append(time.perf_counter())}
    list(chosen.learn(replace(job, sentences=sentences, **clocked)))
    return (len(times) - 11) * model.batch * model.window / (times[-1] - times[10])


def rows(given: Namespace) -> Iterator[Row]:
    with training_job(given) as job:
        alphabet = Alphabet.of(job.sentences)
        texts = [as_streams(each, alphabet, job.device) for each in (job.sentences, job.validation)]
        paces = [pace(CharLstm(**each), job) for each in ({**ARCHITECTURE, "batch": 64}, PAPER)]
        goal, theirs, plain = papers_recipe(*texts, len(alphabet))
        ours, bits = until_loss(job, texts[1], goal)
        check = f"{bits:.3f} against {goal:.3f} bits a character"
        yield Row(
            "Training, to the same validation loss", ours, theirs, "s", 4, check, bits <= goal
        )
        peak = peak_operations(job)
        for recipe, own in zip(("the default", "the paper's"), paces, strict=True):
            check = f"{3 * OPERATIONS * own / peak:.0%} of the peak"
            yield Row(f"Training, pace with {recipe} recipe", own, plain, "chars/s", None, check)
