"""Measuring rows that have the same key and that a split can part.

A key is a whole number for each row. The key -1 matches nothing.
"""

import numpy as np
import pandas as pd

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


def pairs_of(dataset: Dataset, keys: np.ndarray) -> np.ndarray:
    """Draw pairs of rows that have one key, and that a split can part: the firsts, then seconds."""
    random, sides = np.random.default_rng(0), _sides(dataset)
    shuffled = random.permutation(len(keys))
    rows = shuffled[np.argsort(keys[shuffled], kind="stable")]
    first, second = rows[:-1], rows[1:]
    fit = (keys[first] == keys[second]) & (keys[first] >= 0) & (sides[first] != sides[second])
    drawn = random.permutation(np.flatnonzero(fit))[:_MOST_PAIRS]
    return np.concatenate([first[drawn], second[drawn]])


def _sides(dataset: Dataset) -> np.ndarray:
    """Number the rows so that a split never parts two rows with the same number."""
    if dataset.is_test is not None:
        return dataset.is_test.astype(np.int64)
    if dataset.given_splits:
        return dataset.given_splits.sides
    return np.arange(len(dataset.labels)) if dataset.groups is None else dataset.groups


def likeness(pairs: pd.Series | np.ndarray) -> float:
    """Return how alike the values of pairs are: 1 if always equal, and 0 if it may be chance.

    It is Spearman's correlation for numbers and dates, and Cohen's kappa for anything else.
    """
    codes = pd.factorize(pairs, sort=True)[0] + 1
    if pairs.dtype.kind in "fM":
        ranks = pd.Series(codes).rank().to_numpy()
        unlike, by_chance = np.subtract(*np.split(ranks, 2)) ** 2, 2 * ranks.var()
    else:
        shares = np.bincount(codes) / len(codes)
        unlike, by_chance = np.not_equal(*np.split(codes, 2)), 1 - shares @ shares
    found = float(1 - unlike.mean() / by_chance) if by_chance else 0.0
    return found if found * np.sqrt(len(unlike)) >= _STANDARD_ERRORS else 0.0
