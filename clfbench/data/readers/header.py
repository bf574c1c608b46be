"""Judging whether a row is a header, or more of one, and joining a header of several lines."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Literal

from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import fold, is_missing_number, is_number, to_number
from clfbench.data.readers.raw_table import Request
from clfbench.data.readers.rows import TextRow, cells_at
from clfbench.errors import InputError

COLUMNS_JUDGED = 300
_FEWEST_ROWS = 8  # among which a word that never comes again stands out
_MOST_LINES = 4  # that are tried as one header, unless `header` lists them
Verdict = Literal["header", "data", "unsure"]


class _Clue(Enum):
    """How a cell of the first row compares with the column below it."""

    WORD_OVER_NUMBERS = auto()  # as a name would be
    NEW_WORD = auto()  # not among the few words that the column repeats: likely a name
    FITTING_NUMBER = auto()  # data, unless the names are numbers, such as wavelengths
    REPEATED_WORD = auto()  # the column has it too: data


def _clues(row: TextRow, body: list[TextRow], request: Request) -> dict[int, _Clue | None]:
    """Compare each of a row's cells with the column below it."""
    places = {*range(min(len(row.cells), COLUMNS_JUDGED)), len(row.cells) - 1}
    text = set(map(fold, request.text))

    def clue(cell: str, column: list[str]) -> _Clue | None:
        absent = set(filter(is_missing_number, set(column)))
        below = [other for other in column if other not in absent]
        if not below or is_missing_number(cell) or cell in request.dialect.missing:
            return None
        if sum(map(is_number, below[:25])) > len(below[:25]) / 2 and cell not in below:
            numeric = is_number(cell) or to_number(cell) is not None
            return _Clue.FITTING_NUMBER if numeric else _Clue.WORD_OVER_NUMBERS
        if is_number(cell):
            return _Clue.FITTING_NUMBER if cell in below or fold(cell) in text else None
        values = set(map(fold, set(below)))
        if fold(cell) in values:
            return _Clue.REPEATED_WORD
        return _Clue.NEW_WORD if len(values) <= len(below) / 2 else None

    return {at: clue(row.cells[at], cells_at(body, at)) for at in places}


def judge_first_row(row: TextRow, body: list[TextRow], request: Request) -> Verdict:
    """Say whether a row is a header. The first rule that applies decides."""
    cells, expected, needed = row.filled, request.expected, request.needed
    words = {fold(cell) for cell in cells if not is_number(cell)}
    # It has half of a training file's or a card's names, or all if they are numbers.
    known = words & set(map(fold, expected))
    if expected and len(known) >= min(len(needed or expected), len(cells)) / 2:
        return "header"
    if len(needed) > 1 and set(needed) <= set(row.cells):
        return "header"

    if len(words) == len(cells) and any(any(map(is_number, each.cells)) for each in body[:3]):
        below = [each for each in body if each.cells != row.cells]  # joined files repeat a header
    else:
        below = body
    clues = Counter(_clues(row, below, request).values())
    over_numbers, fitting = clues[_Clue.WORD_OVER_NUMBERS], clues[_Clue.FITTING_NUMBER]
    new, repeated = clues[_Clue.NEW_WORD], clues[_Clue.REPEATED_WORD]
    # Words over numbers are the majority, or other columns agree with them.
    if over_numbers > fitting or (over_numbers and new and not repeated):
        return "header"
    # It has a name from the config.
    if words & {fold(name) for name in (request.label, *request.text) if name} and not repeated:
        return "header"
    # With none of the expected names it is data, unless its words are all new.
    if expected and not known and not over_numbers:
        return "unsure" if new and not (fitting or repeated) and len(body) >= 20 else "data"
    # It has the names that pandas gives: 0, 1, 2 and so on, perhaps beside one word.
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) >= max(3, len(cells) - 1) and numbers == [*map(str, range(len(numbers)))]:
        return "header" if new or len(cells) > 4 else "unsure"
    # A few words among numbers may be names, or mistakes in the data.
    if over_numbers:
        return "data" if repeated else "unsure"
    # Numbers over numbers are data, unless the words disagree, as in 400,410,kind.
    if fitting:
        return "unsure" if new > repeated else "data"
    # Values come again in their columns, and names do not.
    return "data" if repeated > new else "header" if new and not repeated else "unsure"


