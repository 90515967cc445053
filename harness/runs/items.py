"""The rows that metrics kept for single items, read from a run's folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..base.folders import MANIFEST
from ..base.labels import short
from ..plugin.items import SavedItems
from ..plugin.model import Stage, leading_stage
from ..study.coordinates import Coordinates
from .choosing import choose_all, matching_labels, wanted_coordinates
from .entries import sample_folder
from .reading import Stored

if TYPE_CHECKING:
    import pyarrow as pa
    from pandas import DataFrame


@dataclass(frozen=True)
class SampleItems:
    """The items of one sample."""

    at: Coordinates
    stage: Stage | None
    stored: Stored
    saved: SavedItems

    @property
    def is_leading(self) -> bool:
        return self.stage is None or self.stage == leading_stage(self.stored.entry.stages)

    def load(self) -> "pa.Table":
        import pyarrow as pa

        try:
            items = self.saved.load(self.stored.folder)
        except (OSError, KeyError, pa.ArrowException):
            raise HarnessError(
                f"{self.stored.folder}: its items are missing or damaged. Run the study again."
            ) from None
        return with_coordinates(items, self.at, self.stage, metric=self.stored.entry.metric)


def find_items(
    folder: Path, entries: list[Stored], metric: str, coordinates: dict[str, Any]
) -> list[SampleItems]:
    """The items of each sample that has the wanted coordinates."""
    having = [each for each in entries if each.entry.items]
    labels = list(dict.fromkeys(each.entry.metric for each in having))
    named = matching_labels(labels, metric)
    if not named:
        others = f"It has those of {', '.join(map(short, labels))}. " if labels else ""
        raise HarnessError(
            f"{folder} holds no items of {metric}. {others}To measure some, run `harness run "
            f"{folder / MANIFEST} --out {folder}` with --metric acceptability or loss."
        )
    kept = [one for each in having if each.entry.metric in named for one in _kept_in(each)]
    wanted = wanted_coordinates(coordinates)
    if wanted.get("stage") == "best":
        del wanted["stage"]
        kept = [each for each in kept if each.is_leading]
    places = set(choose_all([each.at for each in kept], wanted, folder, "items"))
    return [each for each in kept if each.at in places]


def with_coordinates(
    rows: "pa.Table", at: Coordinates, stage: Stage | None, **labels: str
) -> "pa.Table":
    """With columns in front that say whose rows these are, named as in `results.csv`."""
    import pyarrow as pa

    whose = {
        **vars(at),
        "words_seen": stage.words_seen if stage else None,
        "best": stage.best if stage else None,
        **labels,
    }
    types = dict.fromkeys(("words", "seed", "stage", "words_seen"), pa.int64())
    types["best"] = pa.bool_()
    columns = {
        name: pa.repeat(pa.scalar(value, types.get(name, pa.string())), len(rows))
        for name, value in whose.items()
    }
    for name in rows.column_names:
        columns[f"item_{name}" if name in whose else name] = rows[name]
    return pa.table(columns)


def as_frame(tables: Iterable["pa.Table"]) -> "DataFrame":
    import pandas as pd
    import pyarrow as pa

    whole = pa.concat_tables(tables, promote_options="permissive")
    with_blanks = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    return whole.to_pandas(types_mapper=with_blanks.get)


def _kept_in(stored: Stored) -> Iterator[SampleItems]:
    entry = stored.entry
    stages = {sample_folder(entry.at.at(stage=each.number)): each for each in entry.stages}
    for sample, saved in entry.items.items():
        at, stage = entry.at, stages.get(sample)
        if stage:
            at = at.at(stage=stage.number)
        elif sample:
            at = at.at(model=sample)  # a control, or the input
        yield SampleItems(at, stage, stored, saved)
