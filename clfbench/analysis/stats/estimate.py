"""A number with its standard error, and the test that gave it."""

import math
from dataclasses import dataclass, replace

from scipy import special

ALPHA = 0.05


@dataclass(frozen=True)
class Test:
    """A way to get a standard error. In `description`, a citation is written [@key]."""

    __test__ = False  # pytest would collect it

    name: str
    description: str

    def followed_by(self, sentence: str) -> "Test":
        return Test(self.name, f"{self.description} {sentence}")


@dataclass(frozen=True)
class Estimate:
    """A score or a difference, whose error follows Student's t with `df` degrees of freedom.

    `error` is above 0, and is infinite where the data cannot measure it. `least_error` is what it
    comes down to after endless trials on the same rows, and `most_df` what `df` goes up to.
    """

    value: float
    error: float
    df: float
    test: Test
    least_error: float
    most_df: float = math.inf
    assumed_variance: float = 0.0  # the part of error² that stands in for what one split hides

    @property
    def p(self) -> float:
        """The two-sided p-value against a true value of 0."""
        return 2 * float(special.stdtr(self.df, -abs(self.value) / self.error))

    def quantile(self, alpha: float = ALPHA) -> float:
        """Return how many standard errors an interval extends on each side."""
        return -float(special.stdtrit(self.df, alpha / 2))

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """Return the interval of level 1 - alpha, which excludes 0 exactly when p < alpha."""
        if math.isinf(self.error) or alpha <= 0:
            return -math.inf, math.inf
        half_width, size = self.error * self.quantile(alpha), abs(self.value)
        # Where p is within rounding of alpha, the quantile could fall on the other side.
        if self.p < alpha:
            half_width = min(half_width, math.nextafter(size, 0))
        else:
            half_width = max(half_width, size)
        return self.value - half_width, self.value + half_width

    def with_trials(self, times: float) -> "Estimate":
        """Return what so many times the trials would give, if the value stays as it is."""
        least, measured = self.least_error**2, self.error**2 - self.assumed_variance
        df = times - 1 if self.assumed_variance else (self.df + 1) * times - 1
        error = math.sqrt(least + (measured - least) / times)
        return replace(self, error=error, df=min(df, self.most_df), assumed_variance=0.0)

    def chance_above(self, x: float) -> float:
        """Return the chance that the true value is above x, under a flat prior."""
        return float(special.stdtr(self.df, (self.value - x) / self.error))
