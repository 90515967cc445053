"""The tables that set stages and models beside the controls."""

from collections import defaultdict
from typing import Any

from ..base.prose import listed
from ..pipeline.measures import CUT
from ..plugin.results import Status
from ..runs.entries import SAMPLE
from ..study.coordinates import CONTROLS, INPUT, Coordinates
from .cells import Estimate, Sheet
from .lines import Line
from .panels import Panel
from .verdicts import is_gibberish, standings_of

_EXAMPLES = 4
_WORDS_SEEN = "words seen"
_NAMES_IN_A_NOTE = 4


class Reasons:
    """Why values are missing or doubtful, gathered into the notes below a table."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, dict[str, None]]] = {}
        """The samples, by reason and then by measure."""
        self._failures: set[str] = set()

    def add(
        self, sample: str, estimate: Estimate | None, reason: str = "", measure: str = ""
    ) -> None:
        note = estimate.note if estimate else ""
        for each in filter(None, [reason] if note in reason else [note, reason]):
            self._places.setdefault(each, {}).setdefault(measure, {})[sample] = None
        if estimate and estimate.has_failure:
            self._failures.add(note)

    @property
    def notes(self) -> list[str]:
        return [*map(self._note, self._places)]

    @property
    def causes(self) -> list[str]:
        """The notes that tell why a step failed."""
        return [*map(self._note, self._failures)]

    def _note(self, reason: str) -> str:
        measures_of: dict[str, list[str]] = defaultdict(list)
        for measure, samples in self._places[reason].items():
            measures_of[_some(list(samples))] += filter(None, [measure])
        places = (
            f"{listed(measures)} of {samples}" if measures else samples
            for samples, measures in measures_of.items()
        )
        return f"{'; '.join(places)}: {reason.rstrip('.')}."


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
    sheet = _sheet(panel.names.file_name("stages", panel.at), title, rows, caption)
    if babblers := [_name(panel, line, True) for line in lines if is_gibberish(panel, line)]:
        sheet.notes.append(f"{_some(babblers)}: mostly not words, so its measures say little.")
    return sheet


def leaderboard(panel: Panel) -> Sheet:
    standings, (measure, _) = standings_of(panel), panel.order
    caption = [which_stages(panel)]
    if measure in panel.headings:
        caption.append(f"In order of {panel.headings[measure]}.")
    if unranked := [each.name for each in standings if not each.competes]:
        caption.append(f"Not ranked, and so last: {', '.join(unranked)}.")
    rows = _rows(panel, [each.line for each in standings], with_stage=False)
    name = panel.names.file_name("leaderboard", panel.at)
    sheet = _sheet(name, f"The leaderboard with every measure: {panel.title}", rows, caption)
    sheet.in_terminal = False
    return sheet


def rearing_sheet(ordinary: Panel, reared: list[Panel]) -> Sheet:
    """Each model's reared learners below its ordinary one, and then the controls."""
    columns = ordinary.headings | ordinary.descriptions

    def row(line: Line, rearing: str) -> dict[str, Any]:
        named = {"sample": _name(ordinary, line, with_stage=False), "rearing": rearing}
        return named | {heading: line[measure] for measure, heading in columns.items()}

    rows = []
    for model in dict.fromkeys(model for panel in [ordinary, *reared] for model in panel.best):
        for panel in (each for each in [ordinary, *reared] if model in each.best):
            rearing = panel.names("rearing", panel.at.rearing) if panel.at.rearing else "ordinary"
            rows.append(row(panel.best[model], rearing))
    rows += (row(ordinary.baselines[name], "") for name in CONTROLS)
    rows = list(filter(_has_value, rows))
    name = ordinary.names.file_name("reared", ordinary.at)
    title = f"Reared learners beside the ordinary ones: {ordinary.title}"
    return _sheet(name, title, rows, [which_stages(ordinary)])


def size_sheet(at: Coordinates, panels: list[Panel]) -> Sheet:
    """Each model and control at each size."""
    rows = []
    for panel in panels:
        for row in _rows(panel, list(panel.best.values()), with_stage=False):
            if _has_value(row) and row["sample"] != INPUT:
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
            "sample": f"{panel.names('model', model)} stage {stage.number}",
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
            row[_WORDS_SEEN] = line.words_seen
        rows.append(row | {heading: line[measure] for measure, heading in columns.items()})
    return rows


def _has_value(row: dict[str, Any]) -> bool:
    estimates = (each for each in row.values() if isinstance(each, Estimate))
    return any(each.status is not Status.NOT_APPLICABLE for each in estimates)


def _name(panel: Panel, line: Line, with_stage: bool) -> str:
    name = panel.names("model", line.model)
    if with_stage and line.stage:
        name += f" stage {line.stage}"
    if line.label:
        name += f" ({line.label})"
    return f"{name}*" if with_stage and line.is_best else name


def _sheet(name: str, title: str, rows: list[dict[str, Any]], caption: list[str]) -> Sheet:
    reasons, has_intervals = Reasons(), False
    for row in rows:
        for estimate in (cell for cell in row.values() if isinstance(cell, Estimate)):
            has_intervals |= estimate.margin is not None
            reasons.add(row["sample"], estimate)
    if has_intervals:
        caption = [*caption, "± is the 95% t interval over seeds."]
    if any(cell is None for row in rows for column, cell in row.items() if column != _WORDS_SEEN):
        caption = [*caption, "A blank was not measured."]
    said = " ".join(filter(None, caption))
    return Sheet(name, title, rows, said, reasons.notes, in_terminal=True, causes=reasons.causes)


def _some(names: list[str]) -> str:
    if len(names) <= _NAMES_IN_A_NOTE:
        return listed(names)
    shown = names[: _NAMES_IN_A_NOTE - 1]
    return listed([*shown, f"{len(names) - len(shown)} more"])
