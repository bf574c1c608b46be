"""The SVM on a Nyström approximation of the kernel (Williams and Seeger, 2001).

With landmark rows L, a row's features are z = K(x, L) K(L, L)^(−½). Each pair of classes then
minimises ½‖w‖² + C Σ max(0, 1 − y(w·z + b))² by the finite Newton method (Keerthi and DeCoste,
JMLR 6, 2005). The hinge is squared, because that makes the cost linear in the rows at every C.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import linalg

from clfbench.learn.folds import in_proportion
from clfbench.learn.kernels.functions import Kernel, row_blocks
from clfbench.learn.svm.pairwise import Machines, Path, class_pairs
from clfbench.learn.validation import Matrix

_MOST_STEPS = 100


def solve_on_landmarks(
    X: Matrix,
    labels: np.ndarray,
    class_weight: np.ndarray,
    kernel: Kernel,
    paths: Sequence[Path],
    max_iter: int,
    count: int,
) -> Iterator[Machines]:
    """Yield the machines of every pair of classes, for one path at a time."""
    chosen = in_proportion(labels, count)
    for path in paths:
        features, projection = _features(X, X[chosen], kernel.at(path.gamma))
        weights, steps = [], []
        for members, signs in class_pairs(labels, len(class_weight)):
            machine = _Machine(features, members, signs, class_weight[labels[members]])
            for C in path.Cs:
                steps.append(machine.solve(C, max_iter))
                weights.append(machine.w)
        del features, machine
        w = np.array(weights)
        n_pairs, betas = len(w) // len(path.Cs), (w[:, :-1] @ projection.T).ravel()
        members, starts = np.tile(chosen, n_pairs), np.arange(n_pairs + 1) * len(chosen)
        yield Machines(len(labels), members, starts, betas, w[:, -1].copy(), np.array(steps))


def _features(X: Matrix, landmarks: Matrix, kernel: Kernel) -> tuple[np.ndarray, np.ndarray]:
    """Return z for every row, with a last column of ones, and the map from kernel values to z."""
    values, vectors = linalg.eigh(kernel(landmarks, landmarks), driver="evd")
    kept = values > max(values[-1], 0) * 1e-12
    projection = vectors[:, kept] / np.sqrt(values[kept])
    features = np.ones((X.shape[0], kept.sum() + 1), np.float32)
    for block in row_blocks(*features.shape):
        features[block, :-1] = kernel(X[block], landmarks) @ projection
    return features, projection


class _Machine:
    """One pair's problem. It keeps its solution and its Hessian from one C to the next."""

    def __init__(
        self, features: np.ndarray, members: np.ndarray, signs: np.ndarray, weight: np.ndarray
    ) -> None:
        self.features, self.members, self.signs, self.weight = features, members, signs, weight
        width = features.shape[1]
        self.w = np.zeros(width)
        self.outputs = np.zeros(len(members))
        self.active = np.zeros(len(members), bool)  # the rows inside the margin
        self.moments, self.targets = np.zeros((width, width)), np.zeros(width)
        self.penalty = np.append(np.ones(width - 1), 1e-6)  # next to none on the intercept

    def solve(self, C: float, max_iter: int) -> int:
        """Solve at this C. Return the steps taken, or `max_iter` if they ran out."""
        last = np.inf
        for step in range(min(max_iter, _MOST_STEPS)):
            changed = self._update_active()
            slack = (1 - self.signs * self.outputs)[self.active]
            objective = self.penalty @ self.w**2 / 2 + C * (self.weight[self.active] @ slack**2)
            if step and (not changed or last - objective < 1e-4 * objective):
                return step
            last = objective
            factor = linalg.lu_factor(self.moments + np.diag(self.penalty / (2 * C)))
            direction = linalg.lu_solve(factor, self.targets) - self.w
            blocks = row_blocks(len(self.members), len(self.w))
            change = np.concatenate([self.features[self.members[b]] @ direction for b in blocks])
            length = self._line_search(C, direction, change)
            self.w, self.outputs = self.w + length * direction, self.outputs + length * change
        return max_iter

    def _update_active(self) -> bool:
        before, self.active = self.active, self.signs * self.outputs < 1
        for sign, moved in ((1, self.active & ~before), (-1, before & ~self.active)):
            places = np.flatnonzero(moved)
            for block in row_blocks(len(places), len(self.w)):
                rows = places[block]
                root = np.sqrt(self.weight[rows])
                z = self.features[self.members[rows]] * root[:, None]
                self.moments += sign * (z.T @ z)
                self.targets += sign * (root * self.signs[rows]) @ z
        return bool((before != self.active).any())

    def _line_search(self, C: float, direction: np.ndarray, change: np.ndarray) -> float:
        """Bisect the derivative along the direction, unless the whole step is downhill."""

        def rises(length: float) -> bool:
            slack = np.maximum(1 - self.signs * (self.outputs + length * change), 0)
            regulariser = (self.penalty * (self.w + length * direction)) @ direction
            return regulariser > 2 * C * (self.weight * slack * self.signs) @ change

        short, long = 0.0, 1.0
        for _ in range(12 if rises(long) else 0):
            middle = (short + long) / 2
            short, long = (short, middle) if rises(middle) else (middle, long)
        return long
