"""Standard errors from the splits' scores alone."""

import math
from collections.abc import Sequence

import numpy as np

from clfbench.analysis.stats.estimate import Estimate, Test
from clfbench.components.splitter import Dependence

CORRECTED_T = Test(
    "corrected t-test",
    "Differences were tested with the corrected resampled t-test [@nadeau2003], which allows for "
    "the rows that the splits share.",
)
SPLIT_TEST = Test(
    "split test",
    "Differences were tested with the corrected resampled t-test [@nadeau2003], with its "
    "correction doubled, as a row sways a score both when it is tested and when it is trained on.",
)

_ROUNDING = 1e-12  # scores that agree this far have no spread


def corrected_t(values: Sequence[float] | np.ndarray, test_share: float) -> Estimate:
    """Return the mean of J splits, with Nadeau and Bengio's variance s² (1/J + test_share).

    `test_share` is n_test / n_train. One split, or splits that all agree, have no spread to
    measure, so the error is infinite and p is 1.
    """
    return _from_spread(values, test_share, CORRECTED_T)


def from_splits(
    values: Sequence[float] | np.ndarray, test_share: float, dependence: Dependence
) -> Estimate:
    """Return the mean of the splits' scores or differences, where there are no rows to read.

    This is `corrected_t` with `test_share` doubled, so one split or no spread gives an infinite
    error. So do trials on the same rows, which cannot show how other test rows would score.
    """
    shared = math.inf if dependence == "same_rows" else 2 * test_share
    return _from_spread(values, shared, SPLIT_TEST)


def _from_spread(values: Sequence[float] | np.ndarray, shared: float, test: Test) -> Estimate:
    count, mean = len(values), float(np.mean(values))
    if np.ptp(values) < _ROUNDING:
        return Estimate(mean, math.inf, max(count - 1, 1), test, math.inf)
    spread = float(np.std(values, ddof=1))
    error = spread * math.sqrt(1 / count + shared)
    return Estimate(mean, error, count - 1, test, spread * math.sqrt(shared))
