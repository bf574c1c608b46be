"""Things in a user's table that would make a comparison lie. They are noted, never changed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from clfbench.data.cells import is_missing_number, quoted
from clfbench.data.dataset import Dataset
from clfbench.data.naming import listed
from clfbench.data.spellings import bare, meaning

Suspect = Literal["id", "repeated id", "date"]

_FEWEST_ROWS = 20
_ROWS_SAMPLED = 4000
_SPARSE_COLUMNS_SAMPLED = 500
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|index|nr|no|编号|序号)\W?$|^unnamed)|[a-z](ID|Id)$")
_GAP = re.compile(r"(?<=\w)[ _](?=\w)")
_CODE = re.compile(r"[\w-]*[0-9][\w-]*")
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datetime|timestamp)($|[\W_])|日期")
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d{4}-[01]\d"
    r"|\d\d?[- ][^\W\d]{3,9}\.?[- ]\d\d(\d\d)?|[^\W\d]{3,9}\.? \d\d?,? \d{4})([T ,]+\d\d?:\d\d.*)?"
)
_ADVICE: dict[Suspect, str] = {
    "id": "looks like an id or free text, different in nearly every row: {}. List it under `drop`, "
    "or give text to the `characters` step.",
    "repeated id": "looks like an id that several rows share: {}. Name it as the `group`, so that "
    "its rows stay on one side of each split, or list it under `drop`.",
    "date": "looks like a date: {}. A random split lets a method learn from the future: name it "
    "as the `time`, so that every split tests on later rows, or list it under `drop`.",
}


def result_warnings(dataset: Dataset) -> dict[str, str]:
    """What voids any result on this table, by kind."""
    if not (names := _telling_features(dataset)):
        return {}
    return {
        "leak": f"a feature gives the label away on its own: {listed(names, 5)}. If it would not "
        "be known for a new row, list it under `drop`."
    }


def cautions(dataset: Dataset) -> list[str]:
    notes = []
    suspects = suspect_columns(dataset)
    for kind, advice in _ADVICE.items():
        if names := [name for name, found in suspects.items() if found == kind]:
            notes.append(f"a column {advice.format(listed(names, 5))}")
    if is_imbalanced(dataset):
        counts = np.bincount(dataset.labels)
        notes.append(
            f"the classes are imbalanced: {quoted(dataset.classes[counts.argmax()])} has "
            f"{counts.max():,} of {counts.sum():,} rows, and "
            f"{quoted(dataset.classes[counts.argmin()])} has {counts.min():,}. Accuracy hides a "
            "neglected class: put `balanced_accuracy` first in `metrics`, and give each classifier "
            "`class_weight: balanced`."
        )
    return notes + _spelling_notes(dataset)


def is_imbalanced(dataset: Dataset) -> bool:
    counts = np.bincount(dataset.labels)
    return bool(counts.max() >= 0.8 * counts.sum() or counts.max() >= 10 * counts.min())


def suspect_columns(dataset: Dataset) -> dict[str, Suspect]:
    if not isinstance(dataset.features, pd.DataFrame):
        return {}
    found = {
        str(name): _suspect(str(name), column)
        for name, column in dataset.features.select_dtypes(["number", "category"]).items()
    }
    return {name: kind for name, kind in found.items() if kind}


def _suspect(name: str, column: pd.Series) -> Suspect | None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        texts, rows = column.cat.categories, column.count()
        if len(texts) and np.mean([bool(_DATE.fullmatch(text)) for text in texts[:200]]) >= 0.9:
            return "date"
        distinct, unordered = len(texts), False
        coded = all(
            map(_CODE.fullmatch, texts[:200])
        )  # as P017 is, and names and free text are not
        if coded and rows >= _FEWEST_ROWS and rows / 2 < distinct < rows:
            return "repeated id"
    else:
        values = column.to_numpy()[:_ROWS_SAMPLED]
        values = values[~np.isnan(values)]
        if not len(values) or (values != np.floor(values)).any():
            return "date" if _DATE_NAME.search(name) else None
        calendar = (values >= 19000101) & (values < 21000101) & (values % 10000 <= 1231)
        if _DATE_NAME.search(name) or (calendar & (values % 100 <= 31)).all():
            return "date"
        rows, distinct = len(values), len(np.unique(values))
        # Whole numbers may be measurements, unless they run on with few gaps or only ever rise.
        unordered = np.ptp(values) > 1.2 * rows and not (np.diff(values) > 0).all()
    named = bool(_ID_NAME.search(name))
    unique = distinct >= 0.9 * rows and (named or (rows >= _FEWEST_ROWS and not unordered))
    may_repeat = named or (unique and column.dtype.kind == "f")
    # Every row counts here: a subject's second visit may come far down the file.
    if may_repeat and 10 < column.nunique() < column.count():
        return "repeated id"
    return "id" if unique else None


def _telling_features(dataset: Dataset) -> list[str]:
    """The features along which, once the rows are sorted, the label hardly ever changes."""
    rows = np.random.default_rng(0).permutation(len(dataset.labels))[:_ROWS_SAMPLED]
    labels = dataset.labels[rows]
    minority = len(labels) - np.bincount(labels).max()
    if minority < _FEWEST_ROWS / 2:
        return []
    allowed = 0.04 * minority
    telling = []
    for name, values, is_text in _sampled_columns(dataset, rows):
        order = np.argsort(values, kind="stable")
        changes = np.diff(labels[order]) != 0
        if is_text:
            same = np.diff(values[order]) == 0
            tells = same.mean() >= 0.8 and changes[same].sum() <= allowed
        else:
            tells = changes.sum() <= allowed + len(dataset.classes) - 1 < minority / 2
        if tells:
            telling.append(name)
    return telling


def _sampled_columns(dataset: Dataset, rows: np.ndarray) -> Iterable[tuple[str, np.ndarray, bool]]:
    if isinstance(dataset.features, pd.DataFrame):
        for name, column in dataset.features.select_dtypes(["number", "category"]).items():
            is_text = isinstance(column.dtype, pd.CategoricalDtype)
            yield str(name), (column.cat.codes if is_text else column).to_numpy()[rows], is_text
        return
    sample = dataset.features[rows]
    fullest = np.sort(np.argsort(-sample.getnnz(axis=0), kind="stable")[:_SPARSE_COLUMNS_SAMPLED])
    for at, values in zip(fullest, sample[:, fullest].toarray().T, strict=True):
        yield dataset.feature_names[at], values, False


def _spelling_notes(dataset: Dataset) -> list[str]:
    notes = []
    if marks := [name for name in dataset.classes if is_missing_number(name)]:
        notes.append(
            f"{quoted(marks[0])} is taken as a class. If it means no label, list it in `missing`."
        )
    columns = {dataset.label: dataset.classes}
    if isinstance(dataset.features, pd.DataFrame):
        for name, column in dataset.features.select_dtypes("category").items():
            columns[str(name)] = column.cat.categories
    for name, texts in columns.items():
        spellings = defaultdict(list)
        for text in texts if len(texts) <= 1000 else ():
            key = meaning(bare(text))
            spellings[_GAP.sub("", key) if isinstance(key, str) else key].append(text)
        if alike := next((same for same in spellings.values() if len(same) > 1), None):
            remedy = "merge them with `classes`" if name == dataset.label else "correct the file"
            notes.append(
                f"column {quoted(name)} has both {quoted(alike[0])} and {quoted(alike[1])}, which "
                f"are kept apart. If they mean the same, {remedy}."
            )
    return notes[:5]
