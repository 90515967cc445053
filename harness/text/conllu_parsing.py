"""From a block of CoNLL-U's lines to checked trees.

Most lines recur, so the work on strings is done once for each distinct one.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..base.errors import HarnessError
from .packing import packed
from .treebank import Treebank

FIELDS = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "relation": 7, "misc": 9}
"""Where in a row each of a treebank's columns of strings stands."""
_ID, _HEAD, _WIDTH = 0, 6, 10

Numbers = NDArray[Any]


def parse_lines(
    written: pa.Array, source: str, first_line: int, comments: Sequence[str] = ()
) -> Treebank:
    """An error names `source` and a line, counting from `first_line`."""
    lines = _Lines(written, source, first_line)
    rows = _Rows(lines)
    words = _Words(rows)
    columns = {"head": words.heads, **words.strings(), "multiword": words.multiword_tokens()}
    sentences = {"text": lines.texts(words.paragraphs), "length": words.lengths.astype(np.int32)}
    if comments:
        sentences |= lines.comments(comments, words.paragraphs)
    treebank = Treebank(pa.table(columns), pa.table(sentences))
    words.refuse_cycles(treebank.parents)
    return treebank


class _Lines:
    def __init__(self, written: pa.Array, source: str, first_line: int) -> None:
        self._source, self._first_line = source, first_line
        coded = written.dictionary_encode()
        self.distinct = pc.ascii_rtrim_whitespace(coded.dictionary)
        self.kind = coded.indices.to_numpy()
        """Each line's place in `distinct`."""
        is_blank = _numpy(pc.binary_length(self.distinct)) == 0
        self._is_comment = self._start_with("#")
        self.is_row = ~is_blank & ~self._is_comment
        self.paragraph = np.cumsum(is_blank.take(self.kind))
        """For each line, how many blank ones have come so far."""

    def refuse(self, faulty: NDArray[np.bool_], lines: Numbers, why: Callable[[int], str]) -> None:
        """Raise an error for the first faulty item. `lines` has the line of each."""
        if faulty.any():
            first = int(faulty.argmax())
            line = self._first_line + lines[first]
            raise HarnessError(f"{self._source}, line {line}: {why(first)}.")

    def those(self, is_wanted: NDArray[np.bool_]) -> tuple[Numbers, Numbers]:
        """The lines of the wanted kinds, and for each, which of the wanted kinds it is."""
        lines = np.flatnonzero(is_wanted.take(self.kind))
        return lines, (np.cumsum(is_wanted) - 1).take(self.kind[lines])

    def texts(self, paragraphs: Numbers) -> pa.Array:
        """The `# text` of each paragraph, or the empty string."""
        lines = np.flatnonzero(self._start_with("# text =", "#text=").take(self.kind))
        texts = _after("=", self.distinct.take(self.kind[lines]))
        texts, places = _or_empty(texts, self.paragraph[lines], len(self.kind) + 1)
        return pc.utf8_trim_whitespace(texts).take(places[paragraphs])

    def comments(self, keys: Sequence[str], paragraphs: Numbers) -> dict[str, pa.Array]:
        """For each key, its value in each paragraph."""
        # What stands before the `=` is seldom new, which spares the slow pattern most lines.
        comments = self.distinct.filter(self._is_comment)
        starts = pc.list_element(pc.split_pattern(comments, "=", max_splits=1), 0)
        starts = starts.dictionary_encode()
        any_key = "|".join(map(re.escape, keys))
        pattern = rf"(?i)^#\s*(?P<key>{any_key})(?: id)?\s*(?:(?P<colon>:).*)?$"
        found = pc.extract_regex(starts.dictionary, pattern).take(starts.indices)
        is_wanted = self._is_comment.copy()
        is_wanted[self._is_comment] = _numpy(found.is_valid())
        found, comments = found.drop_null(), self.distinct.filter(is_wanted)
        has_colon = pc.equal(found.field("colon"), ":")
        values = pc.if_else(has_colon, _after(":", comments), _after("=", comments))
        values, found_keys = pc.ascii_ltrim_whitespace(values), pc.utf8_lower(found.field("key"))
        lines, among_found = self.those(is_wanted)
        # A comment that stands alone, as `# newdoc` may, belongs to the next sentence.
        sentence = np.searchsorted(paragraphs, self.paragraph[lines])
        absent = pa.nulls(len(paragraphs), pa.string())  # which takes room, so the keys share it
        columns = dict.fromkeys(keys, absent)
        for key in keys:
            has_key = _numpy(pc.equal(found_keys, key.lower())).take(among_found)
            if has_key.any():
                value = np.full(len(paragraphs) + 1, -1)
                value[sentence[has_key]] = among_found[has_key]
                columns[key] = values.take(pa.array(value[:-1], mask=value[:-1] < 0))
        return columns

    def _start_with(self, *starts: str) -> NDArray[np.bool_]:
        """For each distinct line, whether it starts with any of these."""
        found = np.zeros(len(self.distinct), bool)
        for start in starts:
            found |= _numpy(pc.starts_with(self.distinct, start))
        return found


class _Rows:
    """The lines with cells: words, ranges of words, and empty nodes."""

    def __init__(self, lines: _Lines) -> None:
        self.lines = lines
        self.line, self.kind = lines.those(lines.is_row)
        split = pc.split_pattern(lines.distinct.filter(lines.is_row), "\t")
        widths = _numpy(pc.list_value_length(split))[self.kind]
        lines.refuse(
            widths != _WIDTH,
            self.line,
            lambda i: f"{widths[i]} columns. Give each word 10, separated by tabs, with _ for none",
        )
        self._cells = split.flatten()
        self.kinds = np.arange(len(split))

    def of_kinds(self, kinds: Numbers, field: int) -> pa.Array:
        """One cell of each of these distinct rows."""
        return self._cells.take(kinds * _WIDTH + field)

    def cells(self, rows: Numbers, field: int) -> pa.Array:
        return self.of_kinds(self.kind[rows], field)


