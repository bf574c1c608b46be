"""Reading delimited text: its layout from the first rows, then the rest a block at a time."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pandas as pd

from clfbench.data.quoting import quoted
from clfbench.data.readers import limits
from clfbench.data.readers.cell_text import is_missing_number, is_number
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.layout import SAMPLE_ROWS, Layout, find_layout
from clfbench.data.readers.raw_table import (
    Column,
    FileTable,
    Request,
    doubt,
    recode,
    text_column,
    with_empty_rows,
)
from clfbench.data.readers.rows import (
    END,
    QuotingError,
    ShapeError,
    Syntax,
    TextRow,
    cells_at,
    find_separator,
    separated,
    unwrapped,
)
from clfbench.errors import InputError

_COMMON_MISSING = ["", "?", "NA", "NaN", "nan"]  # with any other, the column is read as text first
BLOCK_CHARACTERS = 2**23
_LARGEST_BLOCK = 2**26
_SAMPLE_CHARACTERS = 2**16
_FEWEST_SAMPLE_LINES = 40
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')


def read(
    file: DataFile, request: Request, clean: Callable[[str], str] = str
) -> Iterator[FileTable]:
    """Yield the table in blocks.

    `clean` takes out of whole lines what is no part of the table, and keeps their ends.
    """
    given = request.dialect
    size = BLOCK_CHARACTERS // 8 if request.streamed else BLOCK_CHARACTERS
    blocks = map(clean, file.blocks(given.encoding or "utf-8", size))
    start = next(blocks, "")
    separator = given.separator
    if hint := _EXCEL_HINT.match(start):
        start, separator = start[hint.end() - 1 :], separator or hint[1]
    sample = _sample(start, max(given.header_lines, default=1))
    table_lines = sample[min(given.header_lines, default=1) - 1 :]
    found = separator or find_separator(table_lines, file.name, request)
    syntax = Syntax.of(table_lines, found, given.quotes)
    try:
        layout = _layout(file.name, start, sample, syntax, request)
        if not request.streamed:
            _check_cells(file, found, len(layout.names))
        layout = layout.with_marks(layout.body, found, request)
        parser = _BlockParser(file.name, layout, syntax, request.empty_rows)
        rest = chain([start.split("\n", layout.first_line - 1)[-1]], blocks)
        # A wide table's blocks are merged, since each column costs some work in every block.
        at_once = 1 + min(_LARGEST_BLOCK, 2**20 * (layout.width // 256)) // size
        yield from parser.tables(sample[: layout.first_line - 1], rest, at_once)
    except ShapeError as error:
        if separator:
            raise
        guess = f"It was read as {separated(found)}. If that is wrong, set `separator`."
        raise InputError(f"{error} {guess}") from error


def _check_cells(file: DataFile, separator: str, width: int) -> None:
    """Refuse too many cells before any is parsed."""
    cells = file.line_count * width
    if cells > limits.CELLS:  # blank lines, and the lines within a quoted cell, are no rows
        cells = min(cells, file.line_count + file.count(separator, limits.CELLS))
    limits.check_count(file.name, cells, limits.CELLS, "cells or more")


def _layout(file: str, start: str, sample: list[str], syntax: Syntax, request: Request) -> Layout:
    skipped = max(request.dialect.header_lines, default=0)
    rows = list(islice(syntax.split(sample), SAMPLE_ROWS + skipped))
    if not rows:
        raise InputError(f"{file}: is empty.")
    try:
        return find_layout(rows, request, f"{file}, line")
    except InputError:
        # An open quote is the likelier cause, if there is one.
        list(islice(syntax.split(start.split("\n"), f"{file}, line"), len(rows)))
        raise


class _BlockParser:
    """Parses blocks of lines whose layout is known, and refuses a faulty row."""

    def __init__(self, file: str, layout: Layout, syntax: Syntax, empty_rows: bool) -> None:
        self.file, self.layout, self.syntax, self.empty_rows = file, layout, syntax, empty_rows
        self.place, self.separator, self.mark = layout.place, syntax.separator, syntax.mark
        self.line = layout.first_line  # at which the next block starts
        self.empty: list[int] = []  # the lines of rows of empty cells that no data has followed yet
        # The places that are read as they are written. pandas reads the others as numbers.
        self.verbatim = {
            at
            for at in range(layout.width + 1)
            if at not in layout.names
            or layout.names[at] in layout.text
            or syntax.unwraps
            or _has_word(layout.body[:5], at)
        }
        edge = rf"[^{re.escape(self.separator)}\s\"']"
        self.padded = re.compile(rf"0(?<!{edge}0)[0-9]+(?!{edge})".encode())

    def tables(self, head: list[str], blocks: Iterator[str], at_once: int) -> Iterator[FileTable]:
        """Parse the `blocks`, which start at the first row of data, below the lines of `head`."""
        above = list(self.syntax.split(head, empty=True))
        top = max([self.layout.header_end, *(row.line for row in above if row.filled)])
        self.empty = [row.line for row in above if row.line > top and row.cells]
        left = ""  # from a row whose quoted cell runs past the end of its block
        while block := left + (more := "".join(islice(blocks, at_once))):
            try:
                table, left = self._parse(block), ""
            except QuotingError as error:
                left = block.split("\n", error.line - self.line)[-1]
                if not more or len(left) > BLOCK_CHARACTERS / 2:
                    raise
                if left == block:
                    continue
                table = self._parse(block.removesuffix(left))
            if len(table.lines):
                count = bisect(self.empty, table.lines[-1])
                yield with_empty_rows(table, self.empty[:count]) if self.empty_rows else table
                del self.empty[:count]

    def _parse(self, block: str) -> FileTable:
        """Parse the next lines, and leave out the rows that hold no data."""
        block = block if block.endswith("\n") else block + "\n"
        # The header gives pandas the width, whatever the first row's is.
        header = self.separator.join("x" * (self.layout.width + 1))
        content, mark = block.encode(), self.mark.encode()
        marked = f"{header}\n".encode() + content.replace(b"\n", mark + b"\n")
        places = np.arange(count := content.count(b"\n"))
        if b"\n" + mark in marked:
            marked = marked.replace(b"\n" + mark, b"\n")  # pandas skips a line that stays blank
            places = np.flatnonzero([*map(bool, block.split("\n"))])
        try:
            found = self._columns(marked, self.verbatim)
        except pd.errors.ParserError:  # a quote is still open, and this says where
            numbers = range(self.line, self.line + count + 1)
            list(self.syntax.split(block.split("\n"), self.place, numbers))
            raise
        spans = np.ones(len(found[0]), np.int64)  # each row's lines that are not blank
        if len(spans) < len(places):
            for at, column in enumerate(found):
                if isinstance(column, pd.Categorical):
                    breaks = [text.count(self.mark) for text in column.categories.tolist()]
                    spans += np.array([*breaks, 0])[column.codes]
                    if any(breaks):
                        found[at] = recode(column, lambda text: text.replace(self.mark, ""))
            places = places[spans.cumsum() - spans]
        unusual = ~self._is_usual(found) | (spans > 1)
        kept = ~np.isin(places, self._check_rows(block, places, unusual))
        columns = {name: found[at] for at, name in self.layout.names.items()}
        if not kept.all():
            columns = {name: column[kept] for name, column in columns.items()}
        table = self.layout.table(self.file, columns, self.line + places[kept])
        self.line += count
        if self.empty_rows and self.layout.width == 1 and "\n\n" in block.rstrip("\n"):
            blank = f'{self.file}: an empty line is no row. Write "" or ? for a missing cell.'
            return replace(table, notes=(*table.notes, doubt(blank)))
        return table

    def _columns(self, marked: bytes, verbatim: set[int]) -> list[Column]:
        """Return a column for each place, and one more for the `END` of a row of full length."""
        places = range(self.layout.width + 1)
        missing = {at: [""] if at in verbatim else _COMMON_MISSING for at in places}
        missing |= {at: [*missing[at], END] for at in range(self.layout.reach)}  # in a short row
        frame = self.syntax.parse(
            marked,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=0,
            names=places,
            usecols=places,
            decimal=self.layout.dialect.decimal or ".",
            dtype=dict.fromkeys(verbatim, object),
            na_values=missing,
        )
        kinds = {at: kind.kind for at, kind in enumerate(frame.dtypes) if at not in verbatim}
        again = {at for at, kind in kinds.items() if kind not in "fiu"}
        whole = {at for at in kinds.keys() - again if _is_whole(frame[at].to_numpy())}
        if whole and self.padded.search(marked):  # as a number, 00501 would lose its zeros
            again |= whole
        if again:
            return self._columns(marked, verbatim | again)
        return [
            self._texts(column) if at in verbatim else column.to_numpy(np.float64)
            for at, column in frame.items()
        ]

    def _texts(self, cells: pd.Series) -> pd.Categorical:
        column = text_column(cells.to_numpy())
        return recode(column, unwrapped) if self.syntax.unwraps else column

    def _is_usual(self, found: list[Column]) -> np.ndarray:
        """Mark the rows that end where they should, with cells in the columns in use alone."""
        usual = np.any([column == END for column in found[self.layout.reach :]], axis=0)
        usual &= np.any([pd.notna(found[at]) for at in self.layout.names], axis=0)
        for at in self.layout.unused:
            usual &= pd.isna(found[at]) | (found[at] == END)
        return usual

    def _check_rows(self, block: str, places: np.ndarray, wanted: np.ndarray) -> list[int]:
        """Check the `wanted` rows cell by cell, and return the places of those with no data."""
        if not wanted.any():
            return []
        lines = block.split("\n")
        ends = np.append(places[1:], len(lines))
        own = [at for row in np.flatnonzero(wanted) for at in range(places[row], ends[row])]
        texts, numbers = [lines[at] for at in own], [self.line + at for at in own]
        left_out = []
        for row in self.syntax.split(texts, self.place, numbers, empty=True):
            if any(row.cells):
                self._check_quotes(row, lines, row.line - self.line)
                self._check(row)
            if not any(row.cells[: self.layout.beside]):
                left_out.append(row)
        self.empty += [row.line for row in left_out if row.cells]
        return [row.line - self.line for row in left_out]

    def _check_quotes(self, row: TextRow, lines: list[str], at: int) -> None:
        """Refuse two stray quotes that make one cell of all the rows between them."""
        # Tab-separated text is often written with no thought of quotes.
        is_in_doubt = self.layout.dialect.quotes is None and self.separator == "\t"
        if not is_in_doubt or not (breaks := "".join(row.cells).count("\n")):
            return
        joined = [line for line in lines[at : at + breaks + 1] if line.strip()]
        if all(line.count("\t") == self.layout.width - 1 > 0 for line in joined):
            raise InputError(
                f"{self.place} {row.line}: a quoted cell runs on to line {row.line + breaks}, over "
                "lines that look like rows. If quotation marks are ordinary text in this file, set "
                "`quotes: false`. If it is one cell, set `quotes: true`."
            )

    def _check(self, row: TextRow) -> None:
        width, count = self.layout.width, len(row.cells)
        if not self.layout.reach <= count <= width:
            remedy = "Add the missing cells"
            if count > width:
                remedy = "Quote any cell that holds the separator, remove the extra cells"
            raise ShapeError(
                f"{self.place} {row.line}: has {count} cell{'s' if count > 1 else ''}, where "
                f"the other rows have {width}: {quoted(self.separator.join(row.cells))}. "
                f"{remedy}, or delete the line."
            )
        for at in self.layout.unused:
            self.layout.check_unused(row.line, at, row.cells[at] if at < count else "")


def _sample(text: str, skipped: int) -> list[str]:
    """Return the first lines: enough to judge from, however long they are."""
    count = skipped + max(_FEWEST_SAMPLE_LINES, text.count("\n", 0, _SAMPLE_CHARACTERS) + 1)
    return text.split("\n", count)[:count]


def _is_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or not (np.floor(numbers) < numbers).any()


def _has_word(rows: list[TextRow], at: int) -> bool:
    return not all(is_number(cell) or is_missing_number(cell) for cell in cells_at(rows, at))
