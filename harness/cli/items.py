"""Commands that print a row for each item."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import harness

from ..base.errors import HarnessError
from ..base.opening import format_suffix
from ..base.output import refuse_to_replace, write_output
from ..base.spreadsheets import spreadsheet_lines
from ..study.coordinates import AXES
from .flags import PATH, F, given, study_flags

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_AT_ONCE = 20_000

output_flag = click.option("--output", "-o", type=PATH, help="A .csv file.  [default: print]")


def coordinate_flags(command: F) -> F:
    for axis in reversed([each for each in AXES if each != "reference"]):
        help = f"Only the rows with this {axis}" + (", or best." if axis == "stage" else ".")
        command = click.option(f"--{axis}", metavar="VALUE", help=help)(command)
    return command


@click.command()
@click.argument("folder", metavar="RUN", type=PATH)
@click.argument("metric")
@output_flag
@coordinate_flags
def items(folder: Path, metric: str, output: Path | None, **flags: Any) -> None:
    """Print a metric's row for each item, stage and seed, as CSV."""
    _require_csv(output)
    run = harness.Run(folder)
    refuse_to_replace(output, [folder / "results.csv"])
    write_output(_as_csv(run.items(metric, **given(flags))), output)


@click.command()
@click.argument("folder", metavar="RUN", type=PATH)
@click.argument("file", type=PATH)
@output_flag
@click.option("--like-input", is_flag=True, help="Use the input's capitals and punctuation.")
@coordinate_flags
@click.option("--trust-remote-code", is_flag=True, help="Run the code that came with a model.")
@study_flags("plugin", "device")
def score(folder: Path, file: Path, output: Path | None, **flags: Any) -> None:
    """Print the log probability of your sentences at each stage, as CSV.

    FILE has a sentence on each line. The logarithm is the natural one.
    """
    _require_csv(output)
    refuse_to_replace(output, [file, folder / "results.csv"])
    write_output(_as_csv(harness.score(folder, file, **given(flags))), output)


def _require_csv(output: Path | None) -> None:
    if output and format_suffix(output) not in ("", ".csv", ".txt"):
        raise HarnessError(f"{output}: this command writes CSV. Give -o a name that ends in .csv.")


def _as_csv(frame: "DataFrame") -> Iterator[str]:
    import pyarrow as pa

    table = pa.Table.from_pandas(frame, preserve_index=False)
    yield from spreadsheet_lines([table.column_names])
    for batch in table.to_batches(_ROWS_AT_ONCE):
        yield from spreadsheet_lines(list(row.values()) for row in batch.to_pylist())
