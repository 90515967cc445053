"""The tables in memory, shared by a process's threads."""

import threading
from functools import cache

from .cache import cached_tables
from .clauses import all_clauses
from .tables import Tables

_loading = threading.Lock()
_loaded: list[Tables] = []


def tables() -> Tables:
    """The domain's arrays, read from the cache or generated, once for each process."""
    if not _loaded:
        with _loading:
            if not _loaded:
                _loaded.append(cached_tables())
    return _loaded[0]


@cache
def sentence_lines() -> list[str]:
    """`force<tab>pattern` for each sentence id, which is also their sorted order."""
    return tables().sentence_text.tobytes().decode().split("\n")


def load_domain() -> None:
    """Read or generate the domain now. Otherwise the first query does it."""
    sentence_lines()
    all_clauses()
