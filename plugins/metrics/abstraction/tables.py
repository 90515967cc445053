"""The tables of abstraction."""

from typing import Any

import numpy as np

from harness import Table, Undefined

from .shifts import SIDES, Shifts
from .statistics import BINS, SMALLEST_P, Array, Curve, compare_bins
from .targets import Targets

_MARKS = {-1: "below", 0: "", 1: "above"}


def pair_table(
    targets: Targets, cosines: dict[str, Array], shifts: Shifts | None, between: str
) -> Table:
    spellings = np.array(targets.catenae.spellings.to_pylist(), object)
    columns: dict[str, Any] = dict(zip(SIDES, spellings[targets.pairs].T, strict=True))
    order = np.arange(len(targets.pairs))
    caption = (
        "Cosines in the input and at each stage. A blank means that a member is missing there."
    )
    if shifts:
        columns |= {"shift": shifts.real, "null": shifts.null}
        if not isinstance(shifts.marks, Undefined):
            columns["outside null"] = np.array([_MARKS[mark] for mark in shifts.marks])
        order = np.argsort(-shifts.real, kind="stable")
        caption += f" The shift is {between}, and is marked if outside the null's 95% range."
    rows = _rows(columns | cosines, order)
    return Table("minimal-pairs", "Minimal pairs", rows, caption, rows_on_page=1_000)


def catena_table(shifts: Shifts, side: str, between: str) -> Table:
    catenae, known = shifts.targets.catenae, np.isfinite(shifts.real)
    values = {"shift": shifts.real, "null": shifts.null, "input cosine": shifts.input_cosine}
    if not isinstance(shifts.marks, Undefined):
        values["share above null"] = shifts.marks > 0
    means = {name: shifts.by_catena(side, np.where(known, v, np.nan)) for name, v in values.items()}
    pairs = np.bincount(shifts.targets.pairs[known, SIDES.index(side)], minlength=len(catenae))
    columns = {
        side: np.array(catenae.spellings.to_pylist(), object),
        "frequency": catenae.frequency,
    }
    order = np.argsort(-means["shift"], kind="stable")[: (pairs > 0).sum()]
    role = "the more specific" if side == "cat1" else "the more abstract"
    caption = f"Means over the pairs in which the catena is {role} member. The shift is {between}."
    rows = _rows({**columns, "pairs": pairs, **means}, order)
    return Table(f"shifts-by-{side}", f"Largest shifts, by {side}", rows, caption, rows_on_page=500)


def bin_tests(shifts: Shifts, between: str) -> tuple[list[Table], dict[str, Any]]:
    whole_rows, dunn_rows = [], []
    numbers: dict[str, Any] = {}
    for side in SIDES:
        for name, shift in shifts.both.items():
            bins = shifts.bins(side, shift)
            whole, each = compare_bins(bins)
            if name == "null" and shifts.no_null:
                whole = dict.fromkeys(whole, shifts.no_null)
                each = {pair: dict.fromkeys(found, shifts.no_null) for pair, found in each.items()}
            sizes = dict(zip(("n below", "n between", "n above"), map(len, bins), strict=True))
            whole_rows.append({"shifts": f"by {side}, {name}", **sizes, **whole})
            dunn_rows += [
                {"shifts": f"by {side}, {name}", "bins": f"{BINS[a]} / {BINS[b]}", **found}
                for (a, b), found in each.items()
            ]
            suffix = f"{side}_null" if name == "null" else side
            numbers |= {f"kruskal_p_{suffix}": whole["p"], f"epsilon_squared_{suffix}": whole["ε²"]}
    caption = (
        "A pair is a catena (cat1) and a more abstract one (cat2), and its shift is how far they "
        f"moved apart {between}. Does input cosine differ between bins of mean shift? The null, "
        "two babbles of the last stage, is often significant too, so compare the effect sizes ε²."
    )
    detail = f"With Holm's correction, and Cliff's δ. A p of {SMALLEST_P} stands for any smaller."
    return [
        Table(
            "kruskal-wallis",
            "Abstraction: Kruskal–Wallis",
            whole_rows,
            caption,
            in_terminal=True,
            quotes_text=False,
        ),
        Table("dunn", "Abstraction: Dunn's test", dunn_rows, detail, quotes_text=False),
    ], numbers


def curve_table(shifts: Shifts) -> Table:
    rows = []
    for name, curve in shifts.curves.items():
        values = (
            [*map(float, curve.coefficients), curve.margin, curve.peak]
            if isinstance(curve, Curve)
            else [curve] * 5
        )
        headings = ("constant", "linear", "quadratic", "± quadratic", "peak")
        rows.append({"shifts": name, **dict(zip(headings, values, strict=True))})
    caption = (
        "Shift against input cosine, controlling for log frequency and f(cat1)/f(cat2). The 95% "
        "interval allows for pairs that share a catena. The paper's hypothesis needs a peak."
    )
    return Table("shift-fit", "Abstraction: fitted curves", rows, caption, quotes_text=False)


def _rows(columns: dict[str, Array], order: Array) -> list[dict[str, Any]]:
    cells = [_cells(column[order]) for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]


def _cells(column: Array) -> list[Any]:
    """NaN is left blank. The spaces are float32, so further digits would only lengthen files."""
    if column.dtype != float:
        return list(column.tolist())
    cells = column.round(6).astype(object)
    cells[np.isnan(column)] = None
    return list(cells)