class _Words:
    def __init__(self, rows: _Rows) -> None:
        self._rows, self._refuse = rows, rows.lines.refuse
        id_of_kind = _whole_numbers(rows.of_kinds(rows.kinds, _ID))
        self._is_word_kind = id_of_kind >= 0
        ids = id_of_kind[rows.kind]
        self._row = np.flatnonzero(ids >= 0)
        self._line = rows.line[self._row]
        self._ranges = self._ranges_among(np.flatnonzero(ids < 0))

        paragraph = rows.lines.paragraph[self._line]
        starts = np.flatnonzero(np.diff(paragraph, prepend=-1))
        self.paragraphs = paragraph[starts]
        """That of each sentence."""
        self.lengths = np.diff(starts, append=len(self._row))
        self._position = np.arange(len(self._row)) - np.repeat(starts, self.lengths) + 1
        self._last_position = np.repeat(self.lengths, self.lengths)
        self._check_numbering(ids[self._row])
        self.heads = self._checked_heads()

    def strings(self) -> dict[str, pa.Array]:
        kinds = np.flatnonzero(self._is_word_kind)
        among_kinds = (np.cumsum(self._is_word_kind) - 1)[self._rows.kind[self._row]]
        return {
            name: packed(self._rows.of_kinds(kinds, field), among_kinds)
            for name, field in FIELDS.items()
        }

    def multiword_tokens(self) -> pa.Array:
        rows, ranges = self._rows, self._ranges
        ends = pc.split_pattern(rows.cells(ranges, _ID), "-")
        first_ids, last_ids = pc.list_element(ends, 0), pc.list_element(ends, 1)
        first, last = _whole_numbers(first_ids), _whole_numbers(last_ids)
        following = np.searchsorted(self._row, ranges)  # one past the end if no word follows
        self._refuse(
            (np.append(self._line, 0)[following] != rows.line[ranges] + 1)
            | (np.append(self._position, 0)[following] != first)
            | (np.append(self._last_position, 0)[following] < last)
            | (last < first),
            rows.line[ranges],
            lambda i: (
                f"the range {first[i]}-{last[i]} does not match the words below it. "
                "Put it just above its first word, and end it within the sentence"
            ),
        )
        forms, notes = rows.cells(ranges, FIELDS["form"]), rows.cells(ranges, FIELDS["misc"])
        tokens = pc.binary_join_element_wise(last_ids, forms, notes, "\t")
        return packed(*_or_empty(tokens, following, len(self._row)))

    def refuse_cycles(self, parents: Numbers) -> None:
        ancestors = parents
        for _ in range(int(self.lengths.max(initial=0)).bit_length()):
            ancestors = ancestors.take(ancestors)
        self._refuse(
            self.heads[ancestors] != 0,
            self._line,
            lambda _: "the heads form a cycle. Make every word lead to a root, whose head is 0",
        )

    def _ranges_among(self, others: Numbers) -> Numbers:
        """Of the rows that are not words, those that are not empty nodes either."""
        ids = self._rows.cells(others, _ID)
        self._refuse(
            ~_numpy(pc.match_substring_regex(ids, r"^\d{1,9}[-.]\d{1,9}$")),
            self._rows.line[others],
            lambda i: f"the ID is {ids[i].as_py()!r}. Write one like 3, 3-4 or 3.1",
        )
        return others.compress(_numpy(pc.match_substring(ids, "-")))

    def _check_numbering(self, ids: Numbers) -> None:
        self._refuse(
            ids != self._position,
            self._line,
            lambda i: (
                f"the ID is {ids[i]}, not {self._position[i]}. "
                "Number the words from 1, and leave an empty line between sentences"
            ),
        )

    def _checked_heads(self) -> NDArray[np.int32]:
        rows, last = self._rows, self._last_position
        heads = _whole_numbers(rows.of_kinds(rows.kinds, _HEAD))[rows.kind[self._row]]
        self._refuse(
            (heads < 0) | (heads > last),
            self._line,
            lambda i: (
                f"the head is {rows.cells(self._row, _HEAD)[i].as_py()!r}. Give a number from 0 "
                f"to {last[i]}, or parse the plain text with `harness parse`"
            ),
        )
        return heads


def _numpy(array: pa.Array) -> NDArray[Any]:
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _after(mark: str, lines: pa.Array) -> pa.Array:
    """What follows each line's first mark, or the empty string."""
    return pc.binary_join(pc.list_slice(pc.split_pattern(lines, mark, max_splits=1), 1), "")


def _whole_numbers(strings: pa.Array) -> NDArray[np.int32]:
    """The strings as numbers, with -1 for any that is not one."""
    valid = pc.and_(pc.ascii_is_decimal(strings), pc.less(pc.binary_length(strings), 10))
    return _numpy(pc.if_else(valid, strings, "-1").cast(pa.int32()))


def _or_empty(values: pa.Array, slots: Numbers, size: int) -> tuple[pa.Array, Numbers]:
    """The empty string and the values, and which of them each slot holds. The first given wins."""
    places = np.zeros(size, np.intp)
    taken, first = np.unique(slots, return_index=True)
    places[taken] = first + 1
    return pa.concat_arrays([pa.array([""]), values]), places
