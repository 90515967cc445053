"""Time `hf`'s scoring against a plain loop over one sentence at a time, on a sample of BLiMP.

python benchmarks/scoring.py PATH/TO/blimp
"""

import argparse
import json
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from harness_plugins.models import HuggingFace
from transformers import AutoModelForCausalLM, AutoTokenizer

import harness

TOLERANCE = 1e-3


def sample_sentences(data: Path, pairs: int) -> list[str]:
    lines = []
    for path in sorted(data.glob("*.jsonl*")) if data.is_dir() else [data]:
        with harness.open_text(path) as file:
            lines += file
    if not lines:
        sys.exit(f"{data}: no pairs. Give BLiMP's folder of .jsonl files, or one of them.")
    drawn = map(json.loads, random.Random(0).sample(lines, min(pairs, len(lines))))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="BLiMP's folder, or one of its files")
    parser.add_argument("--pairs", type=int, default=500)
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()
    sentences = sample_sentences(given.data, given.pairs)
    model = HuggingFace(name=given.model).ready()
    torch.set_num_threads(given.threads)
    with TemporaryDirectory() as scratch:
        where = {"folder": Path(scratch), "scratch": Path(scratch), "device": given.device}
        job = harness.Training(**where, threads=given.threads, sentences=[], validation=[], words=0)
        [snapshot] = model.learn(job)
        sides = {
            "plain loop": lambda some: plain_scores(snapshot.folder, some, given.device),
            "hf": lambda some: model.score(snapshot.folder, some, job),
        }
        scores, seconds = [], []
        for name, score in sides.items():
            score(sentences[:2])  # imports, and the device's start
            began, cpu = time.perf_counter(), time.process_time()
            scores.append(score(sentences))
            seconds.append(time.perf_counter() - began)
            print(f"{name:<10} {seconds[-1]:7.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    difference = max(abs(a - b) for a, b in zip(*scores, strict=True))
    print(
        f"{len(sentences):,} sentences, loading included: {seconds[0] / seconds[1]:.1f}× as fast, "
        f"and scores differ by at most {difference:.1e}"
    )
    if difference > TOLERANCE:
        sys.exit(f"That is more than {TOLERANCE}.")


if __name__ == "__main__":
    main()
