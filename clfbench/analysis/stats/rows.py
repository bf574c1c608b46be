"""The row test: a standard error from the stored test rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfbench.analysis.stats.estimate import Estimate, Test
from clfbench.analysis.stats.influence import influence, stakes
from clfbench.components.metric import Metric
from clfbench.components.splitter import Dependence
from clfbench.evaluation.metrics.outcome import Outcome

ROW_TEST = Test(
    "row test",
    "The standard error of a difference was estimated from each test row's influence on the "
    "metric [@bayle2020], with a term added for the variation that comes from training.",
)


@dataclass(frozen=True, eq=False)
class SplitScore:
    """One split's score, or the difference of two, with what each test row adds to it."""

    value: float
    influence: np.ndarray
    units: np.ndarray  # for each test row: its row number, its group, or its rank in time
    n_train: int
    stakes: np.ndarray

    @classmethod
    def of(cls, metric: Metric, outcome: Outcome, units: np.ndarray, n_train: int) -> "SplitScore":
        """Score one split. This raises `UndefinedMetricError` where the metric does."""
        value = metric.compute(outcome)
        return cls(value, influence(metric, outcome), units, n_train, stakes(metric, outcome))

    def __sub__(self, other: "SplitScore") -> "SplitScore":
        if not np.array_equal(self.units, other.units):
            raise ValueError("Only scores of the same test rows, in one order, can be paired.")
        return replace(
            self,
            value=self.value - other.value,
            influence=self.influence - other.influence,
            n_train=min(self.n_train, other.n_train),
            stakes=(self.stakes + other.stakes) / 2,
        )


def from_rows(splits: Sequence[SplitScore], dependence: Dependence) -> Estimate:
    """Return the mean of the splits' scores or differences, with its standard error."""
    values, count = np.array([s.value for s in splits]), len(splits)
    sizes = np.array([len(s.units) for s in splits])
    mean = float(values.mean())
    units = np.concatenate([s.units for s in splits])
    if dependence == "forward":
        units = np.argsort(np.argsort(units)) * (4 + count) // len(units)
    units = np.unique(units, return_inverse=True)[1]
    n_units = units.max() + 1
    if n_units < 2:
        return Estimate(mean, math.inf, 1, ROW_TEST, math.inf)
    weight = np.repeat(1 / (count * sizes), sizes)
    d = np.concatenate([s.influence + s.value - mean for s in splits])
    at_stake = np.bincount(units, weight * np.concatenate([s.stakes for s in splits]))
    tested = (np.bincount(units, weight * d) ** 2).sum() * n_units / (n_units - 1)
    tested += (at_stake**3).sum() / at_stake.sum() * (n_units / len(units)) ** 2 + 1e-12
    floor = excess = 0.0
    if dependence == "overlapping":
        means = np.bincount(units, d) / np.bincount(units)
        within = ((d - means[units]) ** 2).sum() / max(len(d) - n_units, 1)
        floor = max(0.0, d.var() - within) / (splits[0].n_train + sizes[0])
    df = float(n_units - 1)
    if count > 1:
        by_rows = np.mean([s.influence.var() / len(s.units) for s in splits])
        excess = (values.var(ddof=1) - (0 if dependence == "same_rows" else by_rows)) / count
    variance = tested + max(floor, excess)
    if excess > floor:
        df = min(df, max(1, (variance * count / values.var(ddof=1)) ** 2) * (count - 1))
    least = min(variance, 2 * floor) if dependence == "overlapping" else tested
    return Estimate(mean, math.sqrt(variance), df, ROW_TEST, math.sqrt(least))
