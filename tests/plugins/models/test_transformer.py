import math
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest
import torch
from harness_plugins.models import Transformer
from harness_plugins.models.neural import training as training_loop
from support.models import babble, score, training_in
from transformers import AutoModelForCausalLM, AutoTokenizer

import harness

SHORT, LONG = "oh no!", "the quick fox jumps by my old dog."
TINY = {"hidden": 32, "layers": 1, "heads": 2, "batch": 16, "snapshots": 2, "learning_rate": 0.02}


@pytest.fixture(
    scope="module",
    params=[{"tokens": "bpe"}, {"tokens": "characters"}, {"tokens": "characters", "context": 12}],
    ids=["bpe", "characters", "short context"],
)
def learnt(request, tmp_path_factory):
    """A model of a language of two sentences, of which the long one makes up a quarter."""
    model = Transformer(**TINY, epochs=4, **request.param)
    training = training_in(tmp_path_factory.mktemp("training"), [SHORT, SHORT, SHORT, LONG] * 150)
    return model, max(model.learn(training), key=lambda each: each.words_seen).folder


def test_scores_are_the_shares_in_the_input(learnt):
    short, long, other = map(math.exp, score(*learnt, [SHORT, LONG, "oh dog."]))
    assert short == pytest.approx(0.75, abs=0.07)
    assert long == pytest.approx(0.25, abs=0.07)
    assert other < 0.001


def test_babble_follows_the_scores_from_its_first_sentences_on(learnt):
    sentences, [long] = babble(*learnt, 2_000), np.exp(score(*learnt, [LONG]))
    assert Counter(sentences)[LONG] / 2_000 == pytest.approx(long, abs=0.03)
    # In order of completion, these would all be short.
    assert Counter(sentences[:200])[LONG] / 200 == pytest.approx(long, abs=0.1)


def test_a_sentence_that_is_stopped_shows_as_too_long(learnt):
    begun = [each for each in babble(*learnt, 200, max_characters=9) if each.startswith("the")]
    assert begun
    assert all(len(each) > 9 for each in begun)


def test_the_batch_changes_no_score(learnt):
    sentences = [LONG * 3, SHORT, "oh", "", "oh no! oh", SHORT, "né </s> 犬"]
    alone = [score(*learnt, [sentence])[0] for sentence in sentences]
    assert np.isfinite(alone).all()
    assert score(*learnt, sentences) == pytest.approx(alone, abs=1e-3)


def test_a_snapshot_is_an_ordinary_model_with_the_same_scores(learnt):
    model, snapshot = learnt
    tokenizer = AutoTokenizer.from_pretrained(snapshot)
    tokens = tokenizer.encode(f"</s>{SHORT}</s>", return_tensors="pt")
    loss = AutoModelForCausalLM.from_pretrained(snapshot)(tokens, labels=tokens).loss.item()
    assert score(model, snapshot, [SHORT]) == pytest.approx(
        [-loss * (tokens.numel() - 1)], abs=1e-4
    )
    assert tokens.numel() - 2 == {"bpe": 3, "characters": len(SHORT)}[model.tokens]


def test_an_untrained_network_never_writes_the_unknown_token(tmp_path):
    model = Transformer(**{**TINY, "learning_rate": 1e-9}, epochs=1)
    [snapshot] = model.learn(training_in(tmp_path, ["ab"] * 8))
    assert set("".join(babble(model, snapshot.folder, 200))) == {"a", "b"}


def test_training_repeats_for_a_seed_even_if_it_is_interrupted(tmp_path, monkeypatch):
    model = Transformer(**{**TINY, "snapshots": 7}, epochs=2, dropout=0.1)
    sentences = [f"{a} sees {b}." for a in LONG.split() for b in LONG.split()]

    def weights(name, seed=1):
        snapshots = model.learn(training_in(tmp_path / name, sentences, seed))
        return [(each.folder / "model.safetensors").read_bytes() for each in snapshots]

    monkeypatch.setattr(training_loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    early = list(islice(model.learn(training_in(tmp_path / "broken", sentences)), 3))
    torch.manual_seed(99)
    assert weights("broken") == weights("whole") != weights("other", seed=2)
    resumed = next(model.learn(training_in(tmp_path / "broken", sentences)))
    assert resumed.folder == early[0].folder


@pytest.mark.parametrize(
    ("options", "words"),
    [("hidden=100", "multiple of 8 × heads"), ("tokens=characters,vocabulary=9", "tokens=bpe")],
)
def test_options_that_do_not_fit_together_are_refused(options, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.dry_run(model=f"transformer:{options}")


def test_babble_grows_like_the_input_from_one_snapshot_to_the_next(tmp_path):
    sentences = list(harness.read_corpus("demo:size=8000"))
    known = {pair for sentence in sentences for pair in pairwise(sentence.split())}
    model, shares = Transformer(**{**TINY, "batch": 64}, epochs=3), []
    for snapshot in model.learn(training_in(tmp_path, sentences)):
        said = babble(model, snapshot.folder, 200)
        shares.append(np.mean([pair in known for each in said for pair in pairwise(each.split())]))
    assert shares[0] < 0.1 and shares[-1] > 0.3  # about 0.4, give or take the seed
