"""Reading what the keys `id`, `group`, `time`, `weight` and `segments` say of each row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clfbench.data.columns.categories import (
    column_of_each,
    equated,
    in_one_spelling,
    in_order,
    without_missing_marks,
)
from clfbench.data.columns.dates import BadTimeError, is_missing_time, rank_times
from clfbench.data.columns.numbers import to_numbers
from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import is_missing_number, is_number, number_text, to_number
from clfbench.data.readers.raw_table import ColumnIndex, FileTable, as_text, recode, stack_text
from clfbench.errors import InputError
from clfbench.notes import Note

_MOST_SEGMENTS = 50  # of a column of words
_MOST_NUMBER_SEGMENTS = 10  # more different numbers are cut at their quartiles
EMPTY_SEGMENT = "(empty)"

Cuts = dict[str, float]  # the segments of a column of numbers, in order, each with its greatest


@dataclass(frozen=True, eq=False)
class FileRows:
    """The rows that have a label, of a training file and then of any test file."""

    tables: list[FileTable]
    kept: np.ndarray  # for every row of the files
    labels: pd.Categorical  # of the kept rows; ordered if the classes run from least to most

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.labels.categories)

    @property
    def is_test(self) -> np.ndarray:
        return np.flatnonzero(self.kept) >= len(self.tables[0].lines)

    @property
    def in_file(self) -> np.ndarray:
        """Each row's place among the data rows of its own file."""
        return np.flatnonzero(self.kept) - self.is_test * len(self.tables[0].lines)

    def place(self, row: int | np.intp) -> str:
        return self.tables[int(self.is_test[row])].place(self.in_file[row])

    def tally(self, some: np.ndarray) -> str:
        """Say how many rows are marked, and where the first is."""
        return f"{some.sum():,}, the first at {self.place(some.argmax())}"

    def without(self, unwanted: np.ndarray) -> "FileRows":
        kept = self.kept.copy()
        kept[self.kept] = ~unwanted
        return FileRows(self.tables, kept, self.labels[~unwanted])

    def cells(self, name: str) -> pd.Categorical:
        return stack_text(column_of_each(self.tables, name))[self.kept]

    def merged_cells(self, name: str) -> pd.Categorical:
        """Return the cells with one spelling for each value."""
        joined, _ = in_one_spelling(self.tables, name, column_of_each(self.tables, name))
        return joined[self.kept].remove_unused_categories()

    def as_written(self, names: Sequence[str]) -> dict[str, pd.Series]:
        """Return those of these columns that every file has: as numbers if they are, or as text."""
        indexes, columns = [ColumnIndex(table.names) for table in self.tables], {}
        for name in names:
            found = [index.named(name) or "" for index in indexes]
            if not all(found):
                continue
            parts = [as_text(t.columns[n]) for t, n in zip(self.tables, found, strict=True)]
            cells = (stack_text(parts) if parts[1:] else parts[0])[self.kept]
            column = pd.Series(cells.remove_categories(cells.categories.intersection(["", "?"])))
            if all(map(is_number, column.cat.categories[:200])):
                column = pd.to_numeric(column.astype(object), errors="coerce").astype(float)
            columns[name] = column
        return columns

    def check_filled(self, cells: pd.Categorical, name: str, role: str) -> None:
        if (empty := cells.codes < 0).any():
            raise InputError(
                f"{self.place(empty.argmax())}: the {role}, column {quoted(name)}, is missing here "
                f"(rows with none: {empty.sum():,}). Give every row one, or delete those rows."
            )


def first_repeat(keys: np.ndarray) -> tuple[int, int] | None:
    """Return both places of the first key that comes twice."""
    again = pd.Index(keys).duplicated()
    if not again.any():
        return None
    return int(np.argmax(keys == keys[again.argmax()])), int(again.argmax())


