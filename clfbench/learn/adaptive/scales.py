"""The three scales that features are put on before anything is learned from the labels.

    range      (x − min) / (max − min)
    standard   mean 0 and standard deviation 1
    rank       the share of training values below x, ties counting half, then standardized

Standardizing would blow up a rare category, so a column of two values gets a step of 2 between
them instead. A constant column is 0 on every scale.
"""

from dataclasses import dataclass

import numpy as np

_KNOTS = 101
_FARTHEST = 1e6  # training ranges; it keeps the distances to a wild value finite


@dataclass(eq=False)
class Scale:
    """Maps x to (x − origin) × factor, after interpolating any ranks between their knots."""

    origin: np.ndarray
    factor: np.ndarray
    knots: np.ndarray | None = None  # a row for each feature
    ranks: np.ndarray | None = None

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if self.knots is not None and self.ranks is not None:
            X = _interpolate(X, self.knots, self.ranks)
        with np.errstate(over="ignore"):
            return np.clip((X - self.origin) * self.factor, -_FARTHEST, _FARTHEST)


def fit_scales(X: np.ndarray) -> dict[str, Scale]:
    ordered = np.sort(X, axis=0).T
    places = np.linspace(0, len(X) - 1, min(_KNOTS, len(X))).round().astype(int)
    knots = ordered[:, places]
    ranks = np.array(
        [
            (column.searchsorted(at, "left") + column.searchsorted(at, "right")) / (2 * len(X))
            for column, at in zip(ordered, knots, strict=True)
        ]
    )
    return {
        "range": Scale(X.min(axis=0), _inverse(np.ptp(X, axis=0))),
        "standard": Scale(*_standardizing(X)),
        "rank": Scale(*_standardizing(_interpolate(X, knots, ranks)), knots, ranks),
    }


def _interpolate(X: np.ndarray, knots: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(*parts) for parts in zip(X.T, knots, ranks, strict=True)])


def _inverse(units: np.ndarray) -> np.ndarray:
    return np.divide(1, units, out=np.zeros(len(units)), where=units > 1e-300)


def _standardizing(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lowest, highest = X.min(axis=0), X.max(axis=0)
    span = highest - lowest
    unit = (X - lowest) * _inverse(span)  # so that no square overflows
    two_valued = ((lowest == X) | (highest == X)).all(axis=0)
    spread = np.where(two_valued, 0.5, unit.std(axis=0))
    return lowest + span * unit.mean(axis=0), _inverse(span * spread)
