"""Scoring with `hf`, beside a loop over one sentence at a time. Loading is timed on both sides."""

import json
import random
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from harness_plugins.models import HuggingFace
from measuring import Row, timed
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

import harness

PAIRS = 250


def sample_sentences(data: Path) -> list[str]:
    lines = []
    for path in sorted(data.glob("*.jsonl*")):
        with harness.open_text(path) as file:
            lines += file
    drawn = map(json.loads, random.Random(0).sample(lines, PAIRS))
    return [pair[key] for pair in drawn for key in ("sentence_good", "sentence_bad")]


@torch.inference_mode()
def plain_scores(folder: Path, sentences: list[str], device: str) -> list[float]:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).to(device)
    scores = []
    for sentence in sentences:
        tokens = [tokenizer.bos_token_id, *tokenizer.encode(sentence, add_special_tokens=False)]
        row = torch.tensor([tokens], device=device)
        log_probabilities = model(row).logits[0, :-1].log_softmax(dim=1)
        scores.append(log_probabilities.gather(1, row[0, 1:, None]).sum().item())
    return scores


def rows(given: Namespace) -> Iterator[Row]:
    logging.disable_progress_bar()
    sentences, model = sample_sentences(given.pairs), HuggingFace(name=given.hf).ready()
    with TemporaryDirectory() as scratch:
        where = {"folder": Path(scratch), "scratch": Path(scratch), "device": given.device}
        job = harness.Training(**where, threads=given.cores, sentences=[], validation=[], words=0)
        [snapshot] = model.learn(job)
        model.score(snapshot.folder, sentences[:2], job)  # imports, threads and the device's start
        ours, seconds = timed(lambda: model.score(snapshot.folder, sentences, job))
        theirs, plain = timed(lambda: plain_scores(snapshot.folder, sentences, given.device))
    difference = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    step = f"Scoring {len(sentences)} sentences, `hf`, against one at a time"
    check = f"scores within {difference:.0e}"
    yield Row(step, seconds, plain, "s", None, check, difference < 1e-3)
