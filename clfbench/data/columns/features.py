"""Which columns of a table are features, and how another file's rows are brought into line."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from clfbench.config.dialect import Dialect
from clfbench.data.columns.categories import Respeller, to_categories, used_categories
from clfbench.data.columns.dates import to_dates
from clfbench.data.columns.notation import Notation, in_training_notation, notations_of
from clfbench.data.columns.numbers import holds_numbers, to_numbers
from clfbench.data.columns.roles import Roles
from clfbench.data.columns.row_keys import Cuts
from clfbench.data.quoting import listed, quoted
from clfbench.data.readers.cell_text import MISSING_TEXT, tidy
from clfbench.data.readers.raw_table import (
    ColumnIndex,
    FileTable,
    Request,
    detail,
    doubt,
    stack_text,
)
from clfbench.errors import InputError
from clfbench.notes import Note


@dataclass(frozen=True)
class Schema:
    columns: tuple[str, ...]  # all of the training file's, in its order
    label: str
    features: tuple[str, ...]
    categorical: tuple[str, ...]  # among the features
    is_sparse: bool
    written: Dialect  # the training file's separator and decimal mark, where they are known
    may_retype: bool = True  # False for a saved model's
    text: tuple[str, ...] = ()  # the features that are free text
    dates: Mapping[str, str] = field(default_factory=dict)  # as `Dataset.date_orders`

    def request(self, dialect: Dialect, *text: str) -> Request:
        """Return what to ask a reader for, to get more rows of the same kind."""
        spelled = (*self.categorical, *self.text, *self.dates)
        not_numbers = set(spelled)
        return Request(
            dialect,
            self.label,
            (*spelled, *text),
            expected=self.columns,
            needed=self.features,
            training=self.written,
            numbers=tuple(name for name in self.features if name not in not_numbers),
        )

    def features_of(
        self, table: FileTable, respeller: Respeller | None = None
    ) -> pd.DataFrame | sparse.csr_matrix:
        """Find the table's features by name, and give them these types.

        Any file but the training file needs a `respeller`, for its categories.
        """
        index = ColumnIndex(table.names)
        found = {name: index.named(name) for name in self.features}
        if absent := [name for name, there in found.items() if there is None]:
            raise table.error(
                f"{table.file}: lacks the column{'s' * (len(absent) > 1)} {listed(absent)}. "
                f"It has {listed(table.names)}."
            )
        names = [name for name in found.values() if name is not None]
        if table.matrix is not None:
            matrix = _sparse_features(table, table.matrix, names)
            if self.is_sparse:
                return matrix
            if spelled := (*self.categorical, *self.text, *self.dates):
                raise InputError(
                    f"{table.file}: a sparse file cannot hold the text of "
                    f"{listed(spelled)}. Save it in the training file's format."
                )
            return pd.DataFrame(matrix.toarray(), columns=list(self.features))
        categorical = set(self.categorical)
        columns = {}
        for feature, name in zip(self.features, names, strict=True):
            if feature in self.dates:
                columns[feature] = to_dates(table, name, self.dates[feature])[0]
            elif feature in self.text:
                columns[feature] = to_categories(table, name).astype("string")
            elif feature in categorical:
                columns[feature] = to_categories(table, name)
                if respeller and feature in respeller.known:
                    columns[feature] = respeller.respell(feature, columns[feature], table.dialect)
            else:
                columns[feature] = to_numbers(
                    table, name, self.written.decimal, may_retype=self.may_retype
                )
        frame = pd.DataFrame(columns, copy=False)
        if not self.is_sparse:
            return frame
        matrix = sparse.csr_matrix(frame.to_numpy())
        _check_finite(table, matrix, names)
        return matrix


@dataclass(frozen=True)
class Trained:
    """What a saved model has settled, for a dataset that only tests it."""

    name: str  # as messages call the model
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    features_of: Callable[[FileTable], pd.DataFrame | sparse.csr_matrix]
    ordered: bool = False  # whether its config gave the classes an `order`
    segment_cuts: Mapping[str, Cuts] = field(default_factory=dict)


def find_schema(table: FileTable, roles: Roles, notes: list[Note]) -> Schema:
    """Choose the training table's features, and give each its type."""
    named = {*roles.categorical, *roles.numeric, *roles.text, *roles.dates}
    unused = roles.no_features
    ignored = [name for name in table.names if name in table.declared.ignored]
    if ignored := [name for name in ignored if name not in unused | named]:
        left_out = "columns that the file does not give as features are left out"
        notes.append(Note("reading", "", f"{left_out}: {listed(ignored)}."))
        unused.update(ignored)
    features, categorical, empty, dates = [], [], [], {}
    for name in table.names:
        if name in unused:
            continue
        if name in table.columns and _is_empty(table, name):
            empty.append(name)
            continue
        features.append(name)
        if name in roles.dates or (name in table.declared.dates and name not in named):
            dates[name] = _date_order(table, name, notes)
        elif name in named:
            categorical += [name] if name in roles.categorical else []
        elif name in table.columns and not holds_numbers(table, name, notes):
            categorical.append(name)
    if empty:
        notes.append(Note("reading", "", f"empty columns are left out: {listed(empty)}."))
    if not features:
        remedy = " Check `drop`." if roles.drop else ""
        if ignored:
            remedy += f" To use {listed(ignored)} after all, list it under `categorical`."
        raise table.error(
            f"{table.file}: has no feature beside the label {quoted(roles.label)}.{remedy}"
        )
    if table.dialect.date_order and not (dates or roles.time):
        raise InputError(
            f"{table.file}: `date_order` needs `time` or `dates`. Set one, or remove it."
        )
    return Schema(
        table.names,
        roles.label,
        tuple(features),
        tuple(categorical),
        is_sparse=table.matrix is not None,
        written=table.dialect,
        text=tuple(name for name in roles.text if name not in empty),
        dates=dates,
    )


