"""Finding the table in a grid of cells: the title rows, the header and the columns in use."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from clfbench.config.dialect import Dialect
from clfbench.data.quoting import quoted
from clfbench.data.readers import limits, orange
from clfbench.data.readers.cell_text import fold, is_missing_number, is_number
from clfbench.data.readers.decimal_mark import find_decimal
from clfbench.data.readers.header import (
    COLUMNS_JUDGED,
    check_whole_header,
    continues_header,
    expected_header,
    joined,
    judge_first_row,
)
from clfbench.data.readers.raw_table import (
    LABEL_NAMES,
    TRANSPOSE,
    Column,
    Declared,
    FileTable,
    Request,
    column_names,
    detail,
    doubt,
)
from clfbench.data.readers.rows import ShapeError, TextRow, cells_at
from clfbench.errors import InputError
from clfbench.notes import Note

SAMPLE_ROWS = 1000
_MOST_TITLE_ROWS = 30
_PLACE_NAME = re.compile(r"column\d+")


@dataclass(frozen=True)
class Layout:
    place: str  # the words before a line number, for messages
    dialect: Dialect  # as given, with the header's lines and its own marks for a missing cell
    header_end: int  # the header's last line, or 0
    width: int  # the cells in a row, empty ones at its end included
    names: dict[int, str]  # of the columns in use, by place
    text: set[str]  # those whose cells must keep their spelling
    beside: int  # the place from which cells are remarks beside the table, or else `width`
    body: list[TextRow]  # the sample's data rows
    declared: Declared
    notes: tuple[Note, ...]

    @property
    def first_line(self) -> int:
        return self.body[0].line

    @cached_property
    def reach(self) -> int:
        """Count the cells that a row must have: up to the last column in use."""
        return max(self.names) + 1

    @cached_property
    def unused(self) -> list[int]:
        """The places of the table's empty columns."""
        return [at for at in range(self.beside) if at not in self.names]

    def check_unused(self, line: int, at: int, cell: str) -> None:
        if cell:
            raise InputError(
                f"{self.place} {line}: has {quoted(cell)} in cell {at + 1}, which is empty in the "
                "rows above. Remove it, or name that column in a header."
            )

    def with_marks(self, rows: list[TextRow], separator: str | None, request: Request) -> Self:
        """Add the separator, and the decimal mark that these rows show, unless one was given."""
        decimal, notes = self.dialect.decimal, self.notes
        if decimal is None:
            numeric = request.number_places(self.names, self.text)
            decimal, doubts = find_decimal(rows, numeric, separator, self.place, request.training)
            notes += doubts
        marks = {"separator": separator, "decimal": decimal}
        return replace(self, dialect=self.dialect.model_copy(update=marks), notes=notes)

    def table(self, file: str, columns: dict[str, Column], lines: np.ndarray) -> FileTable:
        places = ((0, self.place),)
        return FileTable(file, columns, lines, self.dialect, places, self.notes, self.declared)


def find_layout(rows: list[TextRow], request: Request, place: str) -> Layout:
    """Work out the layout from the first rows that are not empty."""
    given, lines, notes = request.dialect.header, request.dialect.header_lines, []
    if not lines and given is not False and (found := expected_header(rows, request)):
        given = lines = tuple(row.line for row in found)
    above = [row for row in rows if lines and row.line < lines[0]]
    rows = _from_header_on(rows, lines, request, place) if lines else rows
    width = _usual_width(rows)
    limits.check_count(f"{place} {rows[0].line}", width, limits.COLUMNS, "columns")
    _check_not_transposed([row for row in rows if len(row.cells) == width], request, place)
    titles = 0 if lines else _count_titles(rows, width, request)
    if given is not False:
        _check_below_short_header(rows, titles, width, request, place)
    if titles:
        above = rows[:titles]
        notes.append(
            detail(
                f"{place} {rows[0].line}: {quoted(' '.join(rows[0].filled))} is taken as a "
                f"title, and the table as starting {rows[titles].line - rows[0].line} below it."
            )
        )
    first, *rest = rows[titles:]
    where = f"{place} {first.line}"

    # A model from before Orange's prefixes were read has them in its names.
    is_plain = given is False or any("#" in name for name in {*request.expected} & {*first.cells})
    typed = None if is_plain else orange.find_orange_header(first, rest)
    has_row_names = not typed and given is not False and _has_row_names(first, rest, width)
    header: TextRow | None
    if typed:
        header, body = typed.names, [row for row in rest if row.line > typed.last_line]
        notes.append(detail(f"{where}: the header is read as Orange's, with types and flags."))
    elif has_row_names:
        header, body = replace(first, cells=["", *first.cells]), rest
        notes.append(
            detail(f"{where}: the header is one cell short, as R writes it above row names.")
        )
    elif _is_header(first, rest, width, request, where):
        header, body = first, rest
    else:
        header, body = None, [first, *rest]
    if header:
        _check_header(header, body, width, place)
        if has_row_names and continues_header(header, body[0], body[1:], request):
            raise _stray_line(header, body[0], place)
        # A list of one line is the user's word, and new rows are held to the training file's names.
        if not (typed or has_row_names or given == (header.line,) or request.needed):
            check_whole_header(above, header, body, request, place)
        width = max(width, len(header.cells))

    used = _used_columns(header, body, width, request)
    beside = _start_of_remarks(used, body, width)
    if beside < width:
        notes.append(doubt(f"{where}: remarks to the right of the table are left out."))
    used = [at for at in used if at < beside]
    names = _names(header, used, request, where)
    row_names = Declared(ignored=frozenset([names[0]] if has_row_names else []))
    declared = typed.declared(names, where) if typed else row_names
    asked = request.text_columns(list(names.values()), declared.label)
    keys = {
        "header": given if isinstance(given, tuple) else header.line if header else False,
        "missing": request.dialect.missing + (orange.MISSING if typed else ()),
    }
    return Layout(
        place=place,
        dialect=request.dialect.model_copy(update=keys),
        header_end=typed.last_line if typed else max((header.line, *lines)) if header else 0,
        width=width,
        names=names,
        text=asked | declared.categorical | declared.ignored,
        beside=beside,
        body=body,
        declared=declared,
        notes=tuple(notes),
    )


