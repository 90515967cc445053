"""Files that version 0.1.0 wrote. `tests/released/make_fixtures.py` says how."""

import tarfile
from pathlib import Path

ARCHIVE = Path(__file__).resolve().parents[1] / "released" / "0.1.0.tar.xz"


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder
