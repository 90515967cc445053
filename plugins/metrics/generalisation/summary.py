"""The verdicts as sentences, and as a table for a paper."""

from collections.abc import Sequence

import harness

from .verdict import FEWEST_SEEDS, Learner, Verdict

_UNVERIFIED = "The pairs are unverified: they were made by a rule, and a twin may be grammatical."
_ROWS = {
    "preference_control": "Preference of its control",
    "preference_null": "Preference of the null",
    "margin": "Margin (natural log)",
    "margin_control": "Margin of its control",
    "bits_lost": "Bits lost",
    "bits_lost_null": "Bits lost by the null",
    "bits_per_word_lost_elsewhere": "Bits a word lost elsewhere",
    "bits_per_word_lost_elsewhere_null": "Bits a word lost elsewhere by the null",
    "production": "Production",
    "production_control": "Production of its control",
    "production_null": "Production of the null",
    "production_shuffled": "Rate in shuffled words",
    "production_held_out": "Rate in held-out text",
}


def summary(verdicts: Sequence[Verdict], baseline: Learner | str) -> harness.Findings:
    first = verdicts[0].learner
    rearing = first.outcomes[0].rearing
    statements = [
        *(
            f"{each.learner.model}, reared {rearing}: {each.word}; {each.reason}."
            for each in verdicts
        ),
        _what_was_removed(first),
    ]
    if not first.outcomes[0].rearing_plugin.pairs_are_verified():
        statements.append(_UNVERIFIED)
    elif heard := first.mean("pairs_heard"):
        statements.append(
            f"Of your pairs, {heard:,.0f} were left out, as the input has a sentence of each."
        )
    tables = [_for_paper(verdicts, baseline), _for_programs(verdicts)]
    return harness.Findings(tables=tables, statements=statements)


def _what_was_removed(learner: Learner) -> str:
    sentences, share = learner.mean("removed_sentences"), learner.mean("removed_share")
    statement = f"The rearing removed {sentences:,.0f} sentences, or {share:.1%} of the words."
    if (slipped := learner.mean("slipped_through")) is not None:
        return f"{statement} By a rough guess, {slipped:,.0f} more slipped through."
    if "slipped_through" in learner.outcomes[0].numbers:
        return f"{statement} They are too few, or too unlike, to tell how many slipped through."
    return statement


def _for_paper(verdicts: Sequence[Verdict], baseline: Learner | str) -> harness.Table:
    learners = [verdict.learner for verdict in verdicts]
    lines = [
        ("Verdict", [verdict.word for verdict in verdicts]),
        ("Preference", [_written(verdict.preference) for verdict in verdicts]),
        (
            "Preference above the baseline",
            [_written(each.above_baseline) for each in verdicts],
        ),
    ]
    for measure, heading in _ROWS.items():
        digits = 3 if "elsewhere" in measure else 2
        means = [learner.mean(measure) for learner in learners]
        if any(mean is not None for mean in means):
            lines.append((heading, [_written(mean, digits) for mean in means]))
    models = [f"{each.model} (baseline)" if each is baseline else each.model for each in learners]
    rows = [
        {"Measure": heading, **dict(zip(models, cells, strict=True))} for heading, cells in lines
    ]
    title = "Learners beside their controls"
    return harness.Table("rearing", title, rows, _caption(learners[0]), True, quotes_text=False)


def _caption(learner: Learner) -> str:
    outcomes, seeds = learner.outcomes, len(learner.outcomes)
    controls = {
        "one that lost as many other sentences" if each.has_own_control else "the ordinary learner"
        for each in outcomes
    }
    over = "items and seeds" if seeds >= FEWEST_SEEDS else "items alone"
    means = f"Means over {seeds} seeds" if seeds > 1 else "One seed"
    caption = (
        f"{means}, at the best stage, with 95% intervals over {over}. Preference is the share of "
        f"minimal pairs ({learner.mean('pairs'):,.0f} a seed) that a learner gets right. "
        "Production and rates count the construction in 1,000 words. A learner's control is "
        f"{' or '.join(sorted(controls))}, and the null is a second control with another seed."
    )
    if not outcomes[0].rearing_plugin.pairs_are_verified():
        caption += f" {_UNVERIFIED}"
    return caption


def _for_programs(verdicts: Sequence[Verdict]) -> harness.Table:
    rows = []
    for verdict in verdicts:
        row: dict[str, object] = {"model": verdict.learner.model, "verdict": verdict.word}
        means = {"preference": verdict.preference, "above_baseline": verdict.above_baseline}
        for name, mean in means.items():
            ends = (None, None, None) if mean is None else (float(mean), mean.low, mean.high)
            row.update(zip((name, f"{name}_low", f"{name}_high"), ends, strict=True))
        rows.append(row)
    return harness.Table("verdict", "What the verdicts rest on", rows, quotes_text=False)


def _written(mean: harness.Mean | None, digits: int = 2) -> str:
    if mean is None:
        return "–"
    written = f"{mean:z.{digits}f}"
    if mean.low is not None and mean.low != mean.high:  # no spread is no proof of certainty
        written += f" [{mean.low:z.{digits}f}, {mean.high:z.{digits}f}]"
    return written.replace("-", "−")
