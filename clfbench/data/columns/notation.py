"""Give a value one meaning in two files that write it differently: True and 1, or 45% and 45."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import fold, meaning, number_text, tidy, to_number
from clfbench.data.readers.raw_table import Column, ColumnIndex, FileTable, as_text, recode
from clfbench.errors import InputError

_TRUTH: dict[str | float, int] = {"false": 0, "no": 0, 0: 0, "true": 1, "yes": 1, 1: 1}
_PAIRS: list[tuple[str | float, ...]] = [
    ("false", "true"), ("no", "yes"), ("f", "t"), ("n", "y"), (0, 1),
]  # fmt: skip


@dataclass(frozen=True)
class Notation:
    """How the training file wrote one column."""

    truth: tuple[str, str] | None = None  # its false and its true, if it holds nothing else
    largest: float | None = None  # the size of its largest number; None for categories
    percent: bool = False  # whether its numbers have a % sign


def notations_of(table: FileTable, features: pd.DataFrame) -> dict[str, Notation]:
    """Describe the training file's columns. `features` are those that were read from `table`."""
    found = {}
    for name, column in features.items():
        name = str(name)
        if isinstance(column.dtype, pd.CategoricalDtype):
            if truth := truth_pair(column.cat.categories):
                found[name] = Notation(truth)
        elif column.dtype.kind == "f":
            sizes = np.abs(values := column.to_numpy())
            if (signed := _has_percent_sign(table.columns[name])) is not None:
                found[name] = Notation(None, float(np.fmax.reduce(sizes[signed], initial=0)), True)
                _check_plain_numbers(table, name, found[name])
            else:
                largest = float(np.fmax.reduce(sizes, initial=0))
                is_flag = largest == 1 and not ((values < 1) & (values != 0)).any()
                found[name] = Notation(("0", "1") if is_flag else None, largest)
    return found


def truth_pair(categories: Iterable[str | None]) -> tuple[str, str] | None:
    """Return the spellings of false and true, if those are all the categories."""
    texts = [text for text in categories if text is not None]
    spellings = {meaning(text): text for text in texts} if len(texts) == 2 else {}
    for false, true in _PAIRS:
        if spellings.keys() == {false, true}:
            return spellings[false], spellings[true]
    return None


def in_training_notation(table: FileTable, notations: Mapping[str, Notation]) -> FileTable:
    """Respell another file's true and false, and refuse percentages that could mean two things."""
    index, columns = ColumnIndex(list(table.columns)), dict(table.columns)
    for feature, notation in notations.items():
        if (name := index.named(feature)) is None:
            continue
        if notation.percent:
            _check_plain_numbers(table, name, notation)
        elif notation.largest is not None:
            _check_percentages(table, name, notation.largest)
        has_words = isinstance(columns[name], pd.Categorical)
        if notation.truth and (has_words or notation.largest is None):
            columns[name] = _respelled(table, name, notation.truth, notation.largest is not None)
    return replace(table, columns=columns)


def _respelled(table: FileTable, name: str, truth: tuple[str, str], as_numbers: bool) -> Column:
    column, decimal = as_text(table.columns[name]), table.dialect.decimal
    missing = {meaning(mark, decimal) for mark in table.dialect.missing}

    def spelling(text: str) -> str:
        value = meaning(tidy(text), decimal)
        if value in missing:
            return text
        if value in _TRUTH:
            return truth[_TRUTH[value]]
        if not (as_numbers or isinstance(value, str) or fold(truth[1]) == "1"):
            raise InputError(
                f"{table.place(int(np.argmax(column == text)))}: column {quoted(name)} held "
                f"{quoted(truth[0])} and {quoted(truth[1])} in training, and {quoted(text)} is "
                "neither. Write it as training did, or as 0 and 1."
            )
        return text

    return recode(column, spelling)


def _has_percent_sign(column: Column) -> np.ndarray | None:
    """Return which rows have one, or None if no row has."""
    if not isinstance(column, pd.Categorical):
        return None
    signed = [text.rstrip().endswith(("%", "％")) for text in column.categories.tolist()]
    return np.array([*signed, False])[column.codes] if any(signed) else None


def _check_percentages(table: FileTable, name: str, largest: float) -> None:
    """Refuse 45% where training had plain numbers above 1, as it may have written that as 45."""
    if largest > 1 and (signed := _has_percent_sign(table.columns[name])) is not None:
        row = int(signed.argmax())
        raise InputError(
            f"{table.place(row)}: column {quoted(name)} has the percentage "
            f"{quoted(str(table.columns[name][row]))}, and in training it had plain numbers up "
            f"to {largest:g}. Write it without the sign, on that scale."
        )


def _check_plain_numbers(table: FileTable, name: str, notation: Notation) -> None:
    """Refuse 45 where training had 45%. Spreadsheets store that as 0.45, which is accepted."""
    column = table.columns[name]
    if isinstance(column, pd.Categorical):
        texts, decimal = map(tidy, column.categories.tolist()), table.dialect.decimal or "."
        plain = [None if text.endswith(("%", "％")) else to_number(text, decimal) for text in texts]
        column = np.array([*plain, None], float)[column.codes]
    marks = [number for mark in table.dialect.missing if (number := to_number(mark)) is not None]
    sizes = np.where(np.isfinite(column) & ~np.isin(column, marks), np.abs(column), 0)
    largest = notation.largest or 0
    limit = 2 * largest if largest > 1 else min(2 * largest, 1)
    if sizes.any() and (sizes.max() > limit or not (sizes % 1).any()):
        cell = number_text(column[row := int(sizes.argmax())])
        raise InputError(
            f"{table.place(row)}: column {quoted(name)} holds percentages, so {cell} could mean "
            f"{cell}% or {column[row] * 100:g}%. Give every number in it a % sign."
        )
