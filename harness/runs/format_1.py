"""Format 1 of a run's folder, which version 0.1 wrote, upgraded as it is read."""

from pathlib import Path
from typing import Any

from .entries import SAMPLE, Area
from .ingredients import ingredient
from .manifest import RunRecord

Json = dict[str, Any]

# Format 1 did not record all that a result rests on, so any later run on its corpus outdates it.
_AS_STORED = "as stored in format 1"
_AXES = ("corpus", "parser", "model", "seed", "stage")
_PRESENTATION = ("headline", "legend", "contrast", "lower_is_better")
_SAME = ("tables", "figures", "statements", "examples", "files")
_STATUSES = {"failed: ": "failed", "n/a": "n/a"}


def upgraded_run(run: Json) -> Json:
    words = run["study"]["words"]
    study = {"reference": [], "split_by": "sentence", **run["study"]}
    ingredients = {
        ingredient(kind, label): _AS_STORED if kind == "corpus" else plugin["fingerprint"]
        for kind in ("corpus", "model", "metric")
        for label, plugin in run["plugins"][kind].items()
    }
    return {**run, "study": study | {"words": [words] if words else []}, "ingredients": ingredients}


def upgraded_entries(
    records: dict[Path, Json], folder: Path, runs: list[RunRecord]
) -> dict[Path, Json]:
    # A basis stood for an input and its controls. Those of the controls' entries were current.
    corpus_of = {
        record["bases"][0]: record["labels"]["corpus"]
        for record in records.values()
        if "examples" in record and "model" not in record["labels"]
    }
    return {
        place: _entry(record, place.relative_to(folder), corpus_of, runs)
        for place, record in records.items()
    }


def _entry(record: Json, path: Path, corpus_of: dict[str, str], runs: list[RunRecord]) -> Json:
    labels, area = record["labels"], Area(path.parts[0])
    size = {"words": _words(labels, runs)}
    entry = {
        "area": Area.SAMPLES if labels.get("metric") == SAMPLE else area,
        "at": _place(labels) | size,
        "metric": labels.get("metric", ""),
        "part": _part(path, labels),
        "ingredients": _ingredients(record, corpus_of),
        "rows": [_row(row, size) for row in record["rows"]],
        "stages": record.get("training", record).get("stages", []),
        **{name: record[name] for name in _SAME if name in record},
    }
    entry["stages"] = [{**stage, "number": stage["stage"]} for stage in entry["stages"]]
    if "headline" in record:
        entry["presentation"] = {name: record[name] for name in _PRESENTATION}
    if "training" in record:
        facts = record["training"]
        entry["trained"] = {"model": record["model"], "facts": facts, "limits": record["limits"]}
    return entry


def _place(labels: Json) -> Json:
    return {axis: labels[axis] for axis in _AXES if axis in labels}


def _words(labels: Json, runs: list[RunRecord]) -> int | None:
    """The size in the latest run of format 1 that had all these plugins."""
    for run in reversed(runs):
        kinds = labels.keys() & run.plugins.keys()
        if _AS_STORED in run.ingredients.values() and all(
            labels[kind] in (SAMPLE, *run.plugins[kind]) for kind in kinds
        ):
            return next(iter(run.study["words"]), None)
    return None


def _part(path: Path, labels: Json) -> str:
    suffix = path.name.rpartition("_")[2]
    if labels.get("metric") == SAMPLE:
        return suffix if suffix in ("treebank", "constructicon") else "text"
    if path.parts[0] == Area.OVERVIEW:
        return "" if labels else "models"
    return suffix if path.parts[0] == Area.COMPARISONS else ""


def _ingredients(record: Json, corpus_of: dict[str, str]) -> dict[str, str]:
    found = {ingredient(kind, label): value for kind, label, value in record.get("made_by", ())}
    corpora = [record["labels"]["corpus"]] if "corpus" in record["labels"] else []
    found |= {ingredient("corpus", corpus): _AS_STORED for corpus in corpora}
    for basis in record.get("bases", ()):
        if basis in corpus_of:
            found[ingredient("corpus", corpus_of[basis])] = _AS_STORED
        else:
            found["controls"] = "since replaced"
    return found


def _row(row: Json, size: Json) -> Json:
    status = "value"
    if row["value"] is None:
        named = (name for start, name in _STATUSES.items() if row["note"].startswith(start))
        status = next(named, "undefined")
    result = {"status": status, "value": row["value"], "note": row["note"]}
    return {**row, "at": _place(row) | size, "result": result}
