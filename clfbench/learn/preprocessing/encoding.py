"""The first step of every pipeline: a table with gaps and text in, a matrix of numbers out."""

from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone

from clfbench.learn.preprocessing.characters import Characters
from clfbench.learn.validation import Matrix

Features: TypeAlias = pd.DataFrame | Matrix


def take(X: Features, rows: np.ndarray) -> Features:
    return X.take(rows) if isinstance(X, pd.DataFrame) else X[rows]


def text_columns(X: Features) -> list[str]:
    if not isinstance(X, pd.DataFrame):
        return []
    return [name for name, dtype in X.dtypes.items() if dtype.kind not in "fiub"]


def category_columns(X: Features) -> list[str]:
    """Return the columns of categories: all that hold no numbers, free text or dates."""
    others = {*free_text_columns(X), *date_columns(X)}
    return [name for name in text_columns(X) if name not in others]


def free_text_columns(X: Features) -> list[str]:
    """Return the columns of the type "string". pandas' default, "str", counts as categories."""
    kinds = X.dtypes.items() if isinstance(X, pd.DataFrame) else ()
    return [
        name for name, kind in kinds if isinstance(kind, pd.StringDtype) and kind.na_value is pd.NA
    ]


def date_columns(X: Features) -> list[str]:
    kinds = X.dtypes.items() if isinstance(X, pd.DataFrame) else ()
    return [name for name, kind in kinds if kind.kind == "M"]


def quickest_form(X: Features) -> Features:
    """An all-numeric frame as an array, which is far quicker to cut into folds."""
    return X.to_numpy(float) if isinstance(X, pd.DataFrame) and not text_columns(X) else X


class Encoder(TransformerMixin, BaseEstimator):
    """A missing number gets the median. Text is one-hot, and missing text is a category.

    A category that training did not see sets no column. The output has the numbers, then the
    one-hot columns, then the `characters` steps' columns, which make all of it sparse.

    Without `fill` the gaps stay, except in sparse output, where few estimators take them. Without
    `one_hot` a table with text stays a table, whose text columns have the training rows'
    categories, and a gap for any other.
    """

    fill = one_hot = True  # for a model that was saved without them

    def __init__(
        self, characters: Sequence[Characters] = (), *, fill: bool = True, one_hot: bool = True
    ) -> None:
        self.characters = characters
        self.fill = fill
        self.one_hot = one_hot

    def fit(self, X: Features, y: Any = None) -> Self:
        self.characters_ = [clone(step).fit(X) for step in self.characters]
        claimed, text = {step.column for step in self.characters}, text_columns(X)
        self.categories_ = {name: _categories(X[name]) for name in text if name not in claimed}
        self.text_columns_ = text
        numbers = self._numbers(X)
        fills = self.fill or self.characters or sparse.issparse(X)
        self.medians_ = _medians(numbers) if fills else np.full(numbers.shape[1], np.nan)
        return self

    def _numbers(self, X: Features) -> Matrix:
        if not isinstance(X, pd.DataFrame):
            return sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X, float)
        if text := set(self.text_columns_):
            X = X.take([place for place, name in enumerate(X.columns) if name not in text], axis=1)
        return X.to_numpy(float)

    def transform(self, X: Features) -> Features:
        numbers = self._numbers(X)
        if not isinstance(numbers, np.ndarray):
            filled = numbers.copy()
            gaps = np.isnan(filled.data)
            filled.data[gaps] = self.medians_[filled.indices[gaps]]
            return filled
        parts = [np.where(np.isnan(numbers), self.medians_, numbers)]
        if self.categories_ and not self.one_hot:
            return self._as_table(X, parts[0])
        parts += [_one_hot(X[name], known) for name, known in self.categories_.items()]
        if not self.characters_:
            return np.hstack(parts)
        parts += [step.transform(X) for step in self.characters_]
        return sparse.hstack([sparse.csr_matrix(part) for part in parts], format="csr")

    def _as_table(self, X: Any, numbers: np.ndarray) -> pd.DataFrame:
        columns, filled = {}, iter(numbers.T)
        for name in X.columns:
            if name in self.categories_:
                known = pd.Index([value for value in self.categories_[name] if value is not None])
                columns[name] = pd.Categorical(X[name].array).set_categories(known)
            else:
                columns[name] = next(filled)
        return pd.DataFrame(columns)

    def get_feature_names_out(self, input_features: Sequence[str]) -> np.ndarray:
        if not self.one_hot:
            return np.array(input_features, dtype=object)
        names = [name for name in input_features if name not in self.text_columns_]
        for name, known in self.categories_.items():
            names += [f"{name}={'(missing)' if value is None else value}" for value in known]
        for step in self.characters_:
            names += step.get_feature_names_out()
        return np.array(names, dtype=object)


def _categories(column: pd.Series) -> list[str | None]:
    codes, values = pd.factorize(column.array)
    return [*sorted(values), *([None] if (codes < 0).any() else [])]


def _one_hot(column: pd.Series, known: list[str | None]) -> np.ndarray:
    codes, values = pd.factorize(column.array)
    place = {value: index for index, value in enumerate(known)}
    places = np.array([place.get(value, -1) for value in [*values, None]])  # code −1 is missing
    return places[codes][:, None] == np.arange(len(known))


def _medians(X: Matrix) -> np.ndarray:
    """Of the values that are there; 0 for a column with none."""
    if not isinstance(X, np.ndarray):
        medians = np.zeros(X.shape[1])
        mostly_set = X.getnnz(axis=0) * 2 >= X.shape[0]  # any other column's median is 0
        medians[mostly_set] = _medians(X[:, mostly_set].toarray())
        return medians
    ascending, present = np.sort(X, axis=0), (~np.isnan(X)).sum(axis=0)
    columns = np.arange(X.shape[1])
    middle = ascending[(present - 1) // 2, columns] / 2 + ascending[present // 2, columns] / 2
    return np.where(present > 0, middle, 0.0)
