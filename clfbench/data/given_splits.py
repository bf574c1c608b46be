"""Splits that come with a dataset.

A `split_column` has the names of folds, `train` and `test`, or a flag such as `is_test`. A
`splits_path` has a line for each row of each split, as a table or as OpenML's ARFF.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from clfbench.config.dialect import Dialect
from clfbench.config.experiment import MOST_SPLITS
from clfbench.data.columns.categories import in_order, to_categories
from clfbench.data.columns.notation import truth_pair
from clfbench.data.columns.roles import Roles
from clfbench.data.columns.row_keys import FileRows, first_repeat
from clfbench.data.quoting import listed, quoted
from clfbench.data.readers import read_table
from clfbench.data.readers.cell_text import fold, is_missing_number, to_number
from clfbench.data.readers.raw_table import ColumnIndex, FileTable, Request, recode
from clfbench.errors import InputError
from clfbench.notes import Note
from clfbench.user_text import inert

# Each column's own name, and then OpenML's.
_TRIAL, _FOLD, _ROW, _PART = ("trial", "repeat"), ("fold",), ("row", "rowid"), ("part", "type")
_VALIDATION = {"val", "valid", "validation", "dev"}
_FLAG_NAME = re.compile(r"(?:is|in|for)?[\W_]*(train|test)(?:ing)?[\W_]*(?:set|row|flag)?")
_ALWAYS_TRAINS = "-1"  # as in scikit-learn's PredefinedSplit
UNUSED, TRAIN, TEST = range(3)
_PARTS, _LONG_NAMES = {"train": TRAIN, "test": TEST}, {"training": "train", "testing": "test"}
_MOST_CELLS = 500_000_000  # splits × rows

# Says where a split puts a row, given the places of both, as in "folds.csv, line 7".
_Locator = Callable[[int, int], str]


@dataclass(frozen=True, eq=False)
class GivenSplits:
    trials: np.ndarray  # each split's trial, from 0. A trial's splits are its folds, in order.
    parts: np.ndarray  # splits × rows, each UNUSED, TRAIN or TEST

    @property
    def n_trials(self) -> int:
        return int(self.trials[-1]) + 1

    @property
    def is_test(self) -> np.ndarray | None:
        """Mark the test rows, if every split has the same ones."""
        tested = self.parts == TEST
        return tested[0] if (tested == tested[0]).all() else None

    @cached_property
    def sides(self) -> np.ndarray:
        """Number the rows, so that those which every split keeps together share a number."""
        sides = np.zeros(self.parts.shape[1], np.int64)
        for parts in self.parts:
            sides = pd.factorize(3 * sides + parts)[0]
        return sides


def _empty_parts(n_splits: int, n_rows: int, origin: str) -> np.ndarray:
    """Return the `parts` of splits that use no row yet, or refuse so many."""
    if n_splits > (most := min(MOST_SPLITS, _MOST_CELLS // n_rows)):
        raise InputError(
            f"{origin} gives {n_splits:,} splits, and the limit for {n_rows:,} rows is {most:,}. "
            "Give fewer."
        )
    return np.full((n_splits, n_rows), UNUSED, np.int8)


def read_splits(
    rows: FileRows,
    roles: Roles,
    groups: pd.Categorical | None,
    times: np.ndarray | None,
    notes: list[Note],
) -> GivenSplits | None:
    """Read the splits of a file or a column, if there is one. Check them, or a test file's."""
    given, locate = None, lambda split, row: rows.place(row)
    if roles.splits_path:
        given, locate = _read_file(roles.splits_path, rows, roles.id, notes)
    elif roles.split_column:
        given = _read_column(rows, roles.split_column, notes)
    for split, parts in enumerate(given.parts if given else [np.where(rows.is_test, TEST, TRAIN)]):
        _check_split(parts == TRAIN, parts == TEST, groups, times, partial(locate, split))
    return given


