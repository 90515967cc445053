"""The report's fixed words: its questions, its terms and its rules."""

from dataclasses import dataclass

from ..plugin.answers import Question
from .panels import Panel
from .verdicts import NEAR


@dataclass(frozen=True)
class Wording:
    column: str
    chapter: str
    aspect: str
    """What a leader leads in."""
    whether: str = ""
    """Completes "cannot tell whether …". Empty for a question that gets no yes or no."""
    is_share: bool = True


WORDINGS: dict[Question, Wording] = {
    "nearness": Wording(
        "Near real speech?",
        "How near is each learner to real speech?",
        "nearness to real speech",
        "it is near real speech",
        is_share=False,
    ),
    "new sentences": Wording("Copies?", "Does it copy?", "", "it copies"),
    "well-formedness": Wording(
        "Well formed?",
        "Are its new sentences well formed?",
        "well-formed new sentences",
        "its new sentences are well formed",
    ),
    "range": Wording("Range", "How much syntax do its new sentences span?", ""),
    "abstraction": Wording(
        "Abstraction beyond the null?",
        "Did abstraction exceed the null?",
        "",
        "abstraction exceeded the null",
        is_share=False,
    ),
    "judgement": Wording(
        "Judgement", "Does it prefer the grammatical sentence?", "judging sentences"
    ),
    "prediction": Wording(
        "Prediction", "How well does it predict real text?", "predicting real text", is_share=False
    ),
}
"""A share of unknown words has no column or chapter. It only keeps a learner from being ranked."""

LEARNER = {
    "learner": "a model that was trained on the input, which is most of the corpus",
    "stage": "a snapshot of it, of which the table has the best",
}
BABBLE = {"sample": "a learner's babble, the sentences that it makes up, or a control text"}
CONTROL_TERMS = {
    "held-out": "a control, the rest of the corpus, which stands for real speech",
    "parrot": "copied input",
    "shuffled": "the input with its words in random order",
}
SEED = {"seed": "one repeat of the experiment; ± is the 95% interval over seeds"}

TERMS = {
    "stage": "A snapshot of a learner during its training, or a band of children's ages. The best "
    "stage is the one that best predicts a validation text, chosen with no regard to any measure.",
    "seed": "The number that fixes all chance in one repeat of the experiment.",
    "words seen": "How much a learner had read by a stage, with repeats.",
}
CATENA_TERMS = {
    "catena": "Words that are connected in a sentence's dependency tree. The plural is catenae.",
    "[the cat], [the _NOUN], [@det @obj]": "Catenae. Each word stands as its form (cat), its part "
    "of speech (_NOUN) or its relation in the tree (@obj).",
    "constructicon": "All the catenae of a text.",
}
REARING = {
    "rearing": "A change to what a learner hears, such as withholding a construction. The ordinary "
    "learner hears the whole input, and it alone is ranked.",
}


def rules_of(panel: Panel) -> list[str]:
    """How this panel's answers were decided. `verdicts` holds the same rules as code."""
    gauges = panel.gauges
    rules = [
        "Each learner stands at its best stage, with the mean over its seeds. An interval is the "
        "95% interval over seeds or, with one seed, the metric's own if it has one."
    ]
    between = [gauges[each].heading for each in ("nearness", "well-formedness") if each in gauges]
    if between:
        rules.append(
            f"On {' and on '.join(between)}, the answer is yes if the learner is at least "
            f"{NEAR:.0%} of the way from shuffled to held-out, and no if it is less. One cannot "
            "tell if the interval of its distance from that mark, taken seed by seed, spans 0, or "
            "if held-out scores no higher than shuffled."
        )
    if "new sentences" in gauges:
        rules.append(
            "A learner copies if it has under half of held-out's share of new sentences, and is "
            "then not ranked. If it has more but learnt from another text, one cannot tell."
        )
    if "unknown words" in gauges:
        rules.append(
            "Babble is mostly not words if it has under half of held-out's share of words that "
            "the input holds. Such a learner is not ranked."
        )
    if "range" in gauges and "well-formedness" in gauges:
        rules.append(
            "A learner with under half of held-out's range is not ranked on well-formed "
            "sentences, since one safe template would win."
        )
    if "abstraction" in gauges:
        margin = gauges["abstraction"].answer.margin
        rules.append(
            f"Abstraction is beyond the null if it exceeds it by more than {margin:g}. With "
            "several seeds, a yes needs the interval of that difference to lie above 0, and a no "
            f"needs it to lie below {margin:g}."
        )
    if any(line.has_age for line in panel.best.values()):
        rules.append("Children stand at their oldest age, get no yes or no, and are not ranked.")
    if any(gauge.is_cut for gauge in gauges.values()):
        rules.append("The babble is larger than held-out, so it is cut to that size here.")
    return rules