def continues_header(header: TextRow, row: TextRow, body: list[TextRow], request: Request) -> bool:
    """Return whether the row below a header holds more names, as a survey's export does.

    None of its cells may fit its column, and at least two must stand out.
    """
    words = gaps = 0
    for at, clue in _clues(row, body, request).items():
        cell, column = row.cells[at], cells_at(body, at)
        if clue in (_Clue.FITTING_NUMBER, _Clue.REPEATED_WORD):
            # A tick box repeats its subheading, and years may be subheadings over numbers.
            if set(column) != {cell, ""} and all(header.cells[at : at + 2]):
                return False
        elif clue is _Clue.WORD_OVER_NUMBERS or (clue and len(body) >= _FEWEST_ROWS):
            words += 1
        elif not cell and len(body) >= _FEWEST_ROWS and all(column):
            gaps += 1
    return words > 0 and words + gaps > 1


def joined(rows: Sequence[TextRow], request: Request) -> TextRow:
    """Return one row of names: each column's cells from top to bottom, with spaces between.

    A heading also covers the empty cells to its right, as far as there are subheadings below. A
    column that the request calls by its top cell alone keeps that name.
    """
    width = max(len(row.cells) for row in rows)
    columns = list(zip(*(row.cells + [""] * (width - len(row.cells)) for row in rows), strict=True))
    parts: list[list[str]] = []
    for cells in columns:
        top = next((at for at, cell in enumerate(cells) if cell), 0)
        is_covered = bool(parts) and any(parts[-1][top:])
        parts.append([*parts[-1][:top], *cells[top:]] if is_covered else list(cells))
    tops = Counter(cells[0] for cells in parts)
    wanted = request.wanted
    names = [
        cells[0]
        if tops[cells[0]] == 1 and fold(cells[0]) in wanted
        else " ".join(filter(None, cells))
        for cells in parts
    ]
    return TextRow(rows[0].line, names)


def expected_header(rows: list[TextRow], request: Request) -> list[TextRow]:
    """Return the first rows, if it takes several of them to spell the training file's names."""
    for count in range(1, min(_MOST_LINES + 1, len(rows)) if request.needed else 0):
        names = set(map(fold, joined(rows[:count], request).cells))
        if names.issuperset(map(fold, request.needed)):
            return rows[:count] if count > 1 else []
    return []


def check_whole_header(
    above: list[TextRow], header: TextRow, body: list[TextRow], request: Request, place: str
) -> None:
    """Refuse a header that seems to start in the row `above` it, or to go on into the `body`."""
    rows = [header]
    for at, row in enumerate(body[: _MOST_LINES - 1]):
        if not continues_header(header, row, body[at + 1 :], request):
            break
        rows.append(row)
    if len(rows) > 1:
        last, unit = rows[-1], place.rsplit(" ", 1)[1]
        lines = [*(request.dialect.header_lines or [header.line]), *(row.line for row in rows[1:])]
        as_data = f"set `header: [{header.line}]`" if len(lines) == len(rows) else "move it down"
        alone = f"If only {unit} {last.line} does, set `header: {last.line}`. "
        raise InputError(
            f"{place} {rows[1].line}: {quoted(', '.join(rows[1].filled))} looks like more of the "
            f"header, not like data. If these {unit}s name the columns together, set "
            f"`header: {lines}`. {alone if _all_differ(last) else ''}"
            f"If it is data, {as_data}."
        )
    if above and not _all_differ(header) and _all_differ(joined([above[-1], header], request)):
        name, count = Counter(header.filled).most_common(1)[0]
        raise InputError(
            f"{place} {header.line}: {count} columns are called {quoted(name)}, and the row above "
            f"tells them apart. To join the two, set `header: {[above[-1].line, header.line]}`."
        )


def _all_differ(row: TextRow) -> bool:
    return len(set(row.filled)) == len(row.filled)
