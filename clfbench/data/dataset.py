"""A labelled table, as the runner receives it, and the one way to make it."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clfbench.config.dialect import Dialect
from clfbench.config.source import Source
from clfbench.data.columns.features import (
    Trained,
    find_schema,
    kept_rows,
    read_features,
    read_test_table,
)
from clfbench.data.columns.labels import cost_matrix, positive_class, read_known_labels, read_labels
from clfbench.data.columns.notation import Notation
from clfbench.data.columns.roles import find_roles, request_for
from clfbench.data.columns.row_keys import (
    Cuts,
    group_hashes,
    groups_of,
    ids_of,
    segments_of,
    times_of,
    weights_of,
)
from clfbench.data.given_splits import GivenSplits, read_splits
from clfbench.data.quoting import quoted
from clfbench.data.readers import describe, read_table
from clfbench.data.readers.frames import frame_table
from clfbench.data.readers.raw_table import FileTable, Request
from clfbench.errors import InputError
from clfbench.notes import Note


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    # A frame's columns are float64, category, string (free text) or datetime64. Any may have gaps.
    features: pd.DataFrame | sparse.csr_matrix
    feature_names: tuple[str, ...]
    labels: np.ndarray  # indices into `classes`
    classes: tuple[str, ...]
    positive: str | None  # None unless the source names one or there are two classes
    rows: np.ndarray  # each row's place among the data rows of its own file, from 0
    groups: np.ndarray | None  # an integer for each row
    is_test: np.ndarray | None  # marks the test rows, if every split has the same ones
    checksum: str  # of the table, not of the file
    read_as: str  # one line on how the file was read
    notes: tuple[Note, ...]
    times: np.ndarray | None = None  # each row's rank in time; rows of one instant share it
    weights: np.ndarray | None = None  # how much each row counts; all are above 0
    weight_name: str = ""  # their column, unless the file gave them in another way
    costs: np.ndarray | None = None  # of each actual class (down) and predicted one (across)
    label: str = ""  # the label's column
    columns: tuple[str, ...] = ()  # all of the file's, in its order: also the label and the dropped
    dialect: Dialect | None = None  # how the file was read, as config keys
    ordered: bool = False  # whether `classes` run from least to most
    # For each column of dates, which part comes first in them, or "" if their spelling shows it.
    date_orders: Mapping[str, str] = field(default_factory=dict)
    ids: np.ndarray | None = None  # a different text for each row
    group_hashes: np.ndarray | None = None  # of the name of each row's group
    group_names: pd.Categorical | None = None  # missing where a row is a group of its own
    given_splits: GivenSplits | None = None
    segments: pd.DataFrame | None = None  # columns of a few texts (category), with no gaps
    segment_cuts: Mapping[str, Cuts] = field(default_factory=dict)  # of those that were numbers
    notations: Mapping[str, Notation] = field(default_factory=dict)  # of the training file
    # The columns that are neither features nor the label. Only the audit reads them.
    unused: Mapping[str, pd.Series] = field(default_factory=dict)
    no_features: frozenset[str] = frozenset()  # the label, and the columns that a key sets aside
    label_values: tuple[Any, ...] = ()  # for each class, its value in a frame: see `class_values`
    is_as_given: bool = False  # whether `features` is the user's own table: see as_given.py
    is_flat: bool = False  # whether that was one column alone, such as a list of texts

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        source: Source,
        *,
        columns: Mapping[str, Any] | None = None,
        read_test: Callable[[Request], FileTable] | None = None,
        trained: Trained | None = None,
    ) -> "Dataset":
        """Give a table's columns the roles that `source` names. `load_dataset` adds the audit.

        `frame` is a pandas or Polars frame, an array, a sparse matrix, or what `read_table`
        returns. `columns` adds some to one in memory, such as the labels of a matrix. `read_test`
        reads the test rows, by default from `test_path`. With `trained`, every row tests a saved
        model, and has that model's features and classes.
        """
        table = frame
        if not isinstance(frame, FileTable):
            table = frame_table(frame, request_for(source), source.title, columns)
        if source.test_path and not read_test:
            read_test = partial(read_table, source.test_path)
        roles, notes, tables = find_roles(source, table), [*table.notes], [table]
        if trained:
            rows = read_known_labels(roles, table, trained, notes)
        else:
            schema = find_schema(table, roles, notes)
            if read_test:
                tables.append(read_test_table(read_test, table, roles, schema))
                notes += tables[1].notes
            rows = read_labels(roles, tables, notes)
        positive = positive_class(roles, rows, notes)
        rows, weights = weights_of(rows, roles.weight, notes, keeps_classes=not trained)
        if trained:
            features = kept_rows([trained.features_of(table)], rows.kept)
            names, notations = trained.feature_names, dict[str, Notation]()
            is_test: np.ndarray | None = np.ones(len(rows.labels), bool)
        else:
            features, notations = read_features(schema, tables, rows.kept, notes)
            names, is_test = schema.features, rows.is_test if read_test else None

        ids = ids_of(rows, roles.id) if roles.id else None
        groups = groups_of(rows, roles.group, source.group_pattern, notes) if roles.group else None
        hashes = None if groups is None else group_hashes(groups, ids)
        times = times_of(rows, roles.time, notes) if roles.time else None
        if source.gives_splits and is_test is not None:
            raise InputError(f"{table.file}: has its test rows already, so takes no other splits.")
        given = read_splits(rows, roles, groups, times, notes)
        segments, cuts = segments_of(rows, roles.segments, trained.segment_cuts if trained else {})
        unused = sorted(set(table.columns) - {*names, roles.label})
        dataset = cls(
            name=source.title,
            features=features,
            feature_names=names,
            labels=rows.labels.codes.astype(np.int64),
            classes=rows.classes,
            positive=positive,
            rows=rows.in_file,
            groups=None if hashes is None else pd.factorize(hashes)[0].astype(np.int64),
            is_test=given.is_test if given else is_test,
            checksum="",
            read_as=f"{describe(table)}; label {quoted(roles.label)}",
            notes=tuple(dict.fromkeys(replace(note, subject=source.title) for note in notes)),
            times=times,
            weights=weights,
            weight_name=roles.weight or "",
            costs=cost_matrix(roles, rows, positive),
            label=roles.label,
            columns=table.names,
            dialect=table.dialect,
            ordered=bool(rows.labels.ordered),
            date_orders={} if trained else schema.dates,
            ids=ids,
            group_hashes=hashes,
            group_names=groups,
            given_splits=given,
            segments=segments if roles.segments else None,
            segment_cuts=cuts,
            notations=notations,
            unused=rows.as_written(unused),
            no_features=frozenset(roles.no_features),
        )
        return replace(dataset, checksum=table_checksum(dataset))

    def with_findings(self, found: Iterable[Note]) -> "Dataset":
        """Add the audit's notes, and let go of the columns that only the audit reads."""
        return replace(self, notes=(*self.notes, *found), unused={})

    @cached_property
    def id_hashes(self) -> np.ndarray:
        return pd.util.hash_array(self.ids, categorize=False)

    @cached_property
    def class_values(self) -> tuple[Any, ...]:
        """The classes as an object from Python sees them: a frame's values, or else the names.

        Names that are all whole numbers are given as numbers, as pandas would read them.
        """
        are_whole = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in self.classes)
        return self.label_values or tuple(map(int if are_whole else str, self.classes))

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.weights is None else self.weights[rows]

    @property
    def is_imbalanced(self) -> bool:
        """Whether one class has 80% of the rows, or ten times another's."""
        counts = np.bincount(self.labels)
        return bool(counts.max() >= 0.8 * counts.sum() or counts.max() >= 10 * counts.min())


