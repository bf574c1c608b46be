"""A step applied to some of the columns of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from clfbench.learn.preprocessing.encoding import (
    Features,
    category_columns,
    date_columns,
    free_text_columns,
    with_categories,
)
from clfbench.learn.preprocessing.text import fit_step


def as_table(values: Any, names: Sequence[str] | None = None) -> pd.DataFrame:
    """Return whatever a step gave as a table of floats, categories, free text and dates."""
    table = pd.DataFrame(values.toarray() if sparse.issparse(values) else values).infer_objects()
    if names is not None and len(names) == table.shape[1]:
        table.columns = pd.Index(names)
    others = {*free_text_columns(table), *date_columns(table)}
    kinds = {name: "float" for name in table if name not in others}
    kinds |= dict.fromkeys(category_columns(table), "category")
    return table.astype(kinds).rename(columns=str).reset_index(drop=True)


class OnColumns(BaseEstimator):
    """Gives `step` the "numbers", the "categories" or "all" of a table, but for those in `skip`.

    The other columns pass by. A column that the step returns as categories always has those of
    the training rows, so that its codes mean the same in every batch.
    """

    def __init__(self, step: Any, columns: str, skip: Sequence[str] = ()) -> None:
        self.step = step
        self.columns = columns
        self.skip = skip

    def fit_transform(self, X: Features, y: np.ndarray | None = None) -> pd.DataFrame:
        table = as_table(X)
        categories, wanted = set(category_columns(table)), self.columns == "categories"
        offered = [name for name in table if name not in self.skip]
        self.taken_ = [n for n in offered if self.columns == "all" or (n in categories) == wanted]
        self.names_ = None
        self.categories_: dict[str, list[Any]] = {}
        if self.taken_:
            made = fit_step(self.step, self._own(table), y)
            self.names_ = self._names(made, taken=set(table.columns) - set(self.taken_))
            made = as_table(made, self.names_)
            self.categories_ = {n: made[n].cat.categories.tolist() for n in category_columns(made)}
            table = self._joined(table, made)
        self.names_out_ = list(table.columns)
        return table

    def transform(self, X: Features) -> pd.DataFrame:
        table = as_table(X)
        if not self.taken_:
            return table
        return self._joined(table, as_table(self.step.transform(self._own(table)), self.names_))

    def _own(self, table: pd.DataFrame) -> Any:
        own = table[self.taken_]
        return own.to_numpy(float) if self.columns == "numbers" else own

    def _joined(self, table: pd.DataFrame, made: pd.DataFrame) -> pd.DataFrame:
        for name, known in self.categories_.items():
            made[name] = with_categories(made[name], known)
        return pd.concat([made, table.drop(columns=self.taken_)], axis=1)

    def _names(self, made: Any, taken: set[str]) -> list[str]:
        try:
            given = made.columns if isinstance(made, pd.DataFrame) else None
            names = self.step.get_feature_names_out(self.taken_) if given is None else given
        except (AttributeError, TypeError, ValueError):
            names = self.taken_
        names, width = list(map(str, names)), np.shape(made)[1]
        if len(names) == len(set(names) - taken) == width:
            return names
        return [f"{type(self.step).__name__}[{index}]" for index in range(width)]

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        return np.array(self.names_out_, dtype=object)