def _check_split(
    train: np.ndarray,
    test: np.ndarray,
    groups: pd.Categorical | None,
    times: np.ndarray | None,
    place: Callable[[int], str],
) -> None:
    """Refuse a split that parts a group, or that trains on the future."""
    if groups is not None:
        codes = groups.codes  # which are -1 for a row that is a group of its own
        if (shared := test & (codes >= 0) & np.isin(codes, codes[train])).any():
            row = int(shared.argmax())
            other = int(np.argmax(train & (codes == codes[row])))
            raise InputError(
                f"{place(row)}: this test row's group, {quoted(groups[row])}, is also in the "
                f"training row at {place(other)}. Keep each group on one side. To test on groups "
                "that training has seen, leave `group` out, and list the column under `drop` and "
                "`accept`."
            )
    if times is not None:
        latest = int(np.where(train, times, -1).argmax())
        if (early := test & (times < times[latest])).any():
            raise InputError(
                f"{place(int(early.argmax()))}: this test row is earlier than the training row at "
                f"{place(latest)}, so a method would learn from the future. Test on later rows, "
                "or leave `time` out and list the column under `drop`."
            )


def _read_column(rows: FileRows, name: str, notes: list[Note]) -> GivenSplits:
    """Return one trial, with a split for each value that marks test rows."""
    cells = recode(rows.merged_cells(name), _plain)
    rows.check_filled(cells, name, "split")
    column = f"{rows.tables[0].file}: the `split_column`, {quoted(name)},"
    values = in_order(list(cells.categories))
    if len(values) < 2:
        raise InputError(
            f"{column} is {listed(values)} in every row. Give it the names of folds, or `train` "
            "and `test`."
        )
    if "train" in values or "test" in values:
        tested = [_test_word(rows, cells, name, notes)]
    elif truth_pair(values) and "fold" not in fold(name):
        tested = [_test_flag(values, name, column)]
    else:
        tested = [value for value in values if value != _ALWAYS_TRAINS]
    parts = _empty_parts(len(tested), len(cells), column)
    for split, value in enumerate(tested):
        parts[split] = np.where(cells == value, TEST, TRAIN)
    return GivenSplits(np.zeros(len(tested), int), parts)


def _plain(text: str) -> str | None:
    """Return the name of a part, a fold or a trial in one spelling."""
    if (number := _whole(text)) is not None:
        return str(number)
    name = fold(text).removesuffix(".0")
    return None if is_missing_number(name) else _LONG_NAMES.get(name, name)


def _test_word(rows: FileRows, cells: pd.Categorical, name: str, notes: list[Note]) -> str:
    """Check a column of `train` and `test`. Any validation rows train."""
    known = {"train", "test", *(_VALIDATION if "test" in cells.categories else ())}
    if (strange := ~cells.isin(list(known))).any():
        row = int(strange.argmax())
        raise InputError(
            f"{rows.place(row)}: the split, column {quoted(name)}, is {quoted(cells[row])}. Give "
            "every row `train` or `test`, or every row the name of its fold."
        )
    if validation := sorted(_VALIDATION.intersection(cells.categories)):
        sentence = (
            f"the rows marked {listed(validation)} are training rows, since tuning makes its own "
            "folds of those."
        )
        notes.append(Note("splits", "", sentence, "notice"))
    return "test"


def _test_flag(values: tuple[str, ...], name: str, column: str) -> str:
    """Tell from the column's name which of two flags marks the test rows."""
    if not (marks := _FLAG_NAME.fullmatch(fold(name))):
        raise InputError(
            f"{column} holds {listed(values)}, and either could mark the test rows. Write `train` "
            "and `test`, or call the column `is_test`, `is_train` or `fold`."
        )
    return values[marks[1] == "test"]


def _read_file(
    path: Path, rows: FileRows, id_column: str | None, notes: list[Note]
) -> tuple[GivenSplits, _Locator]:
    """Return the file's splits, with trials and folds in the order of their names."""
    id_names = ("id", id_column) if id_column else ()
    as_text = (*_TRIAL, *_FOLD, *_ROW, *_PART, *id_names)
    table = read_table(path, Request(Dialect(), text=as_text))
    notes += table.notes
    part_name, id_name, row_name = (_column(table, names) for names in (_PART, id_names, _ROW))
    if not (part_name and (id_name or row_name)):
        raise table.error(
            f"{table.file}: has the columns {listed(table.names)}. A file of splits needs `part` "
            "and `row`, and may have `trial` and `fold`. If the dataset has an `id`, the column "
            "`id` can take the place of `row`."
        )
    part = _each(table, part_name, lambda text: _PARTS.get(_plain(text) or ""), "`train` or `test`")
    if id_column and id_name:
        row = _rows_by_id(table, id_name, rows, id_column)
    else:
        row = _rows_by_number(table, str(row_name), rows.tables[0])
    trial, fold_number = (_numbered(table, _column(table, names)) for names in (_TRIAL, _FOLD))
    key = trial * (fold_number.max() + 1) + fold_number
    _, first_lines, split = np.unique(key, return_index=True, return_inverse=True)
    _check_overlaps(table, trial, split, row, part)

    parts = _empty_parts(len(first_lines), len(rows.kept), table.file)
    parts[split, row] = part
    parts = parts[:, rows.kept]
    for name, code in _PARTS.items():
        if not (has_part := (parts == code).any(axis=1)).all():
            raise InputError(
                f"{table.place(first_lines[has_part.argmin()])}: the split that starts here has no "
                f"labelled row whose part is `{name}`. List both parts of every split."
            )
    if (unused := (parts == UNUSED).all(axis=0)).any():
        sentence = f"rows that no split of {table.file} names are not used: {rows.tally(unused)}."
        notes.append(Note("splits", "", sentence, "notice"))

    def locate(at: int, kept_row: int) -> str:
        return table.place(int(np.argmax((split == at) & (row == rows.in_file[kept_row]))))

    return GivenSplits(trial[first_lines], parts), locate


