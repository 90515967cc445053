"""Matches as text: lines to read, tables for a spreadsheet, and CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..text.conllu_writing import conllu_blocks
from ..text.treebank import Treebank
from .matches import Line, Matches
from .nodes import ANCHOR_FORM

Row = tuple[str | int, ...]
"""The first row of a table is its header."""
_SENTENCES_AT_ONCE = 2_000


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
    found = matches.treebank.take(matches.sentences)
    by_sentence = groupby(matches.lines(), key=lambda line: line.sentence)
    rows = zip(by_sentence, _source_comments(found), conllu_blocks(found), strict=True)
    for (sentence, lines), from_source, block in rows:
        comments = {"sent_id": sentence + 1, **from_source, "matches": _places(lines)}
        _, _, after_id = block.partition("\n")
        yield "".join(f"# {key} = {value}\n" for key, value in comments.items()) + after_id


def _source_comments(treebank: Treebank) -> Iterator[dict[str, str]]:
    """For each sentence, those that its reader kept."""
    for batch in treebank.sentences.to_batches(_SENTENCES_AT_ONCE):
        for row in batch.to_pylist():
            yield {
                "source_sent_id" if key == "sent_id" else key: value
                for key, value in row.items()
                if value and key not in ("text", "length")
            }


def _places(lines: Iterable[Line]) -> str:
    """One comment for all matches, since other programs keep only one of each name."""
    each = (" ".join(f"{name}:{at}" for name, at in line.positions.items()) for line in lines)
    return "; ".join(each)
