"""The rules by which each learner gets a yes, a no or a cannot tell, and by which one leads."""

import statistics
from dataclasses import dataclass, field
from enum import StrEnum

from ..plugin.answers import Question
from ..plugin.results import INPUT_UNKNOWN, Result, Status
from ..stats.seeds import margin_of, paired_differences
from .cells import Estimate
from .lines import Line
from .panels import Gauge, Panel

NEAR = 0.9
"""How much of the way from shuffled to held-out makes a yes."""
CLEAR_P = 0.05


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class Finding:
    """One learner's answer to one question."""

    estimate: Estimate | None
    verdict: Verdict | None = None
    """None where there is a number to read, and nothing to decide."""
    reason: str = ""
    """Why one cannot tell."""
    way: float | None = None
    """Its place from shuffled, at 0, to held-out, at 1."""
    null: Estimate | None = None

    @property
    def mean(self) -> float | None:
        return self.estimate.mean if self.estimate else None


@dataclass
class Standing:
    """All the answers for one learner, at its best stage and over its seeds."""

    model: str
    name: str
    line: Line
    findings: dict[Question, Finding] = field(default_factory=dict)
    is_gibberish: bool = False
    is_narrow: bool = False

    @property
    def is_children(self) -> bool:
        return self.line.has_age

    @property
    def copies(self) -> bool:
        found = self.findings.get("new sentences")
        return found is not None and found.verdict is Verdict.YES

    @property
    def competes(self) -> bool:
        return not (self.is_children or self.copies or self.is_gibberish)


@dataclass(frozen=True)
class Place:
    name: str
    mean: float
    interval: tuple[float, float] | None
    has_seeds: bool
    """Whether the interval is over several seeds, and not the metric's own within one."""

    def overlaps(self, other: "Place") -> bool:
        if not (self.interval and other.interval):
            return False
        return self.interval[0] <= other.interval[1] and other.interval[0] <= self.interval[1]


def standings_of(panel: Panel) -> list[Standing]:
    """The leader first. Then come those that do not compete, and children last."""
    standings = [_standing(panel, model) for model in panel.best]
    measure, lower_is_better = panel.order

    def place(standing: Standing) -> tuple[bool, bool, bool, float]:
        estimate = standing.line[measure] if measure else None
        mean = estimate.mean if estimate else None
        score = 0 if mean is None else mean if lower_is_better else -mean
        return standing.is_children, not standing.competes, mean is None, score

    return sorted(standings, key=place)


def ranking(standings: list[Standing], gauge: Gauge, panel: Panel) -> list[Place]:
    """Those that compete, best first, by their values in this panel."""
    places = []
    for each in standings:
        if each.is_narrow and gauge.answer.question == "well-formedness":
            continue
        estimate = panel.best[each.model][gauge.measure] if each.model in panel.best else None
        if each.competes and estimate and estimate.mean is not None:
            has_seeds = estimate.margin is not None
            places.append(Place(each.name, estimate.mean, estimate.interval, has_seeds))
    sign = 1 if gauge.lower_is_better else -1
    return sorted(places, key=lambda place: sign * place.mean)


def clearly_ahead(leader: str, gauge: Gauge, panel: Panel) -> dict[str, bool]:
    """Whether the leader beats each other learner in the paired test, wherever that has a p."""
    sign = -1 if gauge.lower_is_better else 1
    ahead = {}
    for each in paired_differences(panel.by_model(gauge.measure)):
        if each.p is not None and each.first == leader:
            ahead[each.second] = each.p < CLEAR_P and sign * each.mean > 0
        elif each.p is not None and each.second == leader:
            ahead[each.first] = each.p < CLEAR_P and sign * each.mean < 0
    return ahead


def is_gibberish(panel: Panel, line: Line) -> bool:
    """Whether its share of known words is under half of held-out's."""
    own, real = _beside_held_out(panel, line, "unknown words")
    return own is not None and real is not None and not line.has_age and 1 - own < (1 - real) / 2


def _standing(panel: Panel, model: str) -> Standing:
    line = panel.best[model]
    standing = Standing(model, panel.names("model", model), line)
    standing.is_gibberish = is_gibberish(panel, line)
    own, real = _beside_held_out(panel, line, "range")
    standing.is_narrow = own is not None and real is not None and own < real / 2
    for question, gauge in panel.gauges.items():
        source = panel.overall[model] if question == "abstraction" else line
        standing.findings[question] = _finding(panel, gauge, source, standing)
    return standing


