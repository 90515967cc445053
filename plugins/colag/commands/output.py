"""Where the commands write: to a file, or as a table in the terminal."""

from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
output_flag = click.option("--output", "-o", type=PATH, help="A file.  [default: standard output]")


def show(title: str, rows: list[dict[str, Any]], caption: str = "") -> None:
    from harness.helpers.commands import Sheet, plain_console, show_sheet

    show_sheet(plain_console(), Sheet("", title, rows, caption))
