"""Scoring with `masked`, beside minicons at its best batch size. Loading is timed on both sides."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from harness_plugins.models import Masked
from measuring import Row, timed
from minicons.scorer import MaskedLMScorer
from scoring import sample_sentences
from transformers.utils import logging

import harness

BATCH_SIZES = (1, 2, 4, 8, 16, 32)
TRIED_SENTENCES = 32


def load_minicons(folder: Path, device: str) -> MaskedLMScorer:
    scorer = MaskedLMScorer(str(folder), device)
    # minicons 0.3.39 calls the tokenizer by a name that transformers 5 has dropped.
    scorer.tokenizer.batch_encode_plus = scorer.tokenizer
    return scorer


def minicons_scores(scorer: MaskedLMScorer, sentences: list[str], batch: int) -> list[float]:
    scores = []
    for start in range(0, len(sentences), batch):
        scores += scorer.sequence_score(
            sentences[start : start + batch],
            reduction=lambda gains: gains.sum().item(),
            PLL_metric="within_word_l2r",
        )
    return scores


def best_batch(scorer: MaskedLMScorer, sentences: list[str]) -> int:
    minicons_scores(scorer, sentences[:2], 2)  # imports, threads and the device's start
    tried = sentences[:TRIED_SENTENCES]
    return min(BATCH_SIZES, key=lambda n: timed(lambda: minicons_scores(scorer, tried, n))[1])


def rows(given: Namespace) -> Iterator[Row]:
    logging.disable_progress_bar()
    torch.set_num_threads(given.cores)
    sentences, model = sample_sentences(given.pairs), Masked(name=given.masked).ready()
    with TemporaryDirectory() as scratch:
        where = {"folder": Path(scratch), "scratch": Path(scratch), "device": given.device}
        job = harness.Training(**where, threads=given.cores, sentences=[], validation=[], words=0)
        [snapshot] = model.learn(job)
        load = partial(load_minicons, snapshot.folder, given.device)
        batch = best_batch(load(), sentences)
        model.score(snapshot.folder, sentences[:2], job)
        ours, seconds = timed(lambda: model.score(snapshot.folder, sentences, job))
        theirs, baseline = timed(lambda: minicons_scores(load(), sentences, batch))
    difference = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    step = f"Scoring {len(sentences)} sentences, `masked`, against minicons in batches of {batch}"
    yield Row(step, seconds, baseline, "s", 3, f"scores within {difference:.0e}", difference < 1e-3)
