"""A Newton step on the free variables of the problem in smo.py, kept inside the box.

The step goes to the minimum over the free β, or to the first bound on its way. That variable is
then dropped from the Cholesky factor, and the step goes on with the rest.
"""

import numpy as np

from clfbench.learn.compiled import compiled
from clfbench.learn.gram_rows import GramRows, add_row, fetch

MOST_FREE = 1_200


@compiled
def newton_cost(n_free: int, n: int) -> float:
    """In the time that a step of SMO spends on one row: about a nanosecond."""
    if n_free < 3 or n_free > MOST_FREE:
        return np.inf
    return 3000.0 + n_free * (0.3 * n + n_free * (6.0 + n_free / 60))


@compiled
def _hessian(rows: GramRows, free: np.ndarray) -> np.ndarray:
    """K on the free rows, changed to be positive definite but the same along Σβ = const."""
    m = len(free)
    hessian, means, largest = np.empty((m, m)), np.zeros(m), 1e-30
    for a in range(m):
        row = rows.gram[fetch(rows, free[a])]
        for b in range(m):
            hessian[a, b] = row[free[b]]
        for b in range(m):
            means[b] += hessian[a, b]
        largest = max(largest, max(abs(hessian[a, 0]), abs(hessian[a, a])))
    total = 0.0
    for a in range(m):
        means[a] /= m
        total += means[a]
    for a in range(m):
        shift = total / m + largest / m - means[a]
        for b in range(m):
            hessian[a, b] += shift - means[b]
        hessian[a, a] += 1e-7 * np.sqrt(m) * largest  # above float32's rounding of K
    return hessian


@compiled
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return np.dot(a, b) if len(a) else 0.0


@compiled
def _drop(factor: np.ndarray, z: np.ndarray, w: np.ndarray, alive: np.ndarray, k: int) -> None:
    """Rotate row k of the factor into the rows below it."""
    alive[k] = False
    for a in range(k + 1, len(z)):
        if alive[a]:
            length = np.sqrt(factor[a, a] ** 2 + factor[k, a] ** 2)
            cos, sin = factor[a, a] / length, factor[k, a] / length
            kept, gone = factor[a, a:], factor[k, a:]
            for b in range(len(kept)):
                kept[b], gone[b] = cos * kept[b] + sin * gone[b], cos * gone[b] - sin * kept[b]
            z[a], z[k] = cos * z[a] + sin * z[k], cos * z[k] - sin * z[a]
            w[a], w[k] = cos * w[a] + sin * w[k], cos * w[k] - sin * w[a]
    z[k] = w[k] = 0.0


@compiled
def newton_step(
    rows: GramRows, beta: np.ndarray, slope: np.ndarray, low: np.ndarray, high: np.ndarray
) -> float:
    """Improve `beta` and `slope` in place. Return the work done beyond `newton_cost`."""
    free, m = np.empty(len(beta), np.int64), 0
    for t in range(len(beta)):
        if low[t] < beta[t] < high[t]:
            free[m] = t
            m += 1
    try:
        factor = np.linalg.cholesky(_hessian(rows, free[:m])).T  # R, with RᵀR the Hessian
    except Exception:  # an indefinite kernel: SMO goes on alone
        return np.inf

    # z = R⁻ᵀ slope and w = R⁻ᵀ 1. The direction is R⁻¹(z − λw), with λ such that it sums to 0.
    z, w, moved, direction = np.empty(m), np.empty(m), np.empty(m), np.empty(m)
    alive = np.empty(m, np.bool_)
    for a in range(m):
        z[a], w[a], moved[a], alive[a] = slope[free[a]], 1.0, beta[free[a]], True
    for a in range(m):
        z_a, w_a = z[a] / factor[a, a], w[a] / factor[a, a]
        row, z_rest, w_rest = factor[a, a:], z[a:], w[a:]
        for b in range(len(row)):
            z_rest[b] -= z_a * row[b]
            w_rest[b] -= w_a * row[b]
        z[a], w[a] = z_a, w_a

    work = 0.0
    for left in range(m, 1, -1):
        multiplier = _dot(z, w) / _dot(w, w)
        step, blocker = 1.0, -1
        for a in range(m - 1, -1, -1):
            direction[a] = 0.0
            if alive[a]:
                z[a] -= multiplier * w[a]
                direction[a] = (z[a] - _dot(factor[a, a + 1 :], direction[a + 1 :])) / factor[a, a]
                room = (high[free[a]] if direction[a] > 0 else low[free[a]]) - moved[a]
                if abs(room) < step * abs(direction[a]):
                    step, blocker = abs(room / direction[a]), a
        for a in range(m):
            moved[a] = min(max(moved[a] + step * direction[a], low[free[a]]), high[free[a]])
            z[a] *= 1.0 - step
        if blocker < 0:
            break
        moved[blocker] = high[free[blocker]] if direction[blocker] > 0 else low[free[blocker]]
        _drop(factor, z, w, alive, blocker)
        work += left * (40 + 0.2 * m)

    for a in range(m):
        add_row(rows, free[a], beta[free[a]] - moved[a], slope)
        beta[free[a]] = moved[a]
    return work
