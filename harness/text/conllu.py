"""Reading CoNLL-U, a block of lines at a time."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from string import whitespace
from typing import TextIO

import numpy as np
import pyarrow as pa

from ..base.errors import HarnessError
from ..base.limits import LONGEST_LINE
from ..base.opening import File, open_text
from .conllu_parsing import parse_lines
from .treebank import Treebank

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_BLOCK_CHARACTERS = 1 << 22
_BLOCKS_IN_GROUP = 32
_THREADS = 2  # more would wait for the one that unpacks and decodes


def read_conllu(
    path: File | str, encoding: str | None = None, comments: Sequence[str] = ()
) -> Treebank:
    """Read a file, compressed or not. A broken tree is an error with the file and line.

    Each of `comments`, such as `sent_id`, becomes a column of the treebank's `sentences`, with
    None where a sentence has no such comment.
    """
    blocks, groups = _parsed_blocks(path, encoding, comments), []
    # Small arrays lie scattered among freed ones, which would keep those from being given back.
    while group := list(islice(blocks, _BLOCKS_IN_GROUP)):
        joined = Treebank.join(group)
        groups.append(Treebank(joined.words.combine_chunks(), _in_one_piece(joined.sentences)))
        del group, joined
    if not any(groups):
        raise HarnessError(f"{path}: no sentences. Give a CoNLL-U file with at least one tree.")
    pa.default_memory_pool().release_unused()
    treebank = Treebank.join(groups)
    del groups
    pa.default_memory_pool().release_unused()
    return treebank


def _parsed_blocks(
    path: File | str, encoding: str | None, comments: Sequence[str]
) -> Iterator[Treebank]:
    waiting: deque[Future[Treebank]] = deque()
    with (
        open_text(Path(path) if isinstance(path, str) else path, encoding) as file,
        ThreadPoolExecutor(_THREADS) as pool,
    ):
        for line, lines in _blocks_of_lines(file):
            if line == 1:
                _refuse_own_columns(lines[:20].to_pylist(), str(path))
            waiting.append(pool.submit(parse_lines, lines, str(path), line, comments))
            if len(waiting) > _THREADS:  # so that unread text does not pile up
                yield waiting.popleft().result()
    for block in waiting:
        yield block.result()


def _in_one_piece(table: pa.Table) -> pa.Table:
    """Empty columns take room too, so they share one."""
    absent = pa.nulls(len(table), pa.string())
    columns = [
        absent if len(column) and column.null_count == len(column) else column.combine_chunks()
        for column in table.columns
    ]
    return pa.table(columns, table.column_names)


def _refuse_own_columns(first_lines: list[str], source: str) -> None:
    for line in first_lines:
        declared = re.match(r"#\s*global\.columns\s*=(.*)", line, re.IGNORECASE)
        if declared and declared[1].upper().split() != _COLUMNS.split():
            raise HarnessError(
                f"{source}: this is CoNLL-U Plus, with columns of its own. Save it with CoNLL-U's "
                f"ten ({_COLUMNS}), with _ in those that it lacks."
            )


def _blocks_of_lines(file: TextIO) -> Iterator[tuple[int, pa.Array]]:
    """Whole sentences, after the number of their first line."""
    line = 1
    while text := file.read(_BLOCK_CHARACTERS) + file.readline():
        text += _rest_of_sentence(file)
        # Files that were joined end to end keep their byte-order marks.
        lines = _lines(
            unicodedata.normalize("NFC", text.replace("\n\ufeff", "\n").lstrip("\ufeff"))
        )
        yield line, lines
        line += len(lines) - 1


def _lines(text: str) -> pa.Array:
    """Each with its line end, and so without a copy. The last has none, and may be empty."""
    data = text.encode()
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    offsets = pa.array(np.concatenate([[0], ends, [len(data)]]), pa.int32())
    return pa.StringArray.from_buffers(len(ends) + 1, offsets.buffers()[1], pa.py_buffer(data))


def _rest_of_sentence(file: TextIO) -> str:
    lines, size = [], 0
    for line in file:
        lines.append(line)
        size += len(line)
        if not line.strip(whitespace):
            break
        if size > LONGEST_LINE:
            raise HarnessError(
                f"{file.name}: a sentence never ends. Leave an empty line after each."
            )
    return "".join(lines)


def parse_conllu(text: str, source: str = "CoNLL-U") -> Treebank:
    """Read trees from a string. `source` names it in any error."""
    return parse_lines(_lines(text), source, 1)
