"""One model's stages, compared with each other, with the controls and with the input."""

from itertools import combinations

import harness
from harness import Findings, Series, Table, Undefined
from harness.helpers.text import count_words

from .agreement import agreements, mean
from .heatmap import heat_map
from .listings import misproduced


def compare_stages(series: Series, top: int) -> Findings:
    stages = {f"stage {stage.name}": stage for stage in series.stages if not stage.undefined}
    samples: dict[str, harness.Sample] = {**stages, "input": series.input, **series.controls}
    labels, counted = list(samples), [each.constructicon for each in samples.values()]
    places = combinations(range(len(labels)), 2)
    found = dict(zip(places, agreements([*combinations(counted, 2)], top), strict=True))
    rows = [{"a": labels[a], "b": labels[b], **each} for (a, b), each in found.items()]
    rho = {place: each["ρ"] for place, each in found.items()}
    within = [value for (_, b), value in rho.items() if b <= len(stages)]
    caption = "ρ between every two samples, as the mean of both directions."
    tables = [] if series.best.undefined else misproduced(series, top)
    return Findings(
        {"rho_within": mean(*within) if within else Undefined("no stage has any babble")},
        [
            *tables,
            Table(
                "sample-pairs", "Every sample against every other", rows, caption, quotes_text=False
            ),
        ],
        [heat_map("heat-map", "Correlations among the samples", caption, labels, rho)],
        [_statement(series)],
    )


def _statement(series: Series) -> str:
    best = series.best.numbers.get("rho")
    held_out, shuffled = (
        series.controls[name].numbers.get("rho") for name in ("held-out", "shuffled")
    )
    if best is None or held_out is None or shuffled is None:
        return f"ρ is undefined for {series.best_title} or for a control. The table says why."
    is_children = series.best.stage is not None and series.best.stage.age_months is not None
    whose, earliest = ("children's", "youngest age") if is_children else ("babble's", "first stage")
    said = [
        f"At {series.best_title} ({series.best.name} of {len(series.stages)}), the {whose} "
        f"constructions correlate with the input's at ρ = {best:.2f}."
    ]
    first = series.stages[0].numbers.get("rho")
    if first is not None and series.stages[0] is not series.best:
        said.append(f"The {earliest} had {first:.2f}.")
    said.append(f"Held-out text gives {held_out:.2f} and shuffled words {shuffled:.2f}.")
    held_out_words = sum(map(count_words, series.controls["held-out"].sentences))
    if held_out_words < 0.99 * series.input.sample_words:
        said.append("Held-out is the smaller sample, so compare it with the table's cut column.")
    if is_children:
        said.append(
            "Children say other things than adults do, so a low ρ does not show a want of grammar."
        )
    else:
        said.append("Copying would score highly too, so ρ alone does not show generalisation.")
    return " ".join(said)
