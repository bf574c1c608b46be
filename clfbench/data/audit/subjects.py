"""Finding rows that share a subject, such as a patient, and that a split would part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clfbench.data.audit.column_kinds import kind_of
from clfbench.data.audit.forest import columns_at
from clfbench.data.audit.matches import likeness, pairs_of, share_with_a_match
from clfbench.data.columns.row_keys import id_parts
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import quoted, yaml_text
from clfbench.notes import Note, Weight

_FEWEST_SUBJECTS = 8  # in an id; and twice the classes, which a part of an id may only spell out
_FEWEST_UNMARKED = 20  # subjects, in a column that does not look like an id
_MOST_FEATURES = 100
_MANY = 0.1  # of the test rows
_ALIKE = 0.5  # on a scale where chance is 0, and always the same is 1
_ALL_BUT_EQUAL = 0.9


@dataclass(frozen=True, eq=False)
class Subjects:
    column: str
    pattern: str | None  # as `group_pattern`
    count: int
    share: float  # of the test rows whose subject can also be in training
    flatters: bool  # whether a method can recognise a subject, and so tell its label


def shared_subjects(dataset: Dataset) -> list[Note]:
    return [_finding(dataset, found) for found in find_subjects(dataset)[:3]]


def find_subjects(dataset: Dataset) -> list[Subjects]:
    """Find the columns that name subjects, whole or in part, with the weightiest first."""
    features = dataset.features if isinstance(dataset.features, pd.DataFrame) else {}
    found = []
    for name, column in (*features.items(), *dataset.unused.items()):
        readings = _readings(dataset, str(name), column)
        if judged := [each for each in readings if each]:  # the widest subjects hold the others
            found.append(max(judged, key=lambda each: (each.flatters, -each.count)))
    return sorted(found, key=lambda each: (not each.flatters, -each.share))


def _readings(dataset: Dataset, name: str, column: pd.Series) -> Iterator[Subjects | None]:
    """Judge the column's values as subjects, and each way to take a part of them."""
    is_id, is_text = kind_of(name, column) == "id", column.dtype == "category"
    if is_text or (column.dtype.kind == "f" and not (column.to_numpy()[:1000] % 1 > 0).any()):
        yield _judge(dataset, name, None, pd.factorize(column, sort=True)[0], is_id)
    for pattern in _patterns(column.cat.categories.tolist()) if is_id and is_text else ():
        keys = pd.factorize(id_parts(column.array, pattern))[0]
        yield _judge(dataset, name, pattern, keys, is_id)


def _patterns(texts: list[str]) -> list[str]:
    """List the ways to cut these ids at a separator, or between digits and letters."""
    sample = texts[:: 1 + len(texts) // 200]
    separators = map(re.escape, dict.fromkeys(re.findall(r"[\W_]", sample[0])))
    cuts = [cut for s in separators for cut in (f"(.+){s}", f"(.+?){s}", f".+{s}(.+)")]
    cuts += [r"(.*\d)[A-Za-z]+\d*$"]
    by_parts: dict[tuple[str, ...], str] = {}
    for pattern in (cut.replace(r"\-", "-") for cut in cuts):
        parts = tuple(found[1] for text in sample if (found := re.search(pattern, text)))
        if len(parts) == len(sample) and len(set(parts)) >= _FEWEST_SUBJECTS:
            by_parts.setdefault(parts, pattern)
    return list(by_parts.values())


def _judge(
    dataset: Dataset, name: str, pattern: str | None, keys: np.ndarray, is_id: bool
) -> Subjects | None:
    """Weigh how alike the rows of one key are, in their labels and in their other features."""
    fewest = max(_FEWEST_SUBJECTS if is_id else _FEWEST_UNMARKED, 2 * len(dataset.classes))
    if keys.max() + 1 < fewest or not (share := share_with_a_match(dataset, keys)):
        return None
    pairs = pairs_of(dataset, keys)
    same_label = likeness(dataset.labels[pairs]) >= (_ALIKE if is_id else _ALL_BUT_EQUAL)
    if not is_id:
        # A measurement's values have one label each too, but share it with the next value.
        each = dataset.labels[np.unique(keys, return_index=True)[1]]
        if not same_label or share <= 0.5 or likeness(np.concatenate([each[1:], each[:-1]])):
            return None
    others = list(columns_at(dataset, pairs, [name]).values())[:_MOST_FEATURES]
    alike = sorted(likeness(column) for column in others if column.nunique(dropna=False) > 1)
    same_features = np.mean(alike[len(alike) // 2 :] or [0]) >= _ALIKE  # in the more telling half
    if same_features or (is_id and not pattern and name in dataset.feature_names):
        return Subjects(name, pattern, keys.max() + 1, share, same_label and share >= _MANY)
    return None


def _finding(dataset: Dataset, found: Subjects) -> Note:
    name = yaml_text(found.column)
    by = f"{'a part of ' if found.pattern else ''}column {quoted(found.column)}"
    keys = f"`group: {name}`"
    if found.pattern:
        keys += f" and `group_pattern: {yaml_text(found.pattern)}`"
    if dataset.is_test is None:
        fact = f"{found.share:.0%} of the rows share their subject with another row, by {by}"
        remedy = f"To test on new subjects, set {keys}."
    else:
        fact = f"{found.share:.0%} of the test rows have a subject of the training rows, by {by}"
        remedy = "To test on new subjects, keep each on one side of the split."
    remedy += f" If new rows will be of the same subjects, set `accept: [{name}]`."
    weight: Weight = "voids" if found.flatters else "notice" if found.share >= _MANY else "detail"
    if dataset.times is not None:  # later rows of known subjects are what `time` asks about
        remedy, weight = "", "detail"
    return Note("subjects", "", fact, weight, columns=(found.column,), remedy=remedy)
