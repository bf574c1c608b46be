"""Taking a table that is already in memory: a pandas or Polars frame, an array or a matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clfbench.data.quoting import quoted
from clfbench.data.readers.cell_text import number_text, tidy
from clfbench.data.readers.raw_table import (
    Column,
    Declared,
    FileTable,
    Request,
    as_text,
    column_names,
    sorted_text,
)
from clfbench.errors import InputError


def frame_table(
    frame: Any, request: Request, name: str, extra: Mapping[str, Any] | None = None
) -> FileTable:
    """Return a copy of a frame's cells, as a reader returns a file's. Rows count from 0.

    The dtypes are believed, and the index is passed over. An array's columns are called column1,
    column2 and so on. `extra` has more columns, such as the labels, in the same order of rows.
    """
    matrix, named = None, []
    if sparse.issparse(frame):
        matrix = sparse.csr_matrix(frame, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        (rows, width), has_names = matrix.shape, False
    else:
        has_names, frame = hasattr(frame, "keys") or is_polars(frame), as_pandas(frame, name)
        (rows, width), named = frame.shape, [column for _, column in frame.items()]
    if not rows or not width:
        raise InputError(f"{name}: is empty.")
    for key, values in (extra or {}).items():
        given = as_pandas(values, f"{name}, {key}")
        if given.shape != (rows, 1):
            raise InputError(
                f"{name}: has {rows:,} rows, but {quoted(key)} has the shape {given.shape}. Give "
                "it one value for each row."
            )
        named.append(given.iloc[:, 0])
    own = [*map(str, frame.columns)] if has_names else [""] * width
    names = column_names([*own, *(extra or ())], name)
    in_matrix = len(names) - len(named)
    series = dict(zip(names[in_matrix:], named, strict=True))
    return FileTable(
        name,
        typed_columns(series, request.text_columns(names), request, name),
        np.arange(rows),
        request.dialect,
        ((0, f"{name}, row"),),
        declared=declared_by_dtypes(series),
        matrix=matrix,
        matrix_names=tuple(names[:in_matrix]),
    )


def is_polars(table: Any) -> bool:
    return type(table).__module__.startswith("polars")


def as_pandas(table: Any, name: str) -> pd.DataFrame:
    if is_polars(table):  # its own `to_pandas` needs pyarrow
        columns = [table] if hasattr(table, "to_frame") else table.lazy().collect().get_columns()
        return pd.DataFrame({column.name: _from_polars(column) for column in columns})
    try:
        return pd.DataFrame(table, copy=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name}: is no table ({error}). Give a frame or an array.") from error


def _from_polars(column: Any) -> Any:
    import polars as pl

    if column.dtype == pl.Enum:
        return pd.Categorical(column.to_numpy(), column.dtype.categories.to_list(), ordered=True)
    if column.dtype == pl.Categorical:
        return pd.Categorical(column.to_numpy())
    return column.to_list() if column.dtype.is_nested() else column.to_numpy()


def declared_by_dtypes(columns: Mapping[str, pd.Series]) -> Declared:
    """Say which columns hold categories, in what order if they have one, and which hold dates."""
    kinds = {name: column.dtype for name, column in columns.items()}
    categories = {n: kind for n, kind in kinds.items() if isinstance(kind, pd.CategoricalDtype)}
    return Declared(
        categorical=frozenset(categories),
        # From 1, since codes of 0 and 1 would also say which class is positive.
        codes={
            name: {tidy(_text(each)): str(at) for at, each in enumerate(kind.categories, 1)}
            for name, kind in categories.items()
            if kind.ordered
        },
        dates={name: "" for name, column in columns.items() if _holds_dates(column)},
    )


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in ("date", "datetime")
    return column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype)


def typed_columns(
    columns: Mapping[str, pd.Series], text: set[str], request: Request, file: str
) -> dict[str, Column]:
    """Return numbers as floats, durations as seconds, and all else as text, with ISO's dates.

    `text` names the columns whose cells must keep their spelling.
    """
    decimal, found = request.dialect.decimal or request.training.decimal or ".", {}
    for name, column in columns.items():
        try:
            found[name] = typed_column(column, name in text, decimal)
        except (TypeError, NotImplementedError) as error:  # which is how pandas refuses a list
            if not (name in text or request.streamed or request.needed):
                raise InputError(
                    f"{file}: column {quoted(name)} holds lists or records. List it under `drop`."
                ) from error
            found[name] = typed_column(pd.Series([*map(str, column)]), True, decimal)
    return found


def typed_column(cells: pd.Series, is_text: bool = False, decimal: str = ".") -> Column:
    """Convert one column, as `typed_columns` does."""
    cells = cells.infer_objects()
    kind = cells.dtype.kind
    if kind == "m":
        return cells.dt.total_seconds().to_numpy(np.float64, copy=True, na_value=np.nan)
    if kind == "f":  # a narrow one stays narrow, since float32's 0.1 is not float64's
        size = getattr(cells.dtype, "itemsize", 8)
        numbers = cells.to_numpy(f"f{min(size, 8)}", copy=True, na_value=np.nan)
        return as_text(numbers, decimal) if is_text and decimal == "," else numbers
    # As a float, a long integer would lose the digits that tell two groups apart.
    if kind in "iu" and not is_text:
        return cells.to_numpy(np.float64, na_value=np.nan)
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    codes, values = pd.factorize(cells)
    return sorted_text([_text(value, decimal) for value in values.tolist()], codes)


def _text(cell: object, decimal: str = ".") -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return number_text(cell, decimal) if isinstance(cell, float) else str(cell)
