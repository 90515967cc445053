"""The first screen of one setting: who leads, who copies, and a row for each learner."""

import re
from dataclasses import dataclass

from ..base.prose import listed
from ..plugin.answers import Question
from ..study.coordinates import CONTROLS
from . import wording
from .cells import Estimate, Sheet, write_cell
from .lines import Line
from .panels import Panel
from .sentences import learner_sentence, unmeasured_note, verdict_sentences, written
from .sheets import Reasons
from .verdicts import Finding, Standing, Verdict, ranking, standings_of
from .wording import WORDINGS


@dataclass(frozen=True)
class Heading:
    question: str
    measure: str

    def __str__(self) -> str:
        if self.question and self.detail:
            return f"{self.question} ({self.detail})"
        return self.question or self.detail

    @property
    def detail(self) -> str:
        """The measure, unless the question has the same words."""
        asked, measured = (
            re.findall(r"\w+", each.lower()) for each in (self.question, self.measure)
        )
        return "" if asked == measured else self.measure


@dataclass(frozen=True)
class Cell:
    value: str
    verdict: str = ""
    warns: bool = False

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.verdict, self.value]))


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[Cell]
    sentence: str = ""
    """Empty for a control, and for a lone learner, whose sentence is the verdict."""
    is_control: bool = False


class Summary:
    """`references` are the panels that measure the same learners against other texts."""

    def __init__(self, panel: Panel, references: list[Panel]) -> None:
        self.panel, self.title = panel, panel.title
        self._standings = standings_of(panel)
        self._questions = [question for question in panel.gauges if question in WORDINGS]
        self.verdicts = verdict_sentences(self._standings, panel, references)
        self.headings = [self._heading(question) for question in self._questions]
        self.headings += [Heading("", heading) for heading in panel.plain_headings.values()]
        self._controls = [name for name in CONTROLS if self._has_value(panel.baselines[name])]
        self.rows = [*map(self._learner_row, self._standings)]
        self.rows += map(self._control_row, self._controls)
        self.sheet = self._sheet()
        """The same table, for the terminal and the exports."""

    @property
    def sentences(self) -> list[str]:
        return [*self.verdicts, *(row.sentence for row in self.rows if row.sentence)]

    @property
    def glance(self) -> str:
        """The verdicts in a few words, for a run with several summaries."""
        lead, learners = self.panel.lead, [each for each in self._standings if not each.is_children]
        said = [f"{each.name} copies" for each in learners if each.copies]
        places = ranking(learners, lead, self.panel) if lead else []
        if lead and places:
            best = [each.name for each in places if each.mean == places[0].mean]
            verb = "leads with" if len(best) == 1 else "tie with"
            if len(learners) == 1:
                verb = "has"
            value = written(places[0].mean, lead.answer.question)
            said.insert(0, f"{listed(best)} {verb} {value} on {lead.heading}")
        return "; ".join(said) or "no learner is ranked"

    @property
    def terms(self) -> dict[str, str]:
        """Those that a reader needs for this screen alone."""
        terms = dict(wording.LEARNER)
        if self._controls:
            terms |= wording.BABBLE | wording.CONTROL_TERMS
        for gauge in (self.panel.gauges[question] for question in self._questions):
            if gauge.answer.meaning:
                terms[gauge.heading] = gauge.answer.meaning
        if any(len(each.line.seeds) > 1 for each in self._standings):
            terms |= wording.SEED
        return terms

    @property
    def legends(self) -> list[str]:
        """Of the metrics whose measures are shown though they answer no question."""
        metrics = dict.fromkeys(metric for metric, _ in self.panel.plain_headings)
        return list(filter(None, (self.panel.presentations[each].legend for each in metrics)))

    def _heading(self, question: Question) -> Heading:
        heading = self.panel.gauges[question].heading
        return Heading(WORDINGS[question].column, "" if question == "abstraction" else heading)

    def _has_value(self, control: Line) -> bool:
        measures = [self.panel.gauges[question].measure for question in self._questions]
        estimates = (control[measure] for measure in [*measures, *self.panel.plain_headings])
        return any(each and each.mean is not None for each in estimates)

    def _learner_row(self, standing: Standing) -> Row:
        cells = [_cell(standing.findings[question], question) for question in self._questions]
        sentence = learner_sentence(standing, self.panel)
        if sentence in self.verdicts:
            sentence = ""
        return Row(standing.name, [*cells, *self._plain_cells(standing.line)], sentence)

    def _control_row(self, name: str) -> Row:
        line, cells = self.panel.baselines[name], []
        for question in self._questions:
            estimate = line[self.panel.gauges[question].measure]
            # A control has no stages, and so no abstraction.
            cells.append(Cell("" if question == "abstraction" else _value(estimate, question)))
        return Row(name, [*cells, *self._plain_cells(line)], is_control=True)

    def _plain_cells(self, line: Line) -> list[Cell]:
        return [Cell(write_cell(line[measure])) for measure in self.panel.plain_headings]

    def _sheet(self) -> Sheet:
        reasons = Reasons()
        for standing in self._standings:
            for question in self._questions:
                finding = standing.findings[question]
                heading = self.panel.gauges[question].heading
                reasons.add(standing.name, finding.estimate, finding.reason, heading)
            for measure in self.panel.plain_headings:
                reasons.add(standing.name, standing.line[measure])
        for name in self._controls:
            for gauge in (self.panel.gauges[question] for question in self._questions):
                estimate = self.panel.baselines[name][gauge.measure]
                reasons.add(name, estimate, measure=gauge.heading)
        rows = []
        for row in self.rows:
            cells = zip(map(str, self.headings), map(str, row.cells), strict=True)
            rows.append({"sample": row.name, **dict(cells)})
        title = "Leaderboard" if len(self._standings) > 1 else "Answers"
        name = self.panel.names.file_name("answers", self.panel.at)
        notes = list(filter(None, [*reasons.notes, unmeasured_note(self.panel)]))
        return Sheet(name, f"{title}: {self.title}", rows, notes=notes, causes=reasons.causes)


def _cell(finding: Finding, question: Question) -> Cell:
    if finding.verdict and finding.mean is None:
        return Cell("", finding.verdict)
    value = _value(finding.estimate, question)
    if question == "new sentences" and finding.verdict:  # or "yes, 1%" would be the share copied
        value += " new"
    if finding.null:
        value += f" against {_value(finding.null, question)}"
    copies = question == "new sentences" and finding.verdict is Verdict.YES
    return Cell(value, finding.verdict or "", warns=copies)


def _value(estimate: Estimate | None, question: Question) -> str:
    if estimate is None or estimate.mean is None:
        return write_cell(estimate)
    value = written(estimate.mean, question)
    if estimate.margin is None:
        return value
    return f"{value} ±{written(estimate.margin, question).removesuffix('%')}"
