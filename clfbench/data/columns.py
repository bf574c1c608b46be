"""Giving a column its type: numbers or categories, and never the one in place of the other."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from clfbench.data import cells
from clfbench.data.cells import quoted
from clfbench.data.date_patterns import iso_dates
from clfbench.data.table import FileTable, as_text, detail, doubt, sorted_text
from clfbench.errors import InputError
from clfbench.notes import Note

_MOST_LEVELS = 10
_WITH_UNIT = re.compile(r"[-+]?[0-9]+[.,][0-9]+ ?[^\W\d]{1,5}|[-+]?[0-9]+ [^\W\d]{1,5}")


def recode(column: pd.Categorical, rename: Callable[[str], str | None]) -> pd.Categorical:
    """Rename each category, None meaning missing. The categories that remain are sorted."""
    return sorted_text([*map(rename, column.categories.tolist())], column.codes)


def counts_of(column: pd.Categorical) -> np.ndarray:
    return np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))


def to_categories(table: FileTable, name: str) -> pd.Categorical:
    """Return a column's tidied texts, without its missing cells, and declared dates as ISO's."""
    usual = cells.MISSING_TEXT - {"?"} if table.declared.marks_missing else cells.MISSING_TEXT
    missing = usual | set(table.dialect.missing)

    def category(cell: str) -> str | None:
        text = cells.tidy(cell)
        return None if text in missing else text

    raw = table.columns[name]
    if isinstance(raw, np.ndarray):
        raw = _without_marks(table, raw, table.dialect.decimal or ".")
    column = recode(as_text(raw), category)
    pattern = table.declared.dates.get(name)
    return _declared_dates(table, name, column, pattern) if pattern else column


def _declared_dates(
    table: FileTable, name: str, column: pd.Categorical, pattern: str
) -> pd.Categorical:
    declared = f"column {quoted(name)} is declared with the date format {quoted(pattern)}"
    try:
        dates = recode(column, iso_dates(column.categories.tolist(), pattern).get)
    except ValueError as error:
        raise InputError(
            f"{table.file}: {declared}, and {error}. Write the dates as yyyy-MM-dd, or list the "
            "column under `drop`."
        ) from error
    if (unread := (dates.codes < 0) & (column.codes >= 0)).any():
        row = int(unread.argmax())
        raise InputError(
            f"{table.place(row)}: {declared}, but {quoted(column[row])} cannot be read that way. "
            "Correct it, or list the column under `drop`."
        )
    return dates


def _number(text: str, decimal: str) -> float | None:
    number = np.nan if cells.is_missing_number(text) else cells.to_number(text, decimal)
    return cells.open_end(text, decimal) if number is None else number


def to_numbers(
    table: FileTable, name: str, training_decimal: str | None = None, *, may_retype: bool = True
) -> np.ndarray:
    """Return a column as float64, with NaN for its missing cells, or refuse a word in it.

    `may_retype` is False for a saved model's column, which no key can make categories.
    """
    column, decimal = table.columns[name], table.dialect.decimal or "."
    if isinstance(column, pd.Categorical):
        column = to_categories(table, name)
        parsed = [_number(text, decimal) for text in column.categories.tolist()]
        if table.dialect.decimal is None:  # nothing has shown whether 1,234 is above a thousand
            doubtful = column.categories.str.contains(",")
            parsed = [
                None if has_comma else n for n, has_comma in zip(parsed, doubtful, strict=True)
            ]
        words = np.array([value is None for value in parsed] + [False])[column.codes]
        if words.any():
            raise _stray_word(table, name, column, words, may_retype)
        column = np.array([*parsed, np.nan])[column.codes]
    column = _without_marks(table, column, training_decimal or decimal)
    if (infinite := np.isinf(column)).any():
        raise InputError(
            f"{table.place(int(infinite.argmax()))}: column {quoted(name)} holds infinity. "
            "Correct the cell, or set `missing: [inf]` to read it as a missing number."
        )
    return column.astype(np.float64, copy=False)


def _without_marks(table: FileTable, column: np.ndarray, decimal: str) -> np.ndarray:
    """Apply the `missing` key to numbers. `decimal` is that of the file it was written for."""
    readings = (
        [cells.to_number(marker, mark) for mark in (decimal, ".", ",")]
        for marker in table.dialect.missing
    )
    markers = [next((n for n in numbers if n is not None), None) for numbers in readings]
    if markers := [marker for marker in markers if marker is not None]:
        markers += [-np.inf] * (np.inf in markers)
        with np.errstate(over="ignore"):  # a mark is rounded as the file's own numbers were
            column = np.where(np.isin(column, np.array(markers, column.dtype)), np.nan, column)
    return column


def _stray_word(
    table: FileTable, name: str, column: pd.Categorical, words: np.ndarray, may_retype: bool
) -> InputError:
    row, others = int(words.argmax()), int(words.sum()) - 1
    word = column[row]
    start = (
        f"{table.place(row)}: column {quoted(name)} holds numbers, but this cell is {quoted(word)}"
    )
    if others:
        start += f" ({others:,} more like it)"
    if cells.is_number(word):
        mark = f"in use is '{table.dialect.decimal}'" if table.dialect.decimal else "is not known"
        return InputError(f"{start}, and the decimal mark {mark}. Correct it, or set `decimal`.")
    remedy = "Correct it, or list it under `missing` if it marks a missing number."
    if may_retype:
        remedy += " If the column is no number, list it under `categorical` or `drop`."
    if row == 0 and table.dialect.header and not _starts_with_a_number(table):
        return InputError(
            f"{start}. {remedy} If this is the real header, set `header: {table.lines[0]}`."
        )
    # A word in the first row may be a name, and one with a separator in it may be several cells.
    misread = row == 0 or any(mark in word for mark in ",;|\t")
    return (table.error if misread else InputError)(f"{start}. {remedy}")


def _starts_with_a_number(table: FileTable) -> bool:
    first = (as_text(column[:1])[0] for column in table.columns.values())
    return any(isinstance(cell, str) and cells.is_number(cell.strip()) for cell in first)


def _is_plain_word(text: str) -> bool:
    return text[:1].isalpha() and not cells.is_missing_number(text.strip())


def holds_numbers(table: FileTable, name: str, notes: list[Note]) -> bool:
    """Return whether a column is meant as numbers, even if some of its cells are not."""
    if name in table.declared.categorical or name in table.declared.dates:
        return False
    raw = table.columns[name]
    if isinstance(raw, np.ndarray) or name in table.declared.numeric:
        return True
    if all(map(_is_plain_word, raw.categories.tolist())):
        return False
    column = to_categories(table, name)
    texts, counts = column.categories.to_numpy(), counts_of(column)
    number = np.array([cells.is_number(text) for text in texts], dtype=bool)
    word = ~number & ~np.array([cells.is_missing_number(text) for text in texts], dtype=bool)
    if not word.any():
        return True
    # In 2, 3, 4, 5more the word is one level of a few, and about as common as the others.
    levels = len(texts) <= _MOST_LEVELS and counts[word].min() >= max(10, 0.15 * counts.sum())
    mostly = counts[number].sum() >= counts[word].sum() or number.sum() > max(word.sum(), 2)
    if mostly and not levels:
        decimal = table.dialect.decimal or "."
        ends = {
            text: end for text in texts[word] if (end := cells.open_end(text, decimal)) is not None
        }
        if len(ends) == word.sum():
            examples = [f"{quoted(text)} as {end:g}" for text, end in list(ends.items())[:3]]
            notes.append(
                detail(f"column {quoted(name)} is read as numbers, with {', '.join(examples)}.")
            )
            return True
        if not ends or len(texts) > _MOST_LEVELS:  # but 1, 2, >2, never is a few levels
            return True
    if counts[number].sum() >= 0.05 * counts.sum():
        notes.append(
            doubt(
                f"column {quoted(name)} mixes numbers with words such as {quoted(texts[word][0])}, "
                "and is read as categories. List it under `categorical` to confirm that, or "
                "list the word under `missing`."
            )
        )
    elif len(texts) > _MOST_LEVELS and all(map(_WITH_UNIT.fullmatch, texts[word])):
        raise InputError(
            f"{table.place(int(np.argmax(column.codes == word.argmax())))}: column {quoted(name)} "
            f"holds numbers with a unit, such as {quoted(texts[word][0])}. Remove the unit, or "
            "list the column under `categorical` or `drop`."
        )
    return False
