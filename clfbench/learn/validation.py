"""Checks of parameters and training data that the estimators share."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets

Matrix: TypeAlias = np.ndarray | sparse.csr_matrix


def require(holds: bool, name: str, value: Any, wanted: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {wanted}; got {value!r}.")


def require_one_of(name: str, value: Any, choices: Collection[str]) -> None:
    holds = isinstance(value, str) and value in choices
    require(holds, name, value, f"one of {', '.join(choices)}")


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and bool(np.isfinite(float(value)))


def require_positive(name: str, value: Any) -> None:
    require(is_number(value) and value > 0, name, value, "a number above 0")


def require_count(name: str, value: Any, least: int = 1) -> None:
    holds = isinstance(value, Integral) and int(value) >= least
    require(holds, name, value, f"a whole number, at least {least}")


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each row's index among them."""
    if y.dtype.kind not in "iu":
        check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("The training rows hold only one class; at least two are needed.")
    return classes, labels
