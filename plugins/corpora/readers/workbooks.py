"""The sheets of an Excel or OpenDocument workbook."""

import io
import zipfile
from collections.abc import Iterator

import harness
from harness.helpers.files import check_unpacked

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheets(file: harness.File) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the rows of each sheet that is not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data = file.read_bytes()
    try:
        if data.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_unpacked(file, sum(part.file_size for part in parts), len(data))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                loaded = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                cells = loaded.to_python(skip_empty_area=False)
                yield sheet.name, [[_as_typed(cell) for cell in row] for row in cells]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise harness.HarnessError(
            f"{file}: not a workbook that can be opened ({error}). Save it again, with no password."
        ) from None


def _as_typed(cell: object) -> str:
    """Excel keeps every number with a fraction, even an ID."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
