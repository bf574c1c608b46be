"""From one method's stored results to the arrays that the statistics take, and its own interval."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from clfbench.analysis.runs.method_results import MethodResults
from clfbench.analysis.runs.metric import StoredMetric
from clfbench.analysis.runs.predictions import Predictions, SplitKey, damaged
from clfbench.analysis.stats.estimate import ALPHA, Estimate
from clfbench.analysis.stats.own import own_interval
from clfbench.analysis.stats.rows import SplitScore, from_rows
from clfbench.analysis.stats.splits import from_splits
from clfbench.components.metric import UndefinedMetricError
from clfbench.store.results import PREDICTIONS, TRIALS

Interval = tuple[float, float]


@lru_cache(maxsize=64)  # the baseline is in every pair
def split_scores(results: MethodResults, metric: StoredMetric) -> dict[SplitKey, SplitScore]:
    """Trace each split's score to its test rows, if that can be done.

    Stored scores that the stored predictions contradict are refused.
    """
    if metric.definition is None or results.why_no_rows(metric):
        return {}
    found = {}
    for split, value in results.score(metric).values.items():
        tested = results.predictions[split]
        n_train = 0 if results.unfitted == "model" else results.trials[split]["n_train"]
        try:
            found[split] = SplitScore.of(metric.definition, tested.outcome, tested.units, n_train)
            agrees = abs(found[split].value - value) < 1e-6
        except (UndefinedMetricError, IndexError):
            agrees = False
        if not agrees:
            what = f"the {metric} of {results.method} on {results.dataset}"
            raise damaged(results.run, TRIALS, f"{what} is not what {PREDICTIONS} gives")
    return found


def share_tested(results: Sequence[MethodResults], splits: Sequence[SplitKey]) -> float:
    """Return n_test / n_train. Where `train_rows` cut one method's rows, the larger counts."""
    n_train = max(sum(each.trials[split]["n_train"] for split in splits) for each in results)
    return sum(results[0].trials[split]["n_test"] for split in splits) / max(n_train, 1)


def own_estimate(results: MethodResults, metric: StoredMetric) -> Estimate | None:
    """Return a method's mean with its error, unless some splits have no score."""
    score, dependence = results.score(metric), results.info.dependence
    if score.missing or not score.values or results.quoted:
        return None
    if traced := split_scores(results, metric):
        return from_rows(list(traced.values()), dependence)
    share = share_tested([results], list(score.values))
    return from_splits(list(score.values.values()), share, dependence)


def pooled_estimate(rows: Predictions, metric: StoredMetric) -> Estimate | None:
    """Return the score of these rows taken together, with its error, if they give one."""
    if metric.definition is None:
        return None
    try:
        return from_rows(
            [SplitScore.of(metric.definition, rows.outcome, rows.units, 0)], "same_rows"
        )
    except UndefinedMetricError:
        return None


def interval_of(
    estimate: Estimate | None,
    metric: StoredMetric,
    centre: float | None = None,
    alpha: float = ALPHA,
) -> Interval | None:
    """Return the interval on a method's own score, moved to `centre` if that is given."""
    if estimate is None or math.isinf(estimate.error):
        return None
    moved = estimate if centre is None else replace(estimate, value=centre)
    return own_interval(moved, metric.range, alpha)
