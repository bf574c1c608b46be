"""Turn machines' outputs on held-out rows into probabilities, and weights for averaging them."""

import numpy as np
from scipy import linalg, optimize, special

_LOG_BOUNDS = (-1.0, 3.5)  # of the inverse temperature
_EVENNESS = 20.0
_LEAST_WEIGHT = 0.01
_CERTAIN = 100.0  # an output that leaves the other side no probability at any temperature


def probabilities(outputs: np.ndarray, inverse_temperature: float, pairwise: bool) -> np.ndarray:
    """Turn outputs f into class probabilities, by a softmax if there is one for each class.

    With one for each pair, pᵢ ∝ 1 / (1 + Σⱼ exp(−inverse_temperature × fᵢⱼ)).
    """
    if not pairwise:
        return special.softmax(2 * inverse_temperature * outputs, axis=1)
    n_classes = round((1 + np.sqrt(1 + 8 * outputs.shape[1])) / 2)
    odds = np.exp(np.clip(inverse_temperature * outputs, -30, 30))
    first, second = (np.eye(n_classes)[side] for side in np.triu_indices(n_classes, 1))
    shares = 1 / (1 + (1 / odds) @ first + odds @ second)
    return shares / shares.sum(axis=1, keepdims=True)


def fit_inverse_temperature(outputs: np.ndarray, labels: np.ndarray, pairwise: bool) -> float:
    """Return the inverse temperature with the least log loss.

    The labels are smoothed by one row's worth, so no machine becomes certain.
    """

    def loss(logarithm: float) -> float:
        logs = np.log(probabilities(outputs, np.exp(logarithm), pairwise) + 1e-12)
        return -logs[np.arange(len(labels)), labels].sum() - logs.mean()

    best = optimize.minimize_scalar(loss, bounds=_LOG_BOUNDS, options={"xatol": 0.05})
    return float(np.exp(best.x))


def calibrate(outputs: np.ndarray, labels: np.ndarray, pairwise: bool) -> tuple[float, np.ndarray]:
    """Return the best inverse temperature for held-out outputs, and their probabilities at it."""
    inverse_temperature = fit_inverse_temperature(outputs, labels, pairwise)
    return inverse_temperature, probabilities(outputs, inverse_temperature, pairwise)


def with_absent_classes(
    outputs: np.ndarray, present: np.ndarray, n_classes: int, pairwise: bool
) -> np.ndarray:
    """Widen the outputs of a model that saw only the classes `present`. The others always lose."""
    if len(present) == n_classes:
        return outputs
    seen = np.isin(np.arange(n_classes), present)
    if pairwise:
        first, second = (seen[side] for side in np.triu_indices(n_classes, 1))
        known, filler = first & second, np.where(first, _CERTAIN, -_CERTAIN)
    else:
        known, filler = seen, np.full(n_classes, -_CERTAIN)
    widened = np.tile(filler, (len(outputs), 1))
    widened[:, known] = outputs
    return widened


def stack(
    held_out: np.ndarray, labels: np.ndarray, most: int, caution: np.ndarray | float = 1.0
) -> np.ndarray:
    """Return weights ≥ 0 that sum to 1, for probabilities of shape (machines, rows, classes).

    They minimise the average's Brier score, in units of the best machine's, plus
    20 Σ caution × w² / rows: with few rows to judge by, the weight is spread. At most `most` are
    above 0.
    """
    errors = (held_out - np.eye(held_out.shape[2])[labels]).reshape(len(held_out), -1)
    products = errors @ errors.T
    products /= products.diagonal().min() + 1e-9
    products += caution * _EVENNESS / len(labels) * np.eye(len(products))
    weights = _on_simplex(products)
    kept = np.argsort(-weights, kind="stable")[:most]
    kept = kept[weights[kept] >= _LEAST_WEIGHT]
    weights[:] = 0
    weights[kept] = _on_simplex(products[np.ix_(kept, kept)])
    return weights


def _on_simplex(products: np.ndarray) -> np.ndarray:
    """Return argmin wᵀPw on the simplex, which is a multiple of argmin ½wᵀPw − Σw over w ≥ 0."""
    root = linalg.cholesky(products)
    target = linalg.solve_triangular(root, np.ones(len(root)), trans="T")
    weights = optimize.nnls(root, target, maxiter=100 * len(root))[0]
    return weights / weights.sum()
