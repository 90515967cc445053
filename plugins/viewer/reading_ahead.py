"""What the server does before it opens, so that a first search is as quick as later ones."""

from contextlib import suppress

import harness

from .lacking import Lacking
from .library import DAMAGE, Library
from .memory import release_unused
from .pairs import pairs_with

_CATENA = "[the _NOUN]"  # any would do


def read_ahead(library: Library) -> None:
    """For the setting that the pages open with. They tell of whatever is missing."""
    if not library.settings:
        return
    setting = library.settings[0]
    # The input is the largest, and needs room to work in before the others take it.
    for entry in sorted(setting.entries, key=lambda entry: entry is not setting.input):
        with suppress(Lacking, *DAMAGE):
            library.size(entry)
            library.standing(entry, setting)
            harness.Request(_CATENA).search(library.trees(entry), library.rules(setting))
            library.constructicon(entry).look_up([_CATENA])
        release_unused()
    with suppress(Lacking, *DAMAGE):
        pairs_with(_CATENA, library, next(iter(setting.learners.values())))
