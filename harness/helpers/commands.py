"""For a plugin's own commands: finding plugins, and showing progress and tables."""

from ..base.spreadsheets import as_csv
from ..engine.progress import Display
from ..plugin.registry import load_registry
from ..plugin.request import constructions_in
from ..report.cells import Sheet
from ..report.formats import latex_text
from ..report.terminal import plain_console, show_sheet
from ..study.choices import Choice
from ..study.coordinates import control_of, null_of

__all__ = [
    "Choice",
    "Display",
    "Sheet",
    "as_csv",
    "constructions_in",
    "control_of",
    "latex_text",
    "load_registry",
    "null_of",
    "plain_console",
    "show_sheet",
]
