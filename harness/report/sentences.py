"""The answers in plain sentences: one for each learner, and a few on who leads and who copies."""

from collections.abc import Iterator

from ..base.prose import listed
from ..plugin.answers import Question
from .cells import write_cell
from .declared import metric_that_answers
from .panels import RANKED, Gauge, Panel
from .verdicts import CLEAR_P, Finding, Place, Standing, Verdict, clearly_ahead, ranking
from .wording import WORDINGS

_RUNNERS_UP = 2


def learner_sentence(standing: Standing, panel: Panel) -> str:
    name, findings = standing.name, standing.findings
    if standing.is_children:
        age = f", at {standing.line.label}" if standing.line.label else ""
        return (
            f"The sample {name} is the speech of real children{age}, who say other things than "
            "adults do, so it stands here for comparison and is not ranked."
        )
    if standing.is_gibberish:
        return (
            f"{name} babbles mostly what are not words (the input lacks "
            f"{findings['unknown words'].mean:.0%} of them), so it is not ranked."
        )
    if standing.copies:
        held_out = panel.control("held-out", panel.gauges["new sentences"])
        return (
            f"{name} copies: {findings['new sentences'].mean:.0%} of its sentences are new, "
            f"against {held_out:.0%} of held-out's, so its scores do not show grammar."
        )
    clauses = [_clause(panel.gauges[each], findings[each], standing) for each in findings]
    doubts = [
        f"whether {WORDINGS[question].whether}"
        for question, finding in findings.items()
        if finding.verdict is Verdict.CANNOT_TELL
    ]
    if not any(clauses):
        if doubts:
            return f"Of {name}, one cannot tell {listed(doubts, 'or')}."
        clauses = list(_plain_values(standing, panel)) or ["has no value"]
    said = f"{name} {listed([each for each in clauses if each])}"
    return f"{said}; one cannot tell {listed(doubts, 'or')}." if doubts else f"{said}."


def verdict_sentences(standings: list[Standing], panel: Panel, others: list[Panel]) -> list[str]:
    """`others` measure the same learners against references."""
    learners = [each for each in standings if not each.is_children]
    if len(learners) < 2:
        said = [learner_sentence(each, panel) for each in learners]
        return [*said, *_unknown_copying(panel)] if learners else []
    said = [_leader(learners, gauge, panel) for gauge in _ranked(panel)]
    if not said:
        said.append("No measure here says which learner leads.")
    if copiers := [each.name for each in learners if each.copies]:
        verbs = "copies the input, and is" if len(copiers) == 1 else "copy the input, and are"
        said.append(f"{listed(copiers)} {verbs} not ranked.")
    elif "new sentences" in panel.gauges:
        verdicts = {each.findings["new sentences"].verdict for each in learners}
        is_sure = verdicts == {Verdict.NO}
        said.append("No learner copies." if is_sure else "No learner is seen to copy the input.")
    if babblers := [each.name for each in learners if each.is_gibberish]:
        said.append(f"Not ranked, as the babble is mostly not words: {listed(babblers)}.")
    narrow = [each.name for each in learners if each.competes and each.is_narrow]
    if narrow and "well-formedness" in panel.gauges:
        said.append(f"Not ranked on well-formed sentences, for want of range: {listed(narrow)}.")
    for other in others:
        if "nearness" in other.gauges:
            said.append(_leader(learners, other.gauges["nearness"], other))
    return [*said, *_unknown_copying(panel)]


def unmeasured_note(panel: Panel) -> str:
    """The questions that this run leaves open, each with a metric that would answer it."""
    parts = []
    for question, wording in WORDINGS.items():
        if wording.whether and question not in panel.gauges:
            if any(answer.question == question for answer in panel.declared_answers):
                continue
            parts.append(f"whether {wording.whether}{_suggestion(question)}")
    return f"Not measured here: {'; '.join(parts)}." if parts else ""


def written(value: float, question: Question) -> str:
    return f"{value:.1%}" if WORDINGS[question].is_share else write_cell(float(value))


