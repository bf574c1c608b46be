"""Reading Excel and OpenDocument workbooks through python-calamine."""

import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np

from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import number_text
from clfbench.data.readers.data_file import DataFile, is_workbook
from clfbench.data.readers.layout import SAMPLE_ROWS, find_layout
from clfbench.data.readers.raw_table import (
    Column,
    ColumnIndex,
    FileTable,
    Request,
    doubt,
    text_column,
    with_empty_rows,
)
from clfbench.data.readers.rows import TextRow
from clfbench.errors import InputError
from clfbench.notes import Note

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of a zip, and of xls
_BLOCK_BYTES = 2**22
_XLSX_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^>/]*>')
_XLSX_ROW = re.compile(rb'(?s).*<c r="[A-Z]+(\d{1,9})"[^>/]*>')  # the last
_XLSX_SHARED = re.compile(rb't="s"[^<]*<v>(\d{1,9})<')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')

Grid = list[tuple[int, list[Any]]]  # the rows that are not empty, each with its number


def read(file: DataFile, request: Request) -> Iterator[FileTable]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = io.BytesIO(file.content())
    is_ods = False
    if zipfile.is_zipfile(content):  # an xls sheet cannot be too large
        _check_size(content, file.name)
        is_ods = "content.xml" in zipfile.ZipFile(content).namelist()
    content.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(content)
        index = ColumnIndex(book.sheet_names)
        names = [index.find(name, "sheet", file.name, "sheet") for name in request.dialect.sheet]
        names = names or [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        grids, merged = {}, {}
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            grids[name], merged[name] = _grid(sheet), sheet.merged_cell_ranges or []
    except CalamineError as error:
        raise InputError(
            f"{file.name}: cannot be read as a workbook ({error}). Save it again as xlsx or CSV, "
            "with no password."
        ) from error
    grids = grids if request.dialect.sheet else _only_table(grids, file)
    request = replace(request, dialect=request.dialect.model_copy(update={"sheet": tuple(grids)}))
    for name, grid in grids.items():
        table = _table(file, name, grid, request)
        yield replace(table, notes=(*table.notes, *_merged_notes(table, merged[name])))


def _grid(sheet: Any) -> Grid:
    rows = enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1)
    return [(at, row) for at, row in rows if any(_text(cell).strip() for cell in row)]


def _only_table(grids: dict[str, Grid], file: DataFile) -> dict[str, Grid]:
    """Pass over the sheets that are empty, or hold a few lines of notes beside a real table."""
    filled = {name: grid for name, grid in grids.items() if grid}
    tables = {
        name: grid
        for name, grid in filled.items()
        if sum(len(row) - row.count("") > 1 for _, row in grid[:SAMPLE_ROWS]) > 2
    } or filled
    if len(tables) > 1:
        raise InputError(
            f"{file.name}: several sheets hold a table: {', '.join(map(quoted, tables))}. "
            "Name one with `sheet`, or list several to join them."
        )
    return tables