def ids_of(rows: FileRows, name: str) -> np.ndarray:
    cells = rows.cells(name)
    rows.check_filled(cells, name, "id")
    if twice := first_repeat(cells.codes):
        first, second = twice
        raise InputError(
            f"{rows.place(second)}: the id {quoted(cells[second])}, of column {quoted(name)}, is "
            f"also at {rows.place(first)}. Give each row its own id. If these rows are of one "
            "subject, name the column as the `group` instead."
        )
    return np.asarray(cells, dtype=object)


def groups_of(rows: FileRows, name: str, pattern: str | None, notes: list[Note]) -> pd.Categorical:
    """Name each row's group. With a `pattern`, the group is the part of the cell it brackets."""
    parts = [without_missing_marks(part, len(part)) for part in column_of_each(rows.tables, name)]
    whole = stack_text(parts)[rows.kept]
    if (alone := whole.codes < 0).all():
        rows.check_filled(whole, name, "group")
    if pattern:
        parts = [id_parts(part, pattern) for part in parts]
    joined, merged = in_one_spelling(rows.tables, name, parts)
    cells = joined[rows.kept]
    if (unmatched := (cells.codes < 0) & ~alone).any():
        raise InputError(
            f"{rows.place(unmatched.argmax())}: `group_pattern` finds no group in "
            f"{quoted(whole[unmatched.argmax()])}, of column {quoted(name)}. Change the pattern."
        )
    if merged:
        sentence = f"groups that differ only in spelling are one group: {equated(merged)}."
        notes.append(Note("reading", "", sentence))
    if alone.any():
        finding = f"rows with no {quoted(name)} are each a group of their own: {alone.sum():,}."
        notes.append(Note("reading", "", finding))
    return cells


def group_hashes(names: pd.Categorical, ids: np.ndarray | None) -> np.ndarray:
    """Hash each row's group. A row with none is a group of its own, known by its id or place."""
    hashes = pd.util.hash_array(names.categories.to_numpy(object))[names.codes]
    if (alone := names.codes < 0).any():
        own = np.flatnonzero(alone) if ids is None else ids[alone]
        hashes[alone] = ~pd.util.hash_array(own)  # so that the id 2 is not in the group 2
    return hashes


def id_parts(cells: pd.Categorical, pattern: str) -> pd.Categorical:
    """Replace each cell by the part that `pattern` brackets, or by a gap if it has none."""
    search = re.compile(pattern).search
    return recode(cells, lambda text: (found[1] or None) if (found := search(text)) else None)


def times_of(rows: FileRows, name: str, notes: list[Note]) -> np.ndarray:
    """Rank the rows in time."""
    cells = recode(rows.cells(name), lambda text: None if is_missing_time(text) else text)
    train = rows.tables[0]
    rows.check_filled(cells, name, "time")
    codes, texts = pd.factorize(cells)  # in the file's order, so that the first fault is named
    decimal = "." if isinstance(train.columns[name], np.ndarray) else train.dialect.decimal
    try:
        ranks, remark = rank_times(texts.tolist(), decimal, train.dialect.date_order or "")
    except BadTimeError as error:
        where = rows.place(np.argmax(codes == error.index))
        raise InputError(f"{where}: the time, column {quoted(name)}, {error}") from error
    if remark:
        notes.append(Note("reading", "", f"the time, column {quoted(name)}, {remark}"))
    return ranks[codes]


