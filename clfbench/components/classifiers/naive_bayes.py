"""`naive_bayes`: Gaussian naive Bayes. Smoothing keeps a one-hot column from deciding alone."""

from clfbench.components.classifiers.baseline import Baseline
from clfbench.components.component import Values
from clfbench.components.memory import Shape


class NaiveBayes(Baseline):
    estimator = "sklearn.naive_bayes.GaussianNB"
    space = {"var_smoothing": (1e-9, 0.001, 0.01, 0.1, 0.3, 1.0)}
    is_quick = True
    preprocess = ("normalize",)
    instead_of_class_weight = "Give `priors`, a share for each class."

    def model_size(self, shape: Shape, values: Values) -> float:
        return 8 * 4 * shape.classes * shape.columns
