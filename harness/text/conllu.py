"""Reading and writing CoNLL-U, a block of lines at a time."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from string import whitespace
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..base.errors import HarnessError
from ..base.limits import LONGEST_LINE
from ..base.opening import File, open_text
from .treebank import Treebank

_FIELDS = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "relation": 7, "misc": 9}
_HEAD = 6
_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_BLOCK_CHARACTERS = 1 << 22
_SENTENCES_AT_ONCE = 20_000
_THREADS = 2  # more would wait for the one that unpacks and decodes


def read_conllu(
    path: File | str, encoding: str | None = None, comments: Sequence[str] = ()
) -> Treebank:
    """Read a file, compressed or not. A broken tree is an error with the file and line.

    Each of `comments`, such as `sent_id`, becomes a column of the treebank's `sentences`, with
    None where a sentence has no such comment.
    """
    blocks: list[Future[Treebank]] = []
    with (
        open_text(Path(path) if isinstance(path, str) else path, encoding) as file,
        ThreadPoolExecutor(_THREADS) as pool,
    ):
        for line, lines in _blocks_of_lines(file):
            if line == 1:
                _refuse_own_columns(lines[:20].to_pylist(), str(path))
            blocks.append(pool.submit(_parse_lines, lines, str(path), line, comments))
            if len(blocks) > _THREADS:  # so that unread text does not pile up
                blocks[-1 - _THREADS].result()
    parts = [block.result() for block in blocks]
    if not any(parts):
        raise HarnessError(f"{path}: no sentences. Give a CoNLL-U file with at least one tree.")
    return Treebank.join(parts)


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
    return _parse_lines(_lines(text), source, 1)


def _parse_lines(
    written: pa.Array, source: str, first_line: int, comments: Sequence[str] = ()
) -> Treebank:
    # Most lines recur, so the work on strings is done once for each distinct one.
    coded = written.dictionary_encode()
    lines, kind = pc.ascii_rtrim_whitespace(coded.dictionary), coded.indices.to_numpy()
    is_blank = _numpy(pc.binary_length(lines)) == 0
    has_cells = ~is_blank & ~_numpy(pc.starts_with(lines, "#"))
    blank, is_row = is_blank.take(kind), has_cells.take(kind)
    row_lines, paragraph = np.flatnonzero(is_row), np.cumsum(blank)

    def refuse(faulty: NDArray[np.bool_], at: NDArray[Any], why: Callable[[int], str]) -> None:
        if faulty.any():
            first = int(faulty.argmax())
            raise HarnessError(f"{source}, line {first_line + at[first]}: {why(first)}.")

    rows = pc.split_pattern(lines.filter(has_cells), "\t")
    row_kind = (np.cumsum(has_cells) - 1).take(kind[is_row])
    widths = _numpy(pc.list_value_length(rows))[row_kind]
    refuse(
        widths != 10,
        row_lines,
        lambda i: f"{widths[i]} columns. Give each word 10, separated by tabs, with _ for none",
    )
    cells = rows.flatten()

    def field(of_rows: NDArray[np.int64], index: int) -> pa.Array:
        return cells.take(row_kind[of_rows] * 10 + index)

    def distinct(index: int) -> pa.Array:
        return cells.take(np.arange(index, len(cells), 10))

    distinct_numbers = _whole_numbers(distinct(0))
    numbers = distinct_numbers[row_kind]
    words, others = np.flatnonzero(numbers >= 0), np.flatnonzero(numbers < 0)
    other_ids = field(others, 0)
    refuse(
        ~_numpy(pc.match_substring_regex(other_ids, r"^\d{1,9}[-.]\d{1,9}$")),
        row_lines[others],
        lambda i: f"the ID is {other_ids[i].as_py()!r}. Write one like 3, 3-4 or 3.1",
    )
    word_lines = row_lines[words]
    starts = np.flatnonzero(np.diff(paragraph[word_lines], prepend=-1))
    paragraphs, lengths = paragraph[word_lines[starts]], np.diff(starts, append=len(words))
    position = np.arange(len(words)) - np.repeat(starts, lengths) + 1
    refuse(
        numbers[words] != position,
        word_lines,
        lambda i: (
            f"the ID is {numbers[words[i]]}, not {position[i]}. "
            "Number the words from 1, and leave an empty line between sentences"
        ),
    )
    word_kind = row_kind[words]
    heads, limit = _whole_numbers(distinct(_HEAD))[word_kind], np.repeat(lengths, lengths)
    refuse(
        (heads < 0) | (heads > limit),
        word_lines,
        lambda i: (
            f"the head is {field(words, _HEAD)[i].as_py()!r}. Give a number from 0 to {limit[i]}, "
            "or parse the plain text with `harness parse`"
        ),
    )

    ranges = others[_numpy(pc.match_substring(other_ids, "-"))]
    first_ids, last_ids = (
        pc.list_element(pc.split_pattern(field(ranges, 0), "-"), end) for end in (0, 1)
    )
    first, last = _whole_numbers(first_ids), _whole_numbers(last_ids)
    following = np.searchsorted(words, ranges)  # one past the end if no word follows
    refuse(
        (np.append(word_lines, 0)[following] != row_lines[ranges] + 1)
        | (np.append(position, 0)[following] != first)
        | (np.append(limit, 0)[following] < last)
        | (last < first),
        row_lines[ranges],
        lambda i: (
            f"the range {first[i]}-{last[i]} does not match the words below it. "
            "Put it just above its first word, and end it within the sentence"
        ),
    )
    tokens = pc.binary_join_element_wise(last_ids, field(ranges, 1), field(ranges, 9), "\t")
    is_text = _numpy(pc.starts_with(lines, "# text =")) | _numpy(pc.starts_with(lines, "#text="))
    text_lines = np.flatnonzero(is_text.take(kind))
    texts = pc.list_element(pc.split_pattern(lines.take(kind[text_lines]), "=", max_splits=1), 1)

    is_word = distinct_numbers >= 0
    among_words, first_cells = (np.cumsum(is_word) - 1)[word_kind], np.flatnonzero(is_word) * 10
    encoded = {
        name: _coded(cells.take(first_cells + index), among_words)
        for name, index in _FIELDS.items()
    }
    encoded["multiword"] = _coded(*_or_empty(tokens, following, len(words)))
    texts, in_paragraph = _or_empty(texts, paragraph[text_lines], len(kind) + 1)
    sentences = {
        "text": pc.utf8_trim_whitespace(texts).take(in_paragraph[paragraphs]),
        "length": lengths.astype(np.int32),
        **_comments(comments, lines, kind, paragraph, paragraphs),
    }
    treebank = Treebank(pa.table({"head": heads, **encoded}), pa.table(sentences))
    ancestors = treebank.parents
    for _ in range(int(lengths.max(initial=0)).bit_length()):
        ancestors = ancestors.take(ancestors)
    refuse(
        heads[ancestors] != 0,
        word_lines,
        lambda _: "the heads form a cycle. Make every word lead to a root, whose head is 0",
    )
    return treebank


def _comments(
    keys: Sequence[str],
    lines: pa.Array,
    kind: NDArray[Any],
    paragraph: NDArray[Any],
    paragraphs: NDArray[Any],
) -> dict[str, pa.Array]:
    """For each key, every sentence's value. `kind` gives each line's place among `lines`."""
    if not keys:
        return {}
    wanted = "|".join(map(re.escape, keys))
    pattern = rf"(?i)^#\s*(?P<key>{wanted})(?: id)?\s*(?:[=:]\s*(?P<value>.*))?$"
    is_wanted = _numpy(pc.match_substring_regex(lines, pattern))
    found = pc.extract_regex(lines.filter(is_wanted), pattern)
    places = np.flatnonzero(is_wanted.take(kind))
    among_found = (np.cumsum(is_wanted) - 1).take(kind[places])
    # A comment that stands alone, as `# newdoc` may, belongs to the next sentence.
    sentence = np.searchsorted(paragraphs, paragraph[places])
    found_keys, columns = pc.utf8_lower(found.field("key")), {}
    for key in keys:
        has_key = _numpy(pc.equal(found_keys, key.lower())).take(among_found)
        value = np.full(len(paragraphs) + 1, -1)
        value[sentence[has_key]] = among_found[has_key]
        columns[key] = found.field("value").take(pa.array(value[:-1], mask=value[:-1] < 0))
    return columns


def conllu_blocks(treebank: Treebank) -> Iterator[str]:
    """Each sentence as CoNLL-U, with its closing empty line."""
    for first in range(0, len(treebank), _SENTENCES_AT_ONCE):
        part = treebank.take(np.arange(first, min(first + _SENTENCES_AT_ONCE, len(treebank))))
        form, lemma, upos, xpos, feats, relation, misc = (
            part.words[name].cast(pa.string()) for name in _FIELDS
        )
        head = part.words["head"].cast(pa.string())
        columns = (form, lemma, upos, xpos, feats, head, relation, "_", misc)
        rows = iter(pc.binary_join_element_wise(*columns, "\t").to_pylist())
        tokens = iter(part.words["multiword"].cast(pa.string()).to_pylist())
        for number, (text, length) in enumerate(zip(part.texts, part.lengths, strict=True)):
            lines = [f"# sent_id = {first + number + 1}"]
            if text:
                lines.append(f"# text = {text}")
            for position in range(1, length + 1):
                if token := next(tokens):
                    last, written, spacing = token.split("\t")
                    lines.append("\t".join([f"{position}-{last}", written, *"_" * 7, spacing]))
                lines.append(f"{position}\t{next(rows)}")
            yield "\n".join(lines) + "\n\n"


def _numpy(array: pa.Array) -> NDArray[Any]:
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _whole_numbers(strings: pa.Array) -> NDArray[np.int32]:
    """The strings as numbers, with -1 for any that is not one."""
    valid = pc.and_(pc.ascii_is_decimal(strings), pc.less(pc.binary_length(strings), 10))
    return _numpy(pc.if_else(valid, strings, "-1").cast(pa.int32()))


def _coded(values: pa.Array, places: NDArray[Any]) -> pa.Array:
    """The value at each place, dictionary-encoded."""
    coded = values.dictionary_encode()
    if len(coded.dictionary) == 1:  # as in a column that the parser leaves empty
        codes = np.zeros(len(places), np.int32)
    else:
        codes = coded.indices.to_numpy().take(places)
    return pa.DictionaryArray.from_arrays(codes, coded.dictionary, safe=False)


def _or_empty(values: pa.Array, slots: NDArray[Any], size: int) -> tuple[pa.Array, NDArray[Any]]:
    """The empty string and the values, and which of them each slot holds. The first given wins."""
    places = np.zeros(size, np.intp)
    taken, first = np.unique(slots, return_index=True)
    places[taken] = first + 1
    return pa.concat_arrays([pa.array([""]), values]), places
