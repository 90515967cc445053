"""Steps that rear a text, and that find what tests a rearing."""

from collections.abc import Sequence
from pathlib import Path

from ..base.errors import HarnessError
from ..base.files import write_json
from ..engine.steps import Artifact, action
from ..plugin.experiment import PROBE
from ..plugin.findings import Findings, Table
from ..plugin.job import Job
from ..plugin.rearing import Rearing
from ..plugin.returns import checked_findings, checked_heard, checked_pairs, checked_targets
from ..plugin.sample import Sample
from ..text.bare import bare_words
from ..text.sampling import in_random_order, of_same_lengths
from ..text.sentences import count_words
from ..text.storage import load_sentences, load_table, rows_of, save_text, with_sentences
from .measuring import CORE, GivenSample

REARED, CONTROL, NULL = "reared", "control", "null"
"""The folders of a rearing's output, each with a training and a validation text."""
REWORDED = "reworded"
"""A fact: whether the learner hears sentences that the input does not have."""
REMOVED_SHARE = "removed_share"
_REMOVED_ON_PAGE = 20


@action(2, "numpy", CORE)
def rear(job: Job, rearing: Rearing, training: GivenSample, validation: GivenSample) -> None:
    for part, given in (("training", training), ("validation", validation)):
        text = given.opened(job)
        heard = checked_heard(rearing, text)
        if not heard:
            raise HarnessError(
                f"it leaves nothing of the {part} text. Withhold less, or bring more text."
            )
        is_ordered = rearing.sets_order and part == "training"
        if rearing.sets_order and not is_ordered:  # a model may validate on the first ones only
            heard = list(in_random_order(heard, job.rng))
        _save(job.folder / REARED / part, text, heard, text.is_shuffled and not is_ordered)
        is_reworded = any(isinstance(each, str) for each in heard)
        removed = [] if is_reworded else _left_out(text, heard)
        targets: list[int] = []
        if rearing.defines("targets"):
            if is_reworded:
                raise HarnessError(
                    "it has `targets`, so its `rear` must give indices, and no strings."
                )
            targets = checked_targets(rearing, text)
            _save_controls(job, part, text, targets, removed)
        if part == "training":
            job.facts[REWORDED] = is_reworded
            _findings(rearing, text, targets, removed).save(job.folder)


@action(2, CORE)
def probe(job: Job, rearing: Rearing, held_out: GivenSample, input: Artifact) -> None:
    """A sentence that the control has heard would measure its memory, so those are left out."""
    text = held_out.opened(job)
    heard = set(map(bare_words, set(load_sentences(input.path))))
    targets = {text.sentences[index] for index in checked_targets(rearing, text)}
    new = [each for each in dict.fromkeys(text.sentences) if bare_words(each) not in heard]
    pairs = [
        (good, bad) for good, bad in dict.fromkeys(checked_pairs(rearing, text)) if good != bad
    ]
    usable = [pair for pair in pairs if heard.isdisjoint(map(bare_words, pair))]
    found = {
        "targets": [sentence for sentence in new if sentence in targets],
        "others": [sentence for sentence in new if sentence not in targets],
        "good": [good for good, _ in usable],
        "bad": [bad for _, bad in usable],
        "pairs_heard": len(pairs) - len(usable),
    }
    write_json(job.folder / PROBE, found)


def _left_out(text: Sample, kept: Sequence[str | int]) -> list[int]:
    heard = set(kept)
    return [index for index in range(len(text.sentences)) if index not in heard]


def _save(folder: Path, text: Sample, heard: Sequence[str | int], is_shuffled: bool) -> None:
    """A sentence that is given by its index keeps its document, speaker and age."""
    rows = [None if isinstance(each, str) else each for each in heard]
    sentences = [each if isinstance(each, str) else text.sentences[each] for each in heard]
    table = with_sentences(rows_of(load_table(text.folders["text"]), rows), sentences)
    folder.parent.mkdir(exist_ok=True)
    save_text(folder, table, is_shuffled)


def _save_controls(
    job: Job, part: str, text: Sample, targets: list[int], removed: list[int]
) -> None:
    """Each loses as many sentences, of the same lengths, from those with no match."""
    others = _left_out(text, targets)
    if part == "training" and len(others) == len(text.sentences):
        raise HarnessError(
            "it finds nothing to withhold in the training text. "
            "Try its request with `harness search`, or bring more text."
        )
    if len(others) <= len(removed):
        raise HarnessError(
            f"it takes {len(removed) / len(text.sentences):.0%} of "
            f"the {part} text's sentences, so no control can lose as many others. Withhold less."
        )
    lengths = [count_words(sentence) for sentence in text.sentences]
    for name in (CONTROL, NULL):
        lost = of_same_lengths(removed, others, lengths, job.rng)
        _save(job.folder / name / part, text, _left_out(text, lost), text.is_shuffled)


def _findings(rearing: Rearing, text: Sample, targets: list[int], removed: list[int]) -> Findings:
    findings = checked_findings(rearing, "describe", rearing.describe(text, removed))
    if not removed and not rearing.defines("targets"):
        return findings
    words = [count_words(sentence) for sentence in text.sentences]
    findings.numbers = {
        **findings.numbers,
        "removed_sentences": len(removed),
        REMOVED_SHARE: sum(words[index] for index in removed) / sum(words),
    }
    if rearing.defines("targets"):
        findings.numbers["targets_heard"] = len(set(targets).difference(removed))
    rows = [{"sentence": text.sentences[index]} for index in removed]
    table = Table("removed", "The sentences that were removed", rows, rows_on_page=_REMOVED_ON_PAGE)
    findings.tables = [table, *findings.tables]
    return findings
