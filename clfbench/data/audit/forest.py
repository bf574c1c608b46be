"""Scoring a quick forest on a sample of a table, to measure what a score rests on.

The forest is thrown away. No method's fit, split or score depends on it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from clfbench.data.dataset import Dataset
from clfbench.learn.folds import shuffled

FOLDS = 4
FEWEST_ROWS = 10  # of a class
MOST_ROWS = 3000
_TREES = 25
_SEED = 582_431  # not a usual one, which would undo the shuffle of a file that was made with it
_STANDARD_ERRORS = 3
_MOST_COLUMNS, _MOST_SPARSE_COLUMNS = 1000, 500
_STRETCHES = 30  # of neighbouring rows, that are taken from a larger table


@dataclass(frozen=True, eq=False)
class Score:
    """A forest's answers. As text, it is their balanced accuracy."""

    labels: np.ndarray
    votes: np.ndarray  # for each row and class, as they would be if all classes were equally common
    importances: np.ndarray  # of each column

    def __str__(self) -> str:
        return f"{self._balanced_accuracy:.1%}"

    def of(self, rows: np.ndarray) -> "Score":
        return Score(self.labels[rows], self.votes[rows], self.importances)

    @property
    def _balanced_accuracy(self) -> float:
        return float(row_weights(self.labels) @ (self.votes.argmax(axis=1) == self.labels))

    @property
    def skill(self) -> float:
        """The balanced accuracy, on a scale where chance is 0 and no error is 1."""
        classes = self.votes.shape[1]
        return (classes * self._balanced_accuracy - 1) / (classes - 1)

    def clearly_beats(self, other: "Score", by: float) -> bool:
        """Say whether its skill is higher `by` so much, and true classes get clearly more votes."""
        ours, theirs = (s.votes[range(len(s.labels)), s.labels] for s in (self, other))
        parts = [(self.labels, ours), (other.labels, -theirs)]
        if other.labels is self.labels:  # the same rows, so the test is paired
            parts = [(self.labels, ours - theirs)]
        classes = [pd.Series(shares).groupby(labels) for labels, shares in parts]
        lead = sum(each.mean().sum() for each in classes)
        variance = sum((each.sem() ** 2).sum() for each in classes)
        return self.skill - other.skill >= by and lead > _STANDARD_ERRORS * np.sqrt(variance)


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a table. The trees see each value's place among its column's values."""

    columns: Mapping[str, pd.Series]
    labels: np.ndarray  # from 0, with none left out

    @classmethod
    def of(cls, columns: Mapping[str, pd.Series], labels: np.ndarray) -> Self:
        """Leave out free text, and keep an even spread of the other columns if they are many."""
        kept = [(name, column) for name, column in columns.items() if column.dtype != "string"]
        step = 1 + len(kept) // _MOST_COLUMNS
        return cls(dict(kept[::step]), np.unique(labels, return_inverse=True)[1])

    @cached_property
    def codes(self) -> dict[str, np.ndarray]:
        return {name: pd.factorize(each, sort=True)[0] for name, each in self.columns.items()}

    def folds_along(self, places: np.ndarray) -> np.ndarray:
        """Sort each class's rows by `places`, and cut them into folds of equal size."""
        ranks = pd.Series(places).groupby(self.labels).rank(method="first").to_numpy(int) - 1
        return ranks * FOLDS // np.bincount(self.labels)[self.labels]

    def folds_of_groups(self, groups: np.ndarray) -> np.ndarray:
        """Deal whole groups to the folds, with the classes in proportion."""
        return shuffled(self.labels, groups, np.random.RandomState(0)).deal(FOLDS)

    @cached_property
    def shuffled_folds(self) -> np.ndarray:
        return self.folds_along(np.random.default_rng(_SEED).permutation(len(self.labels)))

    @cached_property
    def shuffled_score(self) -> Score:
        return self.score(self.shuffled_folds)

    def score(self, folds: np.ndarray, names: Sequence[str] | None = None, leaf: int = 1) -> Score:
        """Cross-validate extremely randomized trees on these columns, or on all.

        `folds` has each row's fold, or -1 if it only trains. `leaf` is the fewest rows in a leaf.
        One tree is fitted again and again, as a forest of scikit-learn's takes far longer.
        """
        from sklearn import config_context
        from sklearn.tree import ExtraTreeRegressor

        codes = [self.codes[name] for name in (self.columns if names is None else names)]
        X = np.column_stack(codes or [np.zeros_like(self.labels)]).astype(np.float32)
        wanted = np.eye(self.labels.max() + 1)[self.labels]
        tree = ExtraTreeRegressor(
            max_features=max(8, int(np.sqrt(X.shape[1]))),
            min_samples_leaf=leaf,
            random_state=np.random.RandomState(0),
        )
        votes, importances = np.zeros_like(wanted), np.zeros(X.shape[1])
        with config_context(skip_parameter_validation=True):
            for is_held in (folds == fold for fold in np.unique(folds[folds >= 0])):
                train, held = (X[~is_held], wanted[~is_held]), X[is_held]
                for _ in range(_TREES):
                    tree.fit(*train, check_input=False)
                    votes[is_held] += tree.tree_.predict(held)[:, :, 0]
                    importances += tree.tree_.compute_feature_importances()
        votes /= np.bincount(self.labels)
        return Score(self.labels, votes / votes.sum(axis=1, keepdims=True).clip(1e-9), importances)


def rows_to_measure(dataset: Dataset) -> np.ndarray:
    """Choose training rows, in the file's order. There are none unless two classes have enough.

    A large table gives stretches of neighbours, as rows drawn at random would seldom be
    neighbours. The stretches are longer if the other classes are rare, and the commonest is then
    thinned.
    """
    rows = np.arange(len(dataset.labels))
    if dataset.is_test is not None:
        rows = rows[~dataset.is_test]
    if len(rows) > MOST_ROWS:
        is_common = dataset.labels[rows] == np.bincount(dataset.labels[rows]).argmax()
        share = max(MOST_ROWS / len(rows), 0.2 * MOST_ROWS / max((~is_common).sum(), 1))
        is_taken = np.arange(len(rows)) * _STRETCHES / len(rows) % 1 < share
        surplus = max(is_taken.sum() - MOST_ROWS, 0)
        common = np.random.default_rng(0).permutation(np.flatnonzero(is_taken & is_common))
        is_taken[common[:surplus]] = False
        rows = rows[is_taken]
    has_enough = np.bincount(dataset.labels[rows], minlength=len(dataset.classes)) >= FEWEST_ROWS
    return rows[has_enough[dataset.labels[rows]] & (has_enough.sum() > 1)]


def columns_at(
    dataset: Dataset, rows: np.ndarray, skip: Collection[str] = ()
) -> dict[str, pd.Series]:
    """Return the features of some rows. Of a sparse table, only the fullest columns."""
    if isinstance(dataset.features, pd.DataFrame):
        sample = dataset.features.take(rows)
        return {str(name): column for name, column in sample.items() if name not in skip}
    sample = dataset.features[rows]
    fullest = np.sort(np.argsort(-sample.getnnz(axis=0), kind="stable")[:_MOST_SPARSE_COLUMNS])
    columns = zip(fullest, sample[:, fullest].toarray().T, strict=True)
    return {dataset.feature_names[at]: pd.Series(values) for at, values in columns}


def row_weights(labels: np.ndarray) -> np.ndarray:
    """Return weights that sum to 1, and give every class the same total."""
    counts = np.bincount(labels)
    return 1 / (counts[labels] * len(counts))
