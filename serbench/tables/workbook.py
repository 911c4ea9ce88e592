"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from serbench.errors import InputError, unknown
from serbench.tables.delimited import Line
from serbench.tables.records import as_text


def sheets(content: bytes, path: Path, wanted: str | None) -> Iterator[tuple[str, Iterator[Line]]]:
    """The one that is `wanted`, or all that are not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        if wanted is not None and wanted not in workbook.sheet_names:
            raise InputError(f"{path}: {unknown('sheet', wanted, workbook.sheet_names)}")
        for name in names if wanted is None else [wanted]:
            yield name, _lines(_sheet(workbook, name))
    except CalamineError as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it as CSV in UTF-8.") from None


def _sheet(workbook: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _lines(sheet: Any) -> Iterator[Line]:
    rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():  # one speaker's name beside all their rows
        for row in rows[top + 1 : bottom + 1] if top < len(rows) and left < len(rows[top]) else ():
            row[left] = rows[top][left]
    for number, cells in enumerate(rows, 1):
        yield Line(f"sheet {sheet.name}, row {number}", cells)
