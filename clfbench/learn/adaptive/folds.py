"""Checking the `groups` and `times` that an estimator's `fit` is given, for its own folds."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import column_or_1d

from clfbench.learn.folds import Strata


def make_strata(
    labels: np.ndarray, groups: ArrayLike | None, times: ArrayLike | None, seed: int | None
) -> Strata:
    """Number the rows or groups in random order, and rank the times."""
    check_consistent_length(labels, groups, times)
    names = np.arange(len(labels)) if groups is None else column_or_1d(groups)
    distinct, group = np.unique(names, return_inverse=True)
    ranks = None
    if times is not None:
        moments = column_or_1d(times)
        if (moments != moments).any():
            raise ValueError("times has a missing value. Give every row a time, or drop the row.")
        ranks = np.unique(moments, return_inverse=True)[1]
    units = check_random_state(seed).permutation(len(distinct))[group]
    return Strata(labels, units, len(distinct) < len(labels), ranks)
