"""Estimate the memory that AdaptiveKernelClassifier needs, from the shape of the data alone."""

from clfbench.learn.adaptive.machines import EXACT_PER_LANDMARK, MOST_PAIRED_CLASSES
from clfbench.learn.adaptive.parameters import LANDMARKS
from clfbench.learn.adaptive.selection import CANDIDATES, FINALISTS, SAMPLE_ROWS
from clfbench.learn.adaptive.transforms import MOST_DIRECTIONS

_BLOCKS = 8 << 20  # values in the row blocks that are alive at one time


def memory_needed(n_rows: int, n_features: int, n_classes: int, landmarks: int = LANDMARKS) -> int:
    """Return an upper estimate of the bytes that `fit` takes, and `predict` beside its result."""
    sample = min(n_rows, SAMPLE_ROWS + n_classes)
    exact = min(n_rows, EXACT_PER_LANDMARK * landmarks)
    pairs = n_classes * (n_classes - 1) // 2 if n_classes <= MOST_PAIRED_CLASSES else 0
    members = len(CANDIDATES) if n_rows <= 2 * SAMPLE_ROWS else FINALISTS

    copies = (12 * n_rows + 10 * MOST_DIRECTIONS) * n_features
    # Distances, two Gram matrices, a linear system and its factor, and the held-out rows' share.
    matrices = 7 * max(sample, exact) ** 2
    if n_rows > exact:
        matrices = max(matrices, n_rows * landmarks // 2 + 8 * landmarks**2)
    held_out = (len(CANDIDATES) * sample + members * n_rows // 5) * (2 * pairs + 5 * n_classes)
    coefficients = (2 * members + 20) * (n_rows * n_classes + min(n_rows, landmarks) * pairs)
    return 8 * (copies + matrices + held_out + coefficients + _BLOCKS)
