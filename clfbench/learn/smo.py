"""Minimise ½ βᵀKβ − yᵀβ, with low ≤ β ≤ high and Σβ fixed: the SVM's dual, with β = yα.

Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, JMLR 6, 2005) and
LIBSVM's stopping rule. `slope` is y − Kβ throughout.
"""

import numpy as np

from clfbench.learn.compiled import compiled
from clfbench.learn.gram_rows import GramRows, fetch
from clfbench.learn.newton import newton_cost, newton_step

TOLERANCE = 1e-3
_INDEX = (1 << 24) - 1
_FLAT = 1e-12


@compiled
def _key(value: float, index: int) -> int:
    """Order by a value ≥ 0 and carry its index, so that argmax is a vectorised integer max."""
    return (np.float64(value).view(np.int64) & ~_INDEX) | index


@compiled
def _steepest(slope: np.ndarray, rise: np.ndarray) -> int:
    best = 0
    for t in range(len(slope)):
        if slope[t] + rise[t] > slope[best] + rise[best]:
            best = t
    return best


@compiled
def minimise(
    rows: GramRows,
    beta: np.ndarray,
    slope: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    max_iter: int,
) -> int:
    """Improve `beta` and `slope` in place. Return the iterations: `max_iter` if cut short."""
    n = len(beta)
    gram, diagonal = rows.gram, rows.diagonal
    rise, fall = np.empty(n), np.empty(n)  # 0 where β may move that way, and −∞ where not
    i, n_free, credit = -1, 0, 0.0
    for iteration in range(max_iter):
        if i < 0:
            n_free = 0
            for t in range(n):
                rise[t] = 0.0 if beta[t] < high[t] else -np.inf
                fall[t] = 0.0 if beta[t] > low[t] else -np.inf
                n_free += rise[t] == fall[t]
            i = _steepest(slope, rise)

        row_i = fetch(rows, i)
        top, own = slope[i] + rise[i], np.float64(diagonal[i])
        best, widest = 0, 0
        for t in range(n):
            gap = top - slope[t] + fall[t]
            gap = gap if gap > 0.0 else 0.0
            curvature = own + diagonal[t] - 2.0 * gram[row_i, t]
            curvature = curvature if curvature > _FLAT else _FLAT
            best = max(best, _key(gap * gap / curvature, t))
            widest = max(widest, np.float64(gap).view(np.int64))
        if np.int64(widest).view(np.float64) < tolerance:
            return iteration

        j = best & _INDEX
        row_j = fetch(rows, j)
        curvature = max(own + diagonal[j] - 2.0 * gram[row_i, j], _FLAT)
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min((top - slope[j]) / curvature, min(room_i, room_j))
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        for t in (i, j):
            n_free -= rise[t] == fall[t]
            rise[t] = 0.0 if beta[t] < high[t] else -np.inf
            fall[t] = 0.0 if beta[t] > low[t] else -np.inf
            n_free += rise[t] == fall[t]

        floor = top - 2 * np.int64(widest).view(np.float64)
        best = 0
        for t in range(n):
            slope[t] -= step * (np.float64(gram[row_i, t]) - gram[row_j, t])
            height = slope[t] + rise[t] - floor
            best = max(best, _key(height if height > 0.0 else 0.0, t))
        i = best & _INDEX if best > _INDEX else -1

        # Pairs zigzag where K is ill-conditioned. Once they have cost as much as a Newton step
        # would, take one: that wastes at most half of the time.
        credit += n + 100
        if credit > newton_cost(n_free, n):
            credit = -newton_step(rows, beta, slope, low, high)
            i = -1
    return max_iter


@compiled
def _intercept(beta: np.ndarray, slope: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    total, n_free, least, most = 0.0, 0, -np.inf, np.inf
    for t in range(len(beta)):
        if low[t] < beta[t] < high[t]:
            total += slope[t]
            n_free += 1
        elif beta[t] < high[t]:
            least = max(least, slope[t])
        else:
            most = min(most, slope[t])
    return total / n_free if n_free else (least + most) / 2


@compiled
def solve_path(
    rows: GramRows,
    y: np.ndarray,
    weight: np.ndarray,
    Cs: np.ndarray,
    max_iter: int,
    betas: np.ndarray,
    intercepts: np.ndarray,
    iterations: np.ndarray,
) -> None:
    """Solve for each of the ascending `Cs`, from the last solution, into the last three arrays."""
    n = len(y)
    beta, slope, low, high = np.zeros(n), y.copy(), np.zeros(n), np.zeros(n)
    settled, intercept, taken = False, 0.0, 0
    for c in range(len(Cs)):
        if not settled:
            ratio = Cs[c] / Cs[max(c - 1, 0)]
            for t in range(n):
                at_bound = c > 0 and abs(beta[t]) == high[t] - low[t]
                bound = y[t] * weight[t] * Cs[c]
                low[t], high[t] = min(bound, 0.0), max(bound, 0.0)
                beta[t] = bound if at_bound else min(max(beta[t] * ratio, low[t]), high[t])
                slope[t] = y[t] - ratio * (y[t] - slope[t])
            taken = minimise(rows, beta, slope, low, high, TOLERANCE, max_iter)
            intercept = _intercept(beta, slope, low, high)
            # With no α at its bound, a larger C has the same solution. After the cap, it has
            # a harder problem.
            bounded = False
            for t in range(n):
                bounded |= abs(beta[t]) == high[t] - low[t]
            settled = not bounded or taken == max_iter
        for t in range(n):
            betas[c, t] = beta[t]
        intercepts[c], iterations[c] = intercept, taken
