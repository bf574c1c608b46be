"""Splitting delimited text into rows of cells with pandas, and finding its separator and quotes.

pandas pads a short row without a word, and does not say which lines a row came from. So each line
gets one more cell, `END`, before it is parsed. Where that cell lands shows where the row ended.
"""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from clfbench.config.dialect import SEPARATORS
from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import fold, is_missing_number, is_number, meaning
from clfbench.data.readers.raw_table import Request
from clfbench.errors import InputError

_SEPARATOR_NAMES = {character: name for name, character in SEPARATORS.items()}
_ROWS_JUDGED = 200
END = "\ufdd0"  # which Unicode keeps free for such use


@dataclass(frozen=True)
class TextRow:
    line: int
    cells: list[str]  # stripped; a blank line has none, unlike a row such as ,, or ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def reach(self) -> int:
        """Count the cells up to the last that is not empty."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1]), 0)


def cells_at(rows: Iterable[TextRow], at: int) -> list[str]:
    """Return one column, without the rows that are too short to have it."""
    return [row.cells[at] for row in rows if at < len(row.cells)]


def unwrapped(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell


class ShapeError(InputError):
    """Rows have the wrong number of cells, as they would with the wrong separator."""


class QuotingError(InputError):
    """The row at `line` has a quoted cell that does not close, in the text that was given."""

    def __init__(self, place: str, line: int, quote: str) -> None:
        super().__init__(
            f"{place} {line}: a quoted cell is not closed where it should be. If quotation marks "
            "are ordinary text in this file, set `quotes: false`. If not, close it, and write a "
            f"quote inside it as {quote}{quote}."
        )
        self.line = line


@dataclass(frozen=True)
class Syntax:
    separator: str
    quote: str | None = '"'  # None if quotation marks are ordinary text
    unwraps: bool = False  # beside double quotes, many cells have single ones, which are removed

    @classmethod
    def of(cls, lines: list[str], separator: str, quotes: bool | None) -> "Syntax":
        """Choose the quote: single if no cell opens a double one, and every single one closes."""
        if quotes is False:
            return cls(separator, None)
        text = "\n".join(lines)
        if "'" not in text:
            return cls(separator)
        single = cls(separator, "'")
        rest, closed = single._quoted_cell(r"\n").subn("", text)
        start = single._cell_start
        if closed and not re.search(rf"(?m){start}['\"]", rest):
            return cls(separator, "'")
        cells = [cell for row in cls(separator).split(lines[:40]) for cell in row.cells]
        wrapped = sum(cell != unwrapped(cell) for cell in cells)
        return cls(separator, unwraps=wrapped > len(lines[:40]) / 2)

    @property
    def mark(self) -> str:
        """What is added to each line. With single quotes, a space takes any last backslash."""
        return (" " if self.quote == "'" else "") + self.separator + END

    @property
    def _separators(self) -> str:
        return r" \t" if self.separator == " " else re.escape(self.separator)

    @property
    def _cell_start(self) -> str:
        return rf"(?<![^{self._separators}\n]) *"

    def _quoted_cell(self, without: str = "") -> re.Pattern[str]:
        """Match a cell that is quoted from its start to its end, `without` these characters."""
        q, escape = self.quote, r"\\" if self.quote == "'" else ""
        inside = rf"[^{q}{escape}{without}]|{q}{q}" + (r"|\\." if escape else "")
        end = rf"(?= *(?:[{self._separators}]|$))"
        return re.compile(rf"{self._cell_start}{q}(?:{inside})*+{q}{end}", re.MULTILINE)

    def parse(self, content: bytes, **options: Any) -> pd.DataFrame:
        """Call pandas, the only parser of delimited text."""
        return pd.read_csv(
            io.BytesIO(content),
            quotechar=self.quote or '"',
            quoting=0 if self.quote else 3,  # where needed, or never
            # Weka, MySQL and Python, which write single quotes, escape an inner one.
            escapechar="\\" if self.quote == "'" else None,
            skipinitialspace=True,
            keep_default_na=False,
            index_col=False,
            low_memory=False,
            **options,
        )

    def split(
        self, lines: list[str], place: str = "", numbers: Sequence[int] = (), *, empty: bool = False
    ) -> Iterator[TextRow]:
        """Yield rows of any lengths, and `empty` ones if asked. With a `place`, refuse a bad quote.

        `numbers` are those of the lines, if they do not count from 1. pandas is told that the
        separator ends a line, so that it returns all the cells in one column.
        """
        numbers = numbers or range(1, len(lines) + 1)
        separator, line_end = self.separator, self.mark + self.separator
        text = "".join(line + line_end for line in lines)
        # The last cell closes a quote that is still open, and is plain text if none is.
        text = (text.replace("\t", " ") if separator == " " else text) + f".{self.quote or ''}"
        cells = self.parse(
            text.encode(),
            sep="\r",  # which the text never has
            lineterminator=separator,
            names=["cell"],
            dtype=object,
            skip_blank_lines=separator == " ",
        )["cell"].tolist()
        start = at = 0
        while at < len(lines):
            try:
                end = cells.index(END, start)
            except ValueError:
                end = len(cells)
            row = [cell.replace(line_end, "\n") for cell in cells[start:end]]
            breaks = "".join(row).count("\n")
            if place and self._is_misquoted("\n".join(lines[at : at + breaks + 1])):
                raise QuotingError(place, numbers[at], self.quote or "")
            row = [*map(unwrapped if self.unwraps else str.strip, row)]
            if empty or any(row):
                yield TextRow(numbers[at], row if len(row) > 1 or lines[at].strip() else [])
            start, at = end + 1, at + breaks + 1

    def _is_misquoted(self, row: str) -> bool:
        """Return whether a cell opens a quote, and does not close it at its end."""
        if not self.quote or self.quote not in row:
            return False
        return bool(re.search(self._cell_start + self.quote, self._quoted_cell().sub("", row)))


@dataclass(frozen=True)
class _Fit:
    """How well one separator explains a sample."""

    separator: str
    regular: float  # the share of rows that have the usual number of cells
    numeric: float  # the share of cells that are numbers
    leftovers: bool  # whether most rows still have a word with a comma or the like in it
    cuts_first_row: bool


def _fit(lines: list[str], separator: str, quotes: bool | None) -> _Fit | None:
    syntax = Syntax.of(lines, separator, quotes)
    rows = [row.cells for row in islice(syntax.split(lines), _ROWS_JUDGED)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths or widths.total() < len(rows) / 2:
        return None
    width, count = widths.most_common(1)[0]
    usual = [[cell for cell in cells[:50] if cell] for cells in rows if len(cells) == width][-30:]
    words = [[cell for cell in cells if not is_number(cell)] for cells in usual]
    numeric = 1 - sum(map(len, words)) / max(1, sum(map(len, usual)))
    marked = sum(any(mark in word for word in row for mark in ",;|\t") for row in words)
    leftovers = marked > len(usual) / 2
    return _Fit(separator, count / len(rows), round(numeric, 1), leftovers, len(rows[0]) > 1)


def _commas_are_inside_cells(lines: list[str], file: str, request: Request) -> bool:
    """Return whether a file that needs only one column has only one, although it has commas."""
    cells = [text for line in lines if (text := line.strip())]
    cut = [cell for cell in cells if "," in cell and not cell.startswith('"')]
    if not cut:
        return False
    if fold(request.needed[0]) in {fold(cell.strip('"')) for cell in cells[:_ROWS_JUDGED]}:
        return True
    body = cells if "," in cells[0] else cells[1:]
    if not request.numbers or not all(is_number(c) or is_missing_number(c) for c in body):
        return False
    if len(cut) < len(body) or (request.dialect.decimal or request.training.decimal) == ",":
        return True
    if len(request.expected) > 2 and all(cell.count(",") == 1 for cell in cut):
        return True
    # 5,1 may also be a feature and a label.
    classes = set(map(meaning, request.classes))
    at = 0 if request.expected[0] == request.label else -1
    if not classes or all(meaning(cell.split(",")[at]) in classes for cell in cut):
        return False
    raise InputError(
        f"{file}: {quoted(cut[0])} could be one number or several cells. Add a header, or set "
        '`decimal: ","` for the first, or `separator: comma` for the second.'
    )


def find_separator(lines: list[str], file: str, request: Request) -> str:
    may_be_one_column = len(request.needed) == 1
    if may_be_one_column and _commas_are_inside_cells(lines, file, request):
        return "\t"
    fits = {mark: fit for mark in "\t;|, " if (fit := _fit(lines, mark, request.dialect.quotes))}
    if may_be_one_column:
        fits.pop(" ", None)
    # Cutting 0,5;a at its comma gives as many numbers, but leaves the header in one piece.
    for whole in [fit for fit in fits.values() if fit.regular == 1]:
        fits = {
            mark: fit
            for mark, fit in fits.items()
            if fit.cuts_first_row or (whole.leftovers and fit.numeric >= whole.numeric)
        }
    spaces = fits.pop(" ", None)
    if not fits:
        return " " if spaces else ","
    most_regular = max(fit.regular for fit in fits.values())
    best, *others = sorted(
        (fit for fit in fits.values() if fit.regular >= 0.75 * most_regular),
        key=lambda fit: (fit.numeric, fit.regular, fit.separator == "\t"),
        reverse=True,
    )
    # Spaces also occur inside cells, so they must explain the file better than anything else.
    if spaces and not spaces.leftovers and spaces.numeric >= best.numeric:
        better = spaces.regular > best.regular
        if better or (best.separator == "," and spaces.regular == best.regular and best.leftovers):
            return " "
        if best.separator == "," and spaces.numeric > best.numeric:
            return " "
    for other in others:
        is_as_good = (other.numeric, other.regular) == (best.numeric, best.regular)
        if is_as_good and best.separator != "\t":
            first, second = (_SEPARATOR_NAMES[fit.separator] for fit in (best, other))
            raise InputError(
                f"{file}, line 1: its cells could be separated by {first}s or by {second}s. "
                f"Set `separator: {first}` or `separator: {second}`."
            )
    return best.separator


def separated(separator: str) -> str:
    return f"{_SEPARATOR_NAMES.get(separator, quoted(separator))}-separated"
