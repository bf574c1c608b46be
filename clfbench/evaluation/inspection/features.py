"""The paper's Features 1: how well each feature separates the classes."""

from dataclasses import dataclass

import numpy as np

from clfbench.data.dataset import Dataset
from clfbench.learn.preprocessing.encoding import Encoder, take
from clfbench.learn.preprocessing.scaling import Normalize
from clfbench.learn.preprocessing.weighting import SubspaceWeighting
from clfbench.learn.validation import Matrix

MEASURES = ("overlap", "entropy", "variance", "weight")


@dataclass(frozen=True, eq=False)
class FeatureProfile:
    names: tuple[str, ...]
    overlap: np.ndarray
    entropy: np.ndarray
    variance: np.ndarray
    weight: np.ndarray


def normalized(dataset: Dataset, fit_on: np.ndarray, rows: np.ndarray) -> Matrix:
    """Return `rows` encoded and normalized, with both steps fitted on the rows `fit_on`."""
    encoder = Encoder().fit(train := take(dataset.features, fit_on))
    scaler = Normalize().fit(encoder.transform(train))
    return scaler.transform(encoder.transform(take(dataset.features, rows)))


def profile_features(
    X: Matrix, labels: np.ndarray, names: tuple[str, ...], **readings: str
) -> FeatureProfile:
    """Measure each feature of a normalized X. `readings` are SubspaceWeighting's parameters."""
    weighting = SubspaceWeighting().set_params(**readings).fit(X, labels)
    if isinstance(X, np.ndarray):
        variance = X.var(axis=0)
    else:
        variance = np.ravel(X.power(2).mean(axis=0)) - np.ravel(X.mean(axis=0)) ** 2
    return FeatureProfile(
        names, weighting.overlap_, weighting.entropy_, variance, weighting.weights_
    )