def _from_header_on(
    rows: list[TextRow], lines: tuple[int, ...], request: Request, place: str
) -> list[TextRow]:
    """Return the header's `lines` as one row, and the rows below them."""
    by_line = {row.line: row for row in rows}
    for line in lines:
        if line not in by_line:
            raise InputError(f"{place} {line}: is empty, but `header` names it as the header.")
    header = joined([by_line[line] for line in lines], request)
    return [header, *(row for row in rows if row.line > lines[-1])]


def _usual_width(rows: list[TextRow]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda cells: (widths[cells], cells == len(rows[0].cells), cells))


def _check_not_transposed(rows: list[TextRow], request: Request, place: str) -> None:
    """Refuse a table whose first column names the features, and which has a row of classes."""
    names = {fold(request.label)} if request.label else set(LABEL_NAMES)
    firsts, lasts = [row.cells[0] for row in rows[1:]], [row.cells[-1] for row in rows[1:]]
    if request.expected or len(set(firsts)) < len(firsts) or any(map(is_number, firsts)):
        return
    if any(fold(cell) in names for row in rows[:4] for cell in row.cells[1:]):
        return
    ends_in_measurements = len(set(filter(is_number, lasts))) > max(2, len(lasts) / 2)
    for row in rows:
        is_named = fold(row.cells[0]) in names
        if not (is_named or (ends_in_measurements and not is_number(row.cells[-1]))):
            continue
        values = {cell for cell in row.cells[1:] if not is_missing_number(cell)}
        are_few = 2 <= len(values) <= (len(row.filled) - 1) / 3
        if are_few and (is_named or not (request.label or any(map(is_number, values)))):
            raise InputError(
                f"{place} {row.line}: {quoted(', '.join(row.filled))} looks like the classes, so "
                f"the table seems to have its samples as columns. {TRANSPOSE} If each row is a "
                "sample already, name the column of classes with `label`."
            )


def _count_titles(rows: list[TextRow], width: int, request: Request) -> int:
    """Count the rows above the table, but never one that might be a damaged row of data."""
    usual = Counter(len(row.filled) for row in rows).most_common(1)[0][0]
    count = 0
    for at, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        filled, below = row.filled, rows[at + 1]
        is_full = len(row.cells) == width and len(filled) > max(1, usual / 2)
        is_comment = row.cells[0].startswith("#") and below.cells[0].startswith("#")
        if usual == 1 or (is_full and not is_comment):
            break
        if _has_row_names(row, rows[at + 1 :], width):
            break
        is_lone_text = count == at and len(filled) == 1 and not is_number(filled[0])
        is_set_off = (
            below.line > row.line + 1
            and len(filled) <= usual / 2
            and not any(map(is_number, filled))
        )
        is_above_a_header = (
            len(below.filled) > usual / 2
            and below.reach <= width <= len(below.cells) + 1
            and judge_first_row(below, rows[at + 2 :], request) == "header"
        )
        if is_lone_text or is_set_off or is_above_a_header:
            count = at + 1
    return count


