"""Reading the records of a run's folder, in whichever format each was written."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from ..base.errors import HarnessError
from ..base.files import read_versioned
from ..base.folders import MANIFEST
from ..base.records import from_json
from ..plugin.findings import SavedTable
from ..study.files import RUN_FORMAT
from . import format_1
from .entries import ENTRY, Area, Entry
from .manifest import RunRecord

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")


@dataclass(frozen=True)
class Stored:
    """An entry, and where it lies."""

    folder: Path
    entry: Entry

    def rows_of(self, table: SavedTable, limit: int | None = None) -> list[dict[str, Any]]:
        return list(self.read(table)[:limit].to_pylist())

    def read(self, table: SavedTable) -> "pa.Table":
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.folder / f"{table.stem}.parquet") as file:
            return file.read()


def read_runs(folder: Path) -> list[RunRecord]:
    """The record of each run into the folder, the latest last."""
    manifest = read_versioned(folder / MANIFEST, RUN_FORMAT)
    runs = manifest["runs"]
    if manifest["format"] == 1:
        runs = [format_1.upgraded_run(run) for run in runs]
    return [_checked(RunRecord, run, folder / MANIFEST) for run in runs]


def read_entries(folder: Path) -> list[Stored]:
    records = {
        place: read_versioned(place / ENTRY, RUN_FORMAT)
        for area in Area
        for place in _entry_folders(folder / area)
    }
    old = {place: record for place, record in records.items() if record["format"] == 1}
    if old:
        records |= format_1.upgraded_entries(old, folder, read_runs(folder))
    return [Stored(place, _checked(Entry, each, place / ENTRY)) for place, each in records.items()]


def _entry_folders(folder: Path) -> list[Path]:
    if (folder / ENTRY).is_file():
        return [folder]
    inner = sorted(each for each in folder.glob("*") if each.is_dir())
    return [found for each in inner for found in _entry_folders(each)]


def _checked(cls: type[T], record: Any, file: Path) -> T:
    try:
        return from_json(cls, record)
    except ValidationError:
        raise HarnessError(f"{file}: damaged, or not ours. Restore it from a copy.") from None
