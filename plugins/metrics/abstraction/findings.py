"""What is reported of one model's stages."""

from typing import TYPE_CHECKING, Any

import numpy as np

from harness import Findings, Series, Undefined

from . import CHANCE, figures, tables
from .shifts import SIDES, Shifts, first_stage
from .statistics import Array, Curve
from .targets import Targets, cosines_of

if TYPE_CHECKING:
    from . import Abstraction


def findings(options: "Abstraction", series: Series) -> Findings:
    try:
        targets = Targets.load(series.input)
    except Undefined as reason:
        return _without_shifts(Findings(), reason)
    samples = [*series.stages, series.controls["held-out"], series.input]
    cosines = {sample.name: cosines_of(sample, targets) for sample in samples}
    columns = {f"stage {name}" if name.isdecimal() else name: v for name, v in cosines.items()}
    found = Findings(figures=[figures.cosines_by_stage(cosines)])
    last, second = series.stages[-1], series.second_babble
    assert second
    try:
        first = first_stage(series.stages, options.first_stage)
        end = np.where(np.isfinite(cosines["input"]), cosines[last.name], np.nan)
        real, null = cosines[first.name] - end, cosines_of(second, targets) - end
        if not np.isfinite(real).any():
            raise Undefined(f"stages {first.name} and {last.name} share no minimal pair")
    except Undefined as reason:
        found.tables.append(tables.pair_table(targets, columns, None, ""))
        return _without_shifts(found, reason)

    no_null = second.undefined and Undefined(f"there is no null, as {second.undefined}")
    shifts = Shifts(targets, cosines["input"], real, null, no_null)
    between = f"from stage {first.name} to {last.name}"
    tests, test_numbers = tables.bin_tests(shifts, between)
    found.tables += [*tests, tables.curve_table(shifts)]
    found.tables += [tables.catena_table(shifts, side, between) for side in SIDES]
    found.tables.append(tables.pair_table(targets, columns, shifts, between))
    found.figures += [figures.shift_curve(shifts, between), figures.bin_boxes(shifts, between)]
    numbers = {"first_stage": int(first.name), "last_stage": int(last.name), **_numbers(shifts)}
    found.numbers, found.statements = numbers | test_numbers, _statements(shifts, numbers, between)
    return found


def _without_shifts(found: Findings, reason: Undefined) -> Findings:
    found.numbers = {"mean_shift": reason}
    found.statements = [f"Shifts towards abstraction are undefined: {reason}."]
    return found


def _numbers(shifts: Shifts) -> dict[str, Any]:
    def mean(values: Array) -> float | Undefined:
        known = values[np.isfinite(values)]
        return float(known.mean()) if len(known) else Undefined("the null holds no minimal pair")

    def share(mark: int) -> float | Undefined:
        marks = shifts.marks
        return marks if isinstance(marks, Undefined) else float((marks[measured] == mark).mean())

    measured, curve = np.isfinite(shifts.real), shifts.curves["difference"]
    curvature = curve.coefficients[2] if isinstance(curve, Curve) else curve
    return {
        "pairs_with_shift": int(measured.sum()),
        "mean_shift": mean(shifts.real),
        "mean_shift_null": shifts.no_null or mean(shifts.null),
        "share_above_null": share(1),
        "share_below_null": share(-1),
        "curvature_over_null": curvature,
        "peak_over_null": curve.peak if isinstance(curve, Curve) else curve,
    }


def _statements(shifts: Shifts, numbers: dict[str, Any], between: str) -> list[str]:
    said = (
        f"{between.capitalize()}, the cosine between a catena and its more abstract counterpart "
        f"{'fell' if numbers['mean_shift'] > 0 else 'rose'} by {abs(numbers['mean_shift']):.3f} on "
        f"average, over {numbers['pairs_with_shift']:,} minimal pairs."
    )
    if isinstance(shifts.marks, Undefined):
        return [f"{said} Nothing can be concluded from that, since {shifts.marks}."]
    apart, together = numbers["share_above_null"], numbers["share_below_null"]
    said += (
        f" Two babbles of one stage differ by {abs(numbers['mean_shift_null']):.3f}. Against that "
        f"null, {apart:.1%} of pairs moved apart and {together:.1%} moved together; chance gives "
        f"about {CHANCE:.1%} each. "
    )
    if apart - together > CHANCE:
        said += "So clearly more moved apart than together, as abstraction predicts."
    else:
        said += "Abstraction predicts that clearly more move apart than together, and they did not."
    curve = shifts.curves["difference"]
    if not isinstance(curve, Curve):
        return [said]
    if curve.peaks_inside:
        shape = f"peak at an input cosine of {curve.peak:.2f}, as the paper's hypothesis expects"
    else:
        shape = "lack the clear peak at intermediate input cosine that the paper expects"
    return [said, f"Net of the null, the shifts {shape}."]
