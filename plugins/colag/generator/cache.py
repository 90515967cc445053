"""The generated tables on disk."""

import hashlib
import logging
from pathlib import Path

import numpy as np

from harness.helpers.files import download_folder, replacing

from .tables import Tables, generate

log = logging.getLogger("harness")


def cached_tables() -> Tables:
    """The stored tables. They are generated if absent, damaged, or made by other code."""
    path, stamp = download_folder("colag") / "domain.npz", _stamp()
    if tables := _read(path, stamp):
        return tables
    log.info("Generating the CoLAG domain. This takes a few seconds, once.")
    tables = generate()
    try:
        with replacing(path) as partial:
            np.savez_compressed(partial, stamp=np.array(stamp), **tables._asdict())
    except OSError as error:
        log.warning(f"{path}: {error.strerror}. Set HARNESS_CACHE to a folder that you can write.")
    return tables


def _stamp() -> str:
    here = Path(__file__).parent
    shared = (here.parent / f"{name}.py" for name in ("parameters", "tokens", "tree"))
    source = b"".join(file.read_bytes() for file in [*sorted(here.glob("*.py")), *shared])
    return hashlib.sha256(source).hexdigest()


def _read(path: Path, stamp: str) -> Tables | None:
    """The zip format checks each array against its checksum."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if str(stored["stamp"]) == stamp:
                return Tables(*(stored[name] for name in Tables._fields))
    except Exception:  # zipfile, zlib and numpy raise many kinds, and all have one remedy
        pass
    return None