def weights_of(
    rows: FileRows, name: str | None, notes: list[Note], *, keeps_classes: bool
) -> tuple[FileRows, np.ndarray | None]:
    """Return the rows that count, and their weights, if they have any.

    The weights are those of column `name`, or else the file's own. A row of weight 0 is left out.
    With `keeps_classes`, that may not take all of a class's rows.
    """
    if not name and all(table.weights is None for table in rows.tables):
        return rows, None
    what = f"the weight, column {quoted(name)}," if name else "the instance weight"
    weights = np.concatenate([_own_weights(table, name) for table in rows.tables])[rows.kept]
    faults = {"missing": np.isnan(weights), "negative": weights < 0, "infinite": np.isinf(weights)}
    for fault, where in faults.items():
        if where.any():
            raise InputError(
                f"{rows.place(where.argmax())}: {what} is {fault} here (rows like that: "
                f"{where.sum():,}). Give every row a weight of 0 or more."
            )
    if (counts := weights > 0).all():
        return rows, weights
    parts = {"every row": ~rows.is_test, "every test row": rows.is_test}
    for at, each in enumerate(rows.classes if keeps_classes else ()):
        parts[f"every row of the class {quoted(each)}"] = rows.labels.codes == at
    for which, part in parts.items():
        if part.any() and not counts[part].any():
            raise InputError(
                f"{rows.place(part.argmax())}: {what} is 0 here and in {which}, so none of them "
                "would count. Correct the weights."
            )
    finding = f"rows of weight 0 are left out: {rows.tally(~counts)}."
    notes.append(Note("weight", "", finding, "notice"))
    return rows.without(~counts), weights[counts]


def _own_weights(table: FileTable, name: str | None) -> np.ndarray:
    if not name:
        return table.weights_or_ones
    if table.weights is not None:
        raise InputError(
            f"{table.place(int(np.argmax(table.weights != 1)))}: has an instance weight, and "
            f"`weight` names {quoted(name)} as well. Remove one of the two."
        )
    column = ColumnIndex(table.names).find(name, "weight", table.file)
    return to_numbers(table, column, may_retype=False)


def segments_of(
    rows: FileRows, names: tuple[str, ...], given: Mapping[str, Cuts]
) -> tuple[pd.DataFrame, dict[str, Cuts]]:
    """Return each row's segments, and where the columns of numbers were cut.

    That is at their quartiles, unless the cuts are `given`, as a saved model's are.
    """
    found = {name: _segments(rows, name, given.get(name, {})) for name in names}
    segments = pd.DataFrame({name: cells for name, (cells, _) in found.items()})
    return segments, {name: cuts for name, (_, cuts) in found.items() if cuts}


def _segments(rows: FileRows, name: str, cuts: Cuts) -> tuple[pd.Categorical, Cuts]:
    cells, decimal = rows.merged_cells(name), rows.tables[0].dialect.decimal or "."
    numbers = {t: to_number(t, decimal) for t in cells.categories if not is_missing_number(t)}
    if (cuts or len(numbers) > _MOST_NUMBER_SEGMENTS) and None not in numbers.values():
        values = np.array([*map(numbers.get, cells.categories), None], float)[cells.codes]
        cuts = cuts or _quarters(pd.Series(values).dropna())
        parts = np.searchsorted([*cuts.values()][:-1], values)
        cells = pd.Categorical.from_codes(np.where(np.isnan(values), -1, parts), list(cuts))
    elif len(cells.categories) > _MOST_SEGMENTS:
        raise InputError(
            f"{rows.tables[0].file}: `segments` names {quoted(name)}, which has "
            f"{len(cells.categories):,} different values. Name a column of numbers, or one of at "
            f"most {_MOST_SEGMENTS} values."
        )
    else:
        cells = cells.reorder_categories(in_order(list(cells.categories)))
    if cells.isna().any():
        cells = cells.set_categories(dict.fromkeys([*cells.categories, EMPTY_SEGMENT]))
        cells = cells.fillna(EMPTY_SEGMENT)
    return cells, cuts


def _quarters(values: pd.Series) -> Cuts:
    """Cut numbers at their quartiles, and name each part after its least and greatest."""
    edges = values.quantile([0.25, 0.5, 0.75], interpolation="lower")
    parts = (part for _, part in values.groupby(np.searchsorted(edges, values)))
    ends = (sorted({float(part.min()), float(part.max())}) for part in parts)
    return {" to ".join(map(number_text, each)): each[-1] for each in ends}
