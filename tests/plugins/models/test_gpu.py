"""The neural models on a CUDA GPU: graphs against plain runs, and both against the CPU."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest
import torch
from harness_plugins.models import CharLstm, Transformer
from harness_plugins.models.neural import training as training_loop
from harness_plugins.models.neural.graphs import Replayed
from scipy.stats import chisquare
from support.models import babble, score, training_in

import harness

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

WORDS = ["the", "a", "dog", "dogs", "runs", "run", "été"]
SMALL = {"hidden": 32, "epochs": 2, "snapshots": 4, "batch": 32}
MODELS = {
    "lstm": CharLstm(**SMALL, dropout=0.1),
    "lstm, two layers": CharLstm(**SMALL, layers=2, dropout=0.1),
    "lstm, sgd": CharLstm(
        **SMALL, optimizer="sgd", learning_rate=0.5, schedule="plateau", average=False
    ),
    "transformer": Transformer(**SMALL, layers=2, dropout=0.1),
    "transformer, adamw": Transformer(**SMALL, layers=1, optimizer="adamw", tokens="characters"),
}


@pytest.fixture(scope="module")
def sentences():
    """A few are long, so that batches come in several shapes."""
    chance = random.Random(0)
    lengths = chance.choices([1, 2, 3, 40], [30, 30, 30, 1], k=1_500)
    return [" ".join(chance.choices(WORDS, k=length)) for length in lengths]


@pytest.fixture(scope="module", autouse=True)
def with_graphs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CUDA_GRAPHS", "1")
        yield


@pytest.fixture
def replays(monkeypatch):
    """Grows by one with each replay."""
    seen, replay = [], torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: seen.append(replay(graph)))
    return seen


def never_record(monkeypatch):
    monkeypatch.setattr(Replayed, "_replay", lambda self, own: self._run_plainly(own.inputs))


def weights(snapshots):
    return [next(each.folder.glob("*.safetensors")).read_bytes() for each in snapshots]


@pytest.mark.parametrize("name", MODELS)
def test_graphs_train_exactly_as_plain_steps_do(name, sentences, tmp_path, monkeypatch, replays):
    replayed = weights(MODELS[name].learn(training_in(tmp_path / "replayed", sentences)))
    assert len(replays) > 20
    never_record(monkeypatch)
    assert replayed == weights(MODELS[name].learn(training_in(tmp_path / "plain", sentences)))


@pytest.mark.parametrize("name", MODELS)
def test_losses_are_those_on_a_cpu(name, sentences, tmp_path):
    model = MODELS[name].model_copy(update={"dropout": 0.0, "precision": "fp32"})
    losses = {}
    for device in ("cpu", "cuda"):
        training = replace(training_in(tmp_path / device, sentences), device=device)
        losses[device] = [snapshot.loss for snapshot in model.learn(training)]
    assert losses["cuda"][:4] == pytest.approx(losses["cpu"][:4], rel=2e-3)


# cuDNN draws the dropout between an LSTM's layers from a state that torch does not let us save.
@pytest.mark.parametrize("name", [name for name in MODELS if name != "lstm, two layers"])
def test_an_interrupted_training_ends_the_same(name, sentences, tmp_path, monkeypatch):
    whole = weights(MODELS[name].learn(training_in(tmp_path / "whole", sentences)))
    monkeypatch.setattr(training_loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    early = list(islice(MODELS[name].learn(training_in(tmp_path / "broken", sentences)), 3))
    resumed = list(MODELS[name].learn(training_in(tmp_path / "broken", sentences)))
    assert resumed[0].folder == early[0].folder
    assert weights(resumed) == whole


@pytest.fixture(scope="module", params=["lstm, two layers", "transformer"])
def trained(request, sentences, tmp_path_factory):
    model = MODELS[request.param].model_copy(update={"epochs": 10, "snapshots": 1, "batch": 8})
    return model, next(model.learn(training_in(tmp_path_factory.mktemp("gpu"), sentences))).folder


def test_scores_are_those_on_a_cpu(trained, sentences):
    model, snapshot = trained
    on_cpu = harness.Job(folder=snapshot, scratch=snapshot, device="cpu")
    expected = model.score(snapshot, sentences, on_cpu)
    assert score(model, snapshot, sentences) == pytest.approx(expected, abs=1e-3)


def test_babble_follows_the_scores(trained):
    said = Counter(babble(*trained, 30_000))
    group = ["run", "runs", "run a", "run the", "runs a", "runs dog"]  # with one first letter
    chances = [math.exp(each) for each in score(*trained, group)]
    counts = [said[each] for each in group]
    assert sum(counts) > 1_000
    assert chisquare(counts, [sum(counts) * p / sum(chances) for p in chances]).pvalue > 1e-3


def test_graphs_babble_exactly_as_plain_steps_do(sentences, tmp_path, monkeypatch, replays):
    model = MODELS["lstm"]
    *_, last = model.learn(training_in(tmp_path, sentences))
    replays.clear()
    replayed = babble(model, last.folder, 2_000)
    assert len(replays) > 3
    assert replayed != babble(model, last.folder, 2_000, seed=5)
    never_record(monkeypatch)
    assert replayed == babble(model, last.folder, 2_000)