def _date_order(table: FileTable, name: str, notes: list[Note]) -> str:
    """Return a column's `date_order`, and note how its dates are read."""
    from clfbench.learn.preprocessing.dates import far_off  # which loads scikit-learn

    dates, order = to_dates(table, name)
    if order:
        notes.append(detail(f"the dates of column {quoted(name)} are read with the {order}."))
    if len(far := dates[far_off(dates)]):
        finding = (
            f"dates far from the rest of column {quoted(name)}, such as "
            f"{far[0].astype('datetime64[D]')}, count as missing: {len(far):,}."
        )
        notes.append(doubt(finding))
    return order


def _is_empty(table: FileTable, name: str) -> bool:
    column = table.columns[name]
    if isinstance(column, np.ndarray):
        return bool(np.isnan(column).all())
    missing = MISSING_TEXT | set(table.dialect.missing)
    return all(tidy(text) in missing for text in column.categories)


def read_test_table(
    read: Callable[[Request], FileTable], train: FileTable, roles: Roles, schema: Schema
) -> FileTable:
    """Read a test file, which must have the training file's columns, but for the unused ones."""
    unused = {*roles.drop, *train.declared.ignored} - {*schema.features, roles.label}
    test = read(schema.request(roles, *roles.of_rows, *unused))
    optional = unused - {*roles.of_rows, *roles.segments}
    in_train, in_test = ColumnIndex(train.names), ColumnIndex(test.names)
    absent = [name for name in train.names if name not in optional and not in_test.named(name)]
    extra = [name for name in test.names if not in_train.named(name)]
    extra = [name for name in extra if name not in test.declared.ignored]
    if absent or extra:
        differences = {"lacks": absent, "adds": extra}
        faults = [f"{verb} {listed(names)}" for verb, names in differences.items() if names]
        line = "".join(f", line {at}" for at in test.dialect.header_lines[:1])
        raise test.error(
            f"{test.file}{line}: its columns differ from those of {train.file}: it "
            f"{' and '.join(faults)}. Give both files the same columns."
        )
    return test


def read_features(
    schema: Schema, tables: list[FileTable], kept: np.ndarray, notes: list[Note]
) -> tuple[pd.DataFrame | sparse.csr_matrix, dict[str, Notation]]:
    """Return the features of the `kept` rows, and how the training file wrote them."""
    train, *tests = tables
    parts = [schema.features_of(train)]
    notations = {} if schema.is_sparse else notations_of(train, parts[0])
    for test in tests:
        trained = kept[: len(train.lines)]
        known = {
            name: used_categories(parts[0][name].array[trained]) for name in schema.categorical
        }
        respeller = Respeller(known, schema.written.decimal)
        parts.append(schema.features_of(in_training_notation(test, notations), respeller))
        notes += respeller.notes(test.file)
    return kept_rows(parts, kept), notations


def kept_rows(parts: list, kept: np.ndarray) -> pd.DataFrame | sparse.csr_matrix:
    """Put each table's features one below the other, and return the `kept` rows."""
    if len(parts) == 1 and kept.all():
        return parts[0]
    if sparse.issparse(parts[0]):
        return sparse.vstack(parts, "csr")[kept]
    columns = {}
    for name, first in parts[0].items():
        if isinstance(first.dtype, pd.CategoricalDtype):
            joined = stack_text([part[name].array for part in parts])
            columns[name] = joined if kept.all() else joined[kept].remove_unused_categories()
        else:
            columns[name] = pd.concat([part[name] for part in parts]).array[kept]
    return pd.DataFrame(columns, copy=False)


def _sparse_features(
    table: FileTable, matrix: sparse.csr_matrix, names: list[str]
) -> sparse.csr_matrix:
    if tuple(names) != table.matrix_names:
        place = {name: at for at, name in enumerate(table.matrix_names)}
        if text := [name for name in names if name not in place]:
            raise InputError(
                f"{table.file}: a sparse file's features must be numbers, and {listed(text)} "
                "holds text. List it under `drop`."
            )
        matrix = matrix[:, [place[name] for name in names]]
    matrix.eliminate_zeros()
    matrix.sort_indices()
    _check_finite(table, matrix, names)
    return matrix


def _check_finite(table: FileTable, matrix: sparse.csr_matrix, names: list[str]) -> None:
    if (bad := ~np.isfinite(matrix.data)).any():
        at = int(bad.argmax())
        row = int(np.searchsorted(matrix.indptr, at, side="right")) - 1
        what = "is missing" if np.isnan(matrix.data[at]) else "holds infinity"
        raise InputError(
            f"{table.place(row)}: column {quoted(names[matrix.indices[at]])} {what}. "
            "Sparse data must be finite numbers throughout: correct the cell."
        )
