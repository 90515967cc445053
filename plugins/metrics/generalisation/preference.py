"""Whether a learner prefers the withheld form to its ungrammatical twin."""

import math

import numpy as np

import harness
from harness.helpers.text import item_name

_TIE = 1e-9  # of a log probability: no more than the order of a sum can change


def preference(experiment: harness.Experiment) -> harness.Findings:
    pairs = experiment.pairs
    if not pairs:
        return harness.Findings({"pairs": 0, "preference": harness.Undefined("there are no pairs")})
    good, bad = (list(sentences) for sentences in zip(*pairs, strict=True))
    numbers: dict[str, float | harness.Undefined] = {"pairs": len(pairs)}
    items = {"item": [item_name(*pair) for pair in pairs], "good": good, "bad": bad}
    learners = {"": experiment.reared, "_control": experiment.control, "_null": experiment.null}
    for suffix, learner in learners.items():
        try:
            of_good, of_bad = np.array(learner.score([*good, *bad])).reshape(2, -1)
        except harness.Undefined as reason:
            return harness.Findings({**numbers, "preference": reason})
        is_tie = np.isclose(of_good, of_bad, rtol=0, atol=_TIE)
        correct = np.where(is_tie, 0.5, of_good > of_bad)
        numbers[f"preference{suffix}"] = harness.Mean.of_share(correct.sum(), len(pairs))
        numbers[f"margin{suffix}"] = (
            harness.Mean.of((of_good - of_bad) / math.log(2))
            if np.isfinite([of_good, of_bad]).all()
            else harness.Undefined("the model gives a sentence no finite score")
        )
        items[f"good_log_probability{suffix}"] = of_good.tolist()
        items[f"bad_log_probability{suffix}"] = of_bad.tolist()
        items[f"correct{suffix}"] = correct.tolist()
    return harness.Findings(numbers, items=items)
