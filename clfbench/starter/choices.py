"""Choosing the keys that `clfbench init` writes. Each choice is tried, so that the config runs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from clfbench.config.experiment import Protocol
from clfbench.config.source import Source
from clfbench.data.audit import audit
from clfbench.data.audit.column_kinds import Kind, as_times, kinds_of
from clfbench.data.audit.subjects import find_subjects
from clfbench.data.cards.locate import Progress
from clfbench.data.columns.labels import named_label
from clfbench.data.columns.roles import request_for
from clfbench.data.dataset import Dataset
from clfbench.data.load import load_dataset, read_dataset
from clfbench.data.quoting import quoted
from clfbench.data.readers import read_blocks
from clfbench.data.readers.data_file import DataFile
from clfbench.data.readers.raw_table import ColumnIndex
from clfbench.errors import InputError
from clfbench.evaluation.splits import make_splits
from clfbench.notes import ORDER, Note

_MOST_ROWS = 5000  # for a first run that ends in minutes
NARROW = 100  # features, at most
_MOST_ROWS_TO_REPEAT = 1000  # of a narrow table, for the folds to be run three times
_MOST_ONE_HOT = 10_000  # categories in all

Keys = dict[str, Any]


@dataclass(frozen=True)
class Starter:
    source: Source
    dataset: Dataset  # as `source` gives it
    methods: list[str]
    protocol: Keys
    time_offered: str | None = None  # a date that the score does not lean on. It may be a birthday.
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class _Proposal:
    keys: Keys
    otherwise: Keys = field(default_factory=dict)  # if those keys are refused


def choose_starter(source: Source, progress: Progress | None = None) -> Starter:
    source, notes = _with_named_label(source)
    given = source
    dataset = read_dataset(source, progress)
    proposals = list(_proposals(source, dataset)) if source.path else []
    if proposals:
        source, dataset = _with_those_that_work(source, proposals, notes)
    else:
        dataset = dataset.with_findings(audit(dataset, source.accept))
    if dates := [name for note in dataset.notes if note.kind == ORDER for name in note.columns]:
        # As a feature it would tell a model which period is under way, and that soon ends.
        others = tuple(name for name in source.dates if name != dates[0] or name in given.dates)
        undated = source.model_copy(update={"dates": others})
        in_time = _with_those_that_work(undated, [_Proposal({"time": dates[0]})], notes)
        if in_time[0].time:
            source, dataset = in_time
            finding = f"the score falls on rows far away in {quoted(dates[0])}, so it is the `time`"
            remedy = "Each split tests on later rows. It is a feature only if under `dates` too."
            notes.append(Note("starter", source.title, finding, "notice", remedy=remedy))
    try:
        protocol = _protocol(dataset)
    except InputError as error:
        protocol = {"trials": 5}
        sentence = f"`run` will refuse this table as it is. {error}"
        notes.append(Note("starter", source.title, sentence, "notice"))
    is_sparse = not isinstance(dataset.features, pd.DataFrame)
    methods = starter_methods(
        len(dataset.labels), len(dataset.feature_names), len(dataset.classes), is_sparse
    )
    time = None if source.time else _likely_time(dataset)
    return Starter(source, dataset, methods, protocol, time, [*notes, *dataset.notes])


def starter_methods(rows: int, columns: int, classes: int, is_sparse: bool) -> list[str]:
    """List the classifiers that suit a table."""
    suits = {
        "logistic": True,
        "svm": rows <= _MOST_ROWS,  # its time grows with the square of the rows
        "random_forest": columns <= 2000,  # it tries half of the columns at every split
        "boosting": not is_sparse,
        "auto": not is_sparse and columns <= NARROW and classes <= 10,  # more take minutes a trial
    }
    names = [name for name in suits if suits[name]]
    return names if names[1:] else [*names, "svm"]


def _with_named_label(source: Source) -> tuple[Source, list[Note]]:
    """Take a column called `class` or the like as the label, in place of the last."""
    if source.path is None or source.label:
        return source, []
    request = replace(request_for(source), streamed=True)
    table = next(read_blocks(DataFile(source.path, str(source.path)), request))
    index = ColumnIndex(table.names)
    taken = {index.get(name) for name in (*request.text, *source.segments)}
    taken -= {index.get(name) for name in source.categorical}
    name = named_label(table, taken | table.declared.ignored)
    if table.declared.label or name is None or name == table.names[-1]:
        return source, []
    sentence = (
        f"{quoted(name)} is taken as the label, for its name, and not the last column, "
        f"{quoted(table.names[-1])}. Change `label` if that is wrong."
    )
    return _with(source, {"label": name}), [Note("starter", source.title, sentence, "notice")]


def _proposals(source: Source, dataset: Dataset) -> Iterator[_Proposal]:
    """Propose a role for each column that is no ordinary feature."""
    X = dataset.features
    if not isinstance(X, pd.DataFrame):
        return
    index = ColumnIndex(dataset.columns)
    settled = {index.get(name) for name in (*source.categorical, *source.numeric, *source.accept)}
    kinds = {name: kind for name, kind in _kinds(X).items() if name not in settled}
    ids = [
        name for name in kinds if kinds[name] == "id" and X[name].nunique() > X[name].count() / 2
    ]
    if len(ids) == len(dataset.feature_names):  # there is nothing else to learn from
        kinds = {name: "text" for name in ids if X[name].dtype == "category"}
        ids = []
    elif not (source.group or source.time):
        subjects = find_subjects(replace(dataset, is_test=None, given_splits=None))
        if found := next((each for each in subjects if each.column not in settled), None):
            keys = {"group": found.column, "group_pattern": found.pattern}
            yield _Proposal(keys, {"drop": (found.column,)} if found.column in ids else {})
            kinds.pop(found.column, None)
    for name, kind in kinds.items():
        if kind == "date":
            yield _Proposal({"dates": (name,)}, otherwise={"drop": (name,)})
        elif kind == "text" or name in ids:
            yield _Proposal({"text" if kind == "text" else "drop": (name,)})


def _kinds(X: pd.DataFrame) -> dict[str, Kind]:
    """Find each column's kind. If the categories are too many in all, the widest are text."""
    kinds, total = kinds_of(X), 0
    types = X.select_dtypes("category").dtypes
    for count, name in sorted((len(each.categories), str(name)) for name, each in types.items()):
        total += count if kinds.get(name) is None else 0
        if total > _MOST_ONE_HOT or (count > 1000 and count <= len(X) / 2):
            kinds[name] = "date" if kinds.get(name) == "date" else "text"
    return kinds


