"""Copy the studies' numbers and figures from their runs into results/. No corpus text is copied.

python examples/replication/collect.py runs/replication
"""

import shutil
import sys
from pathlib import Path

import harness

HERE = Path(__file__).parent
OF_ABSTRACTION = ("kruskal-wallis", "dunn", "shift-fit")
OF_CORPORA = ("sample-pairs", "corpora", "corpora-jaccard", *OF_ABSTRACTION)
TABLES = {
    "corpora": OF_CORPORA,
    "paper-counting": OF_CORPORA,
    "models": OF_ABSTRACTION,
    "children": (),
}
FIGURES = {
    "corpora/heat-map.svg": "comparisons/*/corpora-heat-map.svg",
    "corpora/shifts.svg": "metrics/childes*/*/abstraction/char-lstm*/shift-curve.svg",
    "models/curves.svg": "overview/childes*/curves.svg",
    "models/copying.svg": "overview/childes*/contrast.svg",
    "children/curves.svg": "overview/childes*/curves.svg",
}


def collect(runs: Path, results: Path) -> None:
    for study, names in TABLES.items():
        run = harness.Run(runs / study)
        if run.failures:
            sys.exit(f"{run.folder}: {run.failures[0]}")
        (results / study).mkdir(parents=True, exist_ok=True)
        for name, table in {"results": run.results, **{n: run.table(n) for n in names}}.items():
            plain = table.drop(columns="parser", errors="ignore")
            plain.to_csv(results / study / f"{name}.csv", index=False, float_format="%.7g")
    for target, pattern in FIGURES.items():
        [source] = (runs / target).parent.glob(pattern)
        shutil.copyfile(source, results / target)


if __name__ == "__main__":
    collect(Path(sys.argv[1]), HERE / "results")
