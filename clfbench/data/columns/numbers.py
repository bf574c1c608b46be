"""Telling whether a column holds numbers, and reading them."""

import re

import numpy as np
import pandas as pd

from clfbench.data.columns.categories import to_categories, without_marks
from clfbench.data.quoting import quoted
from clfbench.data.readers import cell_text
from clfbench.data.readers.raw_table import FileTable, as_text, counts_of, detail, doubt
from clfbench.errors import InputError
from clfbench.notes import Note

_MOST_LEVELS = 10
_WITH_UNIT = re.compile(r"[-+]?[0-9]+[.,][0-9]+ ?[^\W\d]{1,5}|[-+]?[0-9]+ [^\W\d]{1,5}")


def _number(text: str, decimal: str | None) -> float | None:
    if decimal is None and "," in text:  # nothing has shown whether 1,234 is above a thousand
        return None
    decimal = decimal or "."
    number = np.nan if cell_text.is_missing_number(text) else cell_text.to_number(text, decimal)
    return cell_text.open_end(text, decimal) if number is None else number


def to_numbers(
    table: FileTable, name: str, training_decimal: str | None = None, *, may_retype: bool = True
) -> np.ndarray:
    """Return a column as float64, with NaN for its missing cells, or refuse a word in it.

    `may_retype` is False for a saved model's column, which no key can make categories.
    """
    column, decimal = table.columns[name], table.dialect.decimal
    if isinstance(column, pd.Categorical):
        column = to_categories(table, name)
        parsed = [_number(text, decimal) for text in column.categories.tolist()]
        words = np.array([value is None for value in parsed] + [False])[column.codes]
        if words.any():
            raise _stray_word(table, name, column, words, may_retype)
        column = np.array([*parsed, np.nan])[column.codes]
    column = without_marks(table, column, training_decimal or decimal or ".")
    if (infinite := np.isinf(column)).any():
        raise InputError(
            f"{table.place(int(infinite.argmax()))}: column {quoted(name)} holds infinity. "
            "Correct the cell, or set `missing: [inf]` to read it as a missing number."
        )
    return column.astype(np.float64, copy=False)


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
    if cell_text.is_number(word):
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
    return any(isinstance(cell, str) and cell_text.is_number(cell.strip()) for cell in first)


def _is_plain_word(text: str) -> bool:
    return text[:1].isalpha() and not cell_text.is_missing_number(text.strip())


def _holds_codes(name: str, numbers: np.ndarray, notes: list[Note]) -> bool:
    """Return whether all are digits, and some are padded with zeros as only a code is."""
    padded = next(filter(cell_text.is_padded, numbers), None)
    if padded is None or not all(map(str.isdecimal, numbers)):
        return False
    finding = f"column {quoted(name)} has codes such as {quoted(padded)}, and is read as categories"
    remedy = "If they are amounts, list it under `numeric`."
    notes.append(Note("reading", "", finding, remedy=remedy))
    return True


def holds_numbers(table: FileTable, name: str, notes: list[Note]) -> bool:
    """Return whether a column is meant as numbers, even if some of its cells are not."""
    if name in table.declared.categorical:
        return False
    raw = table.columns[name]
    if isinstance(raw, np.ndarray) or name in table.declared.numeric:
        return True
    if all(map(_is_plain_word, raw.categories.tolist())):
        return False
    column = to_categories(table, name)
    texts, counts = column.categories.to_numpy(), counts_of(column)
    number = np.array([cell_text.is_number(text) for text in texts], dtype=bool)
    word = ~number & ~np.array([cell_text.is_missing_number(text) for text in texts], dtype=bool)
    if not word.any():
        return not _holds_codes(name, texts[number], notes)
    # In 2, 3, 4, 5more the word is one level of a few, and about as common as the others.
    levels = len(texts) <= _MOST_LEVELS and counts[word].min() >= max(10, 0.15 * counts.sum())
    mostly = counts[number].sum() >= counts[word].sum() or number.sum() > max(word.sum(), 2)
    if mostly and not levels:
        decimal = table.dialect.decimal or "."
        ends = {
            text: end
            for text in texts[word]
            if (end := cell_text.open_end(text, decimal)) is not None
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
