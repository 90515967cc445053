"""The sentences that a user wants scored: reading them, and setting them beside the input."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..base.errors import HarnessError
from ..base.opening import format_suffix, open_text
from ..pipeline.parser_calls import MAX_PARSED_CHARACTERS
from ..study.coordinates import INPUT, Coordinates
from ..text.conventions import Conventions
from ..text.language import is_unspaced
from ..text.sentences import attach_punctuation, clean
from .results import Run

log = logging.getLogger("harness")

_NOT_LINES = (".csv", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".conllu", ".cha")


def read_stimuli(given: Iterable[str] | Path | str) -> dict[int, str]:
    """The sentences by their lines, from 1. Empty lines are left out."""
    place = "The sentences"
    if isinstance(given, str | Path):
        place = str(given)
        if format_suffix(Path(given)) in _NOT_LINES:
            raise HarnessError(
                f"{place}: not plain text. Give a .txt with a sentence on each line."
            )
        with open_text(Path(given)) as file:
            given = list(file)
    lines = {}
    for number, line in enumerate(given, 1):
        if fault := _fault_in(line):
            raise HarnessError(f"{place}, line {number}: {fault}. Give one sentence on each line.")
        if sentence := clean(line):
            lines[number] = sentence
    if not lines:
        raise HarnessError(f"{place}: nothing to score. Give one sentence on each line.")
    if is_unspaced(list(lines.values())):
        log.warning(f"{place}: put spaces between the words, as the learners heard them.")
    return lines


def _fault_in(line: object) -> str | None:
    if not isinstance(line, str):
        return f"{line!r} is not text"
    if "\t" in line.strip():
        return "holds columns"
    if len(line.strip()) > MAX_PARSED_CHARACTERS:
        return f"longer than {MAX_PARSED_CHARACTERS:,} characters"
    return None


def worded_for(run: Run, place: Coordinates, given: list[str], like_input: bool) -> list[str]:
    """The sentences as a corpus's learners get them. The user is told if they are unlike it."""
    input = _input_at(run, place)
    if not input:
        if like_input:
            raise HarnessError(f"{run.folder} does not hold its input. Leave out --like-input.")
        return given
    conventions = Conventions(input, given)
    adapted = [conventions.adapt(attach_punctuation(sentence)) for sentence in given]
    if like_input:
        return adapted
    if unlike := [pair for pair in zip(given, adapted, strict=True) if pair[0] != pair[1]]:
        theirs, ours = unlike[0]
        log.warning(
            f"{len(unlike):,} of {len(given):,} sentences are not written as the input is, which "
            f"would have {ours!r} for {theirs!r}. --like-input rewrites them."
        )
    return given


def _input_at(run: Run, place: Coordinates) -> list[str]:
    """The largest. Version 0.1 stored no input, but `parrot` is a sample of it."""
    own = [each for each in run.samples() if place.covers(each.at.only(("corpus", "parser")))]
    own.sort(key=lambda sample: -(sample.at.words or 0))
    for name in (INPUT, "parrot"):
        for sample in own:
            if sample.at.model == name and not sample.at.rearing:
                with suppress(HarnessError):
                    return sample.sentences
    return []
