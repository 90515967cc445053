"""Writing the tables that a run's folder holds many of."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

_LEVEL = 9  # a sixth smaller than the default, at twice its very short time


def write_table(table: "pa.Table", path: Path) -> None:
    import pyarrow.parquet as pq

    # Sentences are too many and too varied for a dictionary to pay.
    coded = [name for name in table.column_names if name != "text"]
    pq.write_table(table, path, compression="zstd", compression_level=_LEVEL, use_dictionary=coded)
