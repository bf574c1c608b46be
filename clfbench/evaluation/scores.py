"""A fitted classifier's scores, checked, with a column for every class of the dataset."""

from copy import deepcopy
from typing import Any

import numpy as np

_LARGEST = 1e300  # stands for a decision of infinity, which JSON cannot store


def scores_of(classifier: Any, X: Any, n_classes: int) -> np.ndarray | None:
    """Return its probabilities where it has them, and else its `decision_function`."""
    trained = np.asarray(getattr(classifier, "classes_", np.arange(n_classes)))
    shape = (np.shape(X)[0], len(trained))
    if hasattr(classifier, "predict_proba"):
        scores = np.array(classifier.predict_proba(deepcopy(X)), float)
        if scores.shape != shape:
            raise ValueError(
                f"predict_proba returned the shape {scores.shape}. It must be {shape}: a row for "
                "each row, and a column for each class."
            )
        return for_all_classes(scores, trained, n_classes)
    if hasattr(classifier, "decision_function"):
        scores = np.array(classifier.decision_function(deepcopy(X)), float)
        if shape == (scores.shape if scores.ndim > 1 else (scores.size, 2)):  # and not by pair
            return for_all_classes(scores.clip(-_LARGEST, _LARGEST), trained, n_classes)
    return None


def for_all_classes(scores: np.ndarray, trained: np.ndarray, n_classes: int) -> np.ndarray:
    """Check the scores, and add a column of NaN for each class that had no training rows."""
    if not (finite := np.isfinite(scores).reshape(len(scores), -1).all(axis=1)).all():
        raise ValueError(
            f"The classifier's probabilities or scores are NaN or infinite for {(~finite).sum():,} "
            f"of {len(finite):,} rows."
        )
    if len(trained) == n_classes:
        return scores
    spread = np.full((len(scores), n_classes), np.nan)
    spread[:, trained] = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return spread
