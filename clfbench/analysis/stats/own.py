"""The interval on one method's own score."""

import math

from clfbench.analysis.stats.estimate import ALPHA, Estimate


def own_interval(
    estimate: Estimate, bounds: tuple[float, float], alpha: float = ALPHA
) -> tuple[float, float]:
    """Return an interval inside `bounds`, the metric's range, that leans away from its ends.

    The estimate is `from_rows` or `from_splits` of one method's scores. An infinite error gives
    the whole range.
    """
    least, most = bounds
    if math.isinf(estimate.error):
        return bounds
    value, quantile = min(max(estimate.value, least), most), estimate.quantile(alpha)
    if math.isfinite(span := most - least):
        low, high = _wilson((value - least) / span, estimate.error / span, quantile)
        return min(value, least + span * low), max(value, least + span * high)
    half_width = quantile * estimate.error
    return max(least, value - half_width), min(most, value + half_width)


def _wilson(share: float, error: float, quantile: float) -> tuple[float, float]:
    """Return Wilson's interval for the n rows at which error² = share (1 - share) / n + 1 / n².

    The last term is the doubtful row that `from_rows` adds, so a perfect score has its n too.
    """
    spread = share * (1 - share)
    n = (spread + math.hypot(spread, 2 * error)) / (2 * error**2)
    centre = (n * share + quantile**2 / 2) / (n + quantile**2)
    half_width = quantile * math.sqrt(n * spread + quantile**2 / 4) / (n + quantile**2)
    return max(0.0, centre - half_width), min(1.0, centre + half_width)
