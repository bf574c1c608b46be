"""Where a method goes wrong: by class, by segment and row by row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clfbench.analysis.contrast import DEFAULT_MARGIN, verdict_of
from clfbench.analysis.estimates import Interval, interval_of, pooled_estimate
from clfbench.analysis.runs.method_results import MethodResults
from clfbench.analysis.runs.metric import StoredMetric
from clfbench.analysis.runs.predictions import Predictions, pooled
from clfbench.analysis.stats.estimate import ALPHA
from clfbench.components.metric import UndefinedMetricError


def confusion_matrix(results: MethodResults) -> np.ndarray:
    """Count all splits' test rows by their actual class (down) and the predicted one (across)."""
    n = len(results.info.classes)
    outcomes = [split.outcome for split in results.predictions.values()]
    cells = np.concatenate([outcome.actual * n + outcome.predicted for outcome in outcomes])
    return np.bincount(cells, minlength=n * n).reshape(n, n)


def precision_and_recall(results: MethodResults) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's, over all splits. A share of no rows is NaN."""
    counts = [split.outcome.counts() for split in results.predictions.values()]
    hits, actual, predicted = np.sum(counts, axis=0)
    with np.errstate(invalid="ignore"):
        return hits / predicted, hits / actual


@dataclass(frozen=True)
class SegmentScore:
    """A metric on the test rows that have one value in one column."""

    column: str
    value: str
    n_rows: int  # different ones
    metric: StoredMetric
    score: float | None
    interval: Interval | None
    overall: float | None  # the same metric on all rows
    is_weak: bool  # it is shown to be worse than that by more than the margin

    @property
    def shortfall(self) -> float:
        """The least that it is behind all rows, by its interval."""
        if self.interval is None or self.overall is None:
            return 0.0
        return min(self.metric.sign * (self.overall - end) for end in self.interval)


def segment_scores(results: MethodResults, metrics: list[StoredMetric]) -> list[SegmentScore]:
    """Score each value of each of the dataset's `segments`, in each built-in metric."""
    if not any(split.segments for split in results.predictions.values()):
        return []
    rows = pooled(list(results.predictions.values()))
    parts = {
        (column, value): rows.take(np.flatnonzero(values == value))
        for column, values in rows.segments.items()
        for value in np.unique(values)
    }
    metrics = [metric for metric in metrics if metric.definition]
    level = ALPHA / max(1, len(parts) * len(metrics))  # so that no segment is named by chance
    overall = {metric: pooled_estimate(rows, metric) for metric in metrics}
    return [
        _segment_score(place, part, metric, whole.value if whole else None, level)
        for place, part in parts.items()
        for metric, whole in overall.items()
    ]


def _segment_score(
    place: tuple[str, str],
    rows: Predictions,
    metric: StoredMetric,
    overall: float | None,
    level: float,
) -> SegmentScore:
    estimate, is_weak = pooled_estimate(rows, metric), False
    if overall is not None and (strict := interval_of(estimate, metric, alpha=level)):
        bar = overall - metric.sign * (DEFAULT_MARGIN if metric.is_fraction else 0)
        is_weak = verdict_of(strict[0] - bar, strict[1] - bar, 0, metric.sign) == "worse"
    score, interval = estimate.value if estimate else None, interval_of(estimate, metric)
    return SegmentScore(
        *place, len(np.unique(rows.rows)), metric, score, interval, overall, is_weak
    )


def surest_mistakes(results: MethodResults, count: int) -> pd.DataFrame:
    """Return the rows that were given a wrong class with the highest probability, or score.

    The columns are `row`, `actual`, `predicted` and `confidence`. A row is its id if it has one,
    and else its place among the file's data rows, from 1.
    """
    rows = pooled(list(results.predictions.values()))
    outcome, classes = rows.outcome, np.array(results.info.classes)
    given = np.arange(len(outcome.actual)), outcome.predicted
    try:
        confidence = order = outcome.checked_probabilities()[given]
    except UndefinedMetricError:
        if (scores := outcome.scores) is None:
            return pd.DataFrame()
        order = (np.c_[-1 - scores, scores] if scores.ndim == 1 else scores)[given]
        confidence = np.full(len(order), np.nan)
    table = pd.DataFrame(
        {
            "row": rows.rows + 1 if rows.ids is None else rows.ids,
            "actual": classes[outcome.actual],
            "predicted": classes[outcome.predicted],
            "confidence": confidence,
        }
    ).iloc[np.argsort(-order, kind="stable")]
    return table[table["actual"] != table["predicted"]].drop_duplicates("row").head(count)