def _has_row_names(first: TextRow, rest: list[TextRow], width: int) -> bool:
    """Return whether each row starts with a name that has no header cell, as R writes them."""
    if len(first.cells) != width - 1 or not 1 < len(first.filled) == first.reach:
        return False
    if any(map(is_number, first.cells)) or not any(row.reach > first.reach for row in rest):
        return False
    below = [set(cells_at(rest, at)) for at in range(1, min(first.reach + 1, COLUMNS_JUDGED))]
    if any(cell in column for cell, column in zip(first.cells, below, strict=False)):
        return False  # a short row of data
    names = cells_at(rest, 0)
    if len(set(names)) < len(names) or not all(names) or len(rest[0].cells) != width:
        return False
    if any(map(is_number, rest[0].cells[1:])) != any(map(is_number, rest[-1].cells[1:])):
        return False  # a title, and the real header below it
    if not all(map(is_number, names)):
        return not any(map(is_number, names))
    # A header that has lost a name is as short, and a few measurements may all differ.
    whole = all(name.isdecimal() and len(name) < 20 for name in names)
    return whole and (len(names) >= 20 or names == sorted(names, key=int))


def _check_below_short_header(
    rows: list[TextRow], titles: int, width: int, request: Request, place: str
) -> None:
    """Refuse a line between R's header and its rows, which could pass for the real header."""
    if titles and not request.wanted.isdisjoint(map(fold, rows[titles].cells)):
        return
    for at, row in enumerate(rows[: titles + 1]):
        data = rows[max(titles, at + 1) + 1 :]
        is_stray = at < titles or (bool(data) and len(rows[at + 1].cells) != width)
        if (
            is_stray
            and _has_row_names(row, data, width)
            and not _has_row_names(row, rows[at + 1 :], width)
        ):
            line = rows[titles].line
            other = f" If the real header is line {line}, set `header: {line}`."
            raise _stray_line(row, rows[at + 1], place, other if at < titles else "")


def _stray_line(header: TextRow, row: TextRow, place: str, remedy: str = "") -> InputError:
    return InputError(
        f"{place} {row.line}: {quoted(' '.join(row.filled))} is unlike the rows below it, and line "
        f"{header.line} looks like their header, one cell short as R writes it. Correct or delete "
        f"what stands between the two.{remedy}"
    )


def _is_header(
    first: TextRow, rest: list[TextRow], width: int, request: Request, where: str
) -> bool:
    if request.dialect.header is not None:
        return bool(request.dialect.header)
    verdict = judge_first_row(first, rest, request)
    if verdict != "unsure" or not rest:
        return verdict != "data"
    if not max(row.reach for row in rest[:3]) <= len(first.cells) or first.reach > width:
        return False  # whichever it is, it is then refused for its length
    raise ShapeError(
        f"{where}: cannot tell whether {quoted(', '.join(first.cells))} is a header or a row of "
        "data. Set `header: true` or `header: false`."
    )


def _check_header(header: TextRow, body: list[TextRow], width: int, place: str) -> None:
    if not body:
        raise InputError(f"{place} {header.line}: there is a header, but no row of data below it.")
    usual, count = [row for row in body if len(row.cells) == width], len(header.cells)
    if header.reach > width or count < max((row.reach for row in usual), default=0):
        raise ShapeError(
            f"{place} {header.line}: has {count} cell{'s' if count > 1 else ''}, "
            f"but {place.rsplit(' ', 1)[1]} {usual[0].line} and most others have {width}. If it is "
            "the header, give each column one name. If not, correct it or delete it."
        )


def _used_columns(
    header: TextRow | None, body: list[TextRow], width: int, request: Request
) -> list[int]:
    if header is None and width in (len(request.expected), len(request.needed)):
        return list(range(width))
    rows = [header, *body] if header else body
    rows = [row for row in rows if len(row.cells) <= width]
    return [at for at in range(width) if any(row.cells[at : at + 1] > [""] for row in rows)]


def _start_of_remarks(used: list[int], body: list[TextRow], width: int) -> int:
    """Return the place where remarks start: past an empty column, beside a few of the rows."""
    for before, at in pairwise(used[1:]):
        if at > before + 1 and sum(row.reach > at for row in body) <= len(body) / 4:
            return at
    return width


def _names(header: TextRow | None, used: list[int], request: Request, where: str) -> dict[int, str]:
    # Columns that had no names in the training file can only be matched by their places.
    nameless = request.expected and all(map(_PLACE_NAME.fullmatch, request.expected))
    if header and (not nameless or any(map(_PLACE_NAME.fullmatch, header.cells))):
        cells = [header.cells[at] if at < len(header.cells) else "" for at in used]
        remedy = ", or set `header: false` if this row is data"
        return dict(zip(used, column_names(cells, where, remedy), strict=True))
    if not request.expected:
        return dict(zip(used, column_names([""] * len(used), where), strict=True))
    unlabelled = tuple(name for name in request.expected if name != request.label)
    for names in (request.expected, unlabelled, request.needed):
        if len(names) == len(used):
            return dict(zip(used, names, strict=True))
    wanted = request.needed or request.expected
    raise ShapeError(
        f"{where}: has {len(used)} column{'s' if used[1:] else ''} and no header that names them, "
        f"where {len(wanted)} features are expected: {quoted(', '.join(wanted))}. Add a header, "
        "or give just those, in order."
    )
