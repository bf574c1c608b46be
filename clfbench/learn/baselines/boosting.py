"""scikit-learn's histogram gradient boosting, scored at every number of rounds from one fit."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor


class HistogramBoosting(HistGradientBoostingClassifier):
    """It also takes a column with no values, and one with more categories than `max_bins`.

    All but the commonest of those categories count as gaps.
    """

    class_weight: Any

    def fit(self, X: Any, y: np.ndarray, sample_weight: Any = None, **watched: Any) -> Self:
        by_class = self.class_weight
        if isinstance(by_class, dict):  # scikit-learn looks it up by place among the classes in y
            self.class_weight = {
                place: by_class.get(label, 1.0) for place, label in enumerate(np.unique(y))
            }
        try:
            return super().fit(self._binnable(X), y, sample_weight, **watched)
        finally:
            self.class_weight = by_class

    def _binnable(self, X: Any) -> Any:
        if not isinstance(X, pd.DataFrame):
            return np.where(np.isnan(X).all(axis=0), 0.0, X)
        X = X.fillna({name: 0.0 for name in X.select_dtypes("number") if X[name].isna().all()})
        for name in X.select_dtypes("category"):
            counts = X[name].value_counts(sort=False).sort_values(ascending=False, kind="stable")
            X[name] = X[name].cat.remove_categories(counts.index[self.max_bins :])
        return X

    def __getstate__(self) -> dict[str, Any]:
        """The trees' arrays are joined, as skops takes time by the square of their number."""
        state = dict(super().__getstate__())
        if trees := [vars(tree) for step in state.pop("_predictors", []) for tree in step]:
            state["_joined_trees"] = {name: _join([t[name] for t in trees]) for name in trees[0]}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        joined = state.pop("_joined_trees", {})
        super().__setstate__(state)
        if joined:
            columns = [np.split(values, ends[:-1]) for values, ends in joined.values()]
            trees = [_tree(dict(zip(joined, t, strict=True))) for t in zip(*columns, strict=True)]
            step = self.n_trees_per_iteration_
            self._predictors = [trees[at : at + step] for at in range(0, len(trees), step)]


def _join(arrays: list[np.ndarray]) -> list[np.ndarray]:
    return [np.concatenate(arrays), np.cumsum([len(each) for each in arrays])]


def _tree(state: dict[str, np.ndarray]) -> TreePredictor:
    tree = TreePredictor.__new__(TreePredictor)
    tree.__setstate__(state)
    return tree


def predict_held_out(
    boosting: Any, points: Sequence[dict[str, Any]], X: Any, y: np.ndarray, held_out: Any
) -> Iterator[np.ndarray]:
    """Points may set `max_iter`. The probabilities are exactly those of separate fits."""
    rounds = [point.get("max_iter", boosting.max_iter) for point in points]
    model = clone(boosting).set_params(max_iter=max(rounds)).fit(X, y)
    rounds = [min(count, model.n_iter_) for count in rounds]  # it may have stopped early
    stages = enumerate(model.staged_predict_proba(held_out), 1)
    found = {count: probabilities for count, probabilities in stages if count in rounds}
    return (found[count] for count in rounds)
