"""The built-in components and their parameters.

It repeats the estimators' signatures, and a test holds the two together, so that a mistake in a
config is reported without waiting for scikit-learn to load.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clfbench.errors import suggest

METRIC_NAMES = (
    *("accuracy", "balanced_accuracy", "precision", "recall", "f1", "f1_macro", "mcc"),
    *("roc_auc", "log_loss", "brier"),
)
C_GRID = tuple(2.0**power for power in range(-5, 16, 2))
GAMMA_GRID = tuple(2.0**power for power in range(-15, 4, 2))


@dataclass(frozen=True)
class Parameter:
    default: Any
    accepts: Callable[[Any], bool]
    wanted: str = ""
    choices: tuple[str, ...] = ()

    def complaint(self, value: Any) -> str | None:
        if self.accepts(value):
            return None
        if self.choices:
            return f"{value!r} is not known. {suggest(value, self.choices)}"
        got = f"the text {value!r}" if isinstance(value, str) else repr(value)
        return f"got {got}. Give {self.wanted}."


def _number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _positive(default: float) -> Parameter:
    return Parameter(default, lambda x: _number(x) and x > 0, "a number above 0")


def _whole(default: int | None, least: int, most: int) -> Parameter:
    def accepts(x: Any) -> bool:
        return (x is None and default is None) or (type(x) is int and least <= x <= most)

    return Parameter(default, accepts, f"a whole number from {least} to {most:,}")


def _one_of(*choices: str) -> Parameter:
    return Parameter(choices[0], lambda x: x in choices, choices=choices)


def _class_weight(value: Any) -> bool:
    if isinstance(value, dict):
        return all(_number(weight) and weight > 0 for weight in value.values())
    return value in (None, "balanced")


_SEED = _whole(None, 0, 2**32 - 1)  # left out, it comes from the trial
_LANDMARKS = _whole(None, 1, 100_000)

DISTANCES = {
    "sqeuclidean": {},
    "minkowski": {
        "p": Parameter(
            2.0,
            lambda x: _number(x) and 1 <= x <= 2,
            "a number from 1 to 2: above 2 the kernels are not positive definite",
        )
    },
    "mixed": (_L1 := {"l1_weight": Parameter(1.0, lambda x: _number(x) and x >= 0, "0 or more")}),
    "reweighted_l1": {**_L1, "delta": _positive(0.1)},
}

_GAMMA = Parameter(
    "auto",
    lambda x: x in ("auto", "mean") or (_number(x) and x > 0),
    "a number above 0, auto or mean",
)
_ON_A_DISTANCE = {"distance": _one_of(*DISTANCES), "gamma": _GAMMA, "landmarks": _LANDMARKS}

KERNELS: dict[str, dict[str, Parameter]] = {
    "rbf": _ON_A_DISTANCE,
    "rational_quadratic": _ON_A_DISTANCE,
    "multiquadric": _ON_A_DISTANCE,
    "inverse_multiquadric": _ON_A_DISTANCE,
    "exponential": _ON_A_DISTANCE,
    "linear": {"landmarks": _LANDMARKS},
    "polynomial": {
        "gamma": _GAMMA,
        "degree": _whole(3, 1, 20),
        "coef0": Parameter(0.0, _number, "a number"),
        "landmarks": _LANDMARKS,
    },
}

PREPROCESSORS: dict[str, dict[str, Parameter]] = {
    "normalize": {},
    "standardize": {},
    "subspace_weighting": {
        "nu": Parameter(0.1, lambda x: _number(x) and 0 < x < 1, "a number between 0 and 1"),
        "bins": _whole(10, 2, 1_000),
        "overlap": _one_of("per_feature", "leave_one_out"),
        "entropy": _one_of("conditional", "marginal"),
    },
    "characters": {
        "column": Parameter(None, lambda x: x is None or isinstance(x, str), "a column's name"),
        "skip": _whole(0, 0, 200),
        "last": _whole(None, 1, 200),
    },
}

_PERCEPTRON = {
    "learning_rate": _positive(1.0),
    "epochs": _whole(100, 1, 1_000_000),
    "shuffle": Parameter(True, lambda x: isinstance(x, bool), "true or false"),
    "random_state": _SEED,
}
CLASSIFIERS: dict[str, dict[str, Parameter]] = {
    "svm": {
        "C": _positive(1.0),
        "class_weight": Parameter(None, _class_weight, "balanced, or a weight above 0 by class"),
        "max_iter": _whole(10_000_000, 1, 2**31 - 1),
    },
    "perceptron": _PERCEPTRON,
    "averaged_perceptron": _PERCEPTRON,
    "voted_perceptron": {**_PERCEPTRON, "vote": _one_of("survival", "accuracy")},
    "adaptive_kernel": {"random_state": _SEED, "landmarks": _whole(2_000, 1, 100_000)},
    "majority": {},
}
PERCEPTRON_FORMS = {
    "perceptron": "plain",
    "averaged_perceptron": "averaged",
    "voted_perceptron": "voted",
}