def _with(source: Source, *changes: Keys) -> Source:
    """Set some keys. A list of columns is added to the one that is there."""
    for key, value in (pair for keys in changes for pair in keys.items()):
        joined = (*getattr(source, key), *value) if isinstance(value, tuple) else value
        source = source.model_copy(update={key: joined})
    return source


def _with_those_that_work(
    source: Source, proposals: list[_Proposal], notes: list[Note]
) -> tuple[Source, Dataset]:
    """Apply the proposals, and add a note for each that would be refused."""

    def tried(changed: Source) -> tuple[Source, Dataset]:
        dataset = load_dataset(changed)
        if (changed.group, changed.time) != (source.group, source.time):
            _protocol(dataset)  # few groups or instants may leave no way to split
        return changed, dataset

    with suppress(InputError):
        return tried(_with(source, *(each.keys for each in proposals)))
    for proposal in proposals:
        try:
            source, _ = tried(_with(source, proposal.keys))
        except InputError as error:
            source = _with(source, proposal.otherwise)
            sentence = f"`{next(iter(proposal.keys))}` is not written. {error}"
            notes.append(Note("starter", source.title, sentence, "notice"))
    return source, load_dataset(source)


def _protocol(dataset: Dataset) -> Keys:
    """Return the most thorough protocol that is quick, and that the rows allow."""
    rows = len(dataset.labels)
    choices: list[Keys] = [{"trials": trials, "test_size": 0.2} for trials in range(5, 0, -1)]
    is_small = rows <= _MOST_ROWS_TO_REPEAT and len(dataset.feature_names) <= NARROW
    if dataset.is_test is not None or dataset.given_splits:
        choices = [{}]
    elif dataset.times is None:  # five folds test every row, for the work of five 80/20 trials
        choices.insert(0, {"trials": 3 if is_small else 1, "folds": 5})
    sample = {"max_rows": _MOST_ROWS} if rows > 2 * _MOST_ROWS else {}
    for keys in ({**choice, "seed": 0, **sample} for choice in choices):
        try:
            make_splits(dataset, Protocol(**keys))
        except InputError as error:
            cause = error
        else:
            return keys
    raise cause


def _likely_time(dataset: Dataset) -> str | None:
    """Find a column that could be the `time`: dates, or numbers named so, with no gap."""
    X = dataset.features
    if not isinstance(X, pd.DataFrame):
        return None
    is_test = dataset.is_test
    for name in dataset.feature_names:
        if (column := as_times(name, X[name])) is None:
            continue
        runs_on = is_test is None or column[is_test].min() >= column[~is_test].max()
        if runs_on and column.notna().all():
            return name
    return None
