"""How an estimator declares its parameters, once, for its constructor, its checks and configs.

    @dataclass(kw_only=True, eq=False, repr=False)
    class RidgeParameters:
        alpha: float = positive(1.0)

    class Ridge(RidgeParameters, ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            check_parameters(self, RidgeParameters)

The dataclass gives the estimator its constructor. It lives in a module that imports no numpy, so
a mistake in a config is reported without waiting for scikit-learn.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from inspect import get_annotations
from numbers import Integral, Real
from typing import Any


@dataclass(frozen=True)
class Parameter:
    default: Any
    accepts: Callable[[Any], bool]
    wanted: str  # completes "Give ..." and "... must be ..."
    choices: tuple[str, ...] = ()
    takes_function: bool = False
    most: int | None = None  # a config's limit, which code that calls the estimator is not held to


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def parameter(default: Any, accepts: Callable[[Any], bool], wanted: str, **more: Any) -> Any:
    return field(default=default, metadata={"rule": Parameter(default, accepts, wanted, **more)})


def positive(default: float) -> Any:
    return parameter(default, lambda x: is_number(x) and x > 0, "a number above 0")


def whole(default: int | None, least: int, most: int) -> Any:
    def accepts(value: Any) -> bool:
        return value is default is None or (isinstance(value, Integral) and int(value) >= least)

    return parameter(default, accepts, f"a whole number, at least {least}", most=most)


def one_of(default: str | None, choices: Iterable[str], *, or_function: bool = False) -> Any:
    names = tuple(choices)

    def accepts(value: Any) -> bool:
        named = isinstance(value, str) and value in names
        return named or value is default or (or_function and callable(value))

    return parameter(
        default, accepts, f"one of {', '.join(names)}", choices=names, takes_function=or_function
    )


def flag(default: bool) -> Any:
    return parameter(default, lambda x: type(x).__name__ == "bool", "true or false")


def seed() -> Any:
    """Declare a random seed. Left out of a config, it comes from the trial."""

    def accepts(value: Any) -> bool:
        given = isinstance(value, Integral) and int(value) >= 0
        return given or value is None or hasattr(value, "randint")

    return parameter(0, accepts, "a whole number, at least 0", most=2**32 - 1)


def class_weights() -> Any:
    def accepts(value: Any) -> bool:
        if isinstance(value, dict):
            return all(is_number(weight) and weight > 0 for weight in value.values())
        return value is None or (isinstance(value, str) and value == "balanced")

    return parameter(None, accepts, "balanced, or a weight above 0 by class")


def declared(kind: type) -> dict[str, Parameter]:
    """Return the parameters that this class itself declares, without those of its bases."""
    own = get_annotations(kind)
    return {each.name: each.metadata["rule"] for each in fields(kind) if each.name in own}


def check_parameters(estimator: Any, kind: type) -> None:
    for name, rule in declared(kind).items():
        if not rule.accepts(value := getattr(estimator, name)):
            raise ValueError(f"{name} must be {rule.wanted}; got {value!r}.")
