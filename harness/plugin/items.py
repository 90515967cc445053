"""A metric's rows for single items, such as test sentences or minimal pairs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..base.files import digest, file_digest

if TYPE_CHECKING:
    import pyarrow as pa

Items = Mapping[str, Any]
"""Columns of equal length, by name. The column `item` names each row's item."""

ITEM = "item"
ITEMS = "items"
"""The folder of their files, within a step's output and within an entry."""
_NAME_LENGTH = 12


def item_name(*texts: str) -> str:
    """A short name for the item that these texts make up, the same in every run."""
    # The letter keeps R and spreadsheets from reading a name as a number.
    return "i" + digest(texts)[:_NAME_LENGTH]


@dataclass(frozen=True)
class SavedItems:
    """Items as Parquet files that lie side by side: the scores, and all the other columns.

    The files are named by their content. So the sentences, which are the same at every stage,
    are stored once for a learner.
    """

    columns: list[str]
    files: list[str]

    @classmethod
    def save(cls, items: Items, folder: Path) -> Self:
        import pyarrow as pa

        table = as_table(items)
        scores = [each.name for each in table.schema if pa.types.is_floating(each.type)]
        (folder / ITEMS).mkdir(exist_ok=True)
        parts = (table.drop_columns(scores), table.select(scores))
        return cls(table.column_names, [_write(part, folder) for part in parts if part.columns])

    def load(self, folder: Path) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        columns: dict[str, pa.ChunkedArray] = {}
        for name in self.files:
            with pq.ParquetFile(folder / name) as file:
                part = file.read()
            columns.update(zip(part.column_names, part.columns, strict=True))
        return pa.table({name: columns[name] for name in self.columns})


def as_table(items: Items) -> "pa.Table":
    import pyarrow as pa

    return pa.table({name: items[name] for name in items})


def fault_in(items: Items) -> str | None:
    """Why these cannot be stored, if they cannot."""
    import pyarrow as pa

    if not hasattr(items, "keys") or ITEM not in items:
        return f"no column {ITEM!r}"
    try:
        table = as_table(items)
    except (pa.ArrowException, TypeError) as error:
        return f"columns that make no table ({error})"
    if any(pa.types.is_nested(each.type) for each in table.schema):
        return "a column of lists or records"
    if len(table[ITEM].drop_null().unique()) < len(table):
        return f"a missing or repeated {ITEM!r}"
    return None


def _write(table: "pa.Table", folder: Path) -> str:
    import pyarrow.parquet as pq

    written = folder / ITEMS / "unnamed"
    pq.write_table(table, written, compression="zstd", compression_level=9, use_dictionary=False)
    name = f"{ITEMS}/{file_digest(written)[:_NAME_LENGTH]}.parquet"
    written.replace(folder / name)
    return name
