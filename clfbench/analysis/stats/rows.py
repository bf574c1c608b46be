"""The row test: a standard error from the stored test rows.

The variance has four parts: which units were tested, which were trained on, the noise of a fit,
and some doubt that no agreement removes. A unit is a row, a group or an instant.
benchmarks/verdicts.py measures the error rates, so run it after any change here.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from clfbench.analysis.stats.estimate import ALPHA, Estimate, Test
from clfbench.analysis.stats.influence import influence, stakes
from clfbench.components.metric import Metric
from clfbench.components.splitter import Dependence
from clfbench.evaluation.metrics.outcome import Outcome

_BLOCKS = 5  # of time. More would be shorter, and take a passing drift for evidence.
_ROWS_OF_ONE_FIT = 25  # a seed sways a perceptron about as much as a test on 50 rows would
_FEWEST_UNITS = 3  # two could be one of each class, which leaves no spread within a class

_INFLUENCE = "Standard errors were estimated from each test row's influence on the metric "
_TESTS = {
    "overlapping": Test(
        "row test",
        _INFLUENCE + "[@bayle2020], summed within any groups, with terms added for the choice of "
        "training rows and for the noise between fits.",
    ),
    "same_rows": Test(
        "row test",
        _INFLUENCE + "[@bayle2020], summed within any groups, with a term added for the noise "
        "between seeds. They take the training rows as given.",
    ),
    "forward": Test(
        "block test",
        _INFLUENCE + "[@bayle2020], summed within five blocks of time. They hold for the period "
        "that was tested.",
    ),
}
_OF_SAVED_MODELS = Test(
    "row test",
    _INFLUENCE + "[@bayle2020], summed within any groups. They take the saved models as given.",
)


@dataclass(frozen=True, eq=False)
class SplitScore:
    """One split's score, or the difference of two, with what each test row adds to it."""

    value: float
    influence: np.ndarray
    units: np.ndarray  # for each test row: its row number, its group, or its rank in time
    n_train: int  # 0 for a saved model, which is tested as it is
    stakes: np.ndarray  # how far each row's influence would move if it went the other way
    together: float = 1.0  # the correlation of influence among the rows of a unit

    @classmethod
    def of(cls, metric: Metric, outcome: Outcome, units: np.ndarray, n_train: int) -> "SplitScore":
        """Score one split. This raises `UndefinedMetricError` where the metric does."""
        value, each = metric.compute(outcome), influence(metric, outcome)
        return cls(value, each, units, n_train, stakes(metric, outcome), _together(each, units))

    def __sub__(self, other: "SplitScore") -> "SplitScore":
        if not np.array_equal(self.units, other.units):
            raise ValueError("Only scores of the same test rows, in one order, can be paired.")
        return SplitScore(
            self.value - other.value,
            self.influence - other.influence,
            self.units,
            min(self.n_train, other.n_train) or max(self.n_train, other.n_train),
            (self.stakes + other.stakes) / 2,
            (self.together + other.together) / 2,
        )


def _together(values: np.ndarray, units: np.ndarray) -> float:
    """Return the share of the variance that lies between units, or 1 where it cannot be told."""
    if (units[1:] > units[:-1]).all():  # the usual case, in which each row is a unit
        return 1.0
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    if len(sizes) == len(units) or np.ptp(values) < 1e-9:
        return 1.0
    residuals = values - (np.bincount(unit, values) / sizes)[unit]
    return max(0.0, 1 - residuals @ residuals / (len(units) - len(sizes)) / values.var(ddof=1))


