"""The compiled loops that grow one symmetric tree."""

from typing import NamedTuple

import numpy as np

from clfbench.learn.compiled import compiled, inner

N_BINS = 18  # for one question; the first and the last are for missing values
L2_PENALTY = 3.0  # on a leaf's value


class Orders(NamedTuple):
    """The ways to line up a column's codes. A question cuts one of these lines in two."""

    columns: np.ndarray
    positions: np.ndarray  # by order and code, from 0 to 1


@compiled
def grow(
    codes: np.ndarray,
    orders: Orders,
    rows: np.ndarray,
    moments: np.ndarray,
    offered: np.ndarray,
    shifts: np.ndarray,
    columns: np.ndarray,
    answers: np.ndarray,
    leaves: np.ndarray,
) -> None:
    """Fill in each level's column and answers, and each row's leaf, which starts at 0.

    Each of `rows` has `moments`: its loss's curvature, and then one or three residuals. A level
    takes the best cut of the orders `offered` to it. Each is binned on a grid moved by its shift.
    """
    width = moments.shape[1]
    bins = np.empty(answers.shape[1], np.uint8)
    sums = np.empty(N_BINS * width << len(columns), np.float32)
    for level in range(len(columns)):
        best, stride = -1.0, width << level
        for place in range(offered.shape[1]):
            order = offered[level, place]
            column = orders.columns[order]
            _bin(orders.positions[order], shifts[level, place], bins)
            _add_up(codes[column], bins, rows, leaves, moments, stride, sums)
            for cut in range(N_BINS - 1):
                gain = _gain(sums, cut, stride, width)
                if gain > best:
                    best, columns[level] = gain, column
                    for code in range(len(bins)):
                        answers[level, code] = bins[code] > cut
        asked, answer = codes[columns[level]], answers[level]
        for row in range(len(leaves)):
            leaves[row] = 2 * leaves[row] + answer[asked[row]]


@compiled
def leaf_values(
    leaves: np.ndarray, residuals: np.ndarray, curvatures: np.ndarray, n_leaves: int
) -> np.ndarray:
    """Return a Newton step for each leaf and score."""
    sums = np.zeros((2, n_leaves, residuals.shape[1]))
    for row in range(len(leaves)):
        for score in range(residuals.shape[1]):
            sums[0, leaves[row], score] += residuals[row, score]
            sums[1, leaves[row], score] += curvatures[row, score]
    for leaf in range(n_leaves):
        for score in range(residuals.shape[1]):
            sums[0, leaf, score] /= sums[1, leaf, score] + L2_PENALTY
    return sums[0]


@inner
def _bin(positions: np.ndarray, shift: float, bins: np.ndarray) -> None:
    """Put each code in a bin. The shift, from 0 to 2, also picks an end for missing values."""
    side = int(shift)
    for code in range(len(bins)):
        bins[code] = 1 + int(positions[code] * (N_BINS - 3) + shift - side)
    bins[0] = side * (N_BINS - 1)


@inner
def _add_up(
    codes: np.ndarray,
    bins: np.ndarray,
    rows: np.ndarray,
    leaves: np.ndarray,
    moments: np.ndarray,
    stride: int,
    sums: np.ndarray,
) -> None:
    """Sum the moments by bin and leaf, each bin together with all that come before it."""
    width = moments.shape[1]
    for at in range(N_BINS * stride):
        sums[at] = 0
    for place in range(len(rows)):
        row = rows[place]
        cell = bins[codes[row]] * stride + leaves[row] * width
        sums[np.uint64(cell)] += moments[place, 0]  # an unsigned index is not checked for a sign
        sums[np.uint64(cell + 1)] += moments[place, 1]
        if width > 2:
            sums[np.uint64(cell + 2)] += moments[place, 2]
            sums[np.uint64(cell + 3)] += moments[place, 3]
    for at in range(stride, N_BINS * stride):
        sums[np.uint64(at)] += sums[np.uint64(at - stride)]


@inner
def _gain(sums: np.ndarray, cut: int, stride: int, width: int) -> float:
    """Return how far the loss would fall if every leaf were cut after this bin."""
    gain = 0.0
    for leaf in range(0, stride, width):
        left, whole = cut * stride + leaf, (N_BINS - 1) * stride + leaf
        on_left, on_right = 0.0, 0.0
        for moment in range(1, width):
            on_left += sums[left + moment] ** 2
            on_right += (sums[whole + moment] - sums[left + moment]) ** 2
        gain += on_left / (sums[left] + L2_PENALTY)
        gain += on_right / (sums[whole] - sums[left] + L2_PENALTY)
    return gain
