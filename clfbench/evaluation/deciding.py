"""To be deleted."""

from typing import Any

from clfbench.evaluation.tuning.deciding import wants_probabilities


def is_calibrated(method: Any, metrics: Any) -> bool:
    return method.learner.name == "svm" and wants_probabilities(method, metrics)
