"""An entry of the run's folder, before it is written."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.files import FACTS
from ..engine.steps import Artifact
from ..pipeline.measuring import SHOWN


@dataclass
class Entry:
    """A folder within the run's folder, which is only ever replaced whole."""

    path: str
    labels: dict[str, Any]
    record: dict[str, Any] = field(default_factory=dict)
    rows: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, tuple[Path, str]] = field(default_factory=dict)
    """Where each file comes from, and its SHA-256."""

    def add_files(self, source: Artifact, folder: str = "") -> None:
        for name, sha in source.files.items():
            if name != FACTS:
                self.files[folder + name] = (source.path / name, sha)

    def add_findings(self, found: Artifact, labels: Any = None, sample: str = "") -> None:
        folder = f"{sample}/" if sample else ""
        self.add_numbers(found.facts["numbers"], labels or {})
        self.add_files(found / SHOWN, folder)
        self.record.setdefault("statements", []).extend(found.facts["statements"])
        for kind in ("tables", "figures"):
            self.record.setdefault(kind, []).extend(
                {**item, "file": folder + item["name"], "sample": sample}
                for item in found.facts[kind]
            )

    def add_numbers(self, numbers: dict[str, Any], labels: dict[str, Any]) -> None:
        for measure, value in numbers.items():
            defined = not isinstance(value, str)
            outcome = {"value": value, "note": ""} if defined else {"value": None, "note": value}
            self.rows.append({**self.labels, **labels, "measure": measure, **outcome})
