"""One catena: its counts and nearest neighbours in each sample, and its minimal pairs."""

from dataclasses import dataclass, field

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

import harness

from ..addresses import asked_choice, asked_page, asked_setting, given, library
from ..lacking import Lacking
from ..pairs import pairs_with
from ..settings import Entry, Setting

pages = Blueprint("catena", __name__)

_SUGGESTED = 15
_PAGE_SIZE = 200


@dataclass(frozen=True)
class Row:
    """The catena in one sample."""

    entry: Entry
    lacking: Lacking | None = None
    count: int = 0
    rate: float = 0
    mi: float = 0
    neighbours: list[tuple[str, float]] = field(default_factory=list)


@pages.get("/catena")
def show() -> ResponseReturnValue:
    setting = asked_setting()
    counted = [entry for entry in [setting.input, *setting.entries] if entry and entry.has_catenae]
    if not counted:
        raise library().remedies.for_catenae()
    if not given("q"):
        return _start_page(setting, counted[0])
    try:
        catena = _spelt(given("q"), library().rules(setting))
    except harness.HarnessError as error:
        return _start_page(setting, counted[0], str(error)), 400
    return _catena_page(setting, catena)


def _spelt(typed: str, rules: harness.Rules) -> str:
    """In the spelling of the run's tables."""
    if typed.startswith("[") and not typed.endswith("]"):
        raise harness.HarnessError(f"A catena ends with ], at `{typed}▶`.")
    catenae = harness.Catenae.from_spellings([typed])
    if not 2 <= catenae.sizes[0] <= rules.catena_size:
        raise harness.HarnessError(
            f"This run counts catenae of 2 to {rules.catena_size} elements, and that has "
            f"{catenae.sizes[0]}. Write one like [the _NOUN]."
        )
    return str(catenae.spellings[0].as_py())


def _start_page(setting: Setting, entry: Entry, error: str = "") -> str:
    constructicon = library().constructicon(entry)
    kinds: list[harness.Kind] = ["lexical", "partial", "abstract"]
    tops = {kind: constructicon.top(_SUGGESTED, kind).table().to_pylist() for kind in kinds}
    return render_template("catenae.html", setting=setting, entry=entry, tops=tops, error=error)


def _catena_page(setting: Setting, catena: str) -> str:
    entries = [
        entry
        for entry in setting.entries
        if not (entry.is_silent or entry.is_null or entry.is_reared_input)
    ]
    learners = [name for name, stages in setting.learners.items() if not stages[0].is_null]
    learner = asked_choice("learner", learners or list(setting.learners))
    pairs, paging, no_pairs = None, None, None
    try:
        pairs = pairs_with(catena, library(), setting.learners[learner])
        paging = asked_page(len(pairs.rows), _PAGE_SIZE)
    except Lacking as lacking:
        no_pairs = lacking
    rows = {entry: _row(catena, entry) for entry in library().in_reading_order(entries, "catenae")}
    has_neighbours = any(library().neighbours(entry) for entry in setting.entries)
    return render_template(
        "catena.html",
        setting=setting,
        catena=catena,
        rules=library().rules(setting),
        rows=[rows[entry] for entry in entries],
        no_neighbours=None if has_neighbours else library().remedies.for_neighbours(),
        learners=learners,
        learner=learner,
        pairs=pairs,
        paging=paging,
        no_pairs=no_pairs,
    )


def _row(catena: str, entry: Entry) -> Row:
    def count() -> Row:
        found = library().constructicon(entry).look_up([catena])
        count, neighbours = int(found.frequency[0]), library().neighbours(entry)
        return Row(
            entry,
            count=count,
            rate=1000 * count / max(1, library().size(entry).words),
            mi=float(found.mi[0]),
            neighbours=neighbours.of(catena) if neighbours else [],
        )

    try:
        return library().memory.get(("catena", entry, catena), count, lambda _: 4_000)
    except Lacking as lacking:
        return Row(entry, lacking)
