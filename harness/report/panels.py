"""A run's numbers, arranged by corpus and parser, and averaged over seeds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..base.labels import short
from ..runs.results import CUT, SAMPLE, Row, Run, Stored
from ..study.matrix import CONTROLS
from .cells import Estimate, Sheet
from .names import Names, file_name

Measure = tuple[str, str]
"""A metric's label and one of its measures."""

_DESCRIPTIONS = {"mean_length": "length", "share_counted": "counted", "share_unparsed": "unparsed"}


@dataclass
class Line:
    """A stage, a control or the input."""

    model: str
    stage: str = ""
    words_seen: int | None = None
    label: str = ""
    rows: dict[Measure, list[Row]] = field(default_factory=lambda: defaultdict(list))

    def __getitem__(self, measure: Measure) -> Estimate | None:
        return Estimate.of(self.rows[measure]) if measure in self.rows else None

    @property
    def is_best(self) -> bool:
        return any(row.get("best") for rows in self.rows.values() for row in rows)


class Panel:
    """Everything that was measured on one corpus with one parser."""

    def __init__(self, entries: list[Stored], names: Names) -> None:
        self.entries, self.names = entries, names
        self.labels = {kind: entries[0].labels[kind] for kind in ("corpus", "parser")}
        self.title = ", parsed by ".join(names(*each) for each in self.labels.items())
        self.references: dict[str, Line] = {}
        """The controls and the input."""
        self.stages: dict[str, list[Line]] = {}
        self.best: dict[str, Line] = {}
        """For each model, the best stage of each seed."""
        rows = [row for entry in entries for row in entry.record["rows"]]
        for name in (*CONTROLS, "input"):
            own = (row for row in rows if row["model"] == name and "seed" not in row)
            self.references[name] = _filled(Line(name), own)
        for model in dict.fromkeys(row["model"] for row in rows if "seed" in row):
            self._add_model(model, [row for row in rows if row["model"] == model and "seed" in row])
        self.headings = self._headings()

    @property
    def contrasts(self) -> dict[str, str]:
        """The first heading of each metric that asks for a plot against the leading measure."""
        captions = self._declared("contrast")
        first = {metric: heading for (metric, _), heading in reversed(self.headings.items())}
        return {
            first[metric]: text for metric, text in captions.items() if text and metric in first
        }

    @property
    def descriptions(self) -> dict[Measure, str]:
        """The sample's length and share counted, and its share unparsed if any sample has one."""
        lines = [*self.references.values(), *(s for each in self.stages.values() for s in each)]
        return {
            (SAMPLE, measure): heading
            for measure, heading in _DESCRIPTIONS.items()
            if any(row["value"] for line in lines for row in line.rows.get((SAMPLE, measure), ()))
        }

    def stage_sheet(self) -> Sheet:
        lines = [line for stages in self.stages.values() for line in stages]
        caption = "* marks the stage of lowest validation loss, or the last if there is no loss."
        caption += "".join(f" {each}" for each in self._declared("legend").values() if each)
        if descriptions := self.descriptions:
            caption += " Length is words a sentence."
        if (SAMPLE, "share_counted") in descriptions:
            caption += " Counted is the share of words that enter catenae."
        if any(measure.endswith(CUT) for _, measure in self.headings):
            caption += " The babble is larger than held-out; cut columns are at its size."
        return self._sheet("stages", "Stages and controls", lines, caption)

    def leaderboard(self) -> Sheet:
        lead, sign = next(iter(self.headings), ("", "")), -1
        if self._declared("lower_is_better").get(lead[0]):
            sign = 1

        def rank(line: Line) -> float:
            value = line[lead]
            return float("inf") if value is None or value.mean is None else sign * value.mean

        lines = sorted(self.best.values(), key=rank)
        caption = "Each model's stage of lowest validation loss, or its last if it has no loss."
        caption += f" In order of {self.headings[lead]}." if self.headings else ""
        return self._sheet("leaderboard", "Leaderboard", lines, caption)

    def stage_notes(self) -> list[Sheet]:
        """What models say of their stages, such as the children in an age band."""
        rows = [
            {
                "sample": f"{self.names('model', model)} {stage['stage']}",
                "label": stage["label"],
                "note": stage["note"],
            }
            for model in self.stages
            for stage in self._described_stages(model)
            if stage["note"]
        ]
        return [Sheet(self.file_name("stage-notes"), f"The stages: {self.title}", rows)] * bool(
            rows
        )

    def _described_stages(self, model: str) -> list[dict[str, Any]]:
        own = (e.record.get("stages") for e in self.entries if e.labels.get("model") == model)
        return next(filter(None, own), [])

    def examples(self) -> list[tuple[str, list[str]]]:
        """The first sentences of the input and of each stage, from each model's first seed."""
        shown: dict[str, list[str]] = {}
        for entry in self.entries:
            model = entry.labels.get("model")
            prefix = f"{self.names('model', model)} " if model and len(self.stages) > 1 else ""
            for sample, sentences in entry.record.get("examples", {}).items():
                if model or sample == "input":
                    shown.setdefault(f"{prefix}stage {sample}" if model else sample, sentences)
        return sorted(shown.items(), key=lambda item: item[0] == "input")

    def file_name(self, name: str) -> str:
        return file_name(name, self.labels, self.names)

    def _declared(self, name: str) -> dict[str, Any]:
        """What each metric declares about how it is shown."""
        return {e.labels["metric"]: e.record[name] for e in self.entries if name in e.record}

    def _add_model(self, model: str, rows: list[Row]) -> None:
        # Seeds meet at equal words seen, since a best snapshot may shift one seed's numbering.
        by_stage: dict[Any, list[Row]] = defaultdict(list)
        occurrences: dict[Any, list[int]] = defaultdict(list)
        for row in (row for row in rows if "stage" in row):
            alike = occurrences[row["seed"], row["words_seen"]]
            alike += [row["stage"]] * (row["stage"] not in alike)
            by_stage[row["words_seen"] or 0, alike.index(row["stage"])].append(row)
        labels = {stage["stage"]: stage["label"] for stage in self._described_stages(model)}
        self.stages[model] = [
            _filled(
                Line(
                    model,
                    _stage_name(group),
                    group[0]["words_seen"],
                    labels.get(group[0]["stage"], ""),
                ),
                group,
            )
            for _, group in sorted(by_stage.items())
        ]
        staged = {row["seed"] for row in rows if "stage" in row}
        failed = [row for row in rows if row["seed"] not in staged]
        if failed:
            self.stages[model].append(_filled(Line(model), failed))
        self.best[model] = _filled(Line(model), [r for r in rows if r.get("best")] + failed)

    def _headings(self) -> dict[Measure, str]:
        """The measures that each metric puts forward."""
        headings: dict[Measure, str] = {}
        lines = [*self.references.values(), *self.best.values()]
        measured = [key for line in lines if line.model != "input" for key in line.rows]
        for entry in (entry for entry in self.entries if "headline" in entry.record):
            metric = entry.labels["metric"]
            own = {name: name for label, name in measured if label == metric}
            for name, heading in (entry.record["headline"] or own).items():
                for measure, shown in ((name, heading), (name + CUT, f"{heading} cut")):
                    if measure in own and (metric, measure) not in headings:
                        taken = shown in (*headings.values(), *_DESCRIPTIONS.values(), "sample")
                        headings[metric, measure] = f"{shown} ({short(metric)})" if taken else shown
        return headings

    def _sheet(self, name: str, title: str, lines: list[Line], caption: str) -> Sheet:
        rows = []
        notes: dict[str, dict[str, None]] = {}
        for line in [*lines, *self.references.values()]:
            mark = "*" if line.is_best and line.stage else ""
            row: dict[str, Any] = {
                "sample": f"{self.names('model', line.model)} {line.stage}{mark}".strip()
            }
            if line.label:
                row["sample"] = f"{row['sample'].removesuffix(mark)} ({line.label}){mark}"
            if any(each.words_seen for each in lines):
                row["words seen"] = line.words_seen
            for measure, heading in (self.headings | self.descriptions).items():
                estimate = row[heading] = line[measure]
                if estimate and estimate.note:
                    notes.setdefault(estimate.note, {})[row["sample"]] = None
            rows.append(row)
        if any(isinstance(v, Estimate) and v.margin is not None for r in rows for v in r.values()):
            caption += " ± is the 95% t interval over seeds."
        reasons = [f"{_some(list(where))}: {note.rstrip('.')}." for note, where in notes.items()]
        return Sheet(self.file_name(name), f"{title}: {self.title}", rows, caption, reasons, True)


def panels_of(run: Run) -> list[Panel]:
    names, groups = Names(run), defaultdict(list)
    for entry in (entry for entry in run.entries if "corpus" in entry.labels):
        groups[entry.labels["corpus"], entry.labels["parser"]].append(entry)
    return [Panel(entries, names) for entries in groups.values()]


def _filled(line: Line, rows: Iterable[Row]) -> Line:
    for row in rows:
        line.rows[row["metric"], row["measure"]].append(row)
    return line


def _stage_name(rows: list[Row]) -> str:
    return "/".join(map(str, sorted({row["stage"] for row in rows})))


def _some(names: list[str]) -> str:
    return (
        ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more"
    )
