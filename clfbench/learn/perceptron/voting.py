"""The voted perceptron (Freund and Schapire, 1999), which stores updates and replays them.

A machine's models are its starting weights and the weights after each update. The functions here
give the share of the vote that each row wins for the positive class.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from clfbench.learn.compiled import compiled, inner
from clfbench.learn.kernels.distances import sparse_parts


def _none(dtype: type) -> np.ndarray:
    return np.zeros(0, dtype)


@dataclass(eq=False)
class Updates:
    """One machine's history."""

    row: np.ndarray = field(default_factory=lambda: _none(np.int32))  # among the stored rows
    sign: np.ndarray = field(default_factory=lambda: _none(np.int8))
    step: np.ndarray = field(default_factory=lambda: _none(np.int64))  # the steps before it
    epoch_end: np.ndarray = field(default_factory=lambda: _none(np.int64))  # in steps
    epoch_accuracy: np.ndarray = field(default_factory=lambda: _none(np.float64))

    def extend(self, **more: np.ndarray) -> None:
        for name, values in more.items():
            known = getattr(self, name)
            setattr(self, name, np.concatenate([known, values.astype(known.dtype)]))

    def votes(self, vote: str) -> np.ndarray:
        """Return the weight of each model's vote. Steps stay whole, so that a tie is exact."""
        if vote == "survival":
            return np.diff(self.step, prepend=0, append=self.epoch_end[-1]).astype(float)
        model = np.searchsorted(self.step, self.epoch_end)
        return np.bincount(model, self.epoch_accuracy, minlength=len(self.step) + 1)


@compiled
def replay(
    gram: np.ndarray, scores: np.ndarray, row: np.ndarray, sign: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Return the votes won. Each update adds ±(its row of `gram` + 1) to `scores`, in place."""
    won = np.zeros(len(scores))
    for model in range(len(votes)):
        if model > 0:
            values, direction = gram[row[model - 1]], np.float64(sign[model - 1])
            for t in range(len(scores)):
                scores[t] += direction * (values[t] + 1.0)
        vote = votes[model]
        for t in range(len(scores)):
            won[t] += vote if scores[t] > 0 else 0.0
    return won


def replay_sparse(
    stored: sparse.csr_matrix,
    columns: sparse.csc_matrix,
    scores: np.ndarray,
    updates: Updates,
    votes: np.ndarray,
) -> np.ndarray:
    """Return the votes won, as `replay` does. An update touches only rows that share a feature."""
    intercept = np.concatenate([[0], np.cumsum(updates.sign, dtype=np.int64)])
    changes = stored[updates.row]
    changes.data *= np.repeat(updates.sign, np.diff(changes.indptr))
    lowest = intercept.min()
    needed, level = 1 - scores - lowest, intercept - lowest
    return _replay_sparse(sparse_parts(changes), sparse_parts(columns), needed, level, votes)


@compiled
def _replay_sparse(
    changes: tuple, columns: tuple, needed: np.ndarray, level: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Count the votes without visiting every row at every update.

    Every update moves the intercept, and so every row's score, but only over whole levels.
    Row r is positive while the level is at least ⌊needed[r]⌋. `reached[l]` totals the votes so far
    at level l or above, so a row's votes between two of its own changes are one subtraction.
    """
    change_start, feature, change = changes
    column_start, row, value = columns
    top = 0.0
    for height in level:
        top = max(top, height + 1.0)
    reached, won = np.zeros(int(top) + 1), np.zeros(len(needed))
    for model in range(len(votes)):
        if model > 0:
            for a in range(change_start[model - 1], change_start[model]):
                amount = change[a]
                for b in range(
                    np.uint64(column_start[feature[a]]), np.uint64(column_start[feature[a] + 1])
                ):
                    r = row[b]
                    before = needed[r]
                    after = needed[r] = before - amount * value[b]
                    won[r] += reached[_place(before, top)] - reached[_place(after, top)]
        for height in range(level[model] + 1):
            reached[height] += votes[model]
    for r in range(len(needed)):
        won[r] += reached[_place(needed[r], top)]
    return won


@inner
def _place(needed: float, top: float) -> np.uint32:
    needed = needed if needed > 0.0 else 0.0
    return np.uint32(np.int32(needed if needed < top else top))
