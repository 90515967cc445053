"""A selection as tab-delimited text."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

import numpy as np

import harness
from harness.helpers.text import clean, never_a_formula

from .domain import Derivation
from .generator.loading import sentence_lines, tables
from .selection import Selection

COLUMNS: dict[str, tuple[str, ...]] = {
    "sentences": ("sentence_id", "force", "pattern"),
    "derivations": ("sentence_id", "force", "pattern", "structure_id", "tree"),
    "languages": ("grammar", "sentence_id", "force", "pattern"),
    "full": ("grammar", "sentence_id", "force", "pattern", "structure_id", "tree"),
}
"""The columns of each kind of export. Its rows are distinct."""

Note = Callable[[int, int | None], str]
"""A cell's text, given the sentence id and, if the export has trees, the structure id."""

_LINES_AT_ONCE = 2_000


def export(
    selection: Selection, rows: str = "full", notes: Mapping[str, Note] | None = None
) -> Iterator[str]:
    """A header, then the rows, in pieces of about a megabyte at most that end with a line.

    `notes` adds columns, by heading. Their text is kept to one cell, and never becomes a formula.
    """
    return _table(selection, columns_of(rows), notes or {})


def columns_of(rows: str) -> tuple[str, ...]:
    """Those of one kind of export. An unknown kind raises `HarnessError`."""
    if rows not in COLUMNS:
        raise harness.HarnessError(f"There are no rows {rows!r}. Give {', '.join(COLUMNS)}.")
    return COLUMNS[rows]


def _table(
    selection: Selection, columns: tuple[str, ...], notes: Mapping[str, Note]
) -> Iterator[str]:
    with_trees, by_grammar = "tree" in columns, "grammar" in columns

    def line(id: int) -> str:
        sentence, tree = (int(tables().tree_sentence[id]), id) if with_trees else (id, None)
        cells = [str(sentence), sentence_lines()[sentence]]
        if with_trees:
            cells += [str(id), Derivation(id).tree.brackets()]
        cells += [_as_text(note(sentence, tree)) for note in notes.values()]
        return "\t".join(cells) + "\n"

    yield "\t".join([*columns, *map(_as_text, notes)]) + "\n"
    if not by_grammar:
        ids = (selection.derivations if with_trees else selection.sentences).ids
        yield from _pieces("", ids.tolist(), line)
        return
    recurring = cache(line)  # a tree recurs in 27 grammars on average; all take 60 MB
    for grammar in selection.grammars:
        ids = selection.derivations_under(grammar).ids
        if not with_trees:
            ids = np.unique(tables().tree_sentence[ids])
        yield from _pieces(f"{grammar}\t", ids.tolist(), recurring)


def _pieces(prefix: str, ids: list[int], line: Callable[[int], str]) -> Iterator[str]:
    for start in range(0, len(ids), _LINES_AT_ONCE):
        yield prefix + prefix.join(map(line, ids[start : start + _LINES_AT_ONCE]))


def _as_text(text: str) -> str:
    text = never_a_formula(clean(text))
    if '"' in text:  # R and spreadsheets would read on to the next quote, even rows later
        text = '"' + text.replace('"', '""') + '"'
    return text
