"""The tables of `frames`."""

from collections import defaultdict

from harness import Sample, Series, Table, Treebank, Wording

from .lengths import LengthWeights
from .standard import Standard, new_sentences

_ROWS = 20


def length_table(weights: LengthWeights) -> Table:
    rows = [{"words": str(band), "weight": band.weight} for band in weights.bands]
    caption = (
        f"Well-formed judges new sentences of {weights.span} words, and weights their lengths as "
        f"they are among {weights.source}."
    )
    return Table(
        "frame-lengths", "The lengths that frames judges", rows, caption, quotes_text=False
    )


def unseen_table(series: Series) -> Table:
    """The frames that most often keep the best stage's sentences from being well-formed."""
    standard = Standard.load(series.input.kept)
    own, real = (_judged(each, standard) for each in (series.best, series.controls["held-out"]))
    own_unseen, real_unseen = (_by_unseen_frame(each, standard) for each in (own, real))
    rows = []
    for frame in sorted(own_unseen, key=lambda frame: (-len(own_unseen[frame]), frame))[:_ROWS]:
        positions = own_unseen[frame]
        shortest = min(positions, key=own.lengths.__getitem__)
        in_real = len(real_unseen.get(frame, ()))
        rows.append(
            {
                "frame": frame,
                "sentences": len(positions),
                "per 1,000": 1000 * len(positions) / len(own),
                "in held-out": 1000 * in_real / len(real) if len(real) else None,
                "example": _marked(own, shortest, positions[shortest]),
            }
        )
    caption = (
        f"Frames that the input has too seldom or never, in the new sentences of "
        f"{standard.weights.span} words at {series.best_title}. In held-out is the same rate for "
        "real text. The frame's word is in brackets. Many such frames are the parser's mistakes."
    )
    return Table("unseen-frames", "The commonest unseen frames", rows, caption)


def _judged(sample: Sample, standard: Standard) -> Treebank:
    new = new_sentences(sample.treebank, standard.repertoire)
    is_judged = standard.weights.span.holds(Wording.of(new).lengths) & new.parsed
    return new.take(is_judged.nonzero()[0])


def _by_unseen_frame(treebank: Treebank, standard: Standard) -> dict[str, dict[int, int]]:
    """For each unseen frame, the sentences that have it, with the position of its word in each."""
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for sentence, unseen in enumerate(standard.repertoire.unseen_frames(treebank)):
        for position, frame in unseen:
            found[frame].setdefault(sentence, position)
    return found


def _marked(treebank: Treebank, sentence: int, position: int) -> str:
    words = treebank[sentence]
    return " ".join(f"[{word.form}]" if word.position == position else word.form for word in words)