def _column(table: FileTable, names: tuple[str, ...]) -> str | None:
    return next(filter(None, map(ColumnIndex(table.names).named, names)), None)


def _each(
    table: FileTable, name: str, meaning: Callable[[str], int | None], wanted: str
) -> np.ndarray:
    """Return the number that each cell means, or refuse the first that means none."""
    cells = to_categories(table, name)
    numbers = [-1 if (found := meaning(text)) is None else found for text in cells.categories]
    found_at = np.array([*numbers, -1])[cells.codes]
    if (bad := found_at < 0).any():
        line = int(bad.argmax())
        cell = "empty" if pd.isna(cells[line]) else quoted(cells[line])
        raise InputError(f"{table.place(line)}: column {quoted(name)} is {cell}. Give {wanted}.")
    return found_at


def _whole(text: str) -> int | None:
    number = to_number(text)
    return (
        int(number) if number is not None and number.is_integer() and 0 <= number < 2**53 else None
    )


def _numbered(table: FileTable, name: str | None) -> np.ndarray:
    """Number a column's names from 0. Without the column, every line has 0."""
    if name is None:
        return np.zeros(len(table.lines), int)
    names = recode(to_categories(table, name), _plain).remove_unused_categories().categories
    places = {text: place for place, text in enumerate(in_order(list(names)))}
    return _each(table, name, lambda text: places.get(_plain(text) or ""), "a number or a name")


def _rows_by_number(table: FileTable, name: str, data: FileTable) -> np.ndarray:
    number = _each(table, name, _whole, "the number of a data row, counted from 0")
    if (beyond := number >= len(data.lines)).any():
        line = int(beyond.argmax())
        hint = " If yours are counted from 1, subtract 1." if number.min() > 0 else ""
        raise InputError(
            f"{table.place(line)}: {data.file} has no row {number[line]}. Its data rows are "
            f"counted from 0 to {len(data.lines) - 1}.{hint}"
        )
    return number


def _rows_by_id(table: FileTable, name: str, rows: FileRows, id_column: str) -> np.ndarray:
    data = rows.tables[0]
    ids = to_categories(data, id_column)
    # An unlabelled row may repeat an id, so the labelled rows come last and win.
    order = np.argsort(rows.kept, kind="stable")
    places = dict(zip(ids[order], order.tolist(), strict=True))
    places = {inert(str(each)): place for each, place in places.items()} | places  # as written out
    return _each(table, name, places.get, f"the id of a row of {data.file}")


def _check_overlaps(
    table: FileTable, trial: np.ndarray, split: np.ndarray, row: np.ndarray, part: np.ndarray
) -> None:
    width, tested = row.max() + 1, np.flatnonzero(part == TEST)
    if twice := first_repeat(split * width + row):
        first, second = twice
        fault = "twice in one part" if part[first] == part[second] else "in both parts"
        raise InputError(
            f"{table.place(second)}: this row is {fault} of a split, here and at "
            f"{table.place(first)}. List a row once for each `trial` and `fold`."
        )
    if twice := first_repeat((trial * width + row)[tested]):
        first, second = tested[list(twice)]
        raise InputError(
            f"{table.place(second)}: another fold of this trial also tests this row, at "
            f"{table.place(first)}. Give splits whose test rows overlap a `trial` each."
        )
