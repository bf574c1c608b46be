"""Relative differences between numeric columns that rise and fall together.

What such columns tell often lies in how they differ, which a tree cannot see one column at a time.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pandas as pd

from clfbench.learn.auto.shares import FEW_LEVELS

MOST_DIFFERENCES = 64
_LEAST_CORRELATION = 0.7  # of the ranks
_SAMPLE = (5_000, 1_000)  # the rows and columns that are looked at, at most


def alike_columns(numbers: np.ndarray) -> list[tuple[int, int]]:
    """Return the most correlated pairs of many-valued columns, and no more pairs than columns."""
    sample = pd.DataFrame(numbers[:: ceil(len(numbers) / _SAMPLE[0])])
    places = np.flatnonzero(sample.nunique() > FEW_LEVELS)[: _SAMPLE[1]]
    if len(places) < 2:
        return []
    ranks = sample[places].rank(pct=True).fillna(0.5)
    first, second = np.triu_indices(len(places), 1)
    correlations = np.corrcoef(ranks, rowvar=False)[first, second]
    best = np.argsort(-correlations, kind="stable")[: min(len(places), MOST_DIFFERENCES)]
    best = best[correlations[best] > _LEAST_CORRELATION]
    return list(zip(places[first[best]].tolist(), places[second[best]].tolist(), strict=True))


def differences(numbers: np.ndarray, pairs: Sequence[tuple[int, int]]) -> np.ndarray:
    """Return (a − b) / (|a| + |b|) for each pair. For positive numbers it is ordered as a / b."""
    a, b = (numbers[:, [pair[side] for pair in pairs]] for side in (0, 1))
    return (a - b) / (np.abs(a) + np.abs(b) + np.finfo(float).tiny)
