"""Matches as text: lines to read, tables for a spreadsheet, and CoNLL-U."""

from collections.abc import Iterator
from itertools import groupby

from ..text.conllu import conllu_blocks
from .matches import Line, Matches
from .nodes import ANCHOR_FORM

Row = tuple[str | int, ...]
"""The first row of a table is its header."""


def count_table(matches: Matches) -> list[Row]:
    return [("matches", "sentences"), (len(matches), len(matches.sentences))]


def cluster_table(matches: Matches, key: str) -> list[Row]:
    return [(key, "matches"), *matches.cluster(key).items()]


def concordance_table(matches: Matches, with_nodes: bool) -> Iterator[Row]:
    """Sentences are numbered from 1. `with_nodes` adds a column of forms for each node."""
    names = list(matches.words) if with_nodes else []
    yield ("sentence", "text", *names)
    for line in matches.lines():
        forms = [ANCHOR_FORM, *line.forms]
        yield (line.sentence + 1, str(line), *(forms[line.positions[name]] for name in names))


def as_conllu(matches: Matches) -> Iterator[str]:
    """Each sentence that has a match, under its number, with a comment that places them."""
    blocks = conllu_blocks(matches.treebank.take(matches.sentences))
    by_sentence = groupby(matches.lines(), key=lambda line: line.sentence)
    for (sentence, lines), block in zip(by_sentence, blocks, strict=True):
        _, _, after_id = block.partition("\n")
        yield f"# sent_id = {sentence + 1}\n{_match_comment(list(lines))}{after_id}"


def _match_comment(lines: list[Line]) -> str:
    """One comment for all, since other programs keep only one of each name."""
    each = (" ".join(f"{name}:{at}" for name, at in line.positions.items()) for line in lines)
    return f"# matches = {'; '.join(each)}\n"
