"""A metric that a config names by import path: a function `f(actual, predicted)`."""

import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any

from clfbench.components.component import Context, Params
from clfbench.components.import_paths import bound_function, imported
from clfbench.components.metric import UNBOUNDED, Metric, Reads, UndefinedMetricError

_OFFERED = ("classes", "positive")  # fields of an Outcome, given to a function that names them


def metric_function(path: str, params: Params) -> Callable[[Any, Any], Any]:
    """Import and check the function. Return it as `f(outcome, predicted)`."""
    plain = imported(path, "function", lambda found: callable(found) and not inspect.isclass(found))
    named = list(inspect.signature(plain).parameters)[2:]
    asked = [name for name in _OFFERED if name in named and name not in params]
    arguments = params | dict.fromkeys(asked)
    function = bound_function(path, arguments, "actual, predicted", Context(0, ()))

    def call(outcome: Any, predicted: Any) -> Any:
        if "positive" in asked and outcome.positive is None:
            raise UndefinedMetricError("the dataset names no `positive` class")
        offered = {name: getattr(outcome, name) for name in asked}
        return function(outcome.actual.copy(), predicted.copy(), **offered)

    return call


def own_metric(path: str, params: Params, lower_is_better: bool, reads: Reads) -> Metric:
    function = cache(lambda: metric_function(path, params))

    def compute(outcome: Any) -> float:
        if reads == "probabilities":
            given = outcome.checked_probabilities()
        else:
            given = outcome.predicted if reads == "labels" else outcome.ranking()
        value = function()(outcome, given)
        try:
            number = float(value)
        except (TypeError, ValueError):
            raise TypeError(f"The metric {path} returned {value!r:.60}, not a number.") from None
        if not math.isfinite(number):
            raise UndefinedMetricError(f"{path} returned {number}")
        return number

    return Metric(compute, lower_is_better, UNBOUNDED, reads, description=f"the function {path}")