@dataclass(frozen=True, eq=False)
class _Visits:
    """One entry for each time that a split tests a unit."""

    unit: np.ndarray  # from 0, in the order of the units given
    rows: np.ndarray
    weight: np.ndarray  # of one of its rows in the mean over splits
    total: np.ndarray  # of its rows' influence, taken from the mean over splits
    stake: np.ndarray

    @classmethod
    def of(cls, splits: Sequence[SplitScore], mean: float) -> "_Visits":
        sizes = np.array([len(split.units) for split in splits])
        unit = np.unique(np.concatenate([split.units for split in splits]), return_inverse=True)[1]
        n_units = unit.max() + 1
        keys = np.repeat(np.arange(len(splits)) * n_units, sizes) + unit
        keys, visit, rows = np.unique(keys, return_inverse=True, return_counts=True)
        return cls(
            keys % n_units,
            rows,
            1 / (len(splits) * sizes[keys // n_units]),
            np.bincount(visit, np.concatenate([s.influence + (s.value - mean) for s in splits])),
            np.bincount(visit, np.concatenate([split.stakes for split in splits])),
        )

    def in_blocks(self) -> "_Visits":
        """Return the same visits with blocks of time, of equal weight in the mean, as units."""
        weights = np.bincount(self.unit, self.weight * self.rows)
        block = ((weights.cumsum() - weights / 2) * _BLOCKS).astype(int)
        return replace(self, unit=np.unique(block, return_inverse=True)[1][self.unit])

    def between_units(self) -> tuple[float, float]:
        """Return the variance of the mean from the units tested, and their effective number.

        A unit with a large share of the stakes pulls the mean toward itself, which is undone.
        """
        share = np.bincount(self.unit, self.weight * self.stake)
        share = share / share.sum()
        if np.count_nonzero(share) < _FEWEST_UNITS:
            return math.inf, 2.0
        totals = np.bincount(self.unit, self.weight * self.total)
        return float(np.sum(totals**2 / (1 - 2 * share + share @ share))), float(
            1 / (share @ share)
        )

    def doubt(self, together: float) -> float:
        """Return what one more typical unit would add to the variance by going the other way."""
        moving = together + (1 - together) / self.rows
        stake = np.bincount(self.unit, self.weight * self.stake * moving)
        return float(np.sum(stake**3) / stake.sum())

    def changing(self) -> float:
        """Return the share of a unit's variance that changes from one visit to the next.

        It errs toward 0 by one typical visit, and so is 0 where no unit is tested twice.
        """
        squares, visits = self.total**2, np.bincount(self.unit)
        if not squares.any():
            return 0.0
        again = visits > 1
        sums, whole = (np.bincount(self.unit, each)[again] for each in (self.total, squares))
        within = np.sum((visits[again] * whole - sums**2) / (visits[again] - 1))
        return float(np.clip(within / (whole.sum() + squares @ squares / squares.sum()), 0, 1))


def from_rows(splits: Sequence[SplitScore], dependence: Dependence) -> Estimate:
    """Return the mean of the splits' scores, with its standard error.

    The error is infinite where fewer than three units bear on the metric. It holds only as much
    of the fits' noise as these splits show, so a verdict on two methods takes `difference`.
    """
    values, count = np.array([split.value for split in splits]), len(splits)
    mean, is_fitted = float(values.mean()), _is_fitted(splits)
    test = _TESTS[dependence] if is_fitted or dependence == "forward" else _OF_SAVED_MODELS
    visits = _Visits.of(splits, mean)
    tested, n_units = visits.between_units()
    if dependence == "forward":
        by_blocks, n_units = visits.in_blocks().between_units()
        tested = max(tested, by_blocks)  # five blocks can agree by chance
    if math.isinf(tested):
        return Estimate(mean, math.inf, 1, test, math.inf)
    tested *= n_units / (n_units - 1)  # a metric may centre each class, and so use a second mean
    doubt = visits.doubt(sum(split.together for split in splits) / count)
    spread = float(values.var(ddof=1)) if count > 1 else 0.0
    if dependence == "forward" or not is_fitted:
        trained, fits, least = 0.0, 0.0, tested  # the blocks hold the noise of any fits
    elif dependence == "overlapping":
        trained, fits, least = _from_training(splits, visits, spread)
    else:
        changing = visits.changing()
        trained, fits = 0.0, spread / count
        least = tested * (1 - changing) / (1 - changing + changing / count)
    variance = tested + trained + fits + doubt
    df = most_df = max(1.0, n_units - 1)
    if fits > 1e-9 * variance:
        df = min(df, (count - 1) * (variance / fits) ** 2)  # Satterthwaite's
    least_error = math.sqrt(min(least + doubt, variance))
    return Estimate(mean, math.sqrt(variance), df, test, least_error, most_df)


def difference(
    splits: Sequence[SplitScore], dependence: Dependence, bounds: tuple[float, float] = (0, 1)
) -> Estimate:
    """Return `from_rows` of two methods' differences, widened for fits that few splits hide.

    `bounds` is the metric's range. Two saved models were not fitted, and need no widening.
    """
    found = from_rows(splits, dependence)
    if not _is_fitted(splits) or math.isinf(found.error):
        return found
    if len(splits) == 1:
        return _of_one_split(found, splits[0], bounds)
    return _no_surer_than_student(found, [split.value for split in splits])


def _of_one_split(found: Estimate, split: SplitScore, bounds: tuple[float, float]) -> Estimate:
    """Count the split as a few rows at most, since one fit shows nothing of its own noise.

    No such count holds for a metric without bounds, which one unlucky fit can move by any amount.
    """
    if math.isinf(bounds[1] - bounds[0]) and (split.value or split.influence.any()):
        return replace(found, error=math.inf)
    telling_rows = split.stakes.sum() ** 2 / (split.stakes @ split.stakes)
    of_rows = np.mean(split.influence**2) / len(split.influence)
    variance = max(found.error**2, float(of_rows * telling_rows / _ROWS_OF_ONE_FIT))
    test = found.test.followed_by(
        f"A single split counted as at most {_ROWS_OF_ONE_FIT} test rows, to allow for the noise "
        "of one fit."
    )
    assumed = variance - found.error**2
    return replace(found, error=math.sqrt(variance), test=test, assumed_variance=assumed)


def _no_surer_than_student(found: Estimate, values: Sequence[float]) -> Estimate:
    """Lower the degrees of freedom until the 95% interval is as wide as Student's on the values.

    A few fits can agree by chance, and the rows cannot tell.
    """
    sentence = "No interval is narrower than Student's t interval on the splits' differences."
    found = replace(found, test=found.test.followed_by(sentence))
    plain = float(np.std(values, ddof=1)) / math.sqrt(len(values))
    half_width = plain * replace(found, df=len(values) - 1).quantile()
    if half_width <= found.error * found.quantile():
        return found
    error = max(found.error, plain)
    return replace(found, error=error, df=float(special.stdtridf(ALPHA / 2, -half_width / error)))


def _is_fitted(splits: Sequence[SplitScore]) -> bool:
    return any(split.n_train for split in splits)


def _from_training(
    splits: Sequence[SplitScore], visits: _Visits, spread: float
) -> tuple[float, float, float]:
    """Return the variance from the training rows, from the fits, and after endless trials.

    A row is taken to sway the score as much by being trained on as it does by being tested.
    Nearest neighbours come close to that, as two rows are often each other's neighbour. Further
    splits average away all but the lasting part of that sway.
    """
    count, n_train = len(splits), sum(split.n_train for split in splits) / len(splits)
    n_test = visits.rows.sum() / count
    ever_tested = np.sum(visits.rows / np.bincount(visits.unit)[visits.unit])
    n_rows = max(n_train + n_test, ever_tested)  # the second, with `train_rows`
    per_row = visits.total @ visits.total / visits.rows.sum()
    lasting = per_row * (1 - visits.changing())
    # A metric that centres each class hides a unit's worth of the spread, which tells with few.
    unseen = spread * n_test / n_rows * count / len(visits.unit)
    trained = lasting / n_rows * (1 - 1 / count) + per_row / n_train / count
    excess = max(0.0, spread - count * np.sum((visits.weight * visits.total) ** 2))
    if visits.rows.max() > 1:
        # Groups sway each other more than rows do, and a few of them can make the excess too.
        unseen += trained / 2 + excess * n_test / n_train
    return trained + unseen, excess / count, 2 * lasting / n_rows + unseen
