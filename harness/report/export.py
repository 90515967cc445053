"""A run's tables and figures as files for a paper."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.folders import is_our_output
from ..base.records import as_json
from ..engine.fingerprints import library_version
from ..plugin.drawing import FIGURE_FORMATS
from ..runs.entries import Area
from ..runs.results import Run
from . import manuscript
from .cells import Sheet
from .document import Document, Extent
from .export_folder import write_export
from .formats import as_markdown, sheet_as_csv
from .latex import figure_as_latex, table_as_latex
from .overview import draw_overview
from .page import render_page
from .sections import Picture
from .selected_run import SelectedRun
from .selection import Selection
from .sharing import shared_results, shared_settings
from .single_panels import single_panels

FORMATS = ("csv", "markdown", "latex", *FIGURE_FORMATS, "html")
_SETTINGS = "settings.json"
_ALIASES = {"md": "markdown", "tex": "latex"}
_FIGURES_OF = {"latex": "pdf", "markdown": "png"}

_Files = Iterator[tuple[str, str | bytes]]


def export_report(
    run: Run | Path | str,
    formats: Iterable[str] = (),
    out: Path | str | None = None,
    *,
    share: bool = False,
    measures: Iterable[str] = (),
    panels: Iterable[str] = (),
    **places: Any,
) -> list[Path]:
    """Write a run's tables, figures and methods to `out`, by default `export` in its folder.

    `measures` are the columns of the tables, and `panels` the measures that the curves show.
    `places` keep only some `models`, `corpora`, `words`, `parsers`, `rearings` or `references`.
    Each takes a name or a list of them.

    `share` leaves out all text of the corpus and the babble, and adds every number and setting.
    Its default folder is `share`.
    """
    run = run if isinstance(run, Run) else Run(run)
    wanted, selection = _formats(formats), Selection.read(run, measures, panels, places)
    if share:
        selection = selection.for_sharing(run)
    folder = Path(out or run.folder / ("share" if share else "export"))
    _refuse_to_mix(folder, share)
    source = _source(run, selection)
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if selection != Selection():
            run = SelectedRun(run, selection)
            run.overview = draw_overview(run, selection.panels, scratch)
        document = Document(run, Extent.WHOLE, quotes_text=not share)
        items = list(document.items())
        if drawn := wanted.intersection(FIGURE_FORMATS):
            items += single_panels(document, selection.panels, drawn, scratch)
        files = dict(_whole_files(document, wanted))
        for item in items:
            if isinstance(item, Sheet):
                files.update(_table_files(item, wanted))
            else:
                files.update(_figure_files(item, wanted))
    # What is to be shared must not keep what the user has since chosen to leave out.
    superseded = run.folder / "superseded" / "share" if share else folder / "superseded"
    return write_export(folder, files, source, superseded)


def _formats(given: Iterable[str]) -> set[str]:
    given = [given] if isinstance(given, str) else given
    names = [name.strip().lower() for each in given for name in each.split(",")]
    wanted = {_ALIASES.get(name, name) for name in names} or set(FORMATS)
    if unknown := sorted(wanted - set(FORMATS)):
        raise HarnessError(f"There is no format {unknown[0]!r}. Choose from {', '.join(FORMATS)}.")
    return wanted | {_FIGURES_OF[each] for each in wanted if each in _FIGURES_OF}


def _refuse_to_mix(folder: Path, share: bool) -> None:
    if share and any(folder.glob("*")) and not (folder / _SETTINGS).exists():
        raise HarnessError(f"{folder} holds other files, which may quote text. Give an empty one.")
    if not share and (folder / _SETTINGS).exists() and is_our_output(folder):
        raise HarnessError(f"{folder} is an export for sharing. Give --out another folder.")


def _source(run: Run, selection: Selection) -> str:
    """A digest of all that an export is made from."""
    records = [*run.runs, *(each.entry for each in run.stored(*Area))]
    return digest([[*map(as_json, records)], selection, library_version("langacq-harness")])


def _table_files(sheet: Sheet, wanted: set[str]) -> _Files:
    if not sheet.rows:
        return
    if "csv" in wanted:
        yield f"tables/{sheet.name}.csv", sheet_as_csv(sheet)
    if "markdown" in wanted:
        yield f"tables/{sheet.name}.md", as_markdown(sheet)
    if "latex" in wanted:
        yield f"tables/{sheet.name}.tex", table_as_latex(sheet)


def _figure_files(picture: Picture, wanted: set[str]) -> _Files:
    for format in sorted(wanted.intersection(FIGURE_FORMATS)):
        yield f"figures/{picture.name}.{format}", picture.file(format).read_bytes()
    if "latex" in wanted:
        yield f"figures/{picture.name}.tex", figure_as_latex(picture)


def _whole_files(document: Document, wanted: set[str]) -> _Files:
    if not document.quotes_text:  # first, since it tells what kind of folder this is
        yield _SETTINGS, shared_settings(document)
        yield "results.csv", shared_results(document)
    if "markdown" in wanted:
        yield "report.md", manuscript.report_as_markdown(document)
        yield "methods.md", manuscript.methods_as_markdown(document)
    if "latex" in wanted:
        yield "report.tex", manuscript.report_as_latex(document)
        yield "methods.tex", manuscript.methods_as_latex(document)
    if "html" in wanted:
        yield "report.html", render_page(Document(document.run, Extent.PAGE, document.quotes_text))
