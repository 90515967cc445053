"""The numbers and settings of a run, without paths or text, for an export that is safe to share."""

import json
from typing import Any

from ..base.labels import short
from ..base.spreadsheets import as_csv
from ..plugin.results import Status
from ..runs.results import COLUMNS, EARLIER
from ..study.choices import KINDS
from .document import Document

SETTINGS_FORMAT = 1
_PLAIN_NOTES = {Status.FAILED: "failed", Status.OUTDATED: EARLIER}


def shared_results(document: Document) -> bytes:
    """`results.csv`, with public labels, and without the causes of failures, which may quote."""
    rows = []
    for row in document.run.rows:
        labels = {axis: document.names.public(axis, row[axis]) for axis in KINDS if row[axis]}
        note = _PLAIN_NOTES.get(row["status"]) or document.names.paths.from_message(row["note"])
        rows.append({**row, **labels, "note": note})
    return as_csv(rows, COLUMNS)


def shared_settings(document: Document) -> str:
    """Each run's settings and versions, with files by their names alone."""
    runs = [
        {"study": _public(run.study, document), "versions": run.versions}
        for run in document.run.runs
    ]
    return json.dumps({"format": SETTINGS_FORMAT, "runs": runs}, indent=1, ensure_ascii=False)


def _public(value: Any, document: Document) -> Any:
    if isinstance(value, dict):
        return {key: _public(each, document) for key, each in value.items()}
    if isinstance(value, list):
        return [_public(each, document) for each in value]
    return document.withholding(short(value)) if isinstance(value, str) else value