def _clause(gauge: Gauge, finding: Finding, standing: Standing) -> str:
    """What there is to say of one question. Empty if nothing."""
    if finding.mean is None:
        return ""
    match gauge.answer.question, finding.verdict:
        case "nearness", Verdict.YES:
            return "is near real speech"
        case "nearness", _ if finding.way is not None:
            if finding.way <= 0:
                return "is no nearer to real speech than shuffled words are"
            percent = min(100, int(100 * finding.way))  # so that a no is never rounded to the mark
            return f"is {percent}% of the way from shuffled words to real speech"
        case "new sentences", Verdict.NO:
            return "does not copy"
        case "well-formedness", Verdict.YES if standing.is_narrow:
            return "makes well-formed new sentences of only a few kinds"
        case "well-formedness", Verdict.YES:
            return "makes new sentences about as well formed as real ones"
        case "well-formedness", Verdict.NO:
            return "makes new sentences less well formed than real ones"
        case "abstraction", Verdict.YES:
            return "shows abstraction beyond the null"
        case "abstraction", Verdict.NO:
            return "shows no abstraction beyond the null"
        case "judgement", _:
            return f"prefers the grammatical sentence in {finding.mean:.0%} of test pairs"
        case "prediction", _:
            return f"predicts real text at {write_cell(float(finding.mean))} {gauge.heading}"
    return ""


def _plain_values(standing: Standing, panel: Panel) -> Iterator[str]:
    for measure, heading in panel.plain_headings.items():
        estimate = standing.line[measure]
        if estimate and estimate.mean is not None:
            metric, name = measure
            value = write_cell(estimate)
            if phrase := panel.presentations[metric].headline_phrases.get(name):
                yield phrase.replace("{}", value)
            else:
                yield f"scores {value} on “{heading}”"


def _ranked(panel: Panel) -> list[Gauge]:
    """What is known of the babble comes first. Without it, the models' scores rank them."""
    gauges = [panel.gauges[question] for question in RANKED if question in panel.gauges]
    of_babble = [each for each in gauges if each.answer.question in RANKED[:2]]
    return of_babble or gauges


def _leader(learners: list[Standing], gauge: Gauge, panel: Panel) -> str:
    question = gauge.answer.question
    aspect = WORDINGS[question].aspect
    if panel.at.reference:
        aspect = f"nearness to {panel.names('reference', panel.at.reference)}"
    on = f"in {aspect}" if gauge.heading in aspect else f"in {aspect} ({gauge.heading})"
    places = ranking(learners, gauge, panel)
    if not places:
        return f"No learner can be ranked {on}."
    first, *rest = places
    value = written(first.mean, question)
    if not rest:
        return f"{first.name} leads {on}, with {value}, as the only learner that is ranked."
    if tied := [each.name for each in rest if each.mean == first.mean]:
        return f"{listed([first.name, *tied])} tie for the lead {on}, with {value}."
    behind = [f"{each.name}'s {written(each.mean, question)}" for each in rest[:_RUNNERS_UP]]
    ahead = clearly_ahead(first.name, gauge, panel)
    if all(each.name in ahead for each in rest):
        certainty = _by_paired_test([each.name for each in rest if not ahead[each.name]])
    else:
        certainty = _by_intervals(first, rest)
    return f"{first.name} leads {on}: {value}, against {listed(behind)}. {certainty}"


def _by_paired_test(close: list[str]) -> str:
    if close:
        return (
            f"A paired test over seeds does not tell it from {listed(close, 'or')}, "
            "so the lead may be chance."
        )
    return f"The lead holds in a paired test over seeds (p < {CLEAR_P})."


def _by_intervals(first: Place, rest: list[Place]) -> str:
    if close := [f"{each.name}'s" for each in rest if first.overlaps(each)]:
        return f"Its interval overlaps {listed(close)}, so the lead may be chance."
    if not all(each.interval for each in (first, *rest)):
        return "One seed gives no interval, so the lead may be chance."
    if not all(each.has_seeds for each in (first, *rest)):
        return "No other interval overlaps its own, but they rest on one seed."
    return "No other interval overlaps its own."


def _unknown_copying(panel: Panel) -> list[str]:
    if "nearness" not in panel.gauges or "new sentences" in panel.gauges:
        return []
    return [
        "Copying would score highest of all, and is not measured here"
        f"{_suggestion('new sentences')}."
    ]


def _suggestion(question: Question) -> str:
    metric = metric_that_answers(question)
    return f" (--metric {metric})" if metric else ""
