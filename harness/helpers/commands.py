"""For a plugin's own commands: finding plugins, and showing progress and tables."""

from ..base.spreadsheets import as_csv
from ..engine.progress import Display
from ..plugin.registry import load_registry
from ..plugin.request import constructions_in
from ..report.cells import Sheet
from ..report.formats import latex_text
from ..report.terminal import plain_console, show_sheet
from ..study.choices import Choice

__all__ = [
    "Choice",
    "Display",
    "Sheet",
    "as_csv",
    "constructions_in",
    "latex_text",
    "load_registry",
    "plain_console",
    "show_sheet",
]
