"""Searching any corpus or treebank."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..catenae.rules import Rules
from ..plugin.registry import load_registry
from ..plugin.request import Request, constructions_in
from ..search.constructions import Construction
from ..study.settings import Study
from .texts import trees_of

if TYPE_CHECKING:
    from ..search.matches import Matches

log = logging.getLogger("harness")


def search(
    request: str | Path | Construction | Request,
    source: Any,
    parser: Any = None,
    *,
    jobs: int | None = None,
    **settings: Any,
) -> "Matches":
    """The matches of a request, as `Request.read` takes it, in a corpus or a `Treebank`.

    A corpus's own trees are used unless a parser is named. To read a corpus only once, give the
    first result's `treebank` as the next source. A value that no word has draws a warning.
    """
    study = Study.create(**settings)
    checked = Request.read(request, study.plugin)
    treebank = trees_of(source, parser, jobs=jobs, **settings)
    matches = checked.search(treebank, study.only(Rules))
    if checked.construction is None and len(treebank):
        for slip in checked.likely_slips(treebank):
            log.warning(slip)
    too_long = (treebank.lengths > study.max_length).sum()
    if checked.text.startswith("[") and too_long:
        log.warning(
            f"A catena is not sought in sentences of over {study.max_length} words, which leaves "
            f"out {too_long:,} here. Raise --max-length to include them."
        )
    return matches


def list_constructions(plugins: Iterable[Path | str] = ()) -> list[Construction]:
    """Those that the installed plugins offer, and those of the files in `plugins`."""
    return list(constructions_in(load_registry([Path(each) for each in plugins])).values())
