"""Delimited text, a block at a time.

pandas parses the blocks whose every line has the right number of cells. It would pad a short row
without a word, so any other block goes through the csv module, which knows each row's line.
"""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd

from clfbench.data import cells
from clfbench.data.readers.layout import SAMPLE_ROWS, Layout, Row, find_decimal, find_layout
from clfbench.data.readers.separator import find_separator, split_rows
from clfbench.data.readers.stream import DataFile
from clfbench.data.table import Column, Request, Table, text_column
from clfbench.errors import InputError

BLOCK_CHARACTERS = 2**22
_SAMPLE_CHARACTERS = 2**18
_QUOTED = re.compile(r'"[^"\n]*"')
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_MISSING = sorted({form(m) for m in cells.MISSING_NUMBER for form in (str, str.upper)} | {"NaN"})


def read_delimited(file: DataFile, request: Request) -> Iterator[Table]:
    given, place = request.dialect, f"{file.name}, line"
    blocks = file.blocks(given.encoding or "utf-8", BLOCK_CHARACTERS)
    start = next(blocks, "")
    separator = given.separator
    if hint := _EXCEL_HINT.match(start):
        start, separator = start[hint.end() - 1 :], separator or hint[1]
    sample = _sample(start)
    separator = separator or find_separator(sample, file.name, len(request.needed) == 1)
    rows = list(islice(split_rows(sample, separator), SAMPLE_ROWS))
    if not rows:
        raise InputError(f"{file.name}: is empty.")
    try:
        layout = find_layout(rows, request, place)
    except InputError:
        if len(sample) > start.count("\n"):  # an open quote is the likelier cause, if there is one
            list(split_rows(sample, separator, 1, place))
        raise

    decimal, notes = given.decimal, layout.notes
    text = request.text_columns(list(layout.names.values()))
    if decimal is None:
        numeric = [at for at, name in layout.names.items() if name not in text]
        usual = {",": ".", ";": ","}.get(separator)
        mark, doubts = find_decimal(layout.body, numeric, usual, place)
        decimal, notes = "," if mark == "," else ".", notes + doubts
    header = layout.header.line if layout.header else False
    dialect = given.model_copy(
        update={"separator": separator, "decimal": decimal, "header": header}
    )
    parser = _Parser(layout, separator, decimal, text, place)

    line = layout.first_line
    for block in _whole_records(chain([start.split("\n", line - 1)[-1]], blocks), separator):
        lines = block.removesuffix("\n").split("\n")
        columns, numbers = parser.parse(block, lines, line)
        if len(numbers):
            yield Table(file.name, columns, numbers, dialect, ((0, place),), notes)
        line += len(lines)


def _sample(text: str) -> list[str]:
    """The first lines: enough to judge from, however long they are."""
    lines = text.split("\n", 2 * SAMPLE_ROWS)[: 2 * SAMPLE_ROWS]
    lengths = np.cumsum([len(line) for line in lines])
    enough = max(12, int(np.searchsorted(lengths, _SAMPLE_CHARACTERS)))
    return lines[:enough]


def _whole_records(blocks: Iterator[str], separator: str) -> Iterator[str]:
    """Join a block to the next where it ends inside a quoted cell."""
    gap = r"[ \t]" if separator == " " else re.escape(separator)
    opening = re.compile(rf'"(?:(?<=^")|(?<={gap}")|(?<={gap} "))(?:[^"]++|"")*+("?)', re.MULTILINE)
    for block in blocks:
        # Twice at most: a cell that is still open by then is a fault, which the parser reports.
        for _ in range(2):
            if '"' not in block or all(opening.findall(block)):
                break
            block += next(blocks, "")
        yield block


class _Parser:
    def __init__(
        self, layout: Layout, separator: str, decimal: str, text: set[str], place: str
    ) -> None:
        self.layout, self.separator, self.decimal, self.place = layout, separator, decimal, place
        self.text = {
            at
            for at, name in layout.names.items()
            if name in text or any(self._is_word(row, at) for row in layout.body[:20])
        }
        self.unused = [at for at in range(layout.beside) if at not in layout.names]

    @staticmethod
    def _is_word(row: Row, at: int) -> bool:
        cell = row.cells[at] if at < len(row.cells) else ""
        return not (cells.is_number(cell) or cells.is_missing_number(cell))

    def parse(
        self, block: str, lines: list[str], line: int
    ) -> tuple[dict[str, Column], np.ndarray]:
        numbers = self._regular_lines(block, lines)
        if numbers is not None and len(numbers):
            columns = self._parse_quickly(block, len(numbers))
            if columns is not None:
                return columns, numbers + line
        rows = list(split_rows(lines, self.separator, line, self.place))
        for row in rows:
            self._check(row)
        columns = {
            name: text_column(row.cells[at] for row in rows)
            for at, name in self.layout.names.items()
        }
        return columns, np.array([row.line for row in rows], dtype=np.int64)

    def _regular_lines(self, block: str, lines: list[str]) -> np.ndarray | None:
        """The places of the lines that are not blank, if each is one row of the right width."""
        if '"' in block:
            bare = _QUOTED.sub("q", block)
            if '"' in bare:
                return None
            lines = bare.removesuffix("\n").split("\n")
        if self.separator == " ":
            widths = np.array([len(line.split()) for line in lines])
        else:
            widths = np.array([line.count(self.separator) for line in lines]) + 1
        regular = widths == self.layout.width
        if self.layout.width == 1 or any(lines[at].strip() for at in np.flatnonzero(~regular)):
            return None
        return np.flatnonzero(regular)

    def _parse_quickly(self, block: str, rows: int) -> dict[str, Column] | None:
        """None if the block needs a closer look."""
        places = range(self.layout.width)
        try:
            frame = pd.read_csv(
                io.BytesIO(block.encode()),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                decimal=self.decimal,
                dtype=dict.fromkeys(self.text, object),
                keep_default_na=False,
                na_values={at: [""] if at in self.text else _MISSING for at in places},
                skipinitialspace=True,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None
        if frame.shape != (rows, len(places)) or frame[self.unused].notna().any(axis=None):
            return None
        columns: dict[str, Column] = {}
        blank = np.ones(rows, dtype=bool)
        for at, name in self.layout.names.items():
            column = frame[at]
            if column.dtype.kind in "fiu":
                columns[name] = column.to_numpy(np.float64)
            elif at in self.text:
                columns[name] = text_column(column.to_numpy())
            else:  # a word further down: read the column again as it is written
                self.text |= {at for at in places if frame[at].dtype.kind not in "fiu"}
                return self._parse_quickly(block, rows)
            if blank.any():
                blank &= column.isna().to_numpy()
        return None if blank.any() else columns

    def _check(self, row: Row) -> None:
        width, last = self.layout.width, max(self.layout.names)
        if not last < len(row.cells) <= width:
            remedy = "Add the missing cells" if len(row.cells) < width else "Remove the extra cells"
            raise InputError(
                f"{self.place} {row.line}: has {len(row.cells)} cell{'s' * (len(row.cells) > 1)}, "
                f"where the other rows have {width}: {cells.quoted(self.separator.join(row.cells))}"
                f". {remedy}, quote any cell that holds the separator, or delete the line."
            )
        for at in self.unused:
            if at < len(row.cells) and row.cells[at]:
                raise InputError(
                    f"{self.place} {row.line}: has {cells.quoted(row.cells[at])} in cell {at + 1}, "
                    "which is empty in the rows above. Remove it, or name that column in a header."
                )
