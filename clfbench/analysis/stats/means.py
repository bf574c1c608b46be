"""The mean of several estimates."""

import math
from collections.abc import Sequence
from statistics import fmean

from clfbench.analysis.stats.estimate import Estimate


def mean_of(estimates: Sequence[Estimate], *, independent: bool) -> Estimate:
    """Return their mean. Errors that are not independent are taken to add up in full.

    The degrees of freedom of independent ones are Welch and Satterthwaite's.
    """

    def combined(errors: list[float]) -> float:
        return math.hypot(*errors) / len(errors) if independent else fmean(errors)

    error, df = combined([each.error for each in estimates]), min(each.df for each in estimates)
    if independent and math.isfinite(error):
        df = (error * len(estimates)) ** 4 / sum(each.error**4 / each.df for each in estimates)
    least = combined([each.least_error for each in estimates])
    return Estimate(fmean(each.value for each in estimates), error, df, estimates[0].test, least)
