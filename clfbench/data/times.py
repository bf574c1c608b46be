"""Reading a dataset's `time` column as ranks, and its `dates` columns as dates."""

import numpy as np
import pandas as pd

from clfbench.data.cells import is_missing_number, quoted
from clfbench.data.columns import recode, to_categories
from clfbench.data.dates import BadTimeError, rank_times, read_dates
from clfbench.data.row_keys import FileRows
from clfbench.data.table import FileTable
from clfbench.errors import InputError
from clfbench.notes import Note


def to_dates(table: FileTable, name: str, order: str = "") -> tuple[np.ndarray, str]:
    """Return a column as datetime64, and which part of its dates comes first.

    `order` is what the training file showed, such as "day first".
    """
    codes, texts = pd.factorize(_without_marks(to_categories(table, name)))
    try:
        dates, order = read_dates(list(texts), order)
    except BadTimeError as error:
        where = table.place(int(np.argmax(codes == error.index)))
        raise InputError(f"{where}: column {quoted(name)}, under `dates`, {error}") from error
    return np.append(dates, np.datetime64("NaT"))[codes], order


def times_of(rows: FileRows, name: str, notes: list[Note]) -> np.ndarray:
    """Rank the rows in time. A test file's rows must not be earlier than the training file's."""
    cells, train, place = _without_marks(rows.cells(name)), rows.tables[0], rows.place
    rows.check_filled(cells, name, "time")
    codes, texts = pd.factorize(cells)  # in the file's order, so that the first fault is named
    stored = isinstance(train.columns[name], np.ndarray)
    try:
        ranks, remark = rank_times(list(texts), "." if stored else train.dialect.decimal)
    except BadTimeError as error:
        where = place(np.argmax(codes == error.index))
        raise InputError(f"{where}: the time, column {quoted(name)}, {error}") from error
    if remark:
        notes.append(Note("reading", "", f"the time, column {quoted(name)}, {remark}"))
    times, is_test = ranks[codes], rows.is_test
    latest = times[~is_test].argmax()
    if (early := is_test & (times < times[latest])).any():
        raise InputError(
            f"{place(early.argmax())}: this test row's time, {quoted(cells[early.argmax()])}, is "
            f"before {quoted(cells[latest])} in {place(latest)}, so a method would learn from the "
            "future. Put only the latest rows in the test file, or leave `time` out and list the "
            "column under `drop`."
        )
    return times


def _without_marks(cells: pd.Categorical) -> pd.Categorical:
    return recode(cells, lambda text: None if is_missing_number(text) or text == "NaT" else text)
