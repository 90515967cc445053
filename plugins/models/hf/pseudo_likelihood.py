"""A sentence's pseudo-log-likelihood under a masked model (Kauf & Ivanova, 2023).

It is the sum, over the sentence's pieces, of each one's log probability when that piece and the
later pieces of its word are masked. So `souvenir` as `so ##uven ##ir` takes three readings:

    [MASK] [MASK] [MASK]      so [MASK] [MASK]      so ##uven [MASK]
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from .encoders import LogitsAt, logits_at_for

_TOKENS_AT_ONCE = {"cpu": 2_048, "gpu": 16_384}
_LOGITS_AT_ONCE = 2**26  # of a model that gives them for every token


class _Encoded(NamedTuple):
    sentence: int
    tokens: list[int]
    words: list[int | None]
    """For each token, the number of its word. The marks around the sentence have none."""


class _Readings(NamedTuple):
    """A row for each piece that is to be predicted."""

    tokens: NDArray[np.int64]
    """[rows, length], with the masks in place."""
    places: NDArray[np.int64]
    targets: NDArray[np.int64]
    sentences: NDArray[np.int64]


@torch.inference_mode()
def pseudo_log_likelihoods(
    model: Any, tokenizer: Any, sentences: Sequence[str], progress: Callable[[float, float], None]
) -> list[float]:
    logits_at, is_quick = logits_at_for(model, tokenizer)
    at_once = _TOKENS_AT_ONCE["cpu" if model.device.type == "cpu" else "gpu"]
    if not is_quick:
        at_once = min(at_once, _LOGITS_AT_ONCE // len(tokenizer))
    # Sentences of one length need no padding, so a batch changes no score.
    by_length = defaultdict(list)
    for each in _encoded(tokenizer, sentences):
        by_length[len(each.tokens)].append(each)
    scores, done = np.zeros(len(sentences)), 0
    for group in by_length.values():
        readings = _readings(group, tokenizer.mask_token_id, _context(model))
        gains = _log_probabilities(logits_at, readings, at_once, model.device)
        np.add.at(scores, readings.sentences, gains)
        done += len(group)
        progress(done, len(sentences))
    return list(scores.tolist())


def _encoded(tokenizer: Any, sentences: Sequence[str]) -> Iterator[_Encoded]:
    """Those that have a piece. The spelling of a mark within a sentence is ordinary text."""
    if not sentences:
        return
    if _has_no_capitals(tokenizer):
        sentences = [sentence.lower() for sentence in sentences]
    encoded = tokenizer(list(sentences), split_special_tokens=True, verbose=False)
    for number, tokens in enumerate(encoded.input_ids):
        words = encoded.word_ids(number)
        if any(word is not None for word in words):
            yield _Encoded(number, tokens, words)


def _has_no_capitals(tokenizer: Any) -> bool:
    """BabyBERTa's has none, and as transformers rebuilds it, it drops them without a word."""
    pieces = "".join(tokenizer.get_vocab().keys() - set(tokenizer.all_special_tokens))
    return "a" in pieces and not re.search("[A-Z]", pieces)


def _context(model: Any) -> int:
    """The most tokens that it can read. RoBERTa numbers positions from past its padding's."""
    limit = getattr(model.config, "max_position_embeddings", None) or 2**20
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None)
    return int(limit if padding is None else limit - padding - 1)


def _readings(group: list[_Encoded], mask: int, context: int) -> _Readings:
    tokens = np.array([each.tokens for each in group])
    words = np.array([[-1 if word is None else word for word in each.words] for each in group])
    rows, places = np.nonzero(words >= 0)
    is_same_word = words[rows] == words[rows, places, None]
    is_masked = is_same_word & (np.arange(tokens.shape[1]) >= places[:, None])
    readings = _Readings(
        tokens=np.where(is_masked, mask, tokens[rows]),
        places=places,
        targets=tokens[rows, places],
        sentences=np.array([each.sentence for each in group])[rows],
    )
    return readings if tokens.shape[1] <= context else _within(context, readings, words[0] >= 0)


def _within(context: int, readings: _Readings, is_piece: NDArray[np.bool_]) -> _Readings:
    """Each reading cut to the pieces around its place, between the same marks."""
    pieces, marks = np.flatnonzero(is_piece), np.flatnonzero(~is_piece)
    width = context - len(marks)
    starts = np.clip(readings.places - width // 2, pieces[0], pieces[-1] + 1 - width)
    kept = np.hstack([starts[:, None] + np.arange(width), np.tile(marks, (len(starts), 1))])
    tokens = np.take_along_axis(readings.tokens, np.sort(kept, axis=1), axis=1)
    return readings._replace(tokens=tokens, places=readings.places - starts + pieces[0])


def _log_probabilities(
    logits_at: LogitsAt, readings: _Readings, tokens_at_once: int, device: torch.device
) -> NDArray[np.float64]:
    # The two sentences of a pair are alike once the word in which they differ is masked.
    keys = np.column_stack([readings.tokens, readings.places])
    distinct, row_of = np.unique(keys, axis=0, return_inverse=True)
    row_of = row_of.reshape(-1)
    order = np.argsort(row_of, kind="stable")
    sorted_rows = row_of[order]
    gains, start = np.empty(len(keys)), 0
    batches = min(len(distinct), -(-len(distinct) * readings.tokens.shape[1] // tokens_at_once))
    for batch in np.array_split(distinct, batches):
        rows = torch.as_tensor(batch, device=device)
        log_probabilities = logits_at(rows[:, :-1], rows[:, -1]).log_softmax(dim=1)
        own = order[slice(*np.searchsorted(sorted_rows, [start, start + len(batch)]))]
        gains[own] = log_probabilities[row_of[own] - start, readings.targets[own]].cpu().numpy()
        start += len(batch)
    return gains
