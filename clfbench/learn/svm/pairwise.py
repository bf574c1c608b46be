"""One against one: a two-class machine for each pair of classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import sparse

from clfbench.learn.kernels.functions import Kernel
from clfbench.learn.kernels.gram_rows import gram_rows, load, working_memory
from clfbench.learn.svm.paths import Path, make_points, solve_points
from clfbench.learn.svm.smo import make_state
from clfbench.learn.validation import Matrix

# Machines are handed over in batches of about these sizes, however many classes there are.
BATCH_VALUES, BATCH_MACHINES = 1 << 21, 1 << 13


@dataclass(frozen=True, eq=False)
class Machines:
    """The solved SVMs of consecutive pairs of classes, each at the same points (C, γ).

    Machine `pair × points + point` is positive for the first class of its pair.
    """

    n_rows: int  # of training
    members: np.ndarray  # each pair's training rows, one pair after another
    starts: np.ndarray  # where each pair's members start, and where the last one's end
    betas: np.ndarray  # each machine's coefficients on its members, one after another
    intercept: np.ndarray
    iterations: np.ndarray

    @property
    def n_pairs(self) -> int:
        return len(self.starts) - 1

    @property
    def n_points(self) -> int:
        return len(self.intercept) // self.n_pairs

    @cached_property
    def coef(self) -> sparse.csr_matrix:
        """The coefficients, with a row for each machine and a column for each training row."""
        sizes = np.diff(self.starts).repeat(self.n_points)
        ends = np.concatenate([[0], sizes.cumsum()])
        places = np.flatnonzero(self.betas)
        machine = np.searchsorted(ends, places, side="right") - 1
        columns = self.members[self.starts[machine // self.n_points] + places - ends[machine]]
        parts = (self.betas[places], columns, np.searchsorted(places, ends))
        return sparse.csr_matrix(parts, shape=(len(sizes), self.n_rows))


def class_pairs(labels: np.ndarray, n_classes: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the rows and the signs of each pair of classes."""
    members = [np.flatnonzero(labels == label) for label in range(n_classes)]
    for first, second in combinations(members, 2):
        signs = np.ones(len(first) + len(second))
        signs[len(first) :] = -1
        yield np.concatenate([first, second]), signs


def solve_exactly(
    X: Matrix,
    labels: np.ndarray,
    class_weight: np.ndarray,
    kernel: Kernel,
    paths: Sequence[Path],
    max_iter: int,
) -> Iterator[Machines]:
    """Solve every pair of classes at every point of the paths, and yield batches in order."""
    largest = int(np.sort(np.bincount(labels))[-2:].sum())
    rows = gram_rows(kernel, largest, working_memory(), keep_distances=len(paths) > 1)
    state, points = make_state(largest), make_points(paths, max_iter)
    gammas, weights = [path.gamma for path in paths], class_weight[labels].astype(float)
    left = len(class_weight) * (len(class_weight) - 1) // 2
    step = max(1, min(BATCH_VALUES // largest, BATCH_MACHINES) // points.count)
    pairs = class_pairs(labels, len(class_weight))
    for done in range(0, left, step):
        batch = [next(pairs) for _ in range(min(step, left - done))]
        starts = np.cumsum([0, *(len(members) for members, _ in batch)])
        betas = np.empty(starts[-1] * points.count)
        intercepts = np.empty((len(batch), points.count))
        iterations = np.empty((len(batch), points.count), np.int64)
        for pair, (members, signs) in enumerate(batch):
            load(rows, kernel, X[members], gammas)
            room = betas[starts[pair] * points.count :], intercepts[pair], iterations[pair]
            solve_points(rows, state, points, signs, weights[members], *room)
        members = np.concatenate([members for members, _ in batch])
        yield Machines(len(labels), members, starts, betas, intercepts.ravel(), iterations.ravel())
