"""Measuring rows that have the same key and that a split can part.

A key is a whole number for each row. The key -1 matches nothing.
"""

import numpy as np

from clfbench.data.dataset import Dataset

_MOST_PAIRS = 2000
_STANDARD_ERRORS = 3.5


def share_with_a_match(dataset: Dataset, keys: np.ndarray) -> float:
    """Return the share of test rows whose key a training row can have too.

    Unless the test rows are fixed, any row can be a test row.
    """
    sides, size = _sides(dataset), keys.max() + 2
    one_side = np.zeros(size, np.int64)
    one_side[keys] = sides
    is_parted = np.bincount(keys[(sides != one_side[keys]) & (keys >= 0)], minlength=size) > 0
    matched = is_parted[keys]
    return float((matched if dataset.is_test is None else matched[dataset.is_test]).mean())


def pairs_of(dataset: Dataset, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Draw pairs of rows that have one key, and that a split can part."""
    random, sides = np.random.default_rng(0), _sides(dataset)
    shuffled = random.permutation(len(keys))
    rows = shuffled[np.argsort(keys[shuffled], kind="stable")]
    first, second = rows[:-1], rows[1:]
    fit = (keys[first] == keys[second]) & (keys[first] >= 0) & (sides[first] != sides[second])
    drawn = random.permutation(np.flatnonzero(fit))[:_MOST_PAIRS]
    return first[drawn], second[drawn]


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Return Cohen's kappa for pairs of codes, or 0 if chance could give as much."""
    shares = np.bincount(np.concatenate([first, second])) / (2 * len(first))
    chance = shares @ shares
    return beyond_chance(((first == second).mean() - chance) / max(1 - chance, 1e-9), len(first))


def beyond_chance(correlation: float, pairs: int) -> float:
    return float(correlation) if correlation * np.sqrt(pairs) >= _STANDARD_ERRORS else 0.0


def _sides(dataset: Dataset) -> np.ndarray:
    """Number the rows so that a split never parts two rows with the same number."""
    if dataset.is_test is not None:
        return dataset.is_test.astype(np.int64)
    if dataset.given_splits:
        return dataset.given_splits.sides
    return np.arange(len(dataset.labels)) if dataset.groups is None else dataset.groups
