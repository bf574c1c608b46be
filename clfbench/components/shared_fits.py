"""The optional contract of a classifier that can score many candidates from one fit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clfbench.components.component import Params

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, eq=False)
class Predicted:
    """One candidate's answer on held-out rows."""

    labels: np.ndarray
    scores: np.ndarray | None = None  # as `predict_proba` or `decision_function` would give them
    capped: bool = False  # whether its solver gave up


class SharesFits:
    """A mixin for a `Classifier`. It needs `shared` and `predict_many`; the rest is optional."""

    shared: frozenset[str]  # the parameters that `predict_many` may vary

    def predict_many(
        self,
        estimator: Any,
        points: Sequence[Params],
        X: Any,
        y: np.ndarray,
        held_out: Any,
        with_scores: bool,
    ) -> Iterable[Predicted | ValueError]:
        """Answer for each point as `estimator.set_params(**point).fit(X, y)` would on `held_out`.

        It is called once for each inner fold, with points that differ only in `shared`. An error
        in a point's place leaves that point out.
        """
        raise NotImplementedError

    def shortened(self, estimator: Any, held_out_labels: np.ndarray | None) -> Any:
        """Return what `search: quick` scores in the estimator's place: one that is cheaper to fit.

        It is told the held-out rows' labels only where their log loss is a guide to the metric.
        """
        return estimator

    def runs_in_threads(self, estimator: Any) -> bool:
        """Say whether fits of it may run side by side in threads, and would gain by that."""
        return False

    def has_out_of_bag(self, estimator: Any) -> bool:
        """Say whether its out-of-bag rows estimate the score that inner folds would."""
        return False

    def predict_out_of_bag(
        self, estimator: Any, points: Sequence[Params], X: Any, y: np.ndarray, with_scores: bool
    ) -> Iterable[Predicted | ValueError]:
        """Answer for each row of X from the part of the model that did not see it.

        It takes the place of the inner folds, but only where rows are independent and no step has
        seen their labels. It is called only if `has_out_of_bag` holds for every candidate.
        """
        raise NotImplementedError