def _merged_notes(table: FileTable, ranges: list[Any]) -> list[Note]:
    """Point out merged cells below any title. A range is its first and last (row, column)."""
    top = max(table.dialect.header_lines, default=table.lines[0])
    rows = [first[0] + 1 for first, last in ranges if top <= last[0] + 1]
    if not rows:
        return []
    return [
        doubt(
            f"{table.places[0][1]} {min(rows)}: has merged cells (ranges in the table: "
            f"{len(rows):,}). Only the first cell of a range holds its value, and the others are "
            "missing. If the value is meant for all of them, unmerge the cells and fill them in."
        )
    ]


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return number_text(cell, decimal)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _table(file: DataFile, sheet: str, grid: Grid, request: Request) -> FileTable:
    place = f"{file.name}, sheet {quoted(sheet)}, row"
    if not grid:
        raise InputError(f"{file.name}: sheet {quoted(sheet)} is empty.")
    sample = [TextRow(at, [_text(cell).strip() for cell in row]) for at, row in grid[:SAMPLE_ROWS]]
    layout = find_layout(sample, request, place)
    body = [(at, row) for at, row in grid if at >= layout.first_line]
    if layout.beside < layout.width:
        body = [(at, row) for at, row in body if any(c != "" for c in row[: layout.beside])]
    for unused in layout.unused:
        for at, row in body:
            layout.check_unused(at, unused, _text(row[unused]).strip())
    typed = [  # the decimal mark matters only for numbers that are stored as text
        TextRow(at, [cell.strip() if isinstance(cell, str) else "" for cell in row])
        for at, row in body[:SAMPLE_ROWS]
    ]
    layout = layout.with_marks(typed, None, request)
    numbers = set(request.number_places(layout.names, layout.text))
    columns: dict[str, Column] = {}
    for at, name in layout.names.items():
        values = [row[at] for _, row in body]
        if all(type(value) in (float, int) or value == "" for value in values):
            columns[name] = np.array([np.nan if v == "" else v for v in values], dtype=np.float64)
        else:
            mark = "." if name in layout.text and at not in numbers else layout.dialect.decimal
            columns[name] = text_column(_text(value, mark or ".") for value in values)
    lines = np.array([at for at, _ in body])
    table = layout.table(file.name, columns, lines)
    if not request.empty_rows:
        return table
    first = layout.header_end + 1 if layout.header_end else layout.first_line
    return with_empty_rows(table, np.setdiff1d(np.arange(first, lines[-1]), lines).tolist())


def _check_size(content: IO[bytes], file: str) -> None:
    """Refuse a workbook past the limits before calamine, which holds each sheet whole, opens it."""
    try:
        with zipfile.ZipFile(content) as archive:
            if not is_workbook(archive):
                raise InputError(f"{file}: is a zip file, but no workbook. Unpack it first.")
            limits.check_size(file, sum(part.file_size for part in archive.infolist()))
            cells, is_ods = 0, "content.xml" in archive.namelist()
            for rows, columns in _ods_sheets(archive) if is_ods else _xlsx_sheets(archive, file):
                if (cells := cells + rows * columns) > limits.WORKBOOK_CELLS:
                    raise InputError(
                        f"{file}: a sheet reaches row {rows:,} and column {columns:,}, which takes "
                        f"the workbook past the limit of {limits.WORKBOOK_CELLS:,} cells. Delete "
                        "any stray cells, or save it as CSV."
                    )
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{file}: is a damaged workbook ({error}). Save it again.") from error


def _blocks(archive: zipfile.ZipFile, name: str, end: bytes) -> Iterator[bytes]:
    """Yield a part's XML in pieces that stop after the tag `end`, so that no cell is cut."""
    with archive.open(name) as part:
        held: list[bytes] = []
        while block := part.read(_BLOCK_BYTES):
            before, found, after = block.rpartition(end)
            if found:
                yield b"".join([*held, before, found])
                held.clear()
            held.append(after)
        yield b"".join(held)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _xlsx_sheets(archive: zipfile.ZipFile, file: str) -> Iterator[tuple[int, int]]:
    """Yield each sheet's last filled row and column, since the range it declares may be wrong.

    Also refuse too much text: a shared one is stored once, and copied into every cell that uses it.
    """
    lengths = [
        len(text)
        for name in {"xl/sharedStrings.xml"} & set(archive.namelist())
        for block in _blocks(archive, name, b"</si>")
        for text in block.split(b"</si>")[:-1]
    ]
    characters = 0
    for name in archive.namelist():
        rows = columns = 0
        for block in _blocks(archive, name, b"</c>") if name.startswith("xl/worksheets/") else ():
            if last := _XLSX_ROW.match(block):
                rows = max(rows, int(last[1]))
                columns = max([columns, *map(_column_number, set(_XLSX_COLUMN.findall(block)))])
            for index, count in Counter(_XLSX_SHARED.findall(block)).items():
                characters += count * lengths[int(index)] if int(index) < len(lengths) else 0
            limits.check_size(file, characters)
        yield rows, columns


def _ods_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """Yield each sheet's last filled row and column. A cell may be repeated across and down."""
    rows = columns = row = column = 0
    for block in _blocks(archive, "content.xml", b">"):
        for tag, attributes in _ODS_TAG.findall(block):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                yield rows, columns
                rows = columns = row = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"office:value" in attributes:
                    rows, columns = row, max(columns, column)
    yield rows, columns
