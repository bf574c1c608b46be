"""Measuring rows that have the same key and that a split can part.

A key is a whole number for each row. The key -1 matches nothing.
"""

import numpy as np
import pandas as pd

from clfbench.data.dataset import Dataset

_MOST_PAIRS = 2000
_STANDARD_ERRORS = 3.5


def matches(dataset: Dataset, keys: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the share of test rows whose key a training row can have too, and some such pairs.

    Unless the test rows are fixed, any row can be one. The pairs' first rows come before all of
    their second rows.
    """
    # A split never parts two rows that have the same side.
    given = dataset.given_splits.sides if dataset.given_splits else None
    known = (dataset.is_test, given, dataset.groups, np.arange(len(keys)))
    sides, random = next(each for each in known if each is not None), np.random.default_rng(0)
    shuffled = random.permutation(len(keys))
    rows = shuffled[np.argsort(keys[shuffled], kind="stable")]
    first, second = rows[:-1], rows[1:]
    fit = (keys[first] == keys[second]) & (keys[first] >= 0) & (sides[first] != sides[second])
    matched = np.isin(keys if dataset.is_test is None else keys[dataset.is_test], keys[first[fit]])
    drawn = random.permutation(np.flatnonzero(fit))[:_MOST_PAIRS]
    return float(matched.mean()), np.concatenate([first[drawn], second[drawn]])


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
