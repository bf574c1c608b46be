"""xRFM as a scikit-learn classifier, for benchmarks/xrfm.yaml. It needs `pip install xrfm`."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import train_test_split
from xrfm import xRFM


class XRFM(ClassifierMixin, BaseEstimator):
    """With xRFM's own defaults. It picks its best iteration on a fifth of the training rows."""

    def __init__(self, bandwidth=10.0, diag=False, reg=1e-3, random_state=0):
        self.bandwidth, self.diag, self.reg = bandwidth, diag, reg
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
        fit, held = train_test_split(
            np.arange(len(y)),
            test_size=0.2,
            stratify=labels if counts.min() > 1 else None,
            random_state=self.random_state,
        )
        X = np.asarray(X, np.float32)
        self.model_ = xRFM(device="cpu", n_threads=1, random_state=self.random_state, verbose=False)
        self.model_.rfm_params["model"].update(bandwidth=float(self.bandwidth), diag=self.diag)
        self.model_.rfm_params["fit"].update(reg=self.reg)
        self.model_.fit(X[fit], labels[fit], X[held], labels[held])
        return self

    def predict(self, X):
        return self.classes_[np.asarray(self.model_.predict(np.asarray(X, np.float32))).ravel()]