def _finding(panel: Panel, gauge: Gauge, line: Line, standing: Standing) -> Finding:
    estimate, question = line[gauge.measure], gauge.answer.question
    is_asked = question in ("nearness", "new sentences", "well-formedness", "abstraction")
    if standing.is_children or not is_asked:
        return Finding(estimate)
    if estimate is None or estimate.mean is None:
        # What kept a learner's best stage from being measured kept its stages from it too.
        estimate = estimate or standing.line[gauge.measure]
        reason = estimate.note if estimate else "it was not measured"
        return Finding(estimate, Verdict.CANNOT_TELL, reason)
    if question == "new sentences":
        return _copying(estimate, panel.control("held-out", gauge))
    if standing.is_gibberish:
        return Finding(estimate, Verdict.CANNOT_TELL, "its babble is mostly not words")
    if question == "abstraction":
        return _beyond_null(estimate, gauge, line)
    return _between_controls(estimate, panel, gauge, line)


def _copying(estimate: Estimate, held_out: float | None) -> Finding:
    assert estimate.mean is not None
    if not held_out:
        return Finding(estimate, Verdict.CANNOT_TELL, "held-out has no new sentences either")
    if estimate.mean < held_out / 2:
        return Finding(estimate, Verdict.YES)
    if INPUT_UNKNOWN in estimate.note:
        return Finding(estimate, Verdict.CANNOT_TELL, f"{INPUT_UNKNOWN}: it may copy another text")
    return Finding(estimate, Verdict.NO)


def _between_controls(estimate: Estimate, panel: Panel, gauge: Gauge, line: Line) -> Finding:
    assert estimate.mean is not None
    shuffled, held_out = panel.control("shuffled", gauge), panel.control("held-out", gauge)
    if shuffled is None or held_out is None:
        return Finding(estimate, Verdict.CANNOT_TELL, "a control has no value")
    if held_out <= shuffled:
        return Finding(estimate, Verdict.CANNOT_TELL, "held-out scores no higher than shuffled")
    way = (estimate.mean - shuffled) / (held_out - shuffled)
    # A split moves a learner and its controls together, so each seed has its own mark.
    floors = panel.baselines["shuffled"].by_seed(gauge.measure)
    ceilings = panel.baselines["held-out"].by_seed(gauge.measure)
    gaps = []
    for seed, value in line.by_seed(gauge.measure).items():
        floor, ceiling = floors.get(seed, shuffled), ceilings.get(seed, held_out)
        gaps.append(value - (floor + NEAR * (ceiling - floor)))
    gap = statistics.fmean(gaps)
    if (margin := margin_of(gaps)) is not None:
        low, high = gap - margin, gap + margin
    elif estimate.interval:
        low, high = (gap + end - estimate.mean for end in estimate.interval)
    else:
        low = high = gap
    if low < 0 <= high:
        return Finding(estimate, Verdict.CANNOT_TELL, "the interval spans the mark for a yes", way)
    return Finding(estimate, Verdict.YES if low >= 0 else Verdict.NO, way=way)


def _beyond_null(estimate: Estimate, gauge: Gauge, line: Line) -> Finding:
    values = line.by_seed(gauge.measure)
    null = line[gauge.null] if gauge.null else None
    nulls = line.by_seed(gauge.null) if gauge.null else dict.fromkeys(values, 0.0)
    gaps = [Result(Status.VALUE, values[seed] - nulls[seed]) for seed in values if seed in nulls]
    gap = Estimate.of(gaps) if gaps else None
    if gap is None or gap.mean is None:
        return Finding(estimate, Verdict.CANNOT_TELL, "its null has no value", null=null)
    low, high = gap.interval or (gap.mean, gap.mean)
    if high <= gauge.answer.margin:
        return Finding(estimate, Verdict.NO, null=null)
    if gap.mean > gauge.answer.margin and low > 0:
        return Finding(estimate, Verdict.YES, null=null)
    return Finding(estimate, Verdict.CANNOT_TELL, "its seeds differ too much", null=null)


def _beside_held_out(
    panel: Panel, line: Line, question: Question
) -> tuple[float | None, float | None]:
    if question not in panel.gauges:
        return None, None
    gauge = panel.gauges[question]
    estimate = line[gauge.measure]
    return estimate.mean if estimate else None, panel.control("held-out", gauge)
