"""Ranks of methods across datasets, after Demšar (2006). Rank 1 is the best.

scipy.stats takes longer to import than a comparison takes, so only those who ask wait for it.
"""

import numpy as np
import pandas as pd

from clfbench.analysis.stats.estimate import ALPHA

FRIEDMAN = "Friedman's test"


def mean_ranks(merits: np.ndarray) -> list[float]:
    """Rank each row, which is a dataset, and average each column. Higher merit is better."""
    return pd.DataFrame(-merits).rank(axis=1).mean().tolist()


def friedman(merits: np.ndarray) -> float:
    """Return the p of Friedman's test that any of three or more methods differ."""
    from scipy import stats

    all_tie = not np.ptp(merits, axis=1).any()
    return 1.0 if all_tie else float(stats.friedmanchisquare(*merits.T).pvalue)


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """Return the gap in mean rank past which Nemenyi's test parts two methods."""
    from scipy import stats

    quantile = stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf)
    return float(quantile * np.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets)))
