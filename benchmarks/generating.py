"""Sampling from `transformer` and `hf`, beside batched `generate`.

Loading the model is timed for harness only.
"""

import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import torch
from harness_plugins.models import HuggingFace, Transformer
from harness_plugins.models.neural.hardware import Hardware
from learners import babble, training_job
from measuring import Row, timed
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

import harness
from harness.helpers.text import clean, count_words

LARGEST = {"vocabulary": 4_096, "hidden": 256, "layers": 4, "batch": 256}
"""The default for an input of a million words or more."""


def generate(
    snapshot: Path, dtype: torch.dtype, device: str, batch: int, tokens: int, amount: int
) -> float:
    """Words a second, over whole batches until there is that `amount` of words."""
    tokenizer = AutoTokenizer.from_pretrained(snapshot)
    model = AutoModelForCausalLM.from_pretrained(snapshot, dtype=dtype).to(device)
    end, written = tokenizer.eos_token_id, 0
    starts = torch.full((batch, 1), end, device=device)
    how = {"do_sample": True, "top_k": 0, "eos_token_id": end, "pad_token_id": end}
    began = time.perf_counter()
    while written < amount:
        rows = model.generate(
            starts, attention_mask=torch.ones_like(starts), max_new_tokens=tokens, **how
        )
        texts = tokenizer.batch_decode(rows, skip_special_tokens=True)
        written += sum(count_words(clean(text)) for text in texts)
    return written / (time.perf_counter() - began)


def compare(
    name: str, model: harness.Model, job: harness.Training, words: int, **baseline: int
) -> Iterator[Row]:
    snapshot = list(model.learn(job))[-1].folder
    _, seconds = timed(lambda: babble(model, snapshot, job, words))
    for dtype in dict.fromkeys([torch.float32, Hardware.set_up(job).dtype]):
        theirs = generate(snapshot, dtype, job.device, **baseline)
        step = f"Babbling, {name}, against {str(dtype).removeprefix('torch.')}"
        target = 2 if dtype == torch.float32 else None
        yield Row(step, words / seconds, theirs, "words/s", target)


def rows(given: Namespace) -> Iterator[Row]:
    logging.disable_progress_bar()
    with training_job(given) as job:
        model = Transformer(**LARGEST, epochs=2, snapshots=1)
        yield from compare(
            "`transformer`", model, job, 150_000, batch=256, tokens=128, amount=10_000
        )
        model = HuggingFace(name=given.hf).ready()
        yield from compare("`hf`", model, job, 20_000, batch=64, tokens=128, amount=1)
