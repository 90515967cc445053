"""The tables that set stages and models beside the controls."""

from typing import Any

from ..pipeline.measures import CUT
from ..plugin.results import Status
from ..runs.entries import SAMPLE
from ..study.coordinates import INPUT, Coordinates
from .cells import Estimate, Sheet
from .lines import Line
from .panels import Panel

_EXAMPLES = 4
_NAMES_IN_A_NOTE = 4


def stage_sheet(panel: Panel) -> Sheet:
    lines = [line for stages in panel.stages.values() for line in stages]
    caption = [each.legend for each in panel.presentations.values()]
    if any(line.is_best for line in lines):
        caption.insert(
            0, "* marks the stage of lowest validation loss, or the last if there is no loss."
        )
    if panel.descriptions:
        caption.append("Length is words a sentence.")
    if (SAMPLE, "share_counted") in panel.descriptions:
        caption.append("Counted is the share of words that enter catenae.")
    if any(measure.endswith(CUT) for _, measure in panel.headings):
        caption.append("The babble is larger than held-out; cut columns are at its size.")
    if panel.at.reference:
        caption.append(
            "Here the reference takes the input's place in every measure. The input is measured "
            "whole, so its row is of another size than the others, and measures move with size."
        )
    rows = _rows(panel, lines, with_stage=True)
    title = f"Stages and controls: {panel.title}"
    return _sheet(panel.names.file_name("stages", panel.at), title, rows, caption)


def leaderboard(panel: Panel) -> Sheet:
    lead = next(iter(panel.headings), None)
    sign = 1 if lead and panel.presentations[lead[0]].lower_is_better else -1

    def rank(line: Line) -> float:
        value = line[lead] if lead else None
        return float("inf") if value is None or value.mean is None else sign * value.mean

    caption = [which_stages(panel), f"In order of {panel.headings[lead]}." if lead else ""]
    rows = _rows(panel, sorted(panel.best.values(), key=rank), with_stage=False)
    name = panel.names.file_name("leaderboard", panel.at)
    return _sheet(name, f"Leaderboard: {panel.title}", rows, caption)


def size_sheet(at: Coordinates, panels: list[Panel]) -> Sheet:
    """Each model and control at each size."""
    rows = []
    for panel in panels:
        for row in _rows(panel, list(panel.best.values()), with_stage=False):
            has_value = any(
                isinstance(each, Estimate) and each.status is not Status.NOT_APPLICABLE
                for each in row.values()
            )
            if has_value and row["sample"] != INPUT:
                rows.append({"sample": row.pop("sample"), "size": panel.at.words, **row})
    order = [row["sample"] for row in rows]
    rows.sort(key=lambda row: order.index(row["sample"]))
    caption = [
        which_stages(panels[0]),
        "Size N trains on 0.8 N words. The held-out text, the sample size and the text to compare "
        "with are those of the largest size; copying is judged against each size's own input.",
    ]
    names = panels[0].names
    sheet = _sheet(names.file_name("sizes", at), f"By size: {title_of(panels)}", rows, caption)
    sheet.naming_columns = 2
    return sheet


def title_of(panels: list[Panel]) -> str:
    """Of panels that differ in size alone."""
    last = panels[-1]
    return last.at.without("words", *([] if last.is_parsed else ["parser"])).title(last.names)


def which_stages(panel: Panel) -> str:
    said = "Each model's stage of lowest validation loss, or its last if it has no loss."
    if any(line.has_age for line in panel.best.values()):
        said += " Children stand at their oldest age."
    return said


def stage_notes(panel: Panel) -> Sheet:
    """What models say of their stages, such as how many children an age band holds."""
    rows = [
        {
            "sample": f"{panel.names('model', model)} {stage.number}",
            "label": stage.label,
            "note": stage.note,
        }
        for model in panel.stages
        for stage in panel.stages_of(model)
        if stage.note
    ]
    return Sheet(panel.names.file_name("stage-notes", panel.at), f"The stages: {panel.title}", rows)


def babble_sheet(panel: Panel) -> Sheet:
    examples = dict(panel.examples())
    input = examples.pop(INPUT, [""])
    rows = []
    for number, (sample, sentences) in enumerate(examples.items()):
        beside = [input[(number * _EXAMPLES + i) % len(input)] for i in range(_EXAMPLES)]
        babble = " / ".join(sentences[:_EXAMPLES])
        rows.append({"sample": sample, "babble": babble, "input": " / ".join(beside)})
    caption = "The first sentences of each babble, unselected, beside random ones of the input."
    name = panel.names.file_name("babble", panel.at)
    return Sheet(name, f"Babble beside input: {panel.title}", rows, caption)


def _rows(panel: Panel, lines: list[Line], with_stage: bool) -> list[dict[str, Any]]:
    columns = panel.headings | panel.descriptions
    rows = []
    for line in [*lines, *(each for each in panel.baselines.values() if each.rows)]:
        row: dict[str, Any] = {"sample": _name(panel, line, with_stage)}
        if with_stage and any(each.words_seen for each in lines):
            row["words seen"] = line.words_seen
        rows.append(row | {heading: line[measure] for measure, heading in columns.items()})
    return rows


def _name(panel: Panel, line: Line, with_stage: bool) -> str:
    name = panel.names("model", line.model)
    if with_stage and line.stage:
        name += f" {line.stage}"
    if line.label:
        name += f" ({line.label})"
    return f"{name}*" if with_stage and line.is_best else name


def _sheet(name: str, title: str, rows: list[dict[str, Any]], caption: list[str]) -> Sheet:
    reasons: dict[str, dict[str, None]] = {}
    failures: set[str] = set()
    has_intervals = False
    for row in rows:
        for estimate in (cell for cell in row.values() if isinstance(cell, Estimate)):
            has_intervals |= estimate.margin is not None
            if estimate.has_failure:
                failures.add(estimate.note)
            if estimate.note:
                reasons.setdefault(estimate.note, {})[row["sample"]] = None
    if has_intervals:
        caption = [*caption, "± is the 95% t interval over seeds."]
    notes = {note: f"{_some(list(where))}: {note.rstrip('.')}." for note, where in reasons.items()}
    sheet = Sheet(name, title, rows, " ".join(filter(None, caption)), [*notes.values()], True)
    sheet.causes = [notes[note] for note in failures]
    return sheet


def _some(names: list[str]) -> str:
    if len(names) <= _NAMES_IN_A_NOTE:
        return ", ".join(names)
    shown = names[: _NAMES_IN_A_NOTE - 1]
    return f"{', '.join(shown)} and {len(names) - len(shown)} more"
