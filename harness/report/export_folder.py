"""Writing an export's folder, so that it holds no outdated file and nothing in it is lost."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from ..base.files import read_versioned, write_json
from ..base.folders import is_our_output, mark_export
from ..base.output import move_into, write_keeping_older
from ..reading.summary import counted

log = logging.getLogger("harness")

Files = dict[str, str | bytes]
"""Contents, by their paths within the export."""

_LEDGER = ".harness-files.json"
_LEDGER_FORMAT = 1
_SUFFIXES = (".csv", ".md", ".tex", ".pdf", ".svg", ".png")


@dataclass(frozen=True)
class _Ledger:
    """Which of a folder's files are exported. All others are the user's."""

    files: list[str] = field(default_factory=list)
    source: str = ""
    """A digest of what they were all made from. Empty if that is not known."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_versioned(folder / _LEDGER, _LEDGER_FORMAT)
        return cls(stored.get("files", []), stored.get("source", ""))

    def save(self, folder: Path) -> None:
        write_json(folder / _LEDGER, {"format": _LEDGER_FORMAT, **asdict(self)})


def write_export(folder: Path, files: Files, source: str, superseded: Path) -> list[Path]:
    """Earlier exported files move to `superseded`, unless they have this `source` too.

    So one export may add formats to another, but never stands beside one of other results.
    """
    earlier = _Ledger.load(folder) if (folder / _LEDGER).exists() else _unlisted(folder, files)
    others = [name for name in _names_in(folder) if name in earlier.files and name not in files]
    mark_export(folder, [*files, _LEDGER])
    _Ledger([*others, *files]).save(folder)  # in case the writing is interrupted
    kept_before = len(list(superseded.glob("*")))
    if earlier.source != source:
        for name in others:
            move_into(superseded, folder / name)
        others = []
    written = [write_keeping_older(folder, name, files[name], superseded) for name in files]
    _Ledger(sorted([*others, *files]), source).save(folder)
    if moved := len(list(superseded.glob("*"))) - kept_before:
        log.info(f"Moved {counted(moved, 'outdated or edited file')} to {superseded}.")
    return written


def _names_in(folder: Path) -> Iterator[str]:
    for pattern in ("*", "tables/*", "figures/*"):
        files = (path for path in sorted(folder.glob(pattern)) if path.is_file())
        yield from (path.relative_to(folder).as_posix() for path in files)


def _unlisted(folder: Path, files: Files) -> _Ledger:
    """Version 0.1 kept no ledger, so its files are known by how their names begin."""
    if not (folder.is_dir() and is_our_output(folder)):
        return _Ledger()
    subjects = set(map(_subject, files))
    names = (name for name in _names_in(folder) if "/" in name and name.endswith(_SUFFIXES))
    ours = [name for name in names if _subject(name) in subjects]
    return _Ledger([*ours, "report.md", "report.tex", "report.html"])


def _subject(name: str) -> str:
    """`stages`, for `tables/stages_childes.csv`."""
    return Path(name).stem.partition("_")[0]
