"""`well_formed` and `range` of one sample."""

import math

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from harness import Frames, Mean, Numbers, Treebank, Undefined, Wording

from .standard import Standard, new_sentences

_FEWEST = 30
_Z = 1.96
_ABSENT = -1


def frame_measures(sample: Treebank, standard: Standard) -> Numbers:
    new = new_sentences(sample, standard.repertoire)
    if len(new) < _FEWEST:
        too_few = Undefined(f"the sample has under {_FEWEST} sentences that the input lacks")
        return {"well_formed": too_few, "range": too_few, "new_sentences": len(new)}
    return {
        "well_formed": _well_formed(new, standard),
        "range": _range(new, standard),
        "new_sentences": len(new),
    }


def _well_formed(new: Treebank, standard: Standard) -> Mean | Undefined:
    lengths, passes = Wording.of(new).lengths, standard.repertoire.has_known_frames(new)
    shares, variance = [], 0.0
    for band in standard.weights.bands:
        own = passes[band.holds(lengths)]
        if not len(own):
            return Undefined(f"the sample has no new sentence of {band} words")
        shares.append(band.weight * own.mean())
        variance += band.weight**2 / len(own)
    # Weighted sentences tell as much as this many unweighted ones (Kish's effective size).
    worth = round(1 / variance, 6)
    if worth < _FEWEST:
        span = standard.weights.span
        return Undefined(f"the sample has too few new sentences at some lengths from {span} words")
    return Mean.of_share(min(1.0, math.fsum(shares)) * worth, worth)


def _range(new: Treebank, standard: Standard) -> Mean | Undefined:
    total = len(standard.to_span)
    if not total:
        return Undefined(f"the input has no parsed sentence of {standard.weights.span} words")
    frames = Frames.of(new)
    # A row for each frame of each input sentence: the sentence, and the frame's code in the sample.
    sentence = pc.list_parent_indices(standard.to_span).to_numpy()
    found = pc.index_in(standard.to_span.flatten(), value_set=frames.written.dictionary)
    code = found.fill_null(_ABSENT).to_numpy()
    is_spanned = np.bincount(sentence[code == _ABSENT], minlength=total) == 0
    share = int(is_spanned.sum()) / total

    # The jackknife: what each new sentence spans that would be lost without it.
    sentence, code = sentence[is_spanned[sentence]], code[is_spanned[sentence]]
    source = _only_sources(frames)[code]
    pairs = np.unique((source * total + sentence)[source != _ABSENT])
    losses = np.bincount(pairs // total) / total
    margin = _Z * math.sqrt(np.square(losses).sum())
    return Mean(share, max(0.0, share - margin), min(1.0, share + margin))


def _only_sources(frames: Frames) -> NDArray[np.int64]:
    """For each distinct frame, the only sentence that has it, or `_ABSENT` if several do."""
    kinds = len(frames.written.dictionary)
    first, last = np.full(kinds, np.iinfo(np.int64).max), np.full(kinds, _ABSENT)
    np.minimum.at(first, frames.codes, frames.sentences)
    np.maximum.at(last, frames.codes, frames.sentences)
    return np.where(first == last, first, _ABSENT)
