"""Whether a learner says what was withheld from it."""

import numpy as np
from numpy.typing import NDArray

import harness
from harness.helpers.text import count_words

_MADE_UP_ON_PAGE = 15


def production(experiment: harness.Experiment) -> harness.Findings:
    if not experiment.model.defines("babble"):
        reason = harness.NotApplicable(f"{experiment.model.plugin_name} cannot babble")
        return harness.Findings({"production": reason})
    repertoire = harness.Repertoire.load(experiment.input.kept)
    samples = {
        "production": experiment.reared,
        "production_control": experiment.control,
        "production_null": experiment.null,
        "production_shuffled": experiment.controls["shuffled"],
        "production_held_out": experiment.controls["held-out"],
    }
    numbers: dict[str, float | harness.Undefined] = {}
    tables = []
    for name, sample in samples.items():
        if sample.undefined:
            numbers[name] = sample.undefined
            continue
        is_instance = np.zeros(len(sample.sentences), bool)
        is_instance[list(experiment.rearing.targets(sample))] = True
        is_instance &= repertoire.is_clean(sample.treebank)
        instances, words = int(is_instance.sum()), sum(map(count_words, sample.sentences))
        numbers[name] = harness.Mean.per_thousand_words(instances, len(sample.sentences), words)
        if sample is experiment.reared:
            tables.append(_made_up(experiment, is_instance))
    return harness.Findings(numbers, tables=tables)


def _made_up(experiment: harness.Experiment, is_instance: NDArray[np.bool_]) -> harness.Table:
    said, heard = experiment.reared.sentences, set(experiment.heard)
    instances = dict.fromkeys(said[index] for index in np.flatnonzero(is_instance))
    return harness.Table(
        "made-up",
        "Instances that the reared learner made up",
        [{"sentence": sentence} for sentence in instances if sentence not in heard],
        "It heard none of them. Read them before you count them: many are the parser's mistakes.",
        rows_on_page=_MADE_UP_ON_PAGE,
    )
