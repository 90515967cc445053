"""The char-LSTM's own loops, against torch's `nn.LSTM`."""

import json
import math
import random
import shutil
from collections import Counter
from itertools import islice

import pytest
import torch
from harness_plugins.models import CharLstm
from harness_plugins.models.char_lstm.recurrence import read_window
from harness_plugins.models.neural.hardware import Hardware
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file
from scipy.stats import chisquare
from torch import nn

import harness

WORDS = ["the", "a", "dog", "dogs", "runs", "run", "été"]


def train(folder, sentences, **options):
    model = CharLstm(**{"hidden": 24, "embedding": 8, "epochs": 1, "snapshots": 1, **options})
    texts = {"sentences": sentences, "validation": sentences[:20], "words": 3 * len(sentences)}
    *_, last = model.learn(harness.Training(folder=folder, scratch=folder, device="cpu", **texts))
    return model, last.folder


def score(model, snapshot, sentences):
    return model.score(snapshot, sentences, harness.Job(folder=snapshot, scratch=snapshot))


def babble(model, snapshot, count):
    job = harness.Babbling(folder=snapshot, scratch=snapshot, words=50_000, max_characters=200)
    job.seed_global_generators()
    return list(islice(model.babble(snapshot, job), count))


def plain_score(snapshot, sentence):
    """From the stored weights alone."""
    shape = json.loads((snapshot / "shape.json").read_text("utf-8"))
    weights = load_file(snapshot / "weights.safetensors")
    lstm = nn.LSTM(shape["embedding"], shape["hidden"], shape["layers"])
    lstm.load_state_dict({k[5:]: v for k, v in weights.items() if k.startswith("lstm.")})
    tokens = [0, *(shape["characters"].find(each) + 2 for each in sentence), 0]
    outputs, _ = lstm(weights["embedding.weight"][tokens[:-1], None], tuple(weights["primed"]))
    logits = outputs[:, 0] @ weights["output.weight"].T + weights["output.bias"]
    return logits.log_softmax(dim=1)[range(len(logits)), tokens[1:]].sum().item()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    chance = random.Random(0)
    sentences = [" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(3_000)]
    return train(tmp_path_factory.mktemp("lstm"), sentences, layers=2, epochs=8, dropout=0.05)


def gradients(outputs, state, direction, parameters):
    loss = (outputs.float() * direction).sum()
    return [outputs.float(), *state, *torch.autograd.grad(loss, parameters)]


@settings(max_examples=25, deadline=None)
@given(
    *(st.integers(1, most) for most in (3, 40, 6, 5)),
    st.booleans(),
    st.booleans(),
    st.sampled_from([1, 30]),
)
def test_a_window_has_torchs_outputs_and_gradients(
    layers, hidden, time, streams, looks_up, halved, loudness
):
    hardware = Hardware.set_up(
        harness.Job(folder=None, scratch=None, device="cpu"), "auto" if halved else "fp32"
    )
    lstm, rows = nn.LSTM(5, hidden, layers), torch.randint(7, (time, streams))
    is_exact = hardware.dtype == torch.float32
    table = (torch.randn(7, 5) * (loudness if is_exact else 1)).requires_grad_()
    state = tuple(torch.randn(2, layers, streams, hidden))
    how = torch.randn(time, streams, hidden), [table, *lstm.parameters()]
    expected = gradients(*lstm(table[rows], state), *how)
    with hardware.autocast():
        read = read_window(lstm, *((table, rows) if looks_up else (table[rows], None)), state)
    for ours, theirs in zip(gradients(*read, *how), expected, strict=True):
        assert (ours - theirs).norm() <= (2e-4 if is_exact else 0.04) * (theirs.norm() + 0.3)


def test_scores_are_those_of_a_plain_lstm_on_the_stored_weights(trained):
    chance = random.Random(1)
    sentences = [" ".join(chance.choices(WORDS, k=chance.randint(1, 7))) for _ in range(5_000)]
    sentences += ["the", "the dog", "th", "dog ☃", "the " * 200 + "dog"]
    scores = score(*trained, sentences)
    for place in [*range(0, 5_000, 250), *range(5_000, len(sentences))]:
        expected = plain_score(trained[1], sentences[place])
        assert scores[place] == pytest.approx(expected, abs=1e-3, rel=1e-5)


def test_babble_follows_the_scores(trained):
    said = Counter(babble(*trained, 6_000))
    for group in (["dog", "dogs"], ["run", "runs", "run a", "run the"]):  # one first letter each
        chances = [math.exp(each) for each in score(*trained, group)]
        counts = [said[each] for each in group]
        assert sum(counts) > 300
        assert chisquare(counts, [sum(counts) * p / sum(chances) for p in chances]).pvalue > 1e-3


def test_rare_characters_share_a_token_and_are_still_scored_and_babbled(tmp_path):
    common = [chr(0x4E00 + number) for number in range(260)]
    chance = random.Random(0)
    sentences = ["".join(chance.choices(common, k=5)) for _ in range(4_000)] + ["λ", "ξ", "ξξ"]
    model, snapshot = train(tmp_path, sentences)
    assert len(load_file(snapshot / "weights.safetensors")["output.bias"]) == 262
    once, thrice = score(model, snapshot, ["λ", "ξ"])
    assert once == pytest.approx(plain_score(snapshot, "λ") + math.log(1 / 4), abs=1e-4)
    assert thrice - once == pytest.approx(math.log(3))
    said = Counter("".join(babble(model, snapshot, 1_500)))
    assert said.keys() - set(common) == {"λ", "ξ"}
    assert said["λ"] / said["ξ"] == pytest.approx(1 / 3, abs=0.15)


@pytest.mark.parametrize(("version", "remedy"), [(1, "Train again"), (3, "Upgrade harness")])
def test_a_snapshot_of_another_format_is_refused(trained, tmp_path, version, remedy):
    model, snapshot = trained
    shape = json.loads((snapshot / "shape.json").read_text("utf-8"))
    shutil.copy(snapshot / "weights.safetensors", tmp_path)
    (tmp_path / "shape.json").write_text(json.dumps({**shape, "format": version}), "utf-8")
    with pytest.raises(harness.HarnessError, match=remedy):
        score(model, tmp_path, ["a dog"])
