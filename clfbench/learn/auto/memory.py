"""How much memory a fit may take, from the shape of the data alone."""

from clfbench.learn.adaptive import memory as adaptive
from clfbench.learn.auto.contest import KERNEL_ROWS, LANDMARKS
from clfbench.learn.auto.learners import FOREST_TREES, FOREST_VALUES


def memory_needed(n_rows: int, n_features: int, n_classes: int) -> int:
    """An upper estimate of the bytes that `fit` allocates. A category counts as its columns."""
    kernels = adaptive.memory_needed(min(n_rows, KERNEL_ROWS), n_features, n_classes, LANDMARKS)
    copies = n_rows * (12 * n_features + 6 * n_classes)
    forest = FOREST_TREES * 2 * min(n_rows * (8 + n_classes), FOREST_VALUES)
    return kernels + 8 * (copies + forest)
