"""The models that stand beside the kernel machines. Their sizes follow from the table's shape.

docs/reference/auto.md says on which tables the constants were fixed. A change to them has to be
judged on other data than those.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from clfbench.learn.auto.symmetric_booster import SymmetricBooster
from clfbench.learn.baselines.boosting import binnable
from clfbench.learn.folds import InnerFold
from clfbench.learn.trees.ensembles import copy_booster, copy_forest, softmax

BOOSTER_ROUNDS = 1_000  # at most, in one fold
FOREST_TREES = 100  # on all rows, or in all folds together
FOREST_ROWS = 20_000  # drawn for each tree, at most
FOREST_VALUES = 400_000  # a tree's leaves hold no more numbers than this


class LearnerInput(NamedTuple):
    """The matrix and labels that a learner is fitted on."""

    X: np.ndarray
    labels: np.ndarray
    is_code: np.ndarray | None = None  # the columns whose numbers stand for categories


class FitSize(NamedTuple):
    """What a learner is sized by."""

    n_rows: int
    n_classes: int
    n_bags: int  # how many such fits are averaged


@dataclass(eq=False)
class LinearModel:
    """A fitted logistic regression."""

    coef: np.ndarray
    intercept: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(X @ self.coef.T + self.intercept)


def as_arrays(family: str, model: Any) -> Any:
    """Copy a fitted scikit-learn model to the form in which it is saved."""
    if isinstance(model, SymmetricBooster):
        return model.trees_
    if family == "linear":
        return LinearModel(model.coef_, model.intercept_)
    return copy_forest(model) if family == "forest" else copy_booster(model)


@dataclass(frozen=True)
class Learner:
    family: str
    build: Callable[[FitSize], Any]
    floor: float = 1e-5  # added to a probability before its logarithm is taken
    takes_missing: bool = True
    takes_differences: bool = False  # they may be mere noise, so most learners go without

    def fit(self, table: LearnerInput, fold: InnerFold, n_bags: int, seed: int) -> Any:
        """Fit on the fold's training rows. A booster stops when the held-out rows gain no more."""
        X, labels, _ = table
        model, watched = self._new(table, len(fold.train), n_bags, seed), {}
        if self.family == "boosting":
            watched = {"X_val": X[fold.held_out], "y_val": labels[fold.held_out]}
        return _fit(model, X[fold.train], labels[fold.train], **watched)

    def refit(self, table: LearnerInput, earlier: Any, seed: int) -> Any:
        """Fit on all rows. A booster takes as many rounds as the `earlier` one did."""
        model = self._new(table, len(table.labels), 1, seed)
        if self.family == "boosting":
            model.early_stopping, model.max_iter = False, earlier.n_iter_
        return _fit(model, table.X, table.labels)

    def _new(self, table: LearnerInput, n_rows: int, n_bags: int, seed: int) -> Any:
        model = self.build(FitSize(n_rows, table.labels.max() + 1, n_bags))
        model.random_state = seed
        if self.family == "boosting":
            model.categorical_features = table.is_code
        return model


def _fit(model: Any, X: np.ndarray, labels: np.ndarray, **watched: np.ndarray) -> Any:
    if isinstance(model, HistGradientBoostingClassifier):
        X = binnable(X, model.max_bins)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # its weight says how well it did
        return model.fit(X, labels, **watched)


def _symmetric(size: FitSize, *, depth: int, rate: float) -> SymmetricBooster:
    haste = 1 if size.n_classes == 2 else 2
    rate *= haste * np.clip(np.sqrt(size.n_rows / 10_000), 1, 2)
    return SymmetricBooster(depth, rate, ceil(BOOSTER_ROUNDS / haste))


def _deep(
    size: FitSize, *, leaves: int, rate: float, least_leaf: int
) -> HistGradientBoostingClassifier:
    trees = 3 * BOOSTER_ROUNDS
    rounds = trees / (1 if size.n_classes == 2 else size.n_classes)  # a tree for each class
    return HistGradientBoostingClassifier(
        learning_rate=0.2 if size.n_classes > 4 else rate,
        max_iter=ceil(np.clip(rounds, 0.03 * BOOSTER_ROUNDS, BOOSTER_ROUNDS)),
        max_leaf_nodes=leaves,
        min_samples_leaf=least_leaf,
        max_features=0.4,
        l2_regularization=1.0,
        early_stopping=True,
        n_iter_no_change=10,
        tol=1e-4,
    )


def _forest(size: FitSize) -> ExtraTreesClassifier:
    drawn = min(size.n_rows, FOREST_ROWS)
    return ExtraTreesClassifier(
        FOREST_TREES // size.n_bags,
        criterion="entropy",
        max_features=0.6,
        bootstrap=bool(drawn < size.n_rows),
        max_samples=drawn if drawn < size.n_rows else None,
        min_samples_leaf=ceil(drawn * (8 + size.n_classes) / FOREST_VALUES),
    )


def _linear(size: FitSize) -> LogisticRegression:
    return LogisticRegression(tol=1e-3)


KERNEL = "kernel"  # the family of the adaptive kernel's candidates
SMOOTH_BOOSTERS = (
    Learner("boosting", partial(_symmetric, depth=3, rate=0.08), takes_differences=True),
    Learner("boosting", partial(_symmetric, depth=6, rate=0.05)),
)
DEEP_BOOSTERS = (
    Learner("boosting", partial(_deep, leaves=31, rate=0.1, least_leaf=10)),
    Learner("boosting", partial(_deep, leaves=127, rate=0.15, least_leaf=5)),
)
FOREST = Learner("forest", _forest, floor=0.005)  # no vote among few trees is no certainty
LINEAR = Learner("linear", _linear, takes_missing=False)
FAMILIES = (KERNEL, "boosting", "forest", "linear")


def log_outputs(shares: np.ndarray, floor: float) -> np.ndarray:
    """Return the outputs that an inverse temperature of 1 turns into these probabilities."""
    return np.log(shares + floor) / 2
