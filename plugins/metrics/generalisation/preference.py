"""Whether a learner prefers the withheld form to its ungrammatical twin."""

from collections.abc import Sequence

import harness
from harness.helpers.text import item_name

from ...pairs.scoring import scores_of

_NO_PAIRS = "there are no pairs. Give the rearing pairs=FILE, or two nodes as swap="


def preference(experiment: harness.Experiment) -> harness.Findings:
    pairs = experiment.pairs
    numbers: dict[str, float | harness.Undefined] = {
        "pairs": len(pairs),
        "pairs_heard": experiment.pairs_heard,
    }
    if not pairs:
        return harness.Findings({**numbers, "preference": harness.Undefined(_NO_PAIRS)})
    good, bad = (list(sentences) for sentences in zip(*pairs, strict=True))
    items: dict[str, Sequence[object]] = {
        "item": [item_name(*pair) for pair in pairs],
        "good": good,
        "bad": bad,
    }
    learners = {"": experiment.reared, "_control": experiment.control, "_null": experiment.null}
    for suffix, learner in learners.items():
        try:
            scores = scores_of(learner, good, bad)
        except harness.Undefined as reason:
            return harness.Findings({**numbers, "preference": reason})
        numbers[f"preference{suffix}"] = harness.Mean.of_share(sum(scores.correct), len(pairs))
        numbers[f"margin{suffix}"] = scores.no_margin or harness.Mean.of(scores.margin)
        items |= {f"{column}{suffix}": values for column, values in vars(scores).items()}
    return harness.Findings(numbers, items=items)
