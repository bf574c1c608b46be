"""A metric that a config names by import path: a function `f(actual, predicted)`."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from clfbench.components.component import Context, Params
from clfbench.components.import_paths import bound_function
from clfbench.components.metric import UNBOUNDED, Metric, Reads, UndefinedMetricError


def metric_function(path: str, params: Params) -> Callable[..., Any]:
    return bound_function(path, params, "actual, predicted", Context(0, ()))


def own_metric(path: str, params: Params, lower_is_better: bool, reads: Reads) -> Metric:
    function = cache(lambda: metric_function(path, params))

    def compute(outcome: Any) -> float:
        if reads == "probabilities":
            given = outcome.checked_probabilities()
        else:
            given = outcome.predicted if reads == "labels" else outcome.ranking()
        value = function()(outcome.actual.copy(), given.copy())
        try:
            number = float(value)
        except (TypeError, ValueError):
            raise TypeError(f"The metric {path} returned {value!r:.60}, not a number.") from None
        if not math.isfinite(number):
            raise UndefinedMetricError(f"{path} returned {number}")
        return number

    return Metric(compute, lower_is_better, UNBOUNDED, reads, description=f"the function {path}")
