"""Gradient boosting of symmetric trees, with much left to chance.

Each tree sees a sample of the rows. Each level is offered a sample of the columns, and may cut them
only on a coarse grid that is moved at random. Many such trees add up to a smooth function, which
suits a weak signal. One tree serves all classes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from clfbench.learn.auto.growing import Orders, grow, leaf_values
from clfbench.learn.auto.shares import FEW_LEVELS, PRIOR_ROWS
from clfbench.learn.trees.arrays import N_CODES
from clfbench.learn.trees.ensembles import softmax
from clfbench.learn.trees.symmetric import SymmetricTrees, to_codes

_ROW_SHARE, _MOST_ROWS = 0.7, 30_000  # drawn for one tree
_ORDER_SHARE, _MOST_OFFERED = 0.4, 64  # offered to one level
_DIRECTIONS = 3  # the residuals of more classes are projected on this many, to choose the cuts
_CHECK_EVERY = 10  # rounds
_PATIENCE = 30  # rounds, and a fifth more than the best number so far


class _Tree(NamedTuple):
    columns: np.ndarray
    answers: np.ndarray
    values: np.ndarray


@dataclass(eq=False)
class SymmetricBooster:
    """Its names are those of scikit-learn's booster, so that a learner can fit either."""

    depth: int
    learning_rate: float
    max_iter: int
    early_stopping: bool = True
    categorical_features: np.ndarray | None = None
    random_state: int = 0

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        X_val: np.ndarray | None = None,
        y_val: np.ndarray | None = None,
    ) -> Self:
        """Grow `max_iter` trees, or as many as give the least log loss on `X_val`."""
        self.classes_, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
        targets = labels[:, None] == np.arange(len(counts))
        intercept = np.log(counts / counts[0])
        if len(counts) == 2:
            targets, intercept = targets[:, 1:], intercept[1:]
        edges = [_edges(column) for column in X.T]
        codes = np.hstack([to_codes(part, edges) for part in (X, X_val) if part is not None])
        scores = np.tile(intercept.astype(np.float32), (codes.shape[1], 1))
        trees = islice(self._trees(codes, targets, scores), self.max_iter)
        if self.early_stopping and y_val is not None:
            kept = _while_gaining(trees, scores[len(y) :], self.classes_.searchsorted(y_val))
        else:
            kept = list(trees)
        self.n_iter_ = len(kept)
        columns, answers, values = map(np.array, zip(*kept, strict=True))
        self.trees_ = SymmetricTrees(edges, columns, answers, values, intercept)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict_proba(X)

    def _trees(self, codes: np.ndarray, targets: np.ndarray, scores: np.ndarray) -> Iterator[_Tree]:
        """Yield trees without end, adding each to `scores`. The first rows have `targets`."""
        random, n_rows = np.random.RandomState(self.random_state), len(targets)
        orders = _orders(codes[:, :n_rows], targets, self.categorical_features)
        n_offered = min(ceil(_ORDER_SHARE * len(orders.columns)), _MOST_OFFERED)
        share = min(_ROW_SHARE, _MOST_ROWS / n_rows)
        while True:
            rows = np.flatnonzero(random.random_sample(n_rows) < share)
            predicted = softmax(scores.take(rows, axis=0))[:, -scores.shape[1] :]
            residuals = targets.take(rows, axis=0) - predicted
            curvatures = predicted * (1 - predicted)
            moments = _moments(residuals, curvatures, random)
            shuffled = random.rand(self.depth, len(orders.columns)).argsort()
            offered = shuffled[:, :n_offered].copy()
            shifts = 2 * random.rand(*offered.shape)
            columns, answers = np.zeros(self.depth, int), np.zeros((self.depth, N_CODES), np.uint8)
            leaves, drawn = np.zeros(len(scores), np.uint8), rows.astype(np.uint32)
            grow(codes, orders, drawn, moments, offered, shifts, columns, answers, leaves)
            steps = leaf_values(leaves.take(rows), residuals, curvatures, 2**self.depth)
            values = (self.learning_rate * steps).astype(np.float32)
            scores += values.take(leaves, axis=0)
            yield _Tree(columns, answers, values)


def _while_gaining(trees: Iterator[_Tree], scores: np.ndarray, labels: np.ndarray) -> list[_Tree]:
    """Return the trees up to the least log loss of `scores`, which change as each is drawn."""
    grown: list[_Tree] = []
    least, best = np.inf, 0
    while len(grown) < 1.2 * best + _PATIENCE and (more := list(islice(trees, _CHECK_EVERY))):
        grown += more
        loss = -np.log(softmax(scores)[np.arange(len(labels)), labels] + 1e-12).mean()
        if loss < least - 1e-4:
            least, best = loss, len(grown)
    return grown[:best]


def _moments(
    residuals: np.ndarray, curvatures: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """Return what `grow` chooses its cuts by."""
    width = residuals.shape[1]
    if width > _DIRECTIONS:
        residuals = residuals @ random.randn(width, _DIRECTIONS).astype(np.float32)
    mean = np.dot(curvatures, np.full((width, 1), 1 / width, np.float32))
    return np.hstack([mean, residuals])


def _edges(column: np.ndarray) -> np.ndarray:
    """Return the points midway between a column's values, or those next to its quantiles."""
    ordered = np.sort(column[~np.isnan(column)])
    distinct = np.unique(ordered)
    below = np.arange(len(distinct) - 1)
    if len(distinct) >= N_CODES:
        quantiles = ordered[np.linspace(0, len(ordered) - 1, N_CODES).astype(int)[1:-1]]
        below = np.intersect1d(below, distinct.searchsorted(quantiles))
    return (distinct[below] + distinct[below + 1]) / 2


def _orders(codes: np.ndarray, targets: np.ndarray, is_category: np.ndarray | None) -> Orders:
    """Line up a number by size, and a category of few levels by each common class's share."""
    commonest = targets[:, np.argsort(-targets.sum(axis=0), kind="stable")[:_DIRECTIONS]]
    columns, positions = [], []
    for place in np.flatnonzero(np.ptp(codes, axis=1)).tolist() or [0]:  # if all are constant
        counts = np.bincount(codes[place])[1:]
        keys: list[np.ndarray] = [np.arange(len(counts))]
        if is_category is not None and is_category[place] and 2 < len(counts) <= FEW_LEVELS:
            excess = commonest - commonest.mean(axis=0)
            sums = [np.bincount(codes[place], each)[1:] for each in excess.T]
            keys = [each / (counts + PRIOR_ROWS) for each in sums]
        for key in keys:
            columns.append(place)
            positions.append(_positions(np.argsort(key, kind="stable"), counts))
    return Orders(np.array(columns), np.array(positions))


def _positions(order: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Place each code halfway between its rank among the codes and its rank among the rows."""
    among_rows = (counts[order].cumsum() - counts[order] / 2) / max(1, counts.sum())
    among_codes = (np.arange(len(order)) + 0.5) / max(1, len(order))
    positions = np.zeros(N_CODES)
    positions[order + 1] = (among_rows + among_codes) / 2
    return positions
