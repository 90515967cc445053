"""Pairs in files with no header: CLAMS, Zorro, and two sentences on each line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from harness import HarnessError
from harness.helpers.text import count_words

from ..corpora.readers import rows
from .records import FORMATS, Layout, Pair, name_of, sentence_in

_LABELLED = re.compile(r'\s*"?(true|false)"?\s*[\t,;]', re.IGNORECASE)
_LABELS = {"true": True, "false": False}


def are_labelled(lines: list[str]) -> bool:
    """Whether most lines start with True or False, as a column of their own."""
    filled = [line for line in lines if line.strip()]
    return 2 * sum(bool(_LABELLED.match(line)) for line in filled) > len(filled)


def labelled_pairs(path: Path, lines: list[str]) -> Iterator[Pair]:
    """CLAMS has a grammatical sentence, and below it one or more ungrammatical ones."""
    groups: list[tuple[int, str, list[str]]] = []
    leading_label = None
    for number, label, text in _two_columns(path, lines):
        is_good = _LABELS.get(label.strip().lower())
        if is_good is None:
            raise HarnessError(
                f"{path}, line {number}: starts with neither True nor False. Mend it."
            )
        if leading_label is None:
            leading_label = is_good
        if is_good == leading_label:
            groups.append((number, sentence_in(text, path, number), []))
        else:
            groups[-1][2].append(sentence_in(text, path, number))
    name = name_of(path)
    for number, sentence, partners in groups:
        if not partners:
            raise _no_partner(path, number)
        for partner in partners:
            yield Pair(name, sentence, partner) if leading_label else Pair(name, partner, sentence)


def pairs_side_by_side(path: Path, lines: list[str], layout: Layout) -> Iterator[Pair]:
    if layout.first is None:
        number = next(number for number, line in enumerate(lines, 1) if "\t" in line.strip())
        raise HarnessError(
            f"{path}, line {number}: holds columns, with no header that names them. Give their "
            "names with good=NAME,bad=NAME, or their order with first=good or first=bad."
        )
    found = [
        (number, sentence_in(left, path, number), sentence_in(right, path, number))
        for number, left, right in _two_columns(path, lines)
    ]
    lengths = [max(count_words(left), count_words(right)) for _, left, right in found]
    # Single words above sentences are the names of the columns.
    if len(lengths) > 1 and lengths[0] == 1 and min(lengths[1:]) > 1:
        raise _unknown_header(path, found[0][0])
    return (_in_order(path, left, right, layout) for _, left, right in found)


def pairs_line_by_line(path: Path, written: list[str], layout: Layout) -> Iterator[Pair]:
    lines = [(number, line) for number, line in enumerate(written, 1) if line.strip()]
    if re.fullmatch(r"\w+([,;]\w+)+", lines[0][1].strip(), re.ASCII):
        raise _unknown_header(path, lines[0][0])
    # Empty lines stand between pairs, or between all sentences.
    step = min((after - before for (before, _), (after, _) in pairwise(lines)), default=1)
    by_number = dict(lines)
    for number, line in lines[::2]:
        below = number + step
        if below not in by_number:
            raise _no_partner(path, number)
        first, second = sentence_in(line, path, number), sentence_in(by_number[below], path, below)
        yield _in_order(path, first, second, layout)


def _in_order(path: Path, first: str, second: str, layout: Layout) -> Pair:
    """By default the ungrammatical sentence comes first, as in Zorro."""
    name = name_of(path)
    return Pair(name, first, second) if layout.first == "good" else Pair(name, second, first)


def _two_columns(path: Path, lines: list[str]) -> Iterator[tuple[int, str, str]]:
    header = rows.numbered_columns(next(filter(str.strip, lines)))
    for number, row in rows.delimited_rows(lines, header, path):
        cells = [cell for cell in row.values() if cell.strip()]
        if len(cells) == 2:
            yield number, cells[0], cells[1]
        elif cells:
            raise HarnessError(f"{path}, line {number}: needs two columns. {FORMATS}")


def _unknown_header(path: Path, line: int) -> HarnessError:
    return HarnessError(
        f"{path}, line {line}: looks like a header. Name its columns with good=NAME,bad=NAME."
    )


def _no_partner(path: Path, line: int) -> HarnessError:
    return HarnessError(f"{path}, line {line}: this sentence has no partner. {FORMATS}")
