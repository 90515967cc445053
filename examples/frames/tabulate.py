"""Print the figures of docs/frames.md, as tables, from the runs of this folder's studies.

python examples/frames/tabulate.py runs/frames
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import harness

Rows = Iterator[dict[str, str]]


def shown(rows: pd.DataFrame, measure: str, interval: bool = False) -> str:
    [row] = rows[rows.measure == measure].itertuples()
    if pd.isna(row.value):
        return "undefined"
    text = f"{row.value:.3f}"
    return f"{text} ({row.low:.2f}–{row.high:.2f})" if interval else text


def samples(run: harness.Run) -> Iterator[tuple[str, pd.DataFrame]]:
    """The controls, and each learner's first and last stage, with their rows."""
    results = run.results[run.results.model != "input"]
    for model, rows in results.groupby("model", sort=False):
        first, last = rows.stage.min(), rows.stage.max()
        if pd.isna(last):
            yield model, rows
        elif first == last:
            yield model, rows[rows.stage == last]
        else:
            yield f"{model}, first", rows[rows.stage == first]
            yield f"{model}, last", rows[rows.stage == last]


def childes(run: harness.Run) -> Rows:
    for name, rows in samples(run):
        yield {
            "sample": name,
            "well-formed": shown(rows, "well_formed", interval=True),
            "range": shown(rows, "range"),
            "ρ": shown(rows, "rho"),
        }


def planted(run: harness.Run) -> Rows:
    for error, rows in run.results.dropna(subset="stage").groupby("model", sort=False):
        before, after = (shown(rows[rows.stage == stage], "well_formed") for stage in (1, 2))
        yield {"error": error, "without it": before, "with it": after}


def cheats(run: harness.Run) -> Rows:
    measures = ("well_formed", "range", "novel_4grams")
    for name, rows in samples(run):
        yield {"sample": name} | {measure: shown(rows, measure) for measure in measures}


def with_intervals(run: harness.Run) -> Rows:
    for name, rows in samples(run):
        well_formed = shown(rows, "well_formed", interval=True)
        yield {"sample": name, "well-formed": well_formed, "range": shown(rows, "range")}


def colag(run: harness.Run) -> Rows:
    """Sample by sample, and then sentence by sentence over all the learners' new sentences."""
    for label, rows in run.results.groupby("corpus", sort=False):
        rows = rows[rows.measure.isin(["well_formed", "grammatical"])].fillna({"stage": 0})
        both = rows.pivot(index=["model", "stage"], columns="measure", values="value").dropna()
        language = harness.open_corpus(f"colag:language={label.lower()},lexicon=builtin")
        lexicon = language.vocabulary()
        repertoire = harness.Repertoire.of(run.sample(corpus=label, model="input").treebank)
        passes, grammatical = [], []
        for model, stage in both.index[both.index.get_level_values("stage") > 0]:
            sample = run.sample(corpus=label, model=model, stage=int(stage))
            is_new = repertoire.is_new(sample.treebank)
            read = map(lexicon.read, np.array(sample.sentences)[is_new])
            grammatical += [bool(each and each.is_in(language.grammar)) for each in read]
            passes += list(repertoire.has_known_frames(sample.treebank)[is_new])
        passed = pd.Series(passes).groupby(grammatical).mean()
        yield {
            "language": label,
            "samples": str(len(both)),
            "rank correlation": f"{both.corr('spearman').iloc[0, 1]:.2f}",
            "grammatical sentences that pass": f"{passed[True]:.0%}",
            "ungrammatical ones that pass": f"{passed[False]:.0%}",
        }


TABLES = {
    "childes": childes,
    "planted": planted,
    "biaffine": with_intervals,
    "cheats": cheats,
    "colag": colag,
    "wikipedia": with_intervals,
    "french": with_intervals,
}

if __name__ == "__main__":
    for study, table in TABLES.items():
        if (folder := Path(sys.argv[1], study)).is_dir():
            rows = list(table(harness.Run(folder)))
            rule = ["---"] + ["--:"] * (len(rows[0]) - 1)
            print(f"\n{study}\n")
            for cells in [rows[0], rule, *(row.values() for row in rows)]:
                print(f"| {' | '.join(cells)} |")