def table_checksum(dataset: Dataset) -> str:
    """Return the SHA-256 of all that a result can depend on, the same on every platform."""
    digest = hashlib.sha256()

    def add_text(value: object) -> None:
        digest.update(json.dumps(value).encode())

    def add_integers(values: np.ndarray | None) -> None:
        add_text(None if values is None else len(values))
        if values is not None:
            digest.update(np.ascontiguousarray(values, "<i8").data)

    def add_numbers(values: np.ndarray) -> None:
        # Zero and NaN each have several bit patterns. No table holds infinity.
        plain = np.ascontiguousarray(values + 0.0, "<f8")
        digest.update(np.fmin(plain, np.inf, out=plain).data)

    add_text([dataset.feature_names, dataset.classes, dataset.positive])
    for integers in (dataset.labels, dataset.groups, dataset.is_test):
        add_integers(integers)
    if dataset.times is not None:  # so that a table with no time keeps its checksum
        add_integers(dataset.times)
    if dataset.weights is not None:
        add_numbers(dataset.weights)
    if dataset.ids is not None:
        add_text(dataset.ids.tolist())
    if isinstance(dataset.features, pd.DataFrame):
        for _, column in dataset.features.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                add_text(column.cat.categories.tolist())
                add_integers(column.cat.codes.to_numpy())
            elif isinstance(column.dtype, pd.StringDtype):
                add_text(column.fillna("").tolist())
            elif column.dtype.kind == "M":
                add_text("dates")
                add_integers(column.to_numpy("datetime64[us]").view(np.int64))
            else:
                add_numbers(column.to_numpy())
    else:
        add_integers(dataset.features.indptr)
        add_integers(dataset.features.indices)
        add_numbers(dataset.features.data)
    return digest.hexdigest()
