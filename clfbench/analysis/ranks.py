"""Rank tests of methods across datasets (Demšar, 2006). Rank 1 is the best."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from clfbench.analysis.significance import ALPHA, DECIMALS

WILCOXON = "Wilcoxon's test"
FRIEDMAN = "Friedman's test"


@dataclass(frozen=True)
class Ranking:
    mean_ranks: dict[str, float]
    n_datasets: int
    test: str
    p: float
    can_reject: bool  # False if no scores at all on this many datasets could part two methods
    critical_difference: float | None  # Nemenyi's, for three methods or more
    ahead: tuple[tuple[str, str], ...]  # (better, worse) for each pair that differs significantly


def rank_methods(methods: list[str], merits: np.ndarray) -> Ranking:
    """`merits` has a row for each dataset and a column for each method. Higher is better."""
    n, k = merits.shape
    ranks = np.array([average_ranks(-row) for row in merits])
    means = dict(zip(methods, ranks.mean(axis=0).tolist(), strict=True))
    if k == 2:
        gains = merits[:, 0] - merits[:, 1]
        p = wilcoxon(gains)
        first, second = methods if _signed_ranks(gains).sum() > 0 else methods[::-1]
        ahead = [(first, second)] if p < ALPHA else []
        return Ranking(means, n, WILCOXON, p, 2 * 0.5**n < ALPHA, None, tuple(ahead))
    p, gap = friedman(ranks), critical_difference(k, n)
    order = sorted(methods, key=means.__getitem__)
    ahead = [(a, b) for a in order for b in order if p < ALPHA and means[b] - means[a] > gap]
    can_reject = gap < k - 1 and bool(special.chdtrc(k - 1, n * (k - 1)) < ALPHA)
    return Ranking(means, n, FRIEDMAN, p, can_reject, gap, tuple(ahead))


def average_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 for the smallest. Equal values share the mean of their ranks."""
    _, place, counts = np.unique(values.round(DECIMALS), return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[place]


def wilcoxon(differences: np.ndarray) -> float:
    """The signed-rank test's two-sided p. It is exact, with tied ranks too; zeros are dropped."""
    doubled = (2 * _signed_ranks(differences)).astype(int)
    chances = np.ones(1)  # of each sum of positive ranks, when every sign is a coin's toss
    for rank in np.abs(doubled):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def friedman(ranks: np.ndarray) -> float:
    """The p of Friedman's χ², corrected for ties."""
    k = ranks.shape[1]
    centred = ranks - (k + 1) / 2
    if not centred.any():
        return 1.0
    statistic = (k - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)
    return float(special.chdtrc(k - 1, statistic))


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """The gap in mean rank past which Nemenyi's test parts two methods."""
    # The range of k normal values is under q with probability k ∫ φ(z) (Φ(z + q) − Φ(z))^(k−1) dz.
    # scipy.stats has its quantile, but takes longer to import than a whole comparison does.
    z, step = np.linspace(-8, 8, 801, retstep=True)
    mass = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * step
    low, high = 0.0, 16.0
    while high - low > 1e-10:
        q = (low + high) / 2
        under = n_methods * mass @ (special.ndtr(z + q) - special.ndtr(z)) ** (n_methods - 1)
        low, high = (q, high) if under < 1 - ALPHA else (low, q)
    return low * float(np.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets)))


def _signed_ranks(differences: np.ndarray) -> np.ndarray:
    kept = differences[differences.round(DECIMALS) != 0]
    return np.sign(kept) * average_ranks(np.abs(kept))
