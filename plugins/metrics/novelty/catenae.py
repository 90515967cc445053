"""Lexical catenae that the input lacks."""

from harness import Constructicon, HarnessError, Undefined


def novel_catenae(sample: Constructicon, input: Constructicon) -> float | Undefined:
    try:
        found = _with_rare_catenae(sample).top(None, "lexical")
    except HarnessError:  # the other measures still stand
        return Undefined("the sample has too many lexical catenae to list; lower --babble-words")
    if not len(found):
        return Undefined("the sample has no catena of two words or more")
    novel = _with_rare_catenae(input).look_up(found).frequency == 0
    return float(found.frequency[novel].sum() / found.frequency.sum())


def _with_rare_catenae(catenae: Constructicon) -> Constructicon:
    """What the input holds even once is not new, whatever the study's least frequency."""
    rules = catenae.rules.model_copy(update={"min_frequency": 1, "frequency": "instances"})
    return Constructicon(catenae.forest, rules, catenae.threads)
