"""A text in a folder: its utterances as one Parquet table, and facts about it."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..base.files import read_json, write_json
from ..base.parquet import write_table
from .language import is_unspaced
from .sentences import count_words
from .utterances import Utterance

if TYPE_CHECKING:
    import pyarrow as pa

PARTS = ("training", "validation", "test")
"""The folders of a split."""
TEXT = "text.parquet"
_ABOUT = "text.json"
_EXAMPLES = 40

Placed = tuple[Utterance, int]
"""An utterance and its position within its document, from 0."""


@dataclass(frozen=True)
class TextFacts:
    words: int
    sentences: int
    characters: int
    longest: int
    """In characters."""
    character_sd: float
    word_sd: float
    examples: list[str]
    is_shuffled: bool
    """False if the sentences stand as they did in their documents."""
    is_unspaced: bool
    """Whether its words are run together, so that they cannot be counted."""
    undefined: str | None = None
    """Why there is no text, if there is none."""
    overlong: int | None = None
    """For babble: how many sentences were too long."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**read_json(folder / _ABOUT))


def with_positions(utterances: Iterable[Utterance]) -> Iterator[Placed]:
    counts: Counter[int | str] = Counter()
    for utterance in utterances:
        yield utterance, counts[utterance.document]
        counts[utterance.document] += 1


def table_of(placed: Sequence[Placed]) -> "pa.Table":
    return _table(
        [utterance.text for utterance, _ in placed],
        document=[utterance.document for utterance, _ in placed],
        position=[position for _, position in placed],
        speaker=[utterance.speaker or None for utterance, _ in placed],
        age_months=[utterance.age_months for utterance, _ in placed],
    )


def table_of_sentences(sentences: Sequence[str]) -> "pa.Table":
    """For text that has no source to say more about it, such as babble."""
    return _table(sentences)


def with_sentences(table: "pa.Table", sentences: Sequence[str]) -> "pa.Table":
    """The same utterances, reworded."""
    return table.set_column(0, "text", table_of_sentences(sentences)["text"])


def rows_of(table: "pa.Table", rows: Sequence[int | None]) -> "pa.Table":
    """None gives an empty row."""
    import pyarrow as pa

    return table.take(pa.array(rows, pa.int64()))


def save_text(
    folder: Path,
    table: "pa.Table",
    is_shuffled: bool = True,
    undefined: str | None = None,
    overlong: int | None = None,
) -> None:
    import numpy as np

    folder.mkdir(exist_ok=True)
    write_table(table, folder / TEXT)
    sentences = table["text"].to_pylist()
    characters = [len(sentence) for sentence in sentences] or [0]
    words = np.array([count_words(sentence) for sentence in sentences] or [0])
    stride = 1 if is_shuffled else max(1, len(sentences) // _EXAMPLES)
    facts = TextFacts(
        words=int(words.sum()),
        sentences=len(sentences),
        characters=sum(characters),
        longest=max(characters),
        character_sd=statistics.pstdev(characters),
        word_sd=float(words.std()),
        examples=sentences[::stride][:_EXAMPLES],
        is_shuffled=is_shuffled,
        is_unspaced=is_unspaced(sentences),
        undefined=undefined,
        overlong=overlong,
    )
    write_json(folder / _ABOUT, asdict(facts))


def load_table(folder: Path, columns: list[str] | None = None) -> "pa.Table":
    import pyarrow.parquet as pq

    with pq.ParquetFile(folder / TEXT) as file:
        return file.read(columns, use_threads=False)


def load_sentences(folder: Path) -> list[str]:
    return list(load_table(folder, ["text"])["text"].to_pylist())


def _table(sentences: Sequence[str], **known: Sequence[object]) -> "pa.Table":
    import pyarrow as pa

    types = {
        "document": pa.int32(),
        "position": pa.int32(),
        "speaker": pa.string(),
        "age_months": pa.float64(),
    }
    columns = {"text": pa.array(sentences, pa.string())}
    for name, type in types.items():
        columns[name] = pa.array(known[name], type) if known else pa.nulls(len(sentences), type)
    return pa.table(columns)
